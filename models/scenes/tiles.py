"""The detector's lessons: squares of table with a box and keypoints for everything on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from overhand.models.scenes.canvas import Scene
from overhand.models.scenes.paint import Rng, log_uniform
from overhand.vision.geometry import Picture, Points, Spots, card_height, frames_of, length, spots
from overhand.vision.recognition.labels import CARD_POINTS, CELL, INDEX_POINTS, KEYPOINTS, Found, Shown

SIDE = 256
SMALLEST_INDEX = 7.5
# Larger cards are left unlabelled, so that their pips and letters are not taken for anything.
LARGEST_CARD = 290


def tile_card_height(rng: Rng) -> float:
    choice = rng.random()
    if choice < 0.08:
        return log_uniform(rng, 160, 900)
    return log_uniform(rng, 32, 58) if choice < 0.24 else log_uniform(rng, 58, 160)


class Targets(NamedTuple):
    """Each array has a row for every thing."""

    found: NDArray[Any]
    boxes: Spots  # two opposite corners
    keypoints: Spots  # NaN where one does not apply

    @classmethod
    def together(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def turned(self, quarters: NDArray[Any]) -> "Targets":
        """As `np.rot90` turns a tile, each by its own number of quarters."""
        turn, middle = (-1j) ** quarters[:, None], (SIDE - 1) / 2 * (1 + 1j)
        boxes, keypoints = ((it - middle) * turn + middle for it in (self.boxes, self.keypoints))
        # A card's axes have their angles doubled, so they turn twice.
        card = keypoints[:, CARD_POINTS]
        card[:] = card[:, :1] + (card - card[:, :1]) * turn
        return Targets(self.found, boxes, keypoints)


@dataclass(frozen=True)
class Tile:
    picture: Picture
    targets: Targets
    hands: Picture  # how much of each of the finest cells is hand, or NaN where that is not known


def _things(scene: Scene) -> Iterator[tuple[Found, Points, Spots]]:
    """What each is, its box, and its own keypoints."""
    for token in scene.tokens:
        if 5 < np.ptp(token.box[:, 0]) < 130:
            yield Found.TOKEN, token.box, np.zeros(0)
    for card in scene.cards:
        if card_height(card.outline) > LARGEST_CARD:
            continue
        back, frame = card.print.shown is Shown.BACK, frames_of(card.outline)
        if card.visible > (0.17 if back else 0.4):
            pad = card_height(card.outline) * 0.05
            box = np.array([card.in_view.min(axis=0) - pad, card.in_view.max(axis=0) + pad])
            # A card looks the same after half a turn, so an axis and its opposite are folded into one.
            folded = frame[1:] ** 2 / (abs(frame[1:]) + 1e-9)
            yield Found.BACK if back else Found.FACE, box, frame[0] + np.array([0, *folded])
        for index in card.indices:
            size = length(index.stem[1] - index.stem[0])
            if index.visible > 0.65 and size > SMALLEST_INDEX:
                box = index.stem.mean(axis=0) + np.array([[-0.5], [0.5]]) * max(size * 1.1, 16)
                edge = spots(card.outline[[index.corner, index.corner ^ 1]])
                yield Found.INDEX, box, np.array([*spots(index.stem), frame[0], *edge])


def tile(scene: Scene) -> Tile:
    things = list(_things(scene))
    keypoints = np.full((len(things), KEYPOINTS), np.nan, complex)
    for row, (found, _, own) in zip(keypoints, things, strict=True):
        if len(own):
            row[INDEX_POINTS if found is Found.INDEX else CARD_POINTS] = own
    boxes = spots(np.reshape([box for _, box, _ in things], (-1, 2, 2)))
    targets = Targets(np.array([found for found, _, _ in things], int), boxes, keypoints)
    cells = (SIDE // CELL,) * 2
    hands = (
        np.full(cells, np.nan, np.float32)
        if scene.hands is None
        else cv2.resize(scene.hands, cells, None, 0, 0, cv2.INTER_AREA)
    )
    return Tile(scene.picture, targets, hands / np.float32(255))
