"""Compare two thumbnails of a table, seeing through sensor noise and changes of exposure."""

from functools import cached_property, reduce
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from overhand.vision.geometry import Picture
from overhand.vision.live.masks import Mask, square

THUMBNAIL = 480  # the longest side
SAMPLES = 1200  # pixels from which the exposure is estimated
# A camera's own adjustments stay within these factors. More than that is another picture.
MOST_GAIN, MOST_TINT = 3.0, 1.45
BLACK = 26
FEATURELESS = 9
_LEVELS = np.arange(256, dtype=np.float32)[:, None, None]


def thumbnail(picture: Picture) -> tuple[Picture, int]:
    """The picture halved until it is small, and how many of its pixels each new one spans."""
    scale = 1
    while max(picture.shape[:2]) > THUMBNAIL and min(picture.shape[:2]) > 1:
        even = picture[: picture.shape[0] & ~1, : picture.shape[1] & ~1]
        picture, scale = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), scale * 2
    return picture, scale


def contrast(picture: Picture) -> Mask:
    """How much the picture varies round each pixel, in whichever colour varies most."""
    return reduce(cv2.max, cv2.split(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, square(1))))


def is_featureless(picture: Picture) -> bool:
    edges = contrast(cv2.blur(picture, (3, 3))) > FEATURELESS
    return bool(np.count_nonzero(edges) < edges.size / 2000)


def is_black(picture: Picture) -> bool:
    lit = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) > BLACK
    return bool(np.count_nonzero(lit) < lit.size / 2000)


def _exposure(before: Picture, after: Picture) -> tuple[NDArray[Any], float]:
    """The gain of each colour from one picture to the other, and the noise that is left over."""
    step = max(round((before.size / 3 / SAMPLES) ** 0.5), 1)
    old, new = (p[::step, ::step].reshape(-1, 3).T.astype(np.float32, order="C") for p in (before, after))
    unclipped = np.maximum(old, new).max(axis=0) < 250

    def fitting(gain: NDArray[Any]) -> NDArray[Any]:
        return np.asarray((np.abs(new - gain[:, None] * old) < 8 + 0.12 * new).all(axis=0) & unclipped)

    def fitted(fits: NDArray[Any], guess: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(((new * old) @ fits + 500 * guess) / ((old * old) @ fits + 500))

    gain: NDArray[Any] = np.ones(3, np.float32)
    # While a fair part of the picture is as it was, the rest is something lying on it.
    fits = fitting(gain)
    if fits.sum() < 0.25 * unclipped.sum():
        gain = np.median((new[:, unclipped] + 2) / (old[:, unclipped] + 2), axis=1)
        fits = fitting(gain)
    gain = fitted(fits, gain)
    if np.abs(gain - 1).max() > 0.03:
        fits = fitting(gain)
        gain = fitted(fits, gain)
    usual = gain.min() > 1 / MOST_GAIN and gain.max() < min(MOST_GAIN, MOST_TINT * gain.min())
    if not usual or fits.sum() < 0.2 * unclipped.sum() or not fits.any():
        return np.ones(3, np.float32), 0.0
    return gain, 1.25 * float((np.abs(new - gain[:, None] * old) @ fits).max() / fits.sum())


def _table(levels: NDArray[Any]) -> Picture:
    return np.asarray(np.clip(levels + 0.5, 0, 255), np.uint8)


class Change:
    """What differs between two thumbnails."""

    def __init__(self, before: Picture, after: Picture) -> None:
        gain, self._noise = _exposure(before, after)
        self.gain = float(gain.mean())
        self.before, self._after = before, after  # `before` is given the exposure of `after`
        self._burnt: Picture | None = None
        if np.abs(gain - 1).max() > 0.01:
            self.before = cv2.LUT(before, _table(_LEVELS * gain))
            # Light past white is lost in one picture and not in the other, and so is its share of an edge.
            if self.gain > 1:
                lost = cv2.LUT(before, _table(_LEVELS * gain - 255))
            else:
                lost = cv2.LUT(after, _table(_LEVELS - 255 * gain))
            self._burnt = cv2.dilate(lost, square(1))

    def _beyond(self, difference: Picture, floor: float, part: float, pixels: int) -> Mask:
        """Where the difference is more than the noise, in at least so many pixels close together."""
        allowed = cv2.convertScaleAbs(self._after, alpha=part, beta=max(floor, min(4 * self._noise, 24)))
        if self._burnt is not None:
            allowed = cv2.add(allowed, self._burnt)
        mask: Mask = cv2.bitwise_not(cv2.inRange(cv2.subtract(difference, allowed), np.zeros(3), np.zeros(3)))
        if not mask.any():
            return mask
        crowd = cv2.boxFilter(mask & 1, -1, (5, 5), normalize=False)
        return cv2.bitwise_and(mask, cv2.threshold(crowd, pixels - 1, 255, cv2.THRESH_BINARY)[1])

    @cached_property
    def faint(self) -> Mask:
        """Every difference, down to one pip for another."""
        return self._beyond(cv2.absdiff(self.before, self._after), 8, 0.05, 3)

    @cached_property
    def plain(self) -> Mask:
        """The differences that a trembling camera, a flickering lamp or a soft focus would not make."""
        brighter = cv2.subtract(self._after, cv2.dilate(self.before, square(1)))
        darker = cv2.subtract(cv2.erode(self.before, square(1)), self._after)
        return self._beyond(cv2.max(brighter, darker), 8, 0.07, 5)
