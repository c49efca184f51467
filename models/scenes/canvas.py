"""Lay sprites on a picture, keeping track of what covers what."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from overhand.models.scenes.sprites import INDEX_CORNERS, CardSprite, Print, Sprite
from overhand.vision.geometry import Picture, Points, perspective, project
from overhand.vision.recognition.labels import Shown

STRIP = 0.3
_CARD = np.array([5, 7])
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
class TokenTruth:
    box: Points  # its top left and bottom right
    stacked: bool | None = False  # None where the stack hardly shows


@dataclass(frozen=True)
class Scene:
    picture: Picture
    cards: list[CardTruth]
    tokens: list[TokenTruth]  # those that can be seen
    clutter: list[Points]  # outlines
    hands: Picture | None = None  # a mask, or None where nobody has marked them


def sample_points(outline: Points) -> Points:
    return project(perspective(UNIT_SQUARE, outline), _GRID)


def stem_of(first: Points, opposite: Points) -> Points:
    """Of the index between two corners. It is long enough for a crop to hold a suit beside the rank."""
    across, down = opposite - first
    half = np.array([0, np.copysign(max(abs(down), abs(across) * 0.952), down) / 2])
    return np.asarray((first + opposite) / 2 + np.array([-half, half]))


class Canvas:
    def __init__(
        self, table: Picture, shadow: tuple[float, float] = (1, 2), shadow_depth: float = 0.35
    ) -> None:
        self.picture = table
        self._shadow, self._shadow_depth = np.array(shadow), shadow_depth
        self._top: Picture = np.zeros(table.shape[:2], np.int16)
        self._layers = 0
        self._cards: list[tuple[int, Print, Points]] = []
        self._tokens: list[tuple[int, Points, bool | None]] = []
        self._clutter: list[Points] = []

    def lay_card(self, card: CardSprite, outline: Points, brightness: float = 1) -> None:
        if self.lay(card.sprite, outline, 1, brightness):
            self._cards.append((self._layers, card.print, outline))

    def lay_token(
        self, token: Sprite, outline: Points, lift: float = 1.5, *, stacked: bool | None = False
    ) -> None:
        if self.lay(token, outline, lift):
            self._tokens.append((self._layers, outline, stacked))

    def lay_clutter(self, thing: Sprite, outline: Points, lift: float = 2) -> None:
        if self.lay(thing, outline, lift):
            self._clutter.append(outline)

    def lay(self, sprite: Sprite, outline: Points, lift: float, brightness: float = 1) -> bool:
        """Paint it with no label. `lift` lengthens the shadow. False if it falls outside the picture."""
        offset = self._shadow * lift
        spill = 2 + lift + np.abs(offset)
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

    @property
    def painted(self) -> Picture:
        """A mask of all that has been laid."""
        return np.asarray((self._top > 0) * np.uint8(255))

    def _seen(self, layer: int, points: Points) -> Points:
        x, y = np.round(points).astype(int).T
        height, width = self._top.shape
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        return np.asarray(inside & (self._top[y % height, x % width] == layer))

    def _card_truth(self, layer: int, print_: Print, outline: Points) -> CardTruth:
        to_picture = perspective(UNIT_SQUARE, outline)
        indices = []
        for box, corner in zip(print_.index_boxes(), INDEX_CORNERS, strict=False):
            stem = project(to_picture, stem_of(box[0] * _CARD, box[2] * _CARD) / _CARD)
            inked = project(to_picture, box[0] + (_GRID * [0.85, 1] + [0.075, 0]) * (box[2] - box[0]))
            indices.append(IndexTruth(stem, corner, float(self._seen(layer, inked).mean())))
        samples = sample_points(outline)
        seen = self._seen(layer, samples)
        return CardTruth(print_, outline, float(seen.mean()), samples[seen], indices)

    def _with_runs(self, cards: list[CardTruth]) -> list[CardTruth]:
        """Backs that each show only a strip cannot be told apart, so the lowest stands for the run."""
        layers = [layer for layer, *_ in self._cards]
        strips = {
            layers[n] for n, it in enumerate(cards) if it.print.shown is Shown.BACK and it.visible < STRIP
        }
        for n in [n for n, layer in enumerate(layers) if layer in strips]:
            samples = sample_points(cards[n].outline)
            run = {layer: self._seen(layer, samples) for layer in strips} if layers[n] in strips else {}
            seen = np.any([np.zeros(len(samples), bool), *run.values()], axis=0)
            strips -= {layer for layer, points in run.items() if points.any()} | {layers[n]}
            cards[n] = replace(cards[n], visible=float(seen.mean()), in_view=samples[seen])
        return cards

    def scene(self) -> Scene:
        tokens = []
        for layer, outline, stacked in self._tokens:
            if self._seen(layer, sample_points(outline)).mean() > 0.32:
                reach = np.hypot(outline[1] - outline[0], outline[3] - outline[0]) / 2
                tokens.append(TokenTruth(outline.mean(axis=0) + np.array([-reach, reach]), stacked))
        cards = self._with_runs([self._card_truth(*card) for card in self._cards])
        return Scene(self.picture, cards, tokens, self._clutter, np.zeros(self._top.shape, np.uint8))
