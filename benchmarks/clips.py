"""Labelled clips in real time, through `overhand play`, beside what `overhand evaluate` reads in video time.

Run `python -m benchmarks.clips FOLDER`. It needs Linux's /proc.
"""

import argparse
import time
from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmarks.live import megabytes, playing
from overhand.models.clips import play
from overhand.models.labelled import LabelledClip, read_clips
from overhand.models.shipped import MODEL
from overhand.vision.recogniser import Recogniser

POLL_SECONDS = 0.1
Table = tuple[tuple[str, ...], int]  # the cards, with a question mark on any that is unsure, and the tokens


def tables(answers: Iterable[Mapping[str, Any]]) -> list[Table]:
    """What `/api/table` listed, each time that it changed."""

    def table(answer: Mapping[str, Any]) -> Table:
        cards = (f"{card['card']}{'' if card['sure'] else '?'}" for card in answer["cards"])
        return (*sorted(cards), *["back"] * answer["face_down"]), len(answer["tokens"])

    return [it for it, _ in groupby(map(table, answers))]


def stills_shown(clip: LabelledClip, shown: list[Table]) -> int:
    """How many of the stills were shown exactly, in their order."""
    found = 0
    for still in clip.stills:
        for place, (cards, tokens) in enumerate(shown):
            if sorted(cards) == sorted(still.cards) and still.tokens in (None, tokens):
                found, shown = found + 1, shown[place:]
                break
    return found


def main(folder: Path) -> None:
    recogniser = Recogniser(MODEL)
    for clip in read_clips(folder):
        timeline, answers = play(clip.video, recogniser), []
        with playing(clip.video) as (process, client):
            end = time.monotonic() + timeline[-1][0] + 1
            while time.monotonic() < end:
                answers.append(client.get("api/table").json())
                time.sleep(POLL_SECONDS)
            print(f"{clip.video.name}: `overhand play` peaked at {megabytes(process, 'VmHWM'):.0f} MB")
        for when, shown in (
            ("video", tables(it.table_json() for _, it in timeline)),
            ("real", tables(answers)),
        ):
            listed = " | ".join(" ".join([*cards, *["o"] * tokens]) for cards, tokens in shown)
            print(f"  {stills_shown(clip, shown)} of {len(clip.stills)} stills in {when} time: {listed}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    main(parser.parse_args().folder)
