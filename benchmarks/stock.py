"""The stock YOLO model, which Overhand's speed is a ratio of."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime

# In a process of its own, so that PyTorch's threads and memory stay out of the measurements.
EXPORT_STOCK = """
import overhand.models.training
from ultralytics.engine.exporter import Exporter
from ultralytics.nn.tasks import DetectionModel
model = DetectionModel("yolo26n.yaml", nc=52, verbose=False)
model.pt_path, model.task, model.args = "stock.pt", "detect", {"data": ""}
Exporter(overrides={"format": "onnx", "imgsz": (960, 1280), "batch": 1, "device": "cpu"})(model=model)
"""


def stock_model() -> Callable[[], object]:
    """One forward pass of YOLO26n with 52 classes at 960×1280. Untrained weights take the same time."""
    with TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-c", EXPORT_STOCK], cwd=folder, check=True, capture_output=True)
        session = onnxruntime.InferenceSession(Path(folder, "stock.onnx"), providers=["CPUExecutionProvider"])
    picture = np.random.default_rng(0).random((1, 3, 960, 1280), np.float32)
    return partial(session.run, None, {session.get_inputs()[0].name: picture})


def let_it_rest() -> None:
    """Its threads spin for a while after its turn, and would slow down whatever is timed next."""
    time.sleep(0.06)
