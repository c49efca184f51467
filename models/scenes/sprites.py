"""The flat things that a scene is made of."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from overhand.models.scenes.paint import rounded_mask
from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Picture, Points
from overhand.vision.recognition.labels import Shown

Box = tuple[float, float, float, float]  # left, top, right, bottom, as fractions of the card
INDEX_CORNERS = (0, 2, 1, 3)  # the outline point that each of a card's indices is printed beside


class Sprite:
    """A picture with a transparent surround. Its colours are stored multiplied by their opacity."""

    def __init__(self, picture: Picture, opacity: Picture) -> None:
        self.height, self.width = opacity.shape
        colours = cv2.multiply(picture, cv2.merge([opacity] * 3), scale=1 / 255)
        self.pixels = Pyramid(np.dstack([colours, opacity]))

    @property
    def corners(self) -> Points:
        return np.asarray(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * [self.width, self.height] - 0.5)


@dataclass(frozen=True)
class Print:
    """One side of a card, as it was printed."""

    picture: Picture
    shown: Shown
    rank: str | None = None  # None on a face whose letter stands for no known rank
    suit: str | None = None
    index_box: Box | None = None
    indices: int = 0
    letter: str | None = None  # what the index prints in place of the rank
    aspect: float = 0.714

    @property
    def glyph(self) -> str | None:
        return self.letter or self.rank

    def index_boxes(self) -> list[Points]:
        """Each index's corners as fractions of the card, clockwise from the rank's top left."""
        if self.index_box is None:
            return []
        left, top, right, bottom = self.index_box
        first = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
        beside = first + np.array([1 - right - left, 0])
        return [first, 1 - first, beside, 1 - beside][: self.indices]


@dataclass
class CardSprite:
    """A print cut to the shape of a card."""

    print: Print
    corner_radius: float = 0.055
    sprite: Sprite = field(init=False)

    def __post_init__(self) -> None:
        height, width = self.print.picture.shape[:2]
        self.sprite = Sprite(self.print.picture, rounded_mask(width, height, self.corner_radius * width))
