"""The live table's delay, cost and memory, on the simulated table at 1080p with sensor noise.

Run it with `python benchmarks/live.py [MINUTES]`, where MINUTES is the length of the simulated evening.
"""

import resource
import sys
import time
from collections.abc import Callable
from statistics import median

import cv2
import numpy as np

from overhand.app.demo.table import TRAY, SimulatedTable, places
from overhand.engine.cards import DECK
from overhand.engine.referee import Referee
from overhand.models.shipped import MODEL
from overhand.vision.live import PictureStatus, Report, in_tray
from overhand.vision.live.sources import FRAME_SECONDS
from overhand.vision.live.watcher import Watcher
from overhand.vision.recogniser import Recogniser

WIDTH, HEIGHT = 1920, 1080
NOISE = 3
ROWS = {"difficulty": in_tray(TRAY, (0, 0, 1, 0.5)), "played": in_tray(TRAY, (0, 0.5, 1, 0.5))}


class Rig:
    """The simulated table under a watcher, in video time. Only the watcher is timed."""

    def __init__(self, recogniser: Recogniser, fps: float = 1 / FRAME_SECONDS) -> None:
        self.now, self.step = 0.0, 1 / fps
        self.table = SimulatedTable(clock=lambda: self.now, size=(WIDTH, HEIGHT))
        self._rng = np.random.default_rng(0)
        self._grain = np.empty((HEIGHT + 32, WIDTH + 32, 3), np.uint8)
        cv2.randn(self._grain, np.full(3, 128.0), np.full(3, float(NOISE)))
        self._watcher = Watcher(recogniser, self.table.picture())
        self.seconds = self.cpu_seconds = 0.0  # of the last frame
        self.settle()

    def frame(self) -> Report:
        self.now += self.step
        y, x = self._rng.integers(0, 32, 2)
        picture = cv2.addWeighted(
            self.table.picture(), 1, self._grain[y : y + HEIGHT, x : x + WIDTH], 1, -128
        )
        began, cpu_began = time.perf_counter(), time.process_time()
        report = self._watcher.see(picture, self.now, ROWS)
        self.seconds, self.cpu_seconds = time.perf_counter() - began, time.process_time() - cpu_began
        return report

    def until(self, done: Callable[[Report], object]) -> None:
        deadline = self.now + 30
        while not done(self.frame()):
            if self.now > deadline:
                raise RuntimeError("The table was not read as it was laid.")

    def settle(self) -> None:
        self.until(lambda report: report.status == PictureStatus.STEADY and not self.table.busy)

    def lay(self, row: str, faces: list[str], first: int = 0, of: int = 5) -> list[str]:
        return self.table.lay(*zip(faces, places(ROWS[row], of)[first:], strict=False))


def verdict_delay(recogniser: Recogniser, fps: float) -> float:
    """Seconds of video from the hand leaving the picture to the verdict: the worst of three scenes."""
    delays = []
    for played in (["8H", "10S", "JD"], ["2C", "3D", "4H"], ["AS", "KD", "5C"]):
        referee, rig = _first_scene(), Rig(recogniser, fps)
        count = referee.view().areas[0].expects or 3
        rig.lay("difficulty", ["7S", "9D", "10C"][:count])
        rig.settle()
        rig.lay("played", played[:count])
        left = rig.now

        def decided(report: Report, referee: Referee = referee, rig: Rig = rig) -> bool:
            nonlocal left
            left = rig.now if rig.table.busy else left
            referee.see(report.laid)
            tally = referee.view().tally
            return tally is not None and tally.outcome in ("win", "tie", "loss")

        rig.until(decided)
        delays.append(rig.now - left)
    return max(delays)


def _first_scene() -> Referee:
    referee = Referee.start("sex-magic", [{"name": name, "gender": "neither"} for name in "ABC"], {})
    for seat, (left, right) in enumerate([("KS", "9H"), ("8S", "10H"), ("2S", "3H")]):
        referee.lay(f"left-{seat}", left)
        referee.lay(f"right-{seat}", right)
    offer = referee.view().offer("start_round")
    referee.submit(offer.command, None, token=offer.token)
    return referee


def one_card_seconds(recogniser: Recogniser, repeats: int = 15) -> float:
    """The median time of the frame in which a card, laid among seven others, is read."""
    rig, times = Rig(recogniser), []
    rig.lay("difficulty", ["7S", "9D", "10C", "KH"])
    rig.lay("played", ["8H", "10S", "JD"])
    rig.settle()
    for card in DECK[::3][:repeats]:
        laid = rig.lay("played", [str(card)], first=3)
        rig.until(lambda report: len(report.sighting.cards) >= 8)
        times.append(rig.seconds)
        rig.table.take(*laid)
        rig.settle()
    return median(times)


def still_table_load(recogniser: Recogniser, seconds: float = 10) -> float:
    """The share of one core that watching a still table takes, decoding aside."""
    rig, used = Rig(recogniser), 0.0
    rig.lay("difficulty", ["7S", "9D", "10C", "KH"])
    rig.settle()
    for _ in range(round(seconds / rig.step)):
        rig.frame()
        used += rig.cpu_seconds
    return used / seconds


def peak_megabytes(recogniser: Recogniser, minutes: float = 2) -> tuple[float, float]:
    """The process's peak resident memory a quarter of the way through an evening of scenes, and at its end.

    The peak covers all that the process has done, so call this in a fresh one.
    """
    rig, rng, peaks = Rig(recogniser), np.random.default_rng(0), []
    while rig.now < 60 * minutes:
        for row in ROWS:
            rig.lay(row, [str(DECK[n]) for n in rng.permutation(len(DECK))[: rng.integers(1, 6)]])
            rig.settle()
        rig.table.sweep()
        rig.settle()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peaks.append(peak / (2**20 if sys.platform == "darwin" else 2**10))
    return peaks[len(peaks) // 4], peaks[-1]


def main(minutes: float) -> None:
    recogniser = Recogniser(MODEL)
    early, late = peak_megabytes(recogniser, minutes)
    print(
        f"Peak memory: {early:.0f} MB after {minutes / 4:g} minutes of play, {late:.0f} MB after {minutes:g}"
    )
    for fps in (10, 30):
        print(
            f"Verdict after the hand leaves, at {fps} frames a second: {verdict_delay(recogniser, fps):.2f} s"
        )
    print(f"The frame in which one card is read: {1000 * one_card_seconds(recogniser):.1f} ms")
    print(f"A still table: {still_table_load(recogniser):.1%} of one core")


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 2)
