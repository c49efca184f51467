"""A drawn table on which things lie where they are put: for tests, benchmarks and pictures in the docs."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import cv2
import numpy as np

from overhand.models.scenes import drawn, oddities, props, styles
from overhand.models.scenes.camera import add_noise
from overhand.models.scenes.canvas import Canvas
from overhand.models.scenes.glyphs import drawn_pips
from overhand.models.scenes.layouts import SQUARE
from overhand.models.scenes.paint import Colour, rotation
from overhand.models.scenes.sprites import CardSprite, Print
from overhand.models.scenes.surfaces import felt
from overhand.vision.geometry import Picture, Points
from overhand.vision.photos import save_photo

BAIZE = (70, 105, 40)


class DrawnTable:
    def __init__(self, width: int = 1000, height: int = 640, card_height: float = 170, **style: Any) -> None:
        self.rng = np.random.default_rng(1)
        self.style = replace(styles.Style(drawn_pips(self.rng)), **style)
        self.canvas = Canvas(felt(self.rng, width, height, BAIZE))
        self._card_height = card_height

    def outline(
        self, x: float, y: float, degrees: float = 0, size: tuple[float, float] = (0.714, 1)
    ) -> Points:
        """`size` is in card heights."""
        return np.asarray((SQUARE * size * self._card_height) @ rotation(np.radians(degrees)).T + (x, y))

    def print_of(self, name: str, letter: str = "") -> Print:
        """`name` is a card, JOKER, BACK or RANKLESS."""
        if name == "BACK":
            return oddities.back(self.rng)
        if name in ("JOKER", "RANKLESS"):
            return (oddities.joker if name == "JOKER" else oddities.rankless)(self.rng, self.style)
        return drawn.face(self.rng, self.style, name[:-1], name[-1], letter=letter)

    def card(self, name: str, x: float, y: float, degrees: float = 0, letter: str = "") -> Self:
        self.canvas.lay_card(CardSprite(self.print_of(name, letter)), self.outline(x, y, degrees))
        return self

    def row(self, names: str, y: float) -> Self:
        for number, name in enumerate(names.split(), 1):
            self.card(
                name, number * self._card_height, y + self.rng.uniform(-12, 12), self.rng.uniform(-7, 7)
            )
        return self

    def chip(self, colour: Colour, x: float, y: float) -> Self:
        self.canvas.lay_token(props.chip(self.rng, colour), self.outline(x, y, size=(0.42, 0.42)))
        return self

    @property
    def picture(self) -> Picture:
        return add_noise(np.random.default_rng(0), cv2.GaussianBlur(self.canvas.picture, (0, 0), 0.6), 2)

    def save(self, path: Path) -> Path:
        save_photo(path, self.picture)
        return path
