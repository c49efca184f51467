"""Turn trained weights into a model folder, in 8-bit integers."""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnxruntime.quantization import QuantType, quant_pre_process, quantize_static

from overhand.models.scenes.supply import Supply
from overhand.models.training.loop import NetworkInTraining

CALIBRATION_BATCHES = 24


def load_weights(trainee: NetworkInTraining, checkpoint: Path, share: float = 1) -> None:
    """With a `share` under 1, they are averaged with those that the network has."""
    own, loaded = trainee.network.state_dict(), torch.load(checkpoint, map_location="cpu")["weights"]
    trainee.network.load_state_dict(
        {key: it * share + own[key].cpu() * (1 - share) for key, it in loaded.items()}
    )


class _Calibration:
    def __init__(self, name: str, batches: Iterator[NDArray[Any]]) -> None:
        self._feeds = ({name: batch} for batch in batches)

    def get_next(self) -> dict[str, NDArray[Any]] | None:
        return next(self._feeds, None)


def export(trainee: NetworkInTraining, supply: Supply, model: Path, seeds: Path) -> None:
    """Write the ONNX file into `model`, and the bare weights, to train on from, into `seeds`."""
    weights = {
        key: v.half() if v.is_floating_point() else v for key, v in trainee.network.state_dict().items()
    }
    torch.save({"weights": weights}, seeds / f"{trainee.name}.pt")
    rng, target = np.random.default_rng(0), model / f"{trainee.name}.onnx"
    batches = (trainee.inputs(trainee.lessons(rng, supply)) for _ in range(CALIBRATION_BATCHES))
    with TemporaryDirectory() as folder:
        exact = Path(folder) / "exact.onnx"
        trainee.export(exact)
        quant_pre_process(exact, exact, skip_symbolic_shape=True)
        graph = onnx.load(exact).graph
        quantize_static(
            exact,
            target,
            _Calibration(graph.input[0].name, batches),
            nodes_to_quantize=[node.name for node in graph.node if re.match(trainee.quantised, node.name)],
            activation_type=QuantType.QUInt8,
            per_channel=True,
            # With a bit to spare, processors without VNNI do not overflow.
            reduce_range=True,
        )
    quantised = onnx.load(target)
    # It names the day and the folders of the machine that trained it.
    del quantised.metadata_props[:]
    onnx.save(quantised, target)
