"""Where the camera is, and the ways in which cards lie: apart, in rows, fanned and piled."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from overhand.models.scenes.paint import Rng, log_uniform, pick, rotation
from overhand.vision.geometry import Points, length

SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
NEAREST = 0.35  # to the camera, as a share of its distance from the middle of the picture
Place = tuple[Points, float]  # a centre in card heights from the middle of the picture, and an angle


@dataclass(frozen=True)
class Viewpoint:
    matrix: Points
    reach: float  # about how many card heights the picture's edge is from its middle
    rise: Points  # how far in the picture a thing moves that is lifted by a card's height

    def outline(self, place: Place, width: float, height: float) -> Points:
        centre, angle = place
        corners = (SQUARE * [width, height]) @ rotation(angle).T + centre
        seen = corners @ self.matrix[:, :2].T + self.matrix[:, 2]
        # What lies behind the camera must stay out of the picture.
        depth = np.maximum(corners @ self.matrix[2, :2] + 1, NEAREST)
        middle = self.matrix[:2, 2]
        return np.asarray(middle + (seen[:, :2] - seen[:, 2:] * middle) / depth[:, None])

    def somewhere(self, rng: Rng) -> Place:
        square_on = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.06)
        return rng.uniform(-self.reach, self.reach, 2), square_on if rng.random() < 0.3 else rng.uniform(0, 7)


def viewpoint(
    rng: Rng, side: int, card_height: float, *, low: bool = False, upright: bool = False
) -> Viewpoint:
    """From `low` down, a stack shows more side than top, and cards are past reading."""
    tilts = (0.75, 1.35) if low else (0.4, 1.2) if rng.random() < 0.48 else (0, 0.35)
    tilt = rng.uniform(*tilts)
    turn = np.eye(3)
    turn[:2, :2] = rotation(rng.normal(0, 0.2) if upright else rng.uniform(0, 7))
    reach = side / card_height / 2
    squash = np.cos(tilt)
    # A phone that leans on a mug is so near that each card is smaller than the one before it.
    nearness = rng.uniform(0.1, 0.7) / (reach + pick(rng, (3.5, 3.5, 0.8)))
    lean = np.array([[1, 0, 0], [0, squash, 0], [0, np.sin(tilt) * nearness, 1]])
    scale = card_height / squash**0.4
    to_pixels = np.array([[scale, 0, side / 2], [0, scale, side / 2], [0, 0, 1]])
    # Even a camera that looks straight down sees the sides of what is not right under it.
    rise = turn[:2, 1] * -scale * max(np.sin(tilt), rng.uniform(0, 0.4))
    return Viewpoint(to_pixels @ turn @ lean @ turn.T, reach, rise)


def apart(rng: Rng, view: Viewpoint) -> Iterator[Place]:
    taken: list[Points] = []
    room = pick(rng, (0.45, 0.75, 1, 1))
    for _ in range(int(rng.integers(2, 4 + min(int(9 * view.reach**2), 40)))):
        centre, angle = view.somewhere(rng)
        if all(length(centre - other) > room for other in taken):
            taken.append(centre)
            yield centre, angle


def rows(rng: Rng, view: Viewpoint) -> Iterator[Place]:
    origin, angle = view.somewhere(rng)
    step = np.array([0.71, 1]) + rng.uniform(0, pick(rng, (0.04, 0.3)), 2)
    columns, lines, crooked = int(rng.integers(2, 7)), int(rng.integers(1, 5)), rng.uniform(0, 0.08)
    for row in range(lines):
        for place in range(columns):
            at = np.array([place - columns / 2, row - lines / 2]) * step + rng.normal(0, crooked / 2, 2)
            yield origin * 0.5 + rotation(angle) @ at, angle + rng.normal(0, crooked)


def fan(rng: Rng, view: Viewpoint) -> Iterator[Place]:
    origin, angle = view.somewhere(rng)
    count, radius = int(rng.integers(2, 14)), log_uniform(rng, 0.3, 2)
    step = log_uniform(rng, 0.09, 0.34) / (radius + 0.4) * pick(rng, (1, 1, 1, -1))
    pivot = origin * 0.7 + rotation(angle) @ [0, radius]
    for turn in angle + np.cumsum(step * rng.uniform(0.8, 1.3, count)) - step * count / 2:
        yield pivot - rotation(turn) @ [0, radius], turn


def cascade(rng: Rng, view: Viewpoint) -> Iterator[Place]:
    origin, angle = view.somewhere(rng)
    aside, lower = rng.uniform(0.13, 0.55), rng.uniform(0.22, 0.5)
    step = rotation(angle) @ np.array(
        pick(rng, ((aside, 0), (aside, 0), (0, lower), (aside, lower), (aside, -0.15)))
    )
    count, crooked = int(rng.integers(2, 8)), pick(rng, (0.02, 0.06, 0.25))
    for number in range(count):
        yield (
            origin * 0.7 + step * (number - count / 2) + rng.normal(0, 0.015, 2),
            angle + rng.normal(0, crooked),
        )


def column(rng: Rng, view: Viewpoint) -> Iterator[Place]:
    origin, angle = view.somewhere(rng)
    for lower in np.cumsum(rng.uniform(0.6, 1.4, rng.integers(2, 9)) * log_uniform(rng, 0.07, 0.26)) - 0.5:
        yield origin * 0.7 + rotation(angle) @ [rng.normal(0, 0.03), lower], angle + rng.normal(0, 0.04)


def pile(rng: Rng, view: Viewpoint) -> Iterator[Place]:
    origin, angle = view.somewhere(rng)
    mess = pick(rng, (0.012, 0.2, 0.25))
    for _ in range(int(rng.integers(2, 5))):
        yield origin * 0.7 + rng.normal(0, mess, 2), angle + rng.normal(0, mess * 2)
