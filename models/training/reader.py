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

from overhand.models.scenes.dealer import stack_up
from overhand.models.scenes.labelled_crops import (
    UNMARKED,
    LabelledCrop,
    index_crops,
    labelled_crops,
    token_crops,
)
from overhand.models.scenes.paint import Rng, log_uniform
from overhand.models.scenes.specimens import specimen_sheet
from overhand.models.scenes.supply import Supply
from overhand.vision.crops import HEIGHT, WIDTH, with_alpha
from overhand.vision.recognition.labels import (
    GLYPH,
    MIRRORED,
    MIRRORED_SHARE,
    READER_OUTPUTS,
    RULED_OUT,
    SHOWN,
    STEM_NUDGE,
    SUIT,
)

FLAG_GAINS = (0.7, 2)  # mirrored, stacked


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
            _convolution(4, 32, 2, 4),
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
        """`crops` is n × height × width × BGRA, in bytes."""
        # Whole rows at a time: ONNX Runtime is many times slower over runs of four channels.
        rows = crops.float().reshape(-1, HEIGHT, 4 * WIDTH)
        # The brightest patch near the middle is the card's paper: call it white, then even out the contrast.
        bands = rows[:, 4:-4, 16:-16].reshape(-1, HEIGHT // 4 - 2, 4, 4 * WIDTH - 32).mean(dim=2)
        patches = bands.reshape(-1, (HEIGHT - 8) * (WIDTH - 8) // 16, 4, 4).mean(dim=2)
        gain = torch.tensor([1.0, 1, 1, 0], device=crops.device) / (patches.amax(dim=1) + 4)
        level, power = (it.mean(dim=1).reshape(-1, WIDTH, 4).mean(dim=1) for it in (rows, rows * rows))
        mean = (level * gain).sum(dim=1, keepdim=True) / 3
        variance = (power * gain * gain).sum(dim=1, keepdim=True) / 3 - mean * mean
        contrast = variance.clamp(min=0).sqrt() + 0.04
        even = rows * (gain / contrast).repeat(1, WIDTH)[:, None] - (mean / contrast)[:, None]
        outputs: Tensor = self.layers(even.reshape(-1, HEIGHT, WIDTH, 4).permute(0, 3, 1, 2))
        return outputs


class Reader:
    name = "reader"
    showings, wait = 1, 50  # it learns by heart a crop that it sees twice, and grows too sure
    learning_rate = 3e-3
    quantised = r"/layers/layers\.[0-7]/"  # the convolutions

    def __init__(self, device: torch.device) -> None:
        self._device = device
        self.network = ReaderNetwork().to(device)

    @staticmethod
    def lessons(rng: Rng, supply: Supply) -> list[LabelledCrop]:
        cut = []
        for _ in range(4):
            # Seen from very close, the weave of a cloth or a court's robe is full of phantoms.
            height = log_uniform(rng, 62, 215) if rng.random() < 0.88 else log_uniform(rng, 300, 1000)
            side = 256 if height < 110 else 320
            scene = supply.scene(rng, side, height, float(np.clip(height / 105, 0.8, 2)))
            cut += labelled_crops(rng, scene, supply.detector)
        for _ in range(3):
            cut += index_crops(rng, specimen_sheet(rng, supply.stock))
        return cut + token_crops(rng, stack_up(rng, supply.stock))

    @staticmethod
    def inputs(lessons: Sequence[LabelledCrop]) -> NDArray[Any]:
        return with_alpha(np.stack([lesson.picture for lesson in lessons]))

    def losses(self, rng: Rng, lessons: Sequence[LabelledCrop]) -> dict[str, Tensor]:
        lessons = [
            it.mirrored() if it.flags[0] == 0 and rng.random() < MIRRORED_SHARE else it for it in lessons
        ]
        flags = torch.tensor([lesson.flags for lesson in lessons], dtype=torch.float32, device=self._device)
        crops = torch.from_numpy(self.inputs(lessons)).to(self._device)
        answers = torch.tensor([lesson.answers for lesson in lessons], device=self._device)
        nudges = torch.tensor(np.stack([lesson.nudges for lesson in lessons]), dtype=torch.float32).to(
            self._device
        )
        ruled_out = np.zeros((len(lessons), READER_OUTPUTS), np.float32)
        ruled_out[:, SHOWN] = RULED_OUT[[int(lesson.whole) for lesson in lessons]]
        outputs = self.network(crops).float() + torch.from_numpy(ruled_out).to(self._device)
        losses = {
            name: functional.cross_entropy(outputs[:, logits], answer, ignore_index=UNMARKED, reduction="sum")
            for (name, logits), answer in zip(
                {"shown": SHOWN, "glyph": GLYPH, "suit": SUIT}.items(), answers.T, strict=True
            )
        }
        known = nudges.isfinite()
        misses = functional.smooth_l1_loss(
            outputs[:, STEM_NUDGE.start : MIRRORED][known], nudges[known], reduction="sum", beta=0.2
        )
        losses["flags"] = functional.binary_cross_entropy_with_logits(
            outputs[:, MIRRORED:],
            flags.nan_to_num(),
            flags.isfinite() * flags.new_tensor(FLAG_GAINS),
            reduction="sum",
        )
        return {name: loss / len(lessons) for name, loss in {**losses, "nudge": misses * 0.25}.items()}

    def export(self, target: Path) -> None:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            torch.onnx.export(
                self.network.cpu().eval(),
                (torch.zeros(1, HEIGHT, WIDTH, 4, dtype=torch.uint8),),
                target,
                input_names=["crops"],
                output_names=["readings"],
                dynamic_axes={"crops": {0: "n"}, "readings": {0: "n"}},
                opset_version=17,
                dynamo=False,
            )
