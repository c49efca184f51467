"""Teach one network from an endless stream of fresh scenes, with checkpoints."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from multiprocessing import get_all_start_methods
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.utils.data import DataLoader, Dataset, get_worker_info
from ultralytics.utils.torch_utils import ModelEMA

from overhand.models.scenes.paint import Rng
from overhand.models.scenes.supply import Supply
from overhand.models.training.optimiser import Optimiser

CHECKPOINT_STEPS = 250
WARM_UP_STEPS = 200
Report = Callable[[int, dict[str, float]], None]


class NetworkInTraining(Protocol):
    name: str
    showings: int  # of each lesson
    wait: int  # how many steps a lesson waits on average, so that a batch is of many scenes
    learning_rate: float
    quantised: str  # matches the ONNX nodes that can run in 8 bits
    network: Any

    @staticmethod
    def lessons(rng: Rng, supply: Supply) -> list[Any]: ...

    @staticmethod
    def inputs(lessons: Sequence[Any]) -> NDArray[Any]: ...

    def losses(self, rng: Rng, lessons: Sequence[Any], /) -> dict[str, Tensor]: ...

    def export(self, target: Path) -> None: ...


@dataclass(frozen=True)
class Course:
    supplies: Callable[[int], Supply]  # by worker, so that more cores bring more stock
    steps: int
    batch: int  # how many times the usual lessons go into a step
    seed: int

    def lessons(self, trainee: NetworkInTraining, rng: Rng) -> list[Any]:
        supply = self.supplies(worker.id if (worker := get_worker_info()) else 0)
        return [lesson for _ in range(self.batch) for lesson in trainee.lessons(rng, supply)]


@dataclass(frozen=True)
class _Lessons(Dataset[list[Any]]):
    make: Callable[[Rng], list[Any]]
    seed: int

    def __getitem__(self, step: int) -> list[Any]:
        return self.make(np.random.default_rng([self.seed, step, 0]))


def stream(make: Callable[[Rng], list[Any]], seed: int, steps: range, workers: int) -> Iterable[list[Any]]:
    """Each step's random numbers follow from the seed and the step alone, whichever process takes it."""
    workers *= "fork" in get_all_start_methods()
    context = "fork" if workers else None
    return DataLoader(
        _Lessons(make, seed),
        None,
        sampler=steps,
        num_workers=workers,
        collate_fn=list,
        multiprocessing_context=context,
    )


def pace(step: int, steps: int) -> float:
    """The share of the learning rate: up quickly, then evenly down."""
    return min((step + 1) / WARM_UP_STEPS, 1 - step / steps)


def _has_bfloat16(device: torch.device) -> bool:
    return (
        torch.cuda.is_bf16_supported()
        if device.type == "cuda"
        else bool(torch.cpu._is_avx512_bf16_supported())
    )


def teach(trainee: NetworkInTraining, course: Course, checkpoint: Path, report: Report) -> None:
    """Carry on from `checkpoint`, if there is one, to the end of the course."""
    steps, seed = course.steps, course.seed
    device = next(trainee.network.parameters()).device
    optimiser = Optimiser(trainee.network.train())
    average: Any = ModelEMA(trainee.network, decay=0.998, tau=500)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        trainee.network.load_state_dict(saved["latest"])
        average.ema.load_state_dict(saved["weights"])
        optimiser.restore(saved["optimiser"])
        done = average.updates = saved["step"]
    waiting: list[Any] = []
    # A GPU waits for scenes unless other cores make them.
    workers = torch.get_num_threads() - 1 if device.type == "cuda" else 0
    lessons = stream(lambda rng: course.lessons(trainee, rng), seed, range(done, steps), workers)
    for step, fresh in enumerate(lessons, done):
        rng = np.random.default_rng([seed, step, 1])
        waiting += fresh * trainee.showings
        size = max(len(waiting) // trainee.wait, len(fresh) * trainee.showings // 3)
        batch = [waiting.pop(rng.integers(len(waiting))) for _ in range(size)]
        with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
            losses = trainee.losses(rng, batch)
        optimiser.step(torch.stack(list(losses.values())).sum(), trainee.learning_rate * pace(step, steps))
        average.update(trainee.network)
        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == steps:
            state = {"latest": trainee.network.state_dict(), "weights": average.ema.state_dict()}
            partial = checkpoint.with_suffix(".partial")
            torch.save({**state, "optimiser": optimiser.state(), "step": step + 1}, partial)
            partial.replace(checkpoint)
        report(step + 1, {name: loss.item() for name, loss in losses.items()})
