"""Draw the simulated table: a cloth, our own cards and chips, and a hand."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from overhand.engine.cards import JOKER
from overhand.models.scenes import drawn, oddities, props, styles, surfaces
from overhand.models.scenes.canvas import Canvas
from overhand.models.scenes.glyphs import drawn_pips
from overhand.models.scenes.hands import drawn_hand
from overhand.models.scenes.paint import rotation
from overhand.models.scenes.sprites import CardSprite
from overhand.vision.geometry import Picture, Points, outline_of
from overhand.vision.sighting import Point

BACK = "BACK"
SIZE = (1600, 900)
CARD = (120, 168)
CHIP = 72
CHIPS = {"red chip": (45, 40, 190), "blue chip": (170, 80, 30)}
CHIP_SEED = 3
BACK_SEED = 1  # one with a white border, as most packs have
CLOTH = (62, 88, 30)
HAND = (300, 710)  # with its forearm
HAND_SEED = 9  # fingers are drawn at random lengths, and some of those make a rude gesture
FINGERTIPS = 0.12  # how far down the hand a card is held


@dataclass(frozen=True)
class Lying:
    id: str
    face: str
    at: Point  # its centre, as fractions of the picture
    angle: float  # degrees, clockwise


def _outline(centre: Points, size: tuple[float, float], degrees: float) -> Points:
    across, down = np.diag(size) / 2 @ rotation(np.radians(degrees)).T
    return outline_of(centre, across, down)


class Painter:
    def __init__(self, seed: int = 0, size: tuple[int, int] = SIZE) -> None:
        rng = np.random.default_rng(seed)
        self._size, self._zoom = np.array(size), size[0] / SIZE[0]
        self._cloth = surfaces.felt(rng, *size, CLOTH)
        self._style = styles.Style(drawn_pips(rng))
        self._hand = drawn_hand(np.random.default_rng(HAND_SEED))
        self._chips = {
            face: props.chip(np.random.default_rng(CHIP_SEED), colour) for face, colour in CHIPS.items()
        }
        self._sprites: dict[str, CardSprite] = {}

    def _sprite(self, face: str) -> CardSprite:
        if face not in self._sprites:
            rng = np.random.default_rng(list(face.encode()))
            if face == BACK:
                printed = oddities.back(np.random.default_rng(BACK_SEED))
            elif face == str(JOKER):
                printed = oddities.joker(rng, self._style)
            else:
                printed = drawn.face(rng, self._style, face[:-1], face[-1])
            self._sprites[face] = CardSprite(printed)
        return self._sprites[face]

    def table(self, cards: Iterable[Lying]) -> Picture:
        canvas = Canvas(self._cloth.copy())
        size = CARD[0] * self._zoom, CARD[1] * self._zoom
        for card in cards:
            centre = self._size * card.at
            if card.face in CHIPS:
                across = CHIP * self._zoom
                canvas.lay_token(self._chips[card.face], _outline(centre, (across, across), 20 * card.angle))
            else:
                canvas.lay_card(self._sprite(card.face), _outline(centre, size, card.angle), 0.96)
        return canvas.picture

    def with_hand(self, table: Picture, at: Point) -> Picture:
        """The arm comes from the bottom of the picture, however far it has to reach."""
        fingertips = self._size * at
        long = max(HAND[1] * self._zoom, (self._size[1] - fingertips[1]) / (1 - FINGERTIPS) + 40)
        centre = fingertips + np.array([0, long * (0.5 - FINGERTIPS)])
        canvas = Canvas(table.copy())
        canvas.lay_clutter(self._hand, _outline(centre, (HAND[0] * self._zoom, long), 0), lift=5)
        return canvas.picture
