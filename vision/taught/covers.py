"""Work out what may lie on a card, and so how much of it shows."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from overhand.vision.geometry import Points, card_height, project, shared_area
from overhand.vision.sighting import Sighting
from overhand.vision.taught.likeness import CORNERS, HEIGHT, SIZE, WHOLE, Shown

SAME_PLACE = 0.06  # in card heights, between corners
SHADOW = 5  # the width of the band round a covering thing that is not compared, in a taught picture's pixels
LEAST_SHOWN = 0.13  # of a card: any less is a pip or two, which many faces have
_TURNS = np.arange(12) * np.pi / 6
_CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


def apart(a: Points, b: Points) -> float:
    """How far two outlines' corners are from one another, in card heights."""
    offsets = a - np.array([b, b[[2, 3, 0, 1]]])
    return float(np.hypot(offsets[..., 0], offsets[..., 1]).sum(axis=1).min() / 4 / max(card_height(a), 1))


def possible_covers(outline: Points, known: list[Points], sighting: Sighting) -> Iterator[list[Points]]:
    """The known cards over this one; then with tokens and hands; then with one other card as well."""
    yield known
    things = [token.centre + 1.1 * token.radius * _CIRCLE for token in sighting.tokens]
    things += [np.array(hand) for hand in sighting.hands]
    if things := [it for it in things if shared_area(outline, it)[0] > 0]:
        yield known + things
    cards = (np.array(card.outline) for card in (*sighting.cards, *sighting.backs))
    near = [(share, it) for it in cards if (share := shared_area(outline, it)[0]) > 0.01]
    others = [pair for pair in near if all(apart(it, pair[1]) > 2 * SAME_PLACE for it in (outline, *known))]
    for _, other in sorted(others, key=lambda pair: -pair[0])[:2]:
        yield [*known, *things, other]


def shown_under(covers: Sequence[Points], view: Points, size: tuple[int, int]) -> Shown | None:
    """What is left of a card in a picture of this size, unless that is too little to go by."""
    outline = project(view, CORNERS)
    if not cv2.isContourConvex(outline.astype(np.float32)) or card_height(outline) < HEIGHT / 4:
        return None
    mask = np.ones(SIZE[::-1], np.uint8)
    if outline.min() < 0 or (outline > size).any():
        places = project(view, np.indices(SIZE).T)
        mask &= ((places >= 0) & (places < size)).all(axis=2)
    for cover in covers:
        polygon = [np.clip(project(np.linalg.inv(view), cover), -4000, 4000).round().astype(np.int32)]
        cv2.polylines(cv2.fillPoly(mask, polygon, (0,)), polygon, True, (0,), SHADOW)
    if mask.all():
        return WHOLE
    shown = Shown(mask.astype(np.float32))
    return shown if (shown.weight > 0.5).mean() > LEAST_SHOWN else None
