"""Overhand's reading of a photo against the stock YOLO model, timed in turn.

Run it with `python -m benchmarks.recognition [PHOTO...]`. Photos are scaled to 1920×1440; without any, tables
drawn by our own code are used.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import onnxruntime

from benchmarks import live
from overhand.engine.cards import DECK
from overhand.models.scenes.staged import DrawnTable
from overhand.models.shipped import MODEL
from overhand.vision.geometry import Picture
from overhand.vision.photos import open_photo
from overhand.vision.recogniser import Recogniser

SIZE = (1920, 1440)
ROUNDS = 9
# In a process of its own, so that PyTorch's threads and memory stay out of the measurements.
EXPORT_STOCK = """
import overhand.models.training
from ultralytics.engine.exporter import Exporter
from ultralytics.nn.tasks import DetectionModel
model = DetectionModel("yolo26n.yaml", nc=52, verbose=False)
model.pt_path, model.task, model.args = "stock.pt", "detect", {}
Exporter(overrides={"format": "onnx", "imgsz": (960, 1280), "device": "cpu"})(model=model)
"""


def stock_model() -> Callable[[], object]:
    """One forward pass of YOLO26n with 52 classes at 960×1280. Untrained weights take the same time."""
    with TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-c", EXPORT_STOCK], cwd=folder, check=True, capture_output=True)
        session = onnxruntime.InferenceSession(Path(folder, "stock.onnx"), providers=["CPUExecutionProvider"])
    picture = np.random.default_rng(0).random((1, 3, 960, 1280), np.float32)
    return partial(session.run, None, {session.get_inputs()[0].name: picture})


def drawn(cards: int, height: int, chips: int = 0) -> Picture:
    table, columns = DrawnTable(*SIZE, height), int(SIZE[0] / height / 0.9)
    for number in range(cards + chips):
        x, y = (number % columns + 0.6) * height * 0.88, (number // columns + 0.7) * height * 1.25
        if number < cards:
            table.card(str(DECK[number * 7 % 52]), x, y, table.rng.uniform(-6, 6))
        else:
            table.chip((40, 40, 200), x, y)
    return table.picture


def in_turn(jobs: Sequence[Callable[[], object]]) -> list[float]:
    """Each job's median seconds."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(ROUNDS):
        for job, taken in zip(jobs, times, strict=True):
            # The stock session's threads spin for a while after its turn.
            time.sleep(0.06)
            began = time.perf_counter()
            job()
            taken.append(time.perf_counter() - began)
    return [median(taken) for taken in times]


def main(photos: Sequence[str]) -> None:
    recogniser = Recogniser(MODEL)
    _, peak = live.peak_megabytes(recogniser, minutes=1)
    tables = {
        "6 large cards and 4 chips": drawn(6, 340, 4),
        "12 cards and 6 chips": drawn(12, 240, 6),
        "5 small cards": drawn(5, 150),
        "52 small cards": drawn(52, 150),
    }
    real = [open_photo(Path(photo)) for photo in photos]
    real = [cv2.resize(photo, SIZE if photo.shape[1] > photo.shape[0] else SIZE[::-1]) for photo in real]
    jobs = [partial(recogniser.recognise, picture) for picture in [*tables.values(), *real]]
    stock, *ours = in_turn([stock_model(), *jobs])
    seconds = dict(zip(tables, ours, strict=False))
    if real:
        seconds[f"{len(real)} photos, median"] = median(ours[len(tables) :])
        seconds[f"{len(real)} photos, slowest"] = max(ours[len(tables) :])
    seconds["A live 1080p frame with one new card"] = live.one_card_seconds(recogniser)
    print(f"{'The stock model':40}{1000 * stock:7.1f} ms")
    for name, taken in seconds.items():
        print(f"{name:40}{1000 * taken:7.1f} ms{stock / taken:7.1f}× as fast")
    print(
        f"52 cards against 5: {seconds['52 small cards'] / seconds['5 small cards']:.1f}× (linear is 10.4×)"
    )
    print(f"A still table: {live.still_table_load(recogniser):.1%} of one core")
    print(f"Peak memory while watching a 1080p table: {peak:.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1:])
