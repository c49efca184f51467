"""Draw one evening's table as its camera sees it: a cloth, a deck, chips, props and hands."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from math import dist
from pathlib import Path
from random import Random

import cv2
import numpy as np

from benchmarks.evenings.arm import Arm
from benchmarks.evenings.lens import CARD, MIDDLE, SIZE, Lens, translation
from benchmarks.evenings.props import PROPS, Prop, printed_felt
from overhand.models.scenes import props
from overhand.models.scenes.art import art_hands
from overhand.models.scenes.camera import add_noise
from overhand.models.scenes.canvas import Canvas
from overhand.models.scenes.hands import photographed_hand
from overhand.models.scenes.layouts import SQUARE
from overhand.models.scenes.paint import ellipse, fill, rotation, rounded_mask
from overhand.models.scenes.sprites import Sprite
from overhand.vision.geometry import Picture, Points, project
from overhand.vision.photos import open_photo

CHIP_WIDTH, CHIP_THICKNESS = 48, 4
CHIP, BACK, FELT = "chip", "back", "printed felt"
DECKS = "aguilar_1 anglo anglo_modern anglo_poker_4index atlasnye berlin dondorf jumbo bellot me_uk".split()  # noqa: SIM905
PLAIN_CLOTHS = (
    *(f"cloth_{number:03}" for number in (0, 2, 3, 4, 5, 6, 7, 9)),
    *(f"sh3d_{number:03}" for number in (17, 1, 11, 14, 26, 31, 37, 43)),
)
PRINTED_CLOTHS = "cloth_016", "cloth_017", FELT, FELT  # the first two are ginghams
# Chips stand out from the cloth, and are of designs that the model reads: it takes some others for stacks.
CHIP_COLOURS, CHIP_DESIGNS = ((45, 40, 190), (170, 80, 30)), range(5)
HANDS_A_SIDE = 3

_cut_outs = cache(art_hands)


@dataclass(eq=False)
class Thing:
    """A card, a chip or a prop. Its centre on the table is a complex number."""

    face: str
    area: str
    at: complex
    degrees: float = 0
    face_down: bool = False
    level: int = 0  # how many chips it is stacked on

    @property
    def is_card(self) -> bool:
        return self.face != CHIP and self.face not in PROPS


@dataclass(eq=False)
class Hand:
    arm: Arm
    at: complex  # its fingertips
    held: list[Thing] = field(default_factory=list)
    tremor: complex = 0


def _poses(things: Sequence[Thing]) -> list[object]:
    return [(it.face, it.at, it.degrees, it.face_down) for it in things]


class Stage:
    def __init__(
        self, art: Path, rng: Random, lens: Lens | None = None, cloths: Sequence[str] = PLAIN_CLOTHS
    ) -> None:
        self.deck, self.cloth = rng.choice(DECKS), rng.choice(cloths)
        self._folder, drawing = art / "decks" / self.deck, np.random.default_rng(rng.getrandbits(32))
        self.card_width = CARD * json.loads((self._folder / "deck.json").read_bytes())["aspect"]
        if self.cloth == FELT:
            self._cloth = printed_felt(drawing, 12 * CARD)
        else:
            self._cloth = cv2.resize(open_photo(art / "surfaces" / f"{self.cloth}.jpg"), (SIZE[0], SIZE[0]))
        self._light = rng.uniform(0.8, 0.97)
        self.look_through(lens or Lens())
        self._grain = add_noise(drawing, np.full_like(self._bare, 128), 2)
        colour = max(CHIP_COLOURS, key=lambda it: dist(it, cv2.mean(self._cloth)[:3]))
        chip = props.chip(np.random.default_rng(rng.choice(CHIP_DESIGNS)), colour)
        self._looks = {name: draw(drawing) for name, draw in PROPS.items()}
        self._looks[CHIP] = Prop(chip, complex(CHIP_WIDTH, CHIP_WIDTH))
        # Those who sit at the near side of the table, and at the far side.
        self.arms = [
            [
                Arm(photographed_hand(drawing, *rng.choice(_cut_outs(art))), side + rng.uniform(-22, 22))
                for _ in range(HANDS_A_SIDE)
            ]
            for side in (0, 180)
        ]
        self._table = self._picture = self._bare

    def look_through(self, lens: Lens) -> None:
        """The cloth goes on beyond the picture, so a knock brings more of it into view."""
        matrix = lens.homography @ translation(MIDDLE - (1 + 1j) * len(self._cloth) / 2)
        self._bare = cv2.warpPerspective(self._cloth, matrix, lens.size, borderMode=cv2.BORDER_REFLECT)
        self.lens = lens
        self._lying: object = None
        self._hands: object = None

    def size_of(self, face: str) -> complex:
        """Of the patch of table that it can hide, which for a tall thing is more than its foot."""
        if look := self._looks.get(face):
            return look.size + (0.75 + 2j) * look.height
        return complex(self.card_width, CARD)

    def _look(self, face: str) -> Prop:
        if face not in self._looks:
            picture = open_photo(self._folder / f"{face}.webp")
            size = round(2 * self.card_width), 2 * CARD
            small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
            self._looks[face] = Prop(Sprite(small, rounded_mask(*size, 0.055 * size[0])), self.size_of(face))
        return self._looks[face]

    def _paint(self, canvas: Canvas, thing: Thing, look: Prop, lift: float) -> None:
        centre = np.array([thing.at.real, thing.at.imag])
        outline: Points = (SQUARE * (look.size.real, look.size.imag)) @ rotation(np.radians(thing.degrees)).T
        height = look.height + thing.level * CHIP_THICKNESS
        top = self.lens.above(height) if height else self.lens.homography
        for below in range(CHIP_THICKNESS - 1, 0, -1) if thing.level else ():
            edge = project(self.lens.above(height - below), outline + centre)
            canvas.lay(look.top, edge, 0, self._light * (0.55 if below == CHIP_THICKNESS - 1 else 0.8))
        if look.height:
            canvas.lay(look.top, project(self.lens.homography, outline + centre), 4)
            rim = ellipse(centre, look.size.real / 2)
            wall = np.vstack([project(self.lens.homography, rim), project(top, rim)])
            fill(canvas.picture, cv2.convexHull(wall.astype(np.float32))[:, 0], look.wall)
        canvas.lay(look.top, project(top, outline + centre), 0 if thing.level else lift, self._light)

    def _with(self, picture: Picture, things: Sequence[Thing], lift: float) -> Picture:
        canvas = Canvas(picture)
        looks = [(it, self._look(BACK if it.face_down else it.face)) for it in things]
        for thing, look in sorted(looks, key=lambda it: it[1].height):
            self._paint(canvas, thing, look, lift)
        return canvas.picture

    def picture(self, lying: Sequence[Thing], hands: Sequence[Hand]) -> Picture:
        """The same object for as long as nothing moves."""
        if (poses := _poses(lying)) != self._lying:
            soft = cv2.GaussianBlur(self._with(self._bare.copy(), lying, 1), (3, 3), 0.6)
            self._lying, self._hands = poses, None
            self._table = cv2.addWeighted(soft, 1, self._grain, 1, -128)
        if (poses := [(it.arm, it.at + it.tremor, _poses(it.held)) for it in hands]) != self._hands:
            self._hands, self._picture = poses, self._table.copy() if hands else self._table
            for hand in hands:
                self._picture = self._with(self._picture, hand.held, 3) if hand.held else self._picture
                hand.arm.draw(self._picture, hand.at + hand.tremor, self.lens)
        return self._picture
