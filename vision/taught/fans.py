"""Look beside a known card for the next one of a fan, whose strip may have too few marks to be found by."""

from functools import cache
from itertools import product

import cv2
import numpy as np

from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Picture, Points, project
from overhand.vision.taught.landmarks import similarity
from overhand.vision.taught.likeness import HALF_TURN, HEIGHT, TRUE_SHAPE, Shown

# In pixels of a taught picture: the part of a card that is compared, and how far the next may stick out.
_STRIP = np.array(list(product((2, 7, 12), range(3, HEIGHT, 5))))
_LEFT, _UP = 84, 40
BLUR = 2.5
ALIKE, MOST = 0.7, 3


@cache
def _poses() -> tuple[Points, Points]:
    """Ways in which the next card may lie, and where its strip then is in the half-size picture beside."""
    poses, pivot = [], 0.5j * HEIGHT
    for x, y, angle in product(range(-58, -13, 4), range(-20, 21, 4), np.arange(-0.36, 0.13, 0.06)):
        turn = np.exp(1j * angle)
        poses.append(
            TRUE_SHAPE @ similarity(turn, complex(x, y) + pivot - turn * pivot) @ np.linalg.inv(TRUE_SHAPE)
        )
    return np.array(poses), np.array(
        [(project(pose, _STRIP) + np.array([_LEFT, _UP])) / 2 for pose in poses], np.float32
    )


def _strips(picture: Picture, places: Points, blur: float) -> Points:
    """Unit rows, without the mean and the slope, which are mostly the light's."""
    colours = np.log(cv2.GaussianBlur(picture.astype(np.float32), (0, 0), blur) + 40)
    samples = cv2.remap(colours, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE).transpose(
        0, 2, 1
    )
    plane = np.linalg.qr(np.column_stack([_STRIP[:, 1], np.ones(len(_STRIP))]))[0].astype(np.float32)
    flat = samples.reshape(-1, len(_STRIP))
    rows = (flat - flat @ plane @ plane.T).reshape(len(places), -1)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 0.02))


def face_strips(picture: Picture) -> Points:
    """Its left strip, upright and half turned."""
    return np.vstack(
        [_strips(picture[::way, ::way], _STRIP[None].astype(np.float32), BLUR) for way in (1, -1)]
    )


def to_the_left(pyramid: Pyramid, view: Points, strips: Points) -> list[tuple[int, Points]]:
    """The likeliest cards under the left side of this view: each one's face, and its view."""
    poses, places = _poses()
    frame = view @ np.array([[2, 0, -_LEFT], [0, 2, -_UP], [0, 0, 1]])
    beside = pyramid.warp(frame, (_LEFT // 2 + 10, HEIGHT // 2 + _UP), cv2.BORDER_REPLICATE)
    scores = strips @ _strips(beside, places, BLUR / 2).T
    best = scores.max(axis=1)
    return [
        (row // 2, view @ poses[scores[row].argmax()] @ (HALF_TURN if row % 2 else np.eye(3)))
        for row in np.argsort(-best)[:MOST].tolist()
        if best[row] > ALIKE
    ]


def shaped_like(other: Points, view: Points, shown: Shown) -> Points:
    """The other card's view, slid and turned to where this one's shows."""
    to_true, other = np.linalg.inv(TRUE_SHAPE), other @ TRUE_SHAPE
    visible = np.argwhere(shown.mask[::4, ::4])[:, ::-1] * 4
    source, target = (project(it, visible) @ [1, 1j] for it in (to_true, np.linalg.inv(other) @ view))
    turn = np.exp(1j * np.angle(np.vdot(source - source.mean(), target - target.mean())))
    return np.asarray(other @ similarity(turn, target.mean() - turn * source.mean()) @ to_true)
