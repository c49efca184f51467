"""Whether an index is sharp enough to tell a club from a spade. The reader cannot be trusted to know."""

from collections.abc import Sequence

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points, length
from overhand.vision.recognition.crops import Pyramid, stem_view
from overhand.vision.recognition.reader import Witness

SHORTEST = 12.5  # pixels from the top of the rank to the bottom of the suit
SOFTEST = 1.36  # crisp print is about 1.8, and a smudge 1
BEYOND_DOUBT = 0.999


def _slopes(grey: Picture, blur: float) -> Points:
    smooth = cv2.GaussianBlur(grey, (0, 0), blur)
    slopes = np.array([cv2.Sobel(smooth, -1, 1, 0).ravel(), cv2.Sobel(smooth, -1, 0, 1).ravel()])
    return np.asarray(slopes @ slopes.T)


def _sharpness(crop: Picture) -> float:
    """How much steeper its edges are than a blurred copy's, in the direction where they are least so."""
    grey = cv2.cvtColor(crop[4:-4, 5:-5], cv2.COLOR_BGR2GRAY).astype(np.float32)
    ratios = np.linalg.eigvals(np.linalg.solve(_slopes(grey, 2.2) + np.eye(2), _slopes(grey, 0.8)))
    return float(abs(ratios.real.min()) ** 0.5)


def legible(pyramid: Pyramid, indices: Sequence[Witness]) -> bool:
    if any(index.names.max() > BEYOND_DOUBT for index in indices):
        return True
    stems = [index.stem for index in indices if index.stem is not None]
    return any(
        length(stem[1] - stem[0]) > SHORTEST and _sharpness(pyramid.crop(stem_view(stem))) > SOFTEST
        for stem in stems
    )
