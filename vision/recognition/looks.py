"""Measure how each token looks, whichever way it is turned."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import cv2
import numpy as np

from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Picture, Points
from overhand.vision.sighting import SeenCard

SPOKES = 24
_TURNS = np.arange(SPOKES) * 2 * np.pi / SPOKES
# In radii: a token's middle, which is often a label; its rim; and the table round it.
_RINGS = np.array([0.2, 0.36, 0.5, 0.63, 0.76, 0.87, 1.25, 1.9, 2.8])
_PLACES = np.reshape(_RINGS[:, None, None] * np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]), (-1, 2))
# A slanted token leaves some table in its outer rings: how far each may be ignored where it looks like that.
_MAY_BE_TABLE = np.array([0, 0, 0, 0.8, 0.95, 0.98], np.float32)[:, None]
TABLE_LIKE = 55.0  # levels of difference
_THIRDS = np.arange(3, dtype=np.float32)[:, None] / 3
_ON_CARD = np.array(
    [
        [(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v]
        for u in np.linspace(0.1, 0.9, 6)
        for v in np.linspace(0.08, 0.92, 8)
    ]
)


class Looks(NamedTuple):
    """Colours are blue, green and red as the camera gave them, and each array has a row for every token."""

    paints: Points  # of its middle and its rim: the most inked third, the next, and the palest
    table: Points  # round it, which shows where there is shade
    paper: Points  # of the picture's cards, or black if it has none
    brightest: Points  # in the picture

    def packed(self) -> Points:
        return np.hstack([self.paints.reshape(-1, 18), *self[1:]])

    @classmethod
    def unpacked(cls, rows: Points) -> Self:
        return cls(rows[:, :18].reshape(-1, 2, 3, 3), rows[:, 18:21], rows[:, 21:24], rows[:, 24:])


def measured(pyramid: Pyramid, centres: Points, radii: Points, cards: Sequence[SeenCard]) -> Looks:
    picture = pyramid.level(0)
    pixels = _sampled(picture, centres[:, None] + radii[:, None, None] * _PLACES).reshape(
        len(radii), -1, SPOKES, 3
    )
    token, around = np.split(pixels, [len(_MAY_BE_TABLE)], axis=1)
    weights = 1 - _MAY_BE_TABLE * np.exp(
        -((token - around[:, :1]) ** 2 @ np.ones(3, np.float32)) / TABLE_LIKE**2
    )
    paints = _in_thirds(token.reshape(2 * len(radii), -1, 3), weights.reshape(2 * len(radii), -1))
    table = np.sort(around.reshape(len(radii), -1, 3), axis=1)[:, around.shape[1] * SPOKES // 2]
    each = np.ones((len(radii), 1))
    return Looks(
        paints.reshape(-1, 2, 3, 3), table, each * _paper(picture, cards), each * _brightest(picture)
    )


def _sampled(picture: Picture, places: Points) -> Points:
    where = places.astype(np.float32)
    return cv2.remap(picture, where, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE).astype(np.float32)


def _in_thirds(zones: Points, weights: Points) -> Points:
    """Each zone's mean colours, from ink to white: stripes, lettering and highlights end up in the last."""
    order = np.argsort(np.minimum(np.minimum(zones[..., 0], zones[..., 1]), zones[..., 2]))
    order += np.arange(len(zones))[:, None] * zones.shape[1]
    reached = np.cumsum(weights.ravel()[order], axis=1)
    filled = np.clip(reached[:, None] / reached[:, None, -1:] - _THIRDS, 0, 1 / 3)
    return np.asarray(3 * np.diff(filled, prepend=np.float32(0)) @ zones.reshape(-1, 3).take(order, axis=0))


def _paper(picture: Picture, cards: Sequence[SeenCard]) -> Points:
    outlines = [card.outline for card in cards if card.sure][:8]
    if not outlines:
        return np.zeros(3)
    pixels = _sampled(picture, _ON_CARD @ np.array(outlines)).reshape(-1, 3)
    return np.asarray(np.sort(pixels, axis=0)[len(pixels) * 4 // 5])


def _brightest(picture: Picture) -> Points:
    pixels = cv2.resize(picture, (32, 32), interpolation=cv2.INTER_NEAREST).reshape(-1, 3)
    return np.asarray(np.sort(pixels, axis=0, kind="stable")[-10])
