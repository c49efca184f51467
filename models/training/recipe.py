"""The whole way from raw material to a model folder."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
import torch

from overhand.engine.errors import BadInputError
from overhand.models.scenes.real import real_tables
from overhand.models.scenes.stock import Sources, Stock, gather
from overhand.models.scenes.supply import Supply
from overhand.models.shipped import MODEL
from overhand.models.training.detector import Detector
from overhand.models.training.export import export, load_weights
from overhand.models.training.judges import train_judges
from overhand.models.training.loop import Course, NetworkInTraining, Report, teach
from overhand.models.training.reader import Reader
from overhand.vision.recogniser import Recogniser
from overhand.vision.recognition.detector import Detector as Proposer
from overhand.vision.recognition.manifest import DETECTOR, JUDGES, MANIFEST, READER, Manifest
from overhand.vision.recognition.runtime import Network

TRAINEES: dict[str, Callable[[torch.device], NetworkInTraining]] = {"detector": Detector, "reader": Reader}


@dataclass(frozen=True)
class Recipe:
    sources: Sources
    steps: dict[str, int]  # for each network to train
    drawn_faces: int
    seed: int = 0
    start_from: Path | None = None
    threads: int = 0
    judge_scenes: int = 0  # with none, the shipped judges are kept
    batch: int = 1
    keep: float = 0  # the share of the starting weights in those that are exported


def train(recipe: Recipe, out: Path, reporter: Callable[[str, int], Report]) -> Path:
    """Train in `out`, carrying on from what is there, and return the model folder."""
    _check(recipe)
    model, seeds = out / "model", out / "seeds"
    for folder in (model, seeds):
        folder.mkdir(parents=True, exist_ok=True)
    # Scenes are too small to gain from OpenCV's threads, and importing ultralytics left PyTorch just one.
    cv2.setNumThreads(1)
    torch.set_num_threads(recipe.threads or cv2.getNumberOfCPUs())
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    shipped = Recogniser(MODEL, threads=1)
    real = real_tables(recipe.sources.photos, shipped) if recipe.sources.photos else []

    @cache
    def stock(number: int) -> Stock:
        return gather(np.random.default_rng([recipe.seed, number]), recipe.sources, recipe.drawn_faces)

    def supply(proposer: Proposer, number: int) -> Supply:
        return Supply(stock(number), proposer, real)

    proposer = shipped.detector
    for name, steps in recipe.steps.items():
        torch.manual_seed(recipe.seed)
        trainee, checkpoint = TRAINEES[name](device), out / f"{name}.checkpoint"
        if recipe.start_from:
            load_weights(trainee, recipe.start_from / f"{name}.pt")
        course = Course(partial(supply, proposer), steps, recipe.batch, recipe.seed)
        teach(trainee, course, checkpoint, reporter(name, steps))
        finished = TRAINEES[name](torch.device("cpu"))
        load_weights(finished, checkpoint)
        if recipe.start_from:
            load_weights(finished, recipe.start_from / f"{name}.pt", recipe.keep)
        export(finished, course.supplies(0), model, seeds)
        if name == "detector":
            # The reader must learn from the mistakes of the detector that it will work with.
            proposer = Proposer(Network(model / DETECTOR, 1), Manifest().thresholds.propose)
    (model / MANIFEST).write_text(Manifest().model_dump_json(indent=2) + "\n", "utf-8")
    if not recipe.judge_scenes:
        shutil.copy(MODEL / JUDGES, model)
    elif (model / DETECTOR).exists() and (model / READER).exists():
        # The networks are surer of the cards that they were trained on, so the judges get others.
        fresh = gather(np.random.default_rng(recipe.seed + 1), recipe.sources, recipe.drawn_faces // 2 + 1)
        report = reporter("judges", recipe.judge_scenes)
        train_judges(model, Supply(fresh, proposer, real), recipe.judge_scenes, recipe.seed, report)
    return model


def _check(recipe: Recipe) -> None:
    """A wrong folder would otherwise cost hours of training without its pictures."""
    sources = recipe.sources
    needed = [(sources.art, "decks"), (sources.photos, "cards/train"), (sources.fonts, ".")]
    for folder, inside in needed + [(recipe.start_from, f"{name}.pt") for name in recipe.steps]:
        if folder and not (folder / inside).exists():
            raise BadInputError(f"{folder / inside} does not exist")
