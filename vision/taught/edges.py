"""Move a card's outline onto its edges, since a face is taught from what lies inside them.

Each side has several straight lines near it: the edge, a printed frame, a shadow, a neighbour. The edges are
the four that make a card's shape, have one margin inside them, and have nothing of the card outside.
The weights of the signs were fitted by logistic regression, on simulated scenes.
"""

from typing import NamedTuple

import cv2
import numpy as np

from overhand.vision.crops import ASPECT, Pyramid
from overhand.vision.geometry import Points, perspective, project

# A side is searched in a strip that runs along it. In its pixels a card is LONG across, either way.
LONG, REACH, PARTS, CHOICES = 160, 40, 12, 6
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * LONG + np.array([0, REACH])
_CORNER = 14  # what is left out at each end for being rounded
_ALONG = ((np.arange(PARTS) + 0.5) / PARTS - 0.5) * (1 - 2 * _CORNER / LONG)
_SLOPES = np.arange(-27, 28, 1.5)
_ROWS = np.arange(2 * REACH)
_STEP = np.array([-0.2, -0.35, -0.45, 0.45, 0.35, 0.2], np.float32)[:, None]
FAINT, SLIGHT, PLAIN = 0.03, 0.06, 0.2  # differences in colour, where the brightest thing near is 1


class Snapped(NamedTuple):
    outline: Points
    clear: float  # how plainly its worst side shows from end to end, from 0 to 1


class _Lines(NamedTuple):
    """The likeliest straight lines near one side."""

    lines: Points  # in the picture, as coefficients
    worth: Points
    clear: Points
    margin: Points  # the colour just inside
    not_table: Points  # how unlike the table that colour is
    bordered: Points  # how far it seems that more of the card lies outside


def snapped(pyramid: Pyramid, outline: Points) -> Snapped:
    sides = [_lines(pyramid, np.roll(outline, -side, axis=0)) for side in range(4)]
    choices = np.indices((CHOICES,) * 4).reshape(4, -1)
    lines, worth, clear, margin, not_table, bordered = (
        np.array([field[choice] for field, choice in zip(fields, choices, strict=True)])
        for fields in zip(*sides, strict=True)
    )
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    corners = meetings[..., :2] / (meetings[..., 2:] + 1e-12)
    lengths = np.log(np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=2) + 1e-9)
    aspect = -np.abs(lengths[::2].sum(axis=0) - lengths[1::2].sum(axis=0)) / 2
    scores = (
        worth.sum(axis=0)
        - 8.5 * _unlike(margin, np.roll(margin, 1, axis=0), PLAIN).sum(axis=0)
        + 4.0 * _unlike(margin, np.roll(margin, 1, axis=0), SLIGHT).sum(axis=0)
        # A shadow lies on one side of a card, and a border on both.
        - 5.2 * np.minimum(bordered[:2], bordered[2:]).sum(axis=0)
        - 3.0 * np.hypot(1, 10 * (aspect - np.log(ASPECT)))
        - 9.2 * np.hypot(1, 10 * (lengths[:2] - lengths[2:])).sum(axis=0)
    )
    best = scores.argmax()
    if not cv2.isContourConvex(corners[:, best].astype(np.float32)):
        return Snapped(outline, 0)
    # Where the margin is unlike the table on some sides, one that is just like it is the table.
    if not_table[:, best].min() < np.median(not_table[:, best]) - 0.4:
        return Snapped(outline, 0)
    lying = lengths[::2, best].sum() > lengths[1::2, best].sum()
    return Snapped(np.roll(corners[:, best], int(lying), axis=0), float(clear[:, best].min()))


def _lines(pyramid: Pyramid, outline: Points) -> _Lines:
    view = perspective(_SQUARE, outline)
    strip = pyramid.warp(view, (LONG, 2 * REACH), cv2.BORDER_REPLICATE)[:, _CORNER:-_CORNER].astype(
        np.float32
    )
    colours = cv2.resize(strip, (PARTS, 2 * REACH), interpolation=cv2.INTER_AREA)
    colours = colours / np.float32(np.percentile(colours.max(axis=2), 95) + 10)
    steps = cv2.filter2D(colours, -1, _STEP, borderType=cv2.BORDER_REPLICATE)
    rows = (_ROWS[:, None, None] + _SLOPES[:, None] * _ALONG).astype(np.float32)
    heights = (
        _along(np.sqrt(np.linalg.norm(steps, axis=2)), rows.reshape(-1, PARTS))
        .reshape(rows.shape)
        .mean(axis=2)
    )
    slope, height = heights.argmax(axis=1), heights.max(axis=1)
    peak = (height >= np.roll(height, 1)) & (height >= np.roll(height, -1))
    rows = rows[_ROWS, slope]
    met = _along(steps, rows)
    sizes = np.linalg.norm(met, axis=2)
    deep, inside, outside, beyond = (_along(colours, rows + shift) for shift in (7, 2.5, -3.5, -8))
    table = np.median(colours[:8], axis=(0, 1))
    support, clear = _soft(sizes, FAINT).mean(axis=1), _soft(np.sort(sizes, axis=1)[:, 2], FAINT)
    straight = _soft(np.linalg.norm(np.median(met, axis=1), axis=1), FAINT)
    gap = _ROWS[:, None] - _ROWS
    further = (straight * peak * (gap > 2) * (gap < 24)).max(axis=1)
    not_table = _unlike(np.median(outside, axis=1), table, SLIGHT)
    away = _ROWS / REACH - 1
    worth = (
        (3.0 * support + 1.2 * _soft(sizes, PLAIN).mean(axis=1) + 3.6 * clear + 5.1 * straight)
        + 0.9 * np.tanh(np.median(met, axis=1).mean(axis=1) / FAINT)  # paper is paler than most tables
        + (1.7 * not_table - 3.6 * _unlike(np.median(beyond, axis=1), table, SLIGHT) - 1.8 * further)
        + 3.4 * _unlike(deep, inside, PLAIN).mean(axis=1)
        + 5.6 * _unlike(deep, outside, SLIGHT).mean(axis=1)  # a frame has the same paper on both sides
        - 2.3 * _unlike(inside[:, 1:], inside[:, :-1], FAINT).mean(axis=1)
        - (7.0 * away**2 + 4.5 * away + 4.3 * np.abs(away) + 3.1 * np.abs(_SLOPES[slope]) / _SLOPES[-1])
    )
    best = np.argsort(99 * ~peak - worth)[:CHOICES]
    ends = [
        [((0.5 + end) * LONG, row - 0.5 + end * _SLOPES[slope[row]]) for row in best] for end in (-0.5, 0.5)
    ]
    start, end = np.dstack([project(view, np.array(ends)), np.ones((2, CHOICES))])
    margin = np.median(inside[best], axis=1)
    return _Lines(
        np.cross(start, end),
        worth[best],
        np.minimum(clear, straight)[best],
        margin,
        _unlike(margin, table, SLIGHT),
        (further * not_table)[best],
    )


def _along(strip: Points, rows: Points) -> Points:
    columns = np.tile(np.arange(PARTS, dtype=np.float32), (len(rows), 1))
    return cv2.remap(strip, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


def _soft(amount: Points, half: float) -> Points:
    return np.asarray(amount / (amount + half))


def _unlike(a: Points, b: Points, half: float) -> Points:
    return _soft(np.linalg.norm(a - b, axis=-1), half)
