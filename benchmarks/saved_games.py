"""How the cost of opening, undoing and playing grows with the length of a saved game.

Run it with `python benchmarks/saved_games.py`. The two games take turns, so both meet the same noise.
"""

import gc
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from math import ceil
from pathlib import Path
from statistics import mean, median

from overhand.app.saves.shelf import Shelf
from overhand.engine.referee import Referee

SIZES = (5_000, 50_000)
SEATS = [{"name": name, "gender": "male"} for name in "ABC"]
# How far above its target a ratio may come out before the run fails.
NOISE = 1.1


def play_a_round(referee: Referee) -> None:
    for seat in range(len(SEATS)):
        referee.lay(f"left-{seat}", f"{seat + 2}S")
        referee.lay(f"right-{seat}", f"{seat + 2}H")
    referee.submit({"type": "start_round"})
    for _ in SEATS:
        referee.lay("difficulty", "7S 9D 10C")
        referee.lay("played", "8H 10S JD")
        referee.submit({"type": "record"})
        referee.submit({"type": "end_scene"})


def write_game(shelf: Shelf, events: int) -> str:
    """One round is played and then copied, since waiting for the disk after each command takes minutes."""
    with shelf.start("sex-magic", SEATS) as saved:
        play_a_round(saved.referee)
    moves = saved.referee.moves
    rounds = ceil(events / sum(len(move.events) for move in moves))
    copy = (
        "INSERT INTO log SELECT number + :shift, at, number + :shift, actor, events, overruled "
        "FROM log WHERE number BETWEEN 1 AND :moves"
    )
    with closing(sqlite3.connect(saved.log.path)) as db, db:
        db.executemany(copy, ({"shift": n * len(moves), "moves": len(moves)} for n in range(1, rounds)))
    return saved.id


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def seconds_to_open(shelf: Shelf, save_id: str) -> float:
    gc.collect()
    start = time.process_time()
    with shelf.open(save_id):
        return time.process_time() - start


def measure(shelf: Shelf, ids: list[str]) -> dict[str, list[float]]:
    times: dict[str, dict[str, list[float]]] = {
        name: {id_: [] for id_ in ids} for name in ("open", "undo", "command")
    }
    for save_id, events in [*zip(ids, SIZES, strict=True)] * 5:
        # The small game is opened more often, so that both samples last about as long.
        repeats = SIZES[-1] // events
        times["open"][save_id].append(mean(seconds_to_open(shelf, save_id) for _ in range(repeats)))
    games = [shelf.open(save_id) for save_id in ids]
    for saved in games * 100:
        command = {"type": "edit_sheet", "seat": 0, "history": "Patient clockmaker"}
        times["command"][saved.id].append(seconds(partial(saved.referee.submit, command)))
        times["undo"][saved.id].append(seconds(saved.referee.undo))
    for saved in games:
        saved.close()
    return {name: [median(samples) for samples in by_game.values()] for name, by_game in times.items()}


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        shelf = Shelf(Path(folder))
        medians = measure(shelf, [write_game(shelf, events) for events in SIZES])
    linear = SIZES[1] / SIZES[0]
    targets = {"open": linear, "undo": linear, "command": 1.0}
    print(f"{'':8}{SIZES[0]:>9,} events{SIZES[1]:>9,} events   ratio  target")
    for name, (small, large) in medians.items():
        print(f"{name:8}{small * 1e3:13.1f} ms{large * 1e3:13.1f} ms{large / small:8.2f}{targets[name]:8.0f}")
    return int(any(large / small > targets[name] * NOISE for name, (small, large) in medians.items()))


if __name__ == "__main__":
    sys.exit(main())
