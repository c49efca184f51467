"""Measure how sharp a picture is, whatever it shows, and wait for a camera that is focusing."""

import cv2
import numpy as np

from overhand.vision.geometry import Picture
from overhand.vision.live.masks import square

BLURRED = 0.3  # the sharpness of an edge under a Gaussian blur of 4 pixels
SOFTER = 0.72  # this much of the usual sharpness is a camera that has lost its focus
FOCUS_SECONDS = 3.0
FAINTEST_EDGE = 45


def sharpness(picture: Picture) -> float | None:
    """How much of the strongest edges' rise takes only three pixels. None without any strong edge."""
    grey = cv2.GaussianBlur(cv2.extractChannel(picture, 1), (3, 3), 0)

    def rise(reach: int) -> float:
        rises = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, square(reach))
        counts = cv2.calcHist([rises], [0], None, [256], [0, 256]).ravel()
        # A wider window sees the same edges from more pixels.
        return float(255 - np.searchsorted(np.cumsum(counts[::-1]), 60 * reach))

    whole = rise(7)
    return rise(1) / whole if whole >= FAINTEST_EDGE else None


class Focus:
    """Knows how sharp this camera's pictures of cards usually are."""

    def __init__(self) -> None:
        self._usual: float | None = None
        self._blurred_since: float | None = None

    def is_blurred(self, measured: float | None, *, same_view: bool) -> bool:
        if measured is None:
            return False
        if self._usual is None:
            return measured < BLURRED
        return measured < SOFTER * self._usual and (same_view or measured < BLURRED)

    def worth_waiting(self, time: float) -> bool:
        """Asked about each blurred picture. A camera that stays blurred is read as it is."""
        if self._blurred_since is None:
            self._blurred_since = time
        return time - self._blurred_since < FOCUS_SECONDS

    def stop_waiting(self) -> None:
        self._blurred_since = None

    def learn(self, measured: float | None) -> None:
        self._usual = measured or self._usual
