"""The detector's lessons: squares of table with a box and keypoints for everything on them."""

from dataclasses import dataclass

import cv2
import numpy as np

from overhand.models.scenes.canvas import Scene
from overhand.models.scenes.paint import Rng, log_uniform, rotation
from overhand.vision.geometry import Picture, Points, axes, card_height, double_angle, length
from overhand.vision.recognition.labels import CARD_POINTS, CELL, INDEX_POINTS, KEYPOINTS, Found, Shown

SIDE = 256
SMALLEST_INDEX = 7.5
# Larger cards are left unlabelled, so that their pips and letters are not taken for anything.
LARGEST_CARD = 290


def tile_card_height(rng: Rng) -> float:
    choice = rng.random()
    if choice < 0.03:
        return log_uniform(rng, 400, 900)
    return log_uniform(rng, 32, 58) if choice < 0.2 else log_uniform(rng, 58, 160)


@dataclass(frozen=True)
class Target:
    found: Found
    box: Points
    points: Points  # an index's five keypoints, or a card's outline


@dataclass(frozen=True)
class Tile:
    picture: Picture
    targets: list[Target]
    hands: Picture  # how much of each of the finest cells is hand, or NaN where that is not known

    def turned(self, quarters: int) -> "Tile":
        turn, middle = rotation(quarters * np.pi / 2), (SIDE - 1) / 2
        targets = [
            Target(
                t.found,
                np.sort((t.box - middle) @ turn + middle, axis=0),
                (t.points - middle) @ turn + middle,
            )
            for t in self.targets
        ]
        return Tile(np.rot90(self.picture, quarters), targets, np.rot90(self.hands, quarters))


def keypoints(target: Target) -> Points:
    """Rows of x, y and whether the keypoint applies."""
    rows = np.zeros((KEYPOINTS, 3))
    if target.found is Found.INDEX:
        rows[INDEX_POINTS] = np.column_stack([target.points, np.ones(5)])
    elif target.found is not Found.TOKEN:
        folded = np.array([np.zeros(2), *map(double_angle, axes(target.points))])
        rows[CARD_POINTS] = np.column_stack([target.points.mean(axis=0) + folded, np.ones(3)])
    return rows


def tile(scene: Scene) -> Tile:
    boxes = [token.box for token in scene.tokens]
    targets = [Target(Found.TOKEN, box, np.zeros((0, 2))) for box in boxes if 5 < np.ptp(box[:, 0]) < 130]
    for card in scene.cards:
        if card_height(card.outline) > LARGEST_CARD:
            continue
        back = card.print.shown is Shown.BACK
        if card.visible > (0.17 if back else 0.4):
            pad = card_height(card.outline) * 0.05
            box = np.array([card.in_view.min(axis=0) - pad, card.in_view.max(axis=0) + pad])
            targets.append(Target(Found.BACK if back else Found.FACE, box, card.outline))
        for index in card.indices:
            size = length(index.stem[1] - index.stem[0])
            if index.visible > 0.65 and size > SMALLEST_INDEX:
                box = index.stem.mean(axis=0) + np.array([[-0.5], [0.5]]) * max(size * 1.1, 16)
                edge = card.outline[[index.corner, index.corner ^ 1]]
                targets.append(
                    Target(Found.INDEX, box, np.vstack([index.stem, card.outline.mean(axis=0), edge]))
                )
    cells = (SIDE // CELL,) * 2
    hands = (
        np.full(cells, np.nan)
        if scene.hands is None
        else cv2.resize(scene.hands, cells, None, 0, 0, cv2.INTER_AREA)
    )
    return Tile(scene.picture, targets, hands / np.float32(255))
