"""Picture a token, and describe that picture by numbers that are near for tokens of one kind."""

from functools import cache
from itertools import product

import cv2
import numpy as np

from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Picture, Points, project
from overhand.vision.recognition.kinds import traits
from overhand.vision.recognition.looks import measured
from overhand.vision.sighting import SeenToken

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
WHITE = 220  # the level of white in a well exposed picture
BODY, PATTERN, DEPTH = 1.5, 1.5, 1.0  # what they count for beside the rings' hues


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
    # The second fit finishes what a steep slant leaves of the first.
    for _ in range(2):
        view = view @ _fitted(pyramid.warp(view, (SIDE, SIDE), cv2.BORDER_REPLICATE).astype(np.float32))
    return pyramid.warp(view, (SIDE, SIDE), cv2.BORDER_REPLICATE)


def _fitted(square: Picture) -> Points:
    """The view that makes a circle of the token in this square."""
    unlike = np.linalg.norm(square - np.median(square[_FROM_MIDDLE > 1.15], axis=0), axis=2)
    unlike = np.minimum(unlike, np.median(unlike[_FROM_MIDDLE < 0.9]))
    views, *rings = _ellipses()
    inside, outside = (
        cv2.remap(unlike, ring, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE) for ring in rings
    )
    return np.asarray(views[(inside - outside).sum(axis=1).argmax()])


def described(picture: Picture, gains: Points) -> Points:
    """A row for each light's gains. Too much light changes even a hue, by clipping its strongest part."""
    paints = measured(Pyramid(picture), _TO_PIXELS[None, :2, 2], _TO_PIXELS[:1, 0], ()).paints
    body = traits(np.minimum(paints * gains[:, None, None], 255) / WHITE)
    halves = [np.array_split(picture[ring][np.argsort(picture[ring].min(axis=1))], 2) for ring in _RINGS]
    means = np.array([[half.mean(axis=0) for half in ring] for ring in halves]) * gains[:, None, None]
    lab = cv2.cvtColor(np.minimum(means / 255, 1).astype(np.float32).reshape(1, -1, 3), cv2.COLOR_BGR2Lab)
    inked, pale = lab.reshape(means.shape).transpose(2, 0, 1, 3)
    # A chip's white stripes show the colour of the light.
    striped = np.clip((pale[:, -1, :1] - inked[:, -1, :1] - 4) / 8, 0, 0.8)
    cast = pale[:, -1, 1:] * np.minimum(
        1, STRONGEST_CAST / (np.linalg.norm(pale[:, -1, 1:], axis=1, keepdims=True) + 1e-6)
    )
    colours = inked[..., 1:] - (striped * cast)[:, None]
    hues = colours * (RING_WEIGHTS / np.hypot(np.linalg.norm(colours, axis=2), GREY))[..., None]
    # How dark each ring's print is tells striped from plain, in any light.
    pattern = (inked[..., 0] + 20) / (pale[..., 0].max(axis=1, keepdims=True) + 20)
    depth = np.linalg.norm(colours[:, -1], axis=1, keepdims=True) / 100
    return np.hstack([hues.reshape(len(gains), -1), BODY * body, PATTERN * pattern, DEPTH * depth])
