"""Tell a table's own kinds of token apart, from one picture of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, product

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points, project
from overhand.vision.recognition.crops import Pyramid
from overhand.vision.sighting import SeenToken, Sighting

SIDE = 48
ROOM = 1.2  # a token's picture shows a little table round it
_FROM_MIDDLE = np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2)) / (SIDE / 2) * ROOM
_TO_PIXELS = np.array([[SIDE / 2 / ROOM, 0, (SIDE - 1) / 2], [0, SIDE / 2 / ROOM, (SIDE - 1) / 2], [0, 0, 1]])
# Rings look the same however a token is turned: its emblem, its label and its rim.
_RINGS = [
    (inner <= _FROM_MIDDLE) & (outer > _FROM_MIDDLE) for inner, outer in ((0, 0.15), (0.3, 0.6), (0.62, 0.92))
]
# A label is often foil, which takes its colour from the room.
RING_WEIGHTS = np.array([0.9, 0.3, 1])
GREY, STRONGEST_CAST = np.array([20.0, 12.0, 6.0]), 14.0  # chromas in CIELAB
# Other light than at teaching, as logarithms of exposure and warmth. The first is the same light.
LIGHTS = np.array(list(product((0, -0.4, 0.3, 0.6), (0, -0.2, 0.2))))
_UNLIKELY = np.linalg.norm(LIGHTS * [0.4, 1.2], axis=1)
# In distances between looks, where opposite colours are about 2 apart.
TOO_ALIKE, UNLIKE = 0.45, 1.3


@dataclass(frozen=True, eq=False)
class TaughtKind:
    name: str
    picture: Picture


@cache
def _ellipses() -> tuple[Points, Points, Points]:
    """Shapes that a round token may have in its square, and points just inside and outside each."""
    slants = [(0.0, 0.0)] + [
        (s * np.cos(t), s * np.sin(t)) for s in (0.08, 0.16) for t in np.arange(6) * np.pi / 3
    ]
    steps = (-0.12, -0.06, 0, 0.06, 0.12)
    shapes = np.array(
        [
            [[size + p, q, x], [q, size - p, y], [0, 0, 1]]
            for size, (p, q), x, y in product((0.86, 0.94, 1.02), slants, steps, steps)
        ]
    )
    views = _TO_PIXELS @ shapes @ np.linalg.inv(_TO_PIXELS)
    turn = np.arange(16) * np.pi / 8
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    rings = (project(_TO_PIXELS, circle * reach) for reach in (0.92, 1.08))
    inside, outside = (np.array([project(view, ring) for view in views], np.float32) for ring in rings)
    return views, inside, outside


def token_picture(pyramid: Pyramid, token: SeenToken) -> Picture:
    """The token as if from straight above. Its rim says most about its kind, so that is found exactly."""
    (x, y), radius = token.centre, token.radius
    view = np.array([[radius, 0, x], [0, radius, y], [0, 0, 1]]) @ np.linalg.inv(_TO_PIXELS)
    square = pyramid.warp(view, (SIDE, SIDE), cv2.BORDER_REPLICATE).astype(np.float32)
    unlike = np.linalg.norm(square - np.median(square[_FROM_MIDDLE > 1.15], axis=0), axis=2)
    unlike = np.minimum(unlike, np.median(unlike[_FROM_MIDDLE < 0.9]))
    views, *rings = _ellipses()
    inside, outside = (
        cv2.remap(unlike, ring, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE) for ring in rings
    )
    best = views[(inside - outside).sum(axis=1).argmax()]
    return pyramid.warp(view @ best, (SIDE, SIDE), cv2.BORDER_REPLICATE)


def _look(picture: Picture) -> Points:
    """Mostly hues, which sheen leaves alone, and only a little of how deep and how light they are."""
    lab = cv2.cvtColor(picture.astype(np.float32) / 255, cv2.COLOR_BGR2Lab)
    halves = [np.array_split(lab[ring][np.argsort(picture[ring].min(axis=1))], 2) for ring in _RINGS]
    inked, pale = np.array([[half.mean(axis=0) for half in ring] for ring in halves]).transpose(1, 0, 2)
    # A chip's white stripes show the colour of the light.
    striped = np.clip((pale[-1, 0] - inked[-1, 0] - 4) / 8, 0, 0.8)
    cast = pale[-1, 1:] * min(1, STRONGEST_CAST / (np.hypot(*pale[-1, 1:]) + 1e-6))
    colours = inked[:, 1:] - striped * cast
    depths = np.hypot(np.hypot(*colours.T), GREY)
    hues = colours * (RING_WEIGHTS / depths)[:, None]
    # Lightness is all that tells black, grey and white apart.
    lightness = inked[-1, 0] / 100 * (0.8 + 1.2 * GREY[-1] / depths[-1])
    return np.array([*hues.ravel(), 0.35 * np.log(depths[-1]), lightness])


def _looks(picture: Picture) -> Points:
    """Its look in each of LIGHTS. Too much light changes even a hue, by clipping its strongest part."""
    gains = np.exp(LIGHTS[:, :1] + LIGHTS[:, 1:] * [-1, 0, 1])
    return np.array([_look(np.minimum(picture * gain, 255)) for gain in gains])


def _distance(looks: Points, seen: Points) -> float:
    return float(np.hypot(np.linalg.norm(looks - seen, axis=1), _UNLIKELY).min())


class Kinds:
    """The kinds of token that are in play."""

    def __init__(self, kinds: Sequence[TaughtKind]) -> None:
        self.kinds = tuple(kinds)
        self._looks = [(kind.name, _looks(kind.picture)) for kind in kinds]

    def too_alike(self) -> list[tuple[str, str]]:
        pairs = combinations(self._looks, 2)
        return [
            (a, b) for (a, first), (b, second) in pairs if a != b and _distance(first, second[0]) < TOO_ALIKE
        ]

    def kind_of(self, picture: Picture) -> str | None:
        seen = _look(picture)
        distance, name = min(
            ((_distance(look, seen), name) for name, look in self._looks), default=(np.inf, "")
        )
        return name if distance < UNLIKE else None

    def reread(self, pyramid: Pyramid, sighting: Sighting) -> Sighting:
        tokens = (
            replace(token, kind=self.kind_of(token_picture(pyramid, token))) for token in sighting.tokens
        )
        return replace(sighting, tokens=tuple(tokens))
