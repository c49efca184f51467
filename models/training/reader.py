"""The reader: a small network that says what an upright crop shows."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from overhand.models.scenes.clippings import UNMARKED, Clipping, clippings
from overhand.models.scenes.paint import Rng, log_uniform
from overhand.models.scenes.supply import Supply
from overhand.vision.recognition.crops import HEIGHT, WIDTH
from overhand.vision.recognition.labels import RANK, READER_OUTPUTS, SHOWN, STEM_NUDGE, SUIT


def _convolution(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolve = nn.Conv2d(inputs, outputs, kernel, stride, 1, bias=False)
    return nn.Sequential(convolve, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.branch = _convolution(channels, channels)

    def forward(self, features: Tensor) -> Tensor:
        return torch.add(features, self.branch(features))


class ReaderNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _convolution(3, 32, 2, 4),
            _convolution(32, 32),
            _convolution(32, 64, 2),
            _Residual(64),
            _convolution(64, 96, 2),
            _Residual(96),
            _Residual(96),
            _convolution(96, 128, 2),
            nn.Flatten(),
            nn.Linear(128 * 4 * 3, 256, bias=False),
            nn.BatchNorm1d(256),
            nn.ReLU(inplace=True),
            nn.Linear(256, READER_OUTPUTS),
        )

    def forward(self, crops: Tensor) -> Tensor:
        """`crops` is n × height × width × BGR, from 0 to 255."""
        pixels = crops.permute(0, 3, 1, 2)
        # The brightest patch near the middle is the card's paper: call it white, then even out the contrast.
        paper = functional.avg_pool2d(pixels[:, :, 4:-4, 4:-4], 4).amax(dim=(2, 3), keepdim=True)
        balanced = pixels / (paper + 4)
        centred = balanced - balanced.mean(dim=(1, 2, 3), keepdim=True)
        contrast = centred.square().mean(dim=(1, 2, 3), keepdim=True).sqrt()
        outputs: Tensor = self.layers(centred / (contrast + 0.04))
        return outputs


class Reader:
    name = "reader"
    batch_size = 144
    memory = 90_000
    learning_rate = 3e-3
    quantised = r"/layers/layers\.[0-7]/"  # the convolutions

    def __init__(self, device: torch.device) -> None:
        self._device = device
        self.network = ReaderNetwork().to(device)

    @staticmethod
    def lessons(rng: Rng, supply: Supply) -> list[Clipping]:
        cut = []
        for _ in range(2):
            # Seen from very close, the weave of a cloth or a court's robe is full of phantoms.
            height = log_uniform(rng, 52, 215) if rng.random() < 0.88 else log_uniform(rng, 300, 1000)
            side = 256 if height < 110 else 320
            scene = supply.scene(rng, side, height, float(np.clip(height / 105, 0.8, 2)))
            cut += clippings(rng, scene, supply.detector)
        return cut

    @staticmethod
    def inputs(lessons: Sequence[Clipping]) -> NDArray[Any]:
        return np.stack([lesson.picture for lesson in lessons]).astype(np.float32)

    def losses(self, rng: Rng, lessons: Sequence[Clipping]) -> dict[str, Tensor]:
        crops = torch.from_numpy(self.inputs(lessons)).to(self._device)
        answers = torch.tensor([lesson.answers for lesson in lessons], device=self._device)
        nudges = torch.tensor(np.stack([lesson.nudges for lesson in lessons]), dtype=torch.float32).to(
            self._device
        )
        outputs = self.network(crops).float()
        losses = {
            name: functional.cross_entropy(outputs[:, logits], answer, ignore_index=UNMARKED, reduction="sum")
            for (name, logits), answer in zip(
                {"shown": SHOWN, "rank": RANK, "suit": SUIT}.items(), answers.T, strict=True
            )
        }
        known = nudges.isfinite()
        misses = functional.smooth_l1_loss(
            outputs[:, STEM_NUDGE.start :][known], nudges[known], reduction="sum", beta=0.2
        )
        return {name: loss / len(lessons) for name, loss in {**losses, "nudge": misses * 0.25}.items()}

    def export(self, target: Path) -> None:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            torch.onnx.export(
                self.network.cpu().eval(),
                (torch.zeros(1, HEIGHT, WIDTH, 3),),
                target,
                input_names=["crops"],
                output_names=["readings"],
                dynamic_axes={"crops": {0: "n"}, "readings": {0: "n"}},
                opset_version=17,
                dynamo=False,
            )
