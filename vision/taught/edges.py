"""Move a card's outline onto its edges, since a face is taught from what lies inside them."""

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points, card_height, perspective, project
from overhand.vision.recognition.crops import Pyramid

LONG, REACH = 100, 20  # a card is searched as a square of this side, this far each way from each edge
_ALONG = np.arange(12, LONG - 12, 2)
_ENDS = np.array(
    [(a, b) for a in range(3, 2 * REACH - 3) for b in range(3, 2 * REACH - 3) if abs(a - b) < 13]
)
_LINES = _ENDS[:, :1] + (_ENDS[:, 1:] - _ENDS[:, :1]) * _ALONG / LONG
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * LONG + np.array([0, REACH])


def snapped(pyramid: Pyramid, outline: Points) -> Points:
    for _ in range(2):
        lines = [_edge(pyramid, np.roll(outline, -side, axis=0)) for side in range(4)]
        corners = np.array([np.cross(lines[side - 1], lines[side]) for side in range(4)])
        moved = corners[:, :2] / (corners[:, 2:] + 1e-12)
        if np.abs(moved - outline).max() < card_height(outline) / 3:
            outline = moved
    return outline


def _edge(pyramid: Pyramid, outline: Points) -> Points:
    """The line along the first side where the table ends. Printed frames have no table beside them."""
    view = perspective(_SQUARE, outline)
    strip: Picture = pyramid.warp(view, (LONG, 2 * REACH), cv2.BORDER_REPLICATE).astype(np.float32)
    table = np.median(strip[REACH // 4 : REACH * 3 // 4], axis=(0, 1))
    unlike = np.linalg.norm(strip - table, axis=2)
    unlike = np.minimum(unlike, max(np.percentile(unlike[REACH:], 80) / 2, 1))
    step = cv2.Sobel(unlike, cv2.CV_32F, 0, 1)
    # What lies further out should be table all the way.
    beyond = cv2.blur(unlike, (1, 7), anchor=(0, 6), borderType=cv2.BORDER_REPLICATE)
    evidence = step * (1 - 0.8 * np.roll(beyond, 2, axis=0) / max(unlike.max(), 1))
    columns = np.broadcast_to(_ALONG, _LINES.shape).astype(np.float32)
    scores = cv2.remap(evidence, columns, _LINES.astype(np.float32), cv2.INTER_LINEAR).mean(axis=1)
    scores *= np.exp(-(((_ENDS - REACH) / REACH) ** 2).sum(axis=1))
    left, right = _ENDS[scores.argmax()] if scores.max() > 8 else (REACH, REACH)
    ends = project(view, np.array([[0, left], [LONG, right]]))
    return np.cross(*np.column_stack([ends, np.ones(2)]))
