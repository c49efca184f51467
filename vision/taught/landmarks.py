"""Find where taught faces may lie from small marks in their print, with no help from the model.

Points are complex numbers here, so that turning and scaling a card is one multiplication.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Picture, Points
from overhand.vision.taught.likeness import CORNERS, HEIGHT

CARD = 85  # the height in pixels at which a card's marks are looked for
MOST_MARKS, MOST_ON_A_FACE = 2500, 120
ALIKE = 0.86  # the likeness from which two marks may be one
NEAR = 5.0  # how far from its place a mark may lie, in pixels of a taught picture
FEWEST = 3
MOST_PLACES = 60
_MIDDLE = complex(*CORNERS.mean(axis=0))


class Marks(NamedTuple):
    places: Points
    arrows: Points  # each one's size and direction
    looks: Points  # unit rows


class Place(NamedTuple):
    face: int
    view: Points
    marks: Points  # those of the picture that put it there


def similarity(turn: complex, shift: complex) -> Points:
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag], [0, 0, 1]])


def marks_in(picture: Picture, scale: float, most: int) -> Marks:
    size = np.maximum(np.round(np.array(picture.shape[1::-1]) * scale), 8).astype(int).tolist()
    grey = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA)
    grey = cv2.convertScaleAbs(grey, alpha=255 / max(int(grey.max()), 60))
    found, looks = cv2.SIFT.create(most, contrastThreshold=0.03).detectAndCompute(grey, None)
    if not found:
        return Marks(np.zeros(0, complex), np.zeros(0, complex), np.zeros((0, 128), np.float32))
    x, y, sizes, angles = np.array([(*mark.pt, mark.size, mark.angle) for mark in found]).T
    places = (
        (x + 0.25) * picture.shape[1] / size[0] + 1j * (y + 0.25) * picture.shape[0] / size[1] - (0.5 + 0.5j)
    )
    arrows = sizes / scale * np.exp(1j * np.radians(angles))
    return Marks(places, arrows, np.sqrt(looks / (looks.sum(axis=1, keepdims=True) + 1e-6)))


def face_marks(picture: Picture) -> Marks:
    """With their places counted from the card's middle."""
    room = 12  # or marks near the edge, where the index is, would be passed over
    padded = cv2.copyMakeBorder(picture, room, room, room, room, cv2.BORDER_REPLICATE)
    marks = marks_in(padded, CARD / HEIGHT, MOST_ON_A_FACE)
    return marks._replace(places=marks.places - room * (1 + 1j) - _MIDDLE)


class Landmarks:
    """Every pair of a mark in one picture and a taught mark like it. Each says where a card would lie."""

    def __init__(self, faces: Sequence[Marks], pyramid: Pyramid, card_height: float, play: float) -> None:
        """`play` is how far a card may be from that height, as a logarithm."""
        taught = Marks(*(np.concatenate(field) for field in zip(*faces, strict=True)))
        seen = marks_in(pyramid.level(0), CARD / card_height, MOST_MARKS)
        likeness = seen.looks @ taught.looks.T
        here, there = np.divmod(np.flatnonzero(likeness > ALIKE), len(taught.places))
        turn = seen.arrows[here] / taught.arrows[there]
        fit = np.abs(np.log(np.abs(turn) * HEIGHT / card_height)) < play
        here, there, self._turn = here[fit], there[fit], turn[fit]
        self._face = np.repeat(np.arange(len(faces)), [len(marks.places) for marks in faces])[there]
        self._from, self._to = taught.places[there], seen.places[here]
        self._middle = self._to - self._turn * self._from
        # A pip is like a hundred others, and says little.
        self._worth = (likeness[here, there] - ALIKE + 0.02) / np.bincount(here)[here] ** 0.3
        self._cell = 0.25 * card_height
        self._free = np.ones(len(here), bool)

    def explain(self, shows: Callable[[Points], Points]) -> None:
        """The marks that a card shows are accounted for."""
        self._free &= ~shows(np.column_stack([self._to.real, self._to.imag]))

    def is_free(self, place: Place) -> bool:
        return bool(self._free[place.marks].mean() > 0.5)

    def places(self) -> list[Place]:
        """Where the marks that are not yet accounted for agree on a card, likeliest first."""
        scored = sorted(self._agreed(), key=lambda it: -it[0])
        return [place for _, place in scored]

    def _agreed(self) -> Iterator[tuple[float, Place]]:
        free = np.flatnonzero(self._free)
        turn, middle = np.log(self._turn[free]), self._middle[free] / self._cell
        poses = np.column_stack([middle.real, middle.imag, turn.imag * 6 / np.pi, turn.real * 1.5])
        votes = np.zeros(len(free))
        # Several grids, so that a cell's border does not split a card's votes in all of them.
        for shift in (0, 0.33, 0.67):
            cells = np.floor(poses + shift).astype(int) % [1 << 10, 1 << 10, 12, 1 << 6]
            _, cell, count = np.unique(
                cells @ [1, 1 << 10, 1 << 20, 1 << 24] + (self._face[free] << 30),
                return_inverse=True,
                return_counts=True,
            )
            votes += (np.bincount(cell, self._worth[free]) * (count > 1))[cell]
        for _ in range(MOST_PLACES):
            if not votes.any():
                return
            seed = free[best := votes.argmax()]
            ours = np.flatnonzero(self._face[free] == self._face[seed])
            ours = ours[np.abs(self._turn[free[ours]] / self._turn[seed] - 1) < 0.5]
            near = ours[np.abs(self._middle[free[ours]] - self._middle[seed]) < self._cell]
            votes[near] = votes[best] = 0
            if found := self._fitted(free[near], free[ours]):
                yield found

    def _fitted(self, near: Points, others: Points) -> tuple[float, Place] | None:
        """The view that the near pairs agree on, and that as many others as may be then join."""
        turn = np.average(self._turn[near], weights=self._worth[near])
        for reach in (3, 1.5, 1):
            worth = self._worth[near] / self._worth[near].sum()
            source, target = worth @ self._from[near], worth @ self._to[near]
            spokes = self._from[near] - source
            # Marks that lie close together say less about the turn than their own directions do.
            turn = (worth @ ((self._to[near] - target) * spokes.conj()) + 40 * turn) / (
                worth @ np.abs(spokes) ** 2 + 40
            )
            middle = target - turn * source
            near = others[
                np.abs(middle + turn * self._from[others] - self._to[others]) < reach * NEAR * abs(turn)
            ]
            if len(near) < FEWEST:
                return None
        view = similarity(turn, middle - turn * _MIDDLE)
        return float(self._worth[near].sum()), Place(int(self._face[near[0]]), view, near)
