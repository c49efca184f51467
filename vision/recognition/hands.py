"""Turn the detector's coarse mask of hands into polygons."""

import cv2
import numpy as np
from numpy.typing import NDArray

from overhand.vision.geometry import Points
from overhand.vision.recognition.detector import Look
from overhand.vision.recognition.labels import CELL
from overhand.vision.sighting import Point

CARD_HEIGHT = 56  # in the detector's input, where it sees enough of a hand at once to know it
FINER = 4
# A hand is what is likely to be one, round a part that surely is.
LIKELY, SURELY = 0.45, 0.85


def hands_in(look: Look) -> tuple[tuple[Point, ...], ...]:
    if look.hands.max() < SURELY:
        return ()
    mask = cv2.resize(look.hands, None, fx=FINER, fy=FINER)
    cores = (np.argwhere(look.hands >= SURELY)[:, ::-1] + 0.5) * FINER
    contours, _ = cv2.findContours(
        (mask > LIKELY).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    edges = [
        (cv2.approxPolyDP(contour, 0.7, True)[:, 0] + 0.5) * CELL / FINER / look.scale
        for contour in contours
        if any(cv2.pointPolygonTest(contour, core, False) > 0 for core in cores.tolist())
    ]
    return tuple(tuple((x, y) for x, y in edge.tolist()) for edge in edges if len(edge) > 2)


def on_a_hand(look: Look, places: Points) -> NDArray[np.bool_]:
    x, y = np.clip(places * look.scale // CELL, 0, np.subtract(look.hands.shape[::-1], 1)).astype(int).T
    return np.asarray(look.hands[y, x] > LIKELY)
