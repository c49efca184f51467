"""Run an ONNX network on the CPU, and share work between cores."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument, InvalidProtobuf

from overhand.engine.errors import BadInputError


class Network:
    def __init__(self, path: Path, threads: int) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # Between runs, idle threads would otherwise spin and fight the other network for the cores.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # Inputs change size from call to call, so a plan for each size would only pile up.
        options.enable_mem_pattern = False
        try:
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        except (InvalidArgument, InvalidProtobuf):
            raise BadInputError(f"{path} is not an ONNX network") from None
        self._input = self._session.get_inputs()[0].name

    def __call__(self, batch: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(self._session.run(None, {self._input: batch})[0])
