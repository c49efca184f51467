"""Stage one: the YOLO model proposes indices, card outlines and tokens, and marks where hands are."""

import math
from dataclasses import dataclass, replace
from typing import TypeAlias

import cv2
import numpy as np

from overhand.vision.crops import TOKEN_ROOM, Pyramid
from overhand.vision.geometry import Picture, Points, Spots, outlines_of, points_at, spots
from overhand.vision.recognition.labels import CARD_POINTS, CELL, INDEX_POINTS, KEYPOINTS, Found
from overhand.vision.recognition.proposals import Proposals
from overhand.vision.recognition.runtime import Network

Window: TypeAlias = tuple[float, float, float, float]  # left, top, right, bottom
STRIDE = 32
# In pixels of the detector's input, by sort: the height of an outline below which it is guessing.
SMALLEST = np.array([20, 20, 20, 4])


@dataclass(frozen=True)
class Look:
    scale: float
    window: Window
    proposals: Proposals
    hands: Picture  # the likelihood of a hand in each cell


class Detector:
    def __init__(self, network: Network, threshold: float) -> None:
        self._network, self._threshold = network, threshold

    def look(self, pyramid: Pyramid, scale: float, window: Window | None = None) -> Look:
        """Search the picture, or a window on it, at one scale."""
        window = window or (0, 0, *pyramid.size)
        halvings = min(int(math.log2(max(1.2 / scale, 1))), int(math.log2(min(pyramid.size))))
        left, top, right, bottom = (int(edge) >> halvings for edge in window)
        part = pyramid.level(halvings)[top : max(bottom, top + 1), left : max(right, left + 1)]
        width, height = (max(round(side * scale * 2**halvings), 1) for side in part.shape[1::-1])
        padded = np.zeros((1, height + -height % STRIDE, width + -width % STRIDE, 4), np.uint8)
        cv2.cvtColor(cv2.resize(part, (width, height)), cv2.COLOR_BGR2BGRA, padded[0, :height, :width])
        outputs = self._network(padded)[0]
        found = _decoded(outputs, self._threshold)
        enlarge = np.array(part.shape[1::-1]) / (width, height) * 2**halvings
        # ultralytics counts from a pixel's corner, and our geometry from its middle.
        origin = np.array([left, top]) * 2**halvings - 0.5
        placed = replace(
            found, stems=found.stems * enlarge + origin, outlines=found.outlines * enlarge + origin
        )
        hands = _mask(outputs[4 + Found.HAND], padded.shape[1] // CELL, padded.shape[2] // CELL)
        return Look(scale, window, placed, hands[: -(-height // CELL), : -(-width // CELL)])


def _mask(cells: Picture, rows: int, columns: int) -> Picture:
    fine, coarse = cells[: rows * columns], cells[rows * columns :].reshape(rows // 2, -1)
    return np.asarray((fine.reshape(rows, -1) + cv2.resize(coarse, (columns, rows))) / 2)


def _decoded(outputs: Points, threshold: float) -> Proposals:
    scores = outputs[4 : 4 + Found.HAND].copy()
    scores[Found.FACE] += scores[Found.BACK]
    scores[Found.BACK] = 0
    sorts, cells = np.nonzero(scores > threshold)
    chosen = outputs[:, cells].astype(float)
    points = spots(chosen[4 + len(Found) :].T.reshape(-1, KEYPOINTS, 3)).T
    shapes = _index(points[INDEX_POINTS]), *[_card(points[CARD_POINTS])] * 2, _token(chosen[:4])
    top, bottom, centre, across, down = np.choose(sorts, shapes)
    across *= np.copysign(1, (across.conj() * down).imag)
    outlines = outlines_of(np.array([centre, across, down]))
    found = Proposals(sorts, scores[sorts, cells], points_at(np.column_stack([top, bottom])), outlines)
    found = found[found.heights > SMALLEST[sorts]]
    return found.distinct(found.scores)


def _index(points: Spots) -> Spots:
    """The two ends of a stem, then the centre and the half axes of an outline."""
    top, bottom, centre, corner, next_corner = points
    across, down = (next_corner - corner) / 2, centre - (corner + next_corner) / 2
    # Unable to tell a left corner from a right one, the detector splits the difference.
    return np.array(
        [top, bottom, centre, across * np.maximum(1, 0.4 * abs(down) / (abs(across) + 1e-3)), down]
    )


def _card(points: Spots) -> Spots:
    centre = points[0]
    across, down = np.sqrt((points[1:] - centre) * abs(points[1:] - centre))
    return np.array([centre - down, centre + down, centre, across, down])


def _token(boxes: Points) -> Spots:
    centre, radius = boxes[0] + 1j * boxes[1], (boxes[2] + boxes[3]) / 4
    reach = 1j * radius * TOKEN_ROOM
    return np.array([centre - reach, centre + reach, centre, radius, 1j * radius])
