"""Lay sprites on a picture, keeping track of what covers what."""

from dataclasses import dataclass

import cv2
import numpy as np

from overhand.models.scenes.sprites import CardSprite, Print, Sprite
from overhand.vision.geometry import Picture, Points, perspective, project

UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
_GRID = np.stack(np.meshgrid(np.linspace(0.07, 0.93, 7), np.linspace(0.05, 0.95, 9)), -1).reshape(-1, 2)


@dataclass(frozen=True)
class IndexTruth:
    stem: Points
    corner: int  # which of its card's outline points it is printed beside
    visible: float


@dataclass(frozen=True)
class CardTruth:
    print: Print
    outline: Points
    visible: float
    in_view: Points  # sample points of the card that can be seen
    indices: list[IndexTruth]


@dataclass(frozen=True)
class Scene:
    picture: Picture
    cards: list[CardTruth]
    tokens: list[Points]  # the top left and bottom right of each token that can be seen
    clutter: list[Points]  # outlines


def sample_points(outline: Points) -> Points:
    return project(perspective(UNIT_SQUARE, outline), _GRID)


class Canvas:
    def __init__(
        self, table: Picture, shadow: tuple[float, float] = (1, 2), shadow_depth: float = 0.35
    ) -> None:
        self.picture = table
        self._shadow, self._shadow_depth = np.array(shadow), shadow_depth
        self._top: Picture = np.zeros(table.shape[:2], np.int16)
        self._layers = 0
        self._cards: list[tuple[int, Print, Points]] = []
        self._tokens: list[tuple[int, Points]] = []
        self._clutter: list[Points] = []

    def lay_card(self, card: CardSprite, outline: Points, brightness: float = 1) -> None:
        if self._lay(card.sprite, outline, 1, brightness):
            self._cards.append((self._layers, card.print, outline))

    def lay_token(self, token: Sprite, outline: Points) -> None:
        if self._lay(token, outline, 1.5):
            self._tokens.append((self._layers, outline))

    def lay_clutter(self, thing: Sprite, outline: Points, lift: float = 2) -> None:
        if self._lay(thing, outline, lift):
            self._clutter.append(outline)

    def _lay(self, sprite: Sprite, outline: Points, lift: float, brightness: float = 1) -> bool:
        """`lift` lengthens the shadow. False if the sprite falls outside the picture."""
        offset = self._shadow * lift
        spill = 3 + np.abs(offset)
        size = self._top.shape[::-1]
        left, top = np.clip(outline.min(axis=0) - spill, 0, size).astype(int).tolist()
        right, bottom = np.clip(outline.max(axis=0) + spill, 0, size).astype(int).tolist()
        if right - left < 4 or bottom - top < 4:
            return False
        area, window = self.picture[top:bottom, left:right], (right - left, bottom - top)
        view = perspective(outline - [left, top], sprite.corners)
        warped = sprite.pixels.warp(view, window, cv2.BORDER_CONSTANT)
        opacity = cv2.extractChannel(warped, 3)
        shadow = cv2.warpAffine(opacity, np.column_stack([np.eye(2), offset]), window)
        shadow = cv2.blur(shadow, (int(lift) * 2 + 1,) * 2)
        unshaded = cv2.convertScaleAbs(shadow, alpha=-self._shadow_depth, beta=255)
        light = cv2.multiply(cv2.bitwise_not(opacity), unshaded, scale=1 / 255)
        beneath = cv2.multiply(area, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 255)
        area[:] = cv2.addWeighted(beneath, 1, cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), brightness, 0)
        self._layers += 1
        self._top[top:bottom, left:right][opacity > 127] = self._layers
        return True

    def _seen(self, layer: int, points: Points) -> Points:
        x, y = np.round(points).astype(int).T
        height, width = self._top.shape
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        return np.asarray(inside & (self._top[y % height, x % width] == layer))

    def _card_truth(self, layer: int, print_: Print, outline: Points) -> CardTruth:
        to_picture = perspective(UNIT_SQUARE, outline)
        indices = []
        for box in print_.index_boxes():
            stem = project(to_picture, np.array([box[:2].mean(axis=0), box[2:].mean(axis=0)]))
            inked = project(to_picture, box[0] + (_GRID * [0.85, 1] + [0.075, 0]) * (box[2] - box[0]))
            corner = int(np.abs(UNIT_SQUARE - box.mean(axis=0)).sum(axis=1).argmin())
            indices.append(IndexTruth(stem, corner, float(self._seen(layer, inked).mean())))
        samples = sample_points(outline)
        seen = self._seen(layer, samples)
        return CardTruth(print_, outline, float(seen.mean()), samples[seen], indices)

    def scene(self) -> Scene:
        tokens = []
        for layer, outline in self._tokens:
            if self._seen(layer, sample_points(outline)).mean() > 0.4:
                reach = np.hypot(outline[1] - outline[0], outline[3] - outline[0]) / 2
                tokens.append(outline.mean(axis=0) + np.array([-reach, reach]))
        return Scene(self.picture, [self._card_truth(*card) for card in self._cards], tokens, self._clutter)
