"""Where cards and their corner indices lie in a picture.

An *outline* is a card's four corners, clockwise, starting with the two ends of a short edge.
A *stem* is an index's two ends: the top of the rank, then the bottom of the suit.
"""

import math
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Picture: TypeAlias = NDArray[Any]  # height × width × BGR, 8 bits
Points: TypeAlias = NDArray[Any]  # ... × (x, y), in pixels
Spots: TypeAlias = NDArray[Any]  # the same as x + yj, which turn and scale by multiplying
_HALF_AXES = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]]) / 4
_FRAME = np.vstack([np.full(4, 0.25), _HALF_AXES])
_CORNERS = 4 * _HALF_AXES.T


def length(vector: Points) -> float:
    return math.hypot(*vector.tolist())


def cross(a: Points, b: Points) -> float:
    (ax, ay), (bx, by) = a.tolist(), b.tolist()
    return float(ax * by - ay * bx)


def middle(points: Points) -> Points:
    """Their mean, several times sooner than NumPy's."""
    xs, ys = points.T.tolist()
    return np.array([sum(xs) / len(xs), sum(ys) / len(ys)])


def cosine(a: Points, b: Points) -> float:
    return float(a @ b) / max(length(a) * length(b), 1e-9)


def axes(outline: Points) -> tuple[Points, Points]:
    """Half the card's width, pointing right, and half its height, pointing down."""
    halves = _HALF_AXES @ outline
    return halves[0], halves[1]


def card_height(outline: Points) -> float:
    return 2 * length(axes(outline)[1])


def outline_of(centre: Points, across: Points, down: Points) -> Points:
    """The parallelogram with these half axes, whichever way `across` points."""
    if cross(across, down) < 0:
        across = -across
    return np.asarray(centre + _CORNERS @ np.array([across, down]))


def outlines_of(frames: Spots) -> Points:
    """The outline of each frame, as `frames_of` gives them."""
    centres, across, down = frames
    return points_at(centres[:, None] + np.column_stack([across, down]) @ _CORNERS.T)


def on_card(outline: Points, points: Points) -> Points:
    """Picture points in the card's own frame, where its corners are (±1, ±1)."""
    (ax, ay), (dx, dy) = (_HALF_AXES @ outline).tolist()
    area = ax * dy - ay * dx or 1e-9
    return np.asarray(
        (points - middle(outline)) @ np.array([[dy / area, -ay / area], [-dx / area, ax / area]])
    )


def project(matrix: Points, points: Points) -> Points:
    """Send points through a 3×3 perspective matrix."""
    moved = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:])


def perspective(source: Points, target: Points) -> Points:
    return cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))


def shared_area(a: Points, b: Points) -> tuple[float, float]:
    """How much of outline `a`, and how much of outline `b`, the other covers."""
    hulls = [cv2.convexHull(outline.astype(np.float32)) for outline in (a, b)]
    both, _ = cv2.intersectConvexConvex(hulls[0], hulls[1])
    return both / max(cv2.contourArea(hulls[0]), 1e-9), both / max(cv2.contourArea(hulls[1]), 1e-9)


def spots(points: Points) -> Spots:
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def points_at(places: Spots) -> Points:
    return np.ascontiguousarray(places, complex).view(float).reshape(*places.shape, 2)


def frames_of(outlines: Points) -> Spots:
    """Three rows: the outlines' centres, their half widths and their half heights."""
    return np.asarray(_FRAME @ spots(outlines).T)


def in_frame(frames: Spots, places: Spots) -> Spots:
    """Places as seen from cards whose corners are at ±1 ± 1j."""
    centre, across, down = frames
    away, area = (places - centre).conj(), (across.conj() * down).imag + 1e-6
    return np.asarray(((away * down).imag - 1j * (away * across).imag) / area)


def depth_in(frames: Spots, places: Spots) -> Points:
    """How far out places are on cards: 0 in the middle, and 1 at the edge."""
    inside = in_frame(frames, places)
    return np.asarray(np.maximum(abs(inside.real), abs(inside.imag)))
