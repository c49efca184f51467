"""Find an upper and a lower row of cards in a photo, however crooked and unevenly spaced."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from overhand.engine.errors import BadInputError
from overhand.vision.geometry import Points
from overhand.vision.sighting import SeenCard

SLOPES = np.radians(np.arange(-30, 31))
# Across the rows, in card heights: how far a row's cards may stray from each other, and the least step
# from one row to the next.
STRAY, STEP = 0.7, 0.5
LAYOUT = "lay the difficulty in an upper row and the played cards in a lower one"


class NotTwoRowsError(BadInputError):
    """The face-up cards do not lie in two rows."""


@dataclass(frozen=True)
class _Split:
    along: Points  # each card's place along the rows
    lower: Points  # whether it is in the lower row
    step: float
    stray: float
    spread: float  # of all the cards, as if they were one row


def _split(outlines: Points, slope: float) -> _Split:
    along = outlines.mean(axis=1) @ [np.cos(slope), np.sin(slope)]
    corners = outlines @ [-np.sin(slope), np.cos(slope)]
    depths = corners.mean(axis=1) / np.median(np.ptp(corners, axis=1))
    ordered = np.sort(depths)
    gap = int(np.diff(ordered).argmax())
    lower = depths > ordered[gap]
    stray = max(ordered[gap] - ordered[0], ordered[-1] - ordered[gap + 1])
    return _Split(along, lower, ordered[gap + 1] - ordered[gap], stray, np.ptp(depths))


def two_rows(cards: Sequence[SeenCard]) -> tuple[tuple[SeenCard, ...], tuple[SeenCard, ...]]:
    """The upper row and the lower row, each from left to right."""
    if len(cards) < 2:
        raise NotTwoRowsError(f"{'only one' if cards else 'no'} face-up card was found; {LAYOUT}")
    outlines = np.array([card.outline for card in cards])
    splits = {slope: _split(outlines, slope) for slope in SLOPES}
    if min(split.spread for split in splits.values()) < STEP:
        raise NotTwoRowsError(f"the {len(cards)} cards lie in one row; {LAYOUT}")
    clear = {
        s: split for s, split in splits.items() if split.stray < STRAY and split.step > max(STEP, split.stray)
    }
    if not clear:
        raise NotTwoRowsError(f"the {len(cards)} cards do not lie in two rows; {LAYOUT}")
    # Rows are more often level than not.
    best = clear[max(clear, key=lambda slope: clear[slope].step - 2 * clear[slope].stray - 3 * abs(slope))]
    order = np.argsort(best.along)
    return tuple(cards[n] for n in order if not best.lower[n]), tuple(
        cards[n] for n in order if best.lower[n]
    )
