"""Turn trained weights into a model folder."""

from pathlib import Path

import onnx
import torch

from overhand.models.training.loop import Pupil


def load_weights(pupil: Pupil, checkpoint: Path) -> None:
    pupil.network.load_state_dict(torch.load(checkpoint, map_location="cpu")["weights"])


def export(pupil: Pupil, checkpoint: Path, model: Path, seeds: Path) -> None:
    """Write the ONNX file into `model`, and the bare weights, to train on from, into `seeds`."""
    load_weights(pupil, checkpoint)
    weights = {key: v.half() if v.is_floating_point() else v for key, v in pupil.network.state_dict().items()}
    torch.save({"weights": weights}, seeds / f"{pupil.name}.pt")
    target = model / f"{pupil.name}.onnx"
    pupil.export(target)
    graph = onnx.load(target)
    # It names the day and the folders of the machine that trained it.
    del graph.metadata_props[:]
    onnx.save(graph, target)
