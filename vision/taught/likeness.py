"""Line a card up with a taught picture of one, and measure where they differ most."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points, perspective, project
from overhand.vision.recognition.crops import Pyramid

WIDTH, HEIGHT = 88, 124
SIZE = WIDTH, HEIGHT
# A card's very edge is mixed with the table, so its picture stops short of it.
RIM = 4
CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (np.array(SIZE) + 2 * RIM) - RIM - 0.5
HALF_TURN = np.array([[-1, 0, WIDTH - 1], [0, -1, HEIGHT - 1], [0, 0, 1]])
MARGIN = 16  # how far beyond its outline a card is looked for
# Extra blurs for the taught picture or, below zero, for the card: whichever is the sharper.
BLURS = (-1.6, -1.0, 0.0, 0.8, 1.2, 1.6, 2.1, 2.7)
SPOT = 4.0  # about half a printed digit
FAINT = 0.12  # differences in print much fainter than this part of the card's own are noise
BLANK = 0.012
MOST_STEPS = 8
_Y, _X = np.indices((HEIGHT, WIDTH), np.float32)
# Blur and a slightly wrong outline bring the table into the outermost pixels.
_FADE = np.clip(np.minimum.reduce([_X, _Y, WIDTH - 1 - _X, HEIGHT - 1 - _Y]) / 6, 0, 1)[..., None].repeat(
    3, 2
)
_U, _V = _X[::2, ::2] / WIDTH, _Y[::2, ::2] / HEIGHT
_SHARES = (1 - _U) * (1 - _V), _U * (1 - _V), _U * _V, (1 - _U) * _V  # of each corner's movement
# From blue, green and red to lightness and two colour differences.
_OPPONENTS = np.array([[0.2, 0.5, 0.3], [0, -0.9, 0.9], [-0.7, 0.35, 0.35]], np.float32)


def view_of(outline: Points) -> Points:
    """The matrix from a card's upright picture to the table's."""
    return perspective(CORNERS, outline)


def upright(pyramid: Pyramid, view: Points, margin: int = 0) -> Picture:
    shift = np.array([[1, 0, -margin], [0, 1, -margin], [0, 0, 1]])
    return pyramid.warp(view @ shift, (WIDTH + 2 * margin, HEIGHT + 2 * margin), cv2.BORDER_REPLICATE)


def blurred(picture: Picture, reach: float) -> Picture:
    return cv2.GaussianBlur(picture, (0, 0), reach) if reach > 0 else picture


def tones(picture: Picture) -> Picture:
    """Lightness and colour, with dim light and shadow evened out."""
    colours = picture.astype(np.float32)
    light = cv2.blur(colours, (41, 41))
    light += 0.5 * cv2.transform(light, np.ones((3, 3), np.float32) / 3) + 8
    toned = cv2.transform(colours / light, _OPPONENTS)
    # Cameras keep colour less sharply than lightness.
    smooth = blurred(toned, 1.6)
    smooth[..., 0] = toned[..., 0]
    return smooth


def detail(toned: Picture, blur: float = 0) -> Picture:
    """The print without the paper."""
    fine = blurred(toned, float(np.hypot(0.9, blur)))
    return np.asarray((fine - cv2.blur(fine, (11, 11))) * _FADE)


def is_blank(picture: Picture) -> bool:
    return bool(_energy(detail(tones(picture))).max() < BLANK**2)


@dataclass(frozen=True)
class Fit:
    view: Points
    overall: float  # the correlation of the print over the whole card
    worst: float  # at the spot that differs most: 0 if it is the same, about 1 if it is unrelated

    @property
    def outline(self) -> Points:
        return project(self.view, CORNERS)


class _Guide:
    """Tells from what is left between two pictures how one must move to lie on the other."""

    def __init__(self, toned: Picture, blur: float) -> None:
        self.blur = blur
        printed = detail(toned, blur)
        down, across = (slope[::2, ::2] for slope in np.gradient(printed, axis=(0, 1)))
        moves = [slope * share[..., None] for share in _SHARES for slope in (across, down)]
        slopes = np.reshape(moves, (8, -1))
        self.print = printed[::2, ::2].ravel()
        normal = slopes @ slopes.T
        # A corner with no print near it stays where it is.
        self._solver = (
            np.linalg.inv(normal + np.eye(8) * (0.05 * normal.trace() / 8 + 1e-9)) @ slopes
        ).astype(np.float32)

    def error(self, seen: Picture) -> Points:
        """How far each corner of the view is off."""
        flat = seen[::2, ::2].ravel()
        flat = flat * np.sqrt((self.print @ self.print) / (flat @ flat + 1e-9))
        return np.asarray(np.clip(1.3 * self._solver @ (flat - self.print), -3, 3).reshape(4, 2))


class Pattern:
    """A taught picture, ready to be compared."""

    def __init__(self, picture: Picture) -> None:
        self._picture = picture

    @cached_property
    def _details(self) -> list[Picture]:
        toned = tones(self._picture)
        return [detail(toned, max(blur, 0)) for blur in BLURS]

    @cached_property
    def _guides(self) -> list[_Guide]:
        toned = tones(self._picture)
        return [_Guide(toned, blur) for blur in (3.5, 1.3)]

    def aligned(self, pyramid: Pyramid, view: Points, *, rough: bool) -> Points:
        """A better view of the card, from one that is a little or, if `rough`, several pixels off."""
        for guide in self._guides[not rough :]:
            for _ in range(MOST_STEPS):
                error = guide.error(detail(tones(upright(pyramid, view)), guide.blur))
                view = view @ perspective(CORNERS + error, CORNERS)
                if np.abs(error).max() < 0.12 * guide.blur:
                    break
        return view

    def fit(self, pyramid: Pyramid, view: Points) -> Fit:
        toned = tones(upright(pyramid, view))
        plain = detail(toned)
        pairs = [
            (taught, detail(toned, -blur) if blur < 0 else plain)
            for blur, taught in zip(BLURS, self._details, strict=True)
        ]
        taught, seen = max(pairs, key=lambda pair: correlation(*pair))
        return Fit(view, correlation(taught, seen), _worst(taught, seen))


def correlation(a: Picture, b: Picture) -> float:
    return float(np.vdot(a, b) / np.sqrt(np.vdot(a, a) * np.vdot(b, b) + 1e-12))


def _energy(picture: Picture) -> Picture:
    return blurred(cv2.transform(picture * picture, np.ones((1, 3), np.float32)), SPOT)


def _worst(taught: Picture, seen: Picture) -> float:
    ours, theirs = _energy(taught), _energy(seen)
    both = blurred(cv2.transform(taught * seen, np.ones((1, 3), np.float32)), SPOT)
    usual = max(float(both.sum() / (ours.sum() + 1e-9)), 1e-3)
    # Glare and shade weaken the print in places, but only so far.
    gain = np.clip(both / (ours + 1e-9), usual / 1.6, usual * 1.6)
    left = theirs - 2 * gain * both + gain**2 * ours
    floor = FAINT * usual**2 * np.percentile(ours, 97) + 2 * np.median(left)
    return float((left / (theirs + gain**2 * ours + floor + 1e-12)).max())
