"""Line a card up with a taught picture of one, and measure where they differ most."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from overhand.vision.crops import ASPECT, Pyramid
from overhand.vision.geometry import Picture, Points, perspective, project

WIDTH, HEIGHT = 88, 124
SIZE = WIDTH, HEIGHT
# A card's very edge is mixed with the table, so its picture stops short of it.
RIM = 4
CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (np.array(SIZE) + 2 * RIM) - RIM - 0.5
HALF_TURN = np.array([[-1, 0, WIDTH - 1], [0, -1, HEIGHT - 1], [0, 0, 1]])
# From where a card has its usual shape, and turning it changes nothing else, to its picture.
TRUE_SHAPE = np.diag([np.ptp(CORNERS[:, 0]) / np.ptp(CORNERS[:, 1]) / ASPECT, 1, 1])
# Cards are lined up and sorted at half size, first with the ROUGH blur and then with the FINE one.
ROUGH, FINE = 3.5, 1.3
_HALF_SIZE = WIDTH // 2, HEIGHT // 2
# Extra blurs for the taught picture or, below zero, for the card: whichever is the sharper.
BLURS = (-1.6, -1.0, 0.0, 0.8, 1.2, 1.6, 2.1, 2.7)
SPOT = 4.0  # about half a printed digit
FAINT = 0.12  # differences in print much fainter than this part of the card's own are noise
BLANK = 0.012
MOST_STEPS = 8
_Y, _X = np.indices((HEIGHT, WIDTH), np.float32)
# Blur and a slightly wrong outline bring the table into the outermost pixels.
_INNER = np.clip(np.minimum.reduce([_X, _Y, WIDTH - 1 - _X, HEIGHT - 1 - _Y]) / 3 + 1 / 3, 0, 1)
_U, _V = _X[::2, ::2] / WIDTH, _Y[::2, ::2] / HEIGHT
_SHARES = (1 - _U) * (1 - _V), _U * (1 - _V), _U * _V, (1 - _U) * _V  # of each corner's movement
# Movements of the corners: those that slide or turn a card, and the part of any that changes its shape.
_SLIDES = np.column_stack(
    [np.tile(np.eye(2), (4, 1)), ((CORNERS - CORNERS.mean(axis=0)) @ [[0, 1], [-1, 0]]).ravel()]
)
_RESHAPING = np.eye(8) - _SLIDES @ np.linalg.pinv(_SLIDES)
# From blue, green and red to lightness and two colour differences.
_OPPONENTS = np.array([[0.2, 0.5, 0.3], [0, -0.9, 0.9], [-0.7, 0.35, 0.35]], np.float32)
BENT = 1.5  # pixels that a part of a card may be from where a flat one would have it


def view_of(outline: Points) -> Points:
    """The matrix from a card's upright picture to the table's."""
    return perspective(CORNERS, outline)


def upright(pyramid: Pyramid, view: Points) -> Picture:
    return pyramid.warp(view, SIZE, cv2.BORDER_REPLICATE)


def halved(picture: Picture) -> Picture:
    return cv2.resize(picture, _HALF_SIZE, interpolation=cv2.INTER_AREA)


def _blurred(picture: Picture, reach: float) -> Picture:
    side = 2 * round(2.5 * reach) + 1
    return cv2.GaussianBlur(picture, (side, side), reach)


class Shown:
    """The part of a card's upright picture that is in view. Pictures are compared there alone."""

    def __init__(self, mask: Picture | None = None) -> None:
        """`mask` is 1 where the card shows and 0 where it is covered."""
        self.whole = mask is None
        self.mask = np.ones((HEIGHT, WIDTH), np.float32) if mask is None else mask
        self.weight = _INNER * np.clip(2 * cv2.blur(self.mask, (5, 5)) - 1, 0, 1)
        sizes = (self.mask, self.weight), (halved(self.mask), halved(self.weight))
        self._layers = {len(mask): (cv2.merge([mask] * 3), cv2.merge([weight] * 3)) for mask, weight in sizes}

    def _around(self, picture: Picture, side: int) -> Picture:
        """The mean of what shows near each pixel."""
        box = (side * len(picture) // HEIGHT | 1,) * 2
        if self.whole:
            return cv2.blur(picture, box)
        mask = self._layers[len(picture)][0]
        return np.asarray(cv2.blur(picture * mask, box) / (cv2.blur(mask, box) + 1e-4))

    def tones(self, picture: Picture) -> Picture:
        """Lightness and colour, with dim light and shadow evened out. The picture is whole or half size."""
        colours = picture.astype(np.float32)
        light = self._around(colours, 41)
        light += 0.5 * cv2.transform(light, np.full((3, 3), 1 / 3, np.float32)) + 8
        toned = cv2.transform(colours / light, _OPPONENTS)
        if not self.whole:
            mask = self._layers[len(picture)][0]
            toned = toned * mask + self._around(toned, 15) * (1 - mask)
        # Cameras keep colour less sharply than lightness.
        smooth = _blurred(toned, 1.6 * len(picture) / HEIGHT)
        smooth[..., 0] = toned[..., 0]
        return smooth

    def detail(self, toned: Picture, blur: float = 0) -> Picture:
        """The print without the paper."""
        scale = len(toned) / HEIGHT
        fine = _blurred(toned, float(np.hypot(0.9, blur)) * scale)
        return np.asarray((fine - cv2.blur(fine, (int(11 * scale),) * 2)) * self._layers[len(toned)][1])

    def sketch(self, picture: Picture, blur: float) -> Picture:
        """The print at half size."""
        return self.detail(self.tones(halved(picture)), blur)


WHOLE = Shown()


def print_in(picture: Picture) -> Picture:
    """How much print there is round each pixel."""
    detail = WHOLE.detail(WHOLE.tones(picture))
    return _product(detail, detail)


def is_blank(picture: Picture) -> bool:
    return bool(print_in(picture).max() < BLANK**2)


@dataclass(frozen=True)
class Fit:
    view: Points
    overall: float  # the correlation of the print over all that shows
    difference: float  # at the spot that differs most, and overall: 0 if it is the same, over 1 if unrelated

    @cached_property
    def outline(self) -> Points:
        return project(self.view, CORNERS)


class _Guide:
    """Tells from what is left between two pictures how one must move to lie on the other."""

    def __init__(self, sketch: Picture, *, stiff: bool) -> None:
        down, across = np.gradient(sketch, 2, axis=(0, 1))
        slopes = np.reshape(
            [slope * share[..., None] for share in _SHARES for slope in (across, down)], (8, -1)
        )
        self._print = sketch.ravel()
        normal = slopes @ slopes.T
        # A corner with no print near it stays where it is. A strip of a card says little about its shape.
        stiffness = (0.05 * np.eye(8) + stiff * _RESHAPING) * (normal.trace() / 8 + 1e-9)
        self._solver = np.linalg.inv(normal + stiffness).astype(np.float32) @ slopes

    def error(self, sketch: Picture) -> Points:
        """How far each corner of the view is off."""
        flat = sketch.ravel()
        flat = flat * np.sqrt((self._print @ self._print) / (flat @ flat + 1e-9))
        return np.asarray(np.clip(1.3 * self._solver @ (flat - self._print), -3, 3).reshape(4, 2))


class Pattern:
    """A taught picture, ready to be compared with a card of which this much is shown."""

    def __init__(self, picture: Picture, shown: Shown = WHOLE) -> None:
        self._picture, self._shown = picture, shown
        self._guides: dict[float, _Guide] = {}

    @cached_property
    def _details(self) -> list[Picture]:
        toned = self._shown.tones(self._picture)
        return [self._shown.detail(toned, max(blur, 0)) for blur in BLURS]

    def aligned(self, pyramid: Pyramid, view: Points, blur: float) -> Points:
        """A better view of the card, from one that is off by up to twice the blur."""
        if blur not in self._guides:
            self._guides[blur] = _Guide(self._shown.sketch(self._picture, blur), stiff=not self._shown.whole)
        for _ in range(MOST_STEPS):
            error = self._guides[blur].error(self._shown.sketch(upright(pyramid, view), blur))
            view = view @ perspective(CORNERS + error, CORNERS)
            if np.abs(error).max() < 0.12 * blur:
                break
        return view

    def fit(self, pyramid: Pyramid, view: Points) -> Fit:
        toned = self._shown.tones(upright(pyramid, view))
        plain = self._shown.detail(toned)
        pairs = [
            (taught, self._shown.detail(toned, -blur) if blur < 0 else plain)
            for blur, taught in zip(BLURS, self._details, strict=True)
        ]
        taught, seen = max(pairs, key=lambda pair: correlation(*pair))
        seen = _flattened(seen, taught)
        overall = correlation(taught, seen)
        return Fit(view, overall, 1 - overall + _worst(taught, seen, self._shown.weight > 0.5))


def _flattened(seen: Picture, taught: Picture) -> Picture:
    """Cards and lenses bend. Whole regions are moved a little, which cannot make one number of another."""
    taught = taught * np.sqrt(np.vdot(seen, seen) / (np.vdot(taught, taught) + 1e-12))
    both = (seen[..., 0] + taught[..., 0]) / 2
    across, down = (cv2.Sobel(both, -1, *way, scale=1 / 8) for way in ((1, 0), (0, 1)))
    left = taught[..., 0] - seen[..., 0]
    pairs = (across, across), (across, down), (down, down), (across, left), (down, left)
    xx, xy, yy, x, y = (cv2.blur(cv2.blur(a * b, (25, 25)), (13, 13)) for a, b in pairs)
    damping = 0.1 * (xx + yy).mean() + 1e-12
    xx, yy = xx + damping, yy + damping
    moves = np.clip(np.array([yy * x - xy * y, xx * y - xy * x]) / (xx * yy - xy * xy), -BENT, BENT)
    return cv2.remap(seen, _X + moves[0], _Y + moves[1], cv2.INTER_CUBIC)


def correlation(a: Picture, b: Picture) -> float:
    return float(np.vdot(a, b) / np.sqrt(np.vdot(a, a) * np.vdot(b, b) + 1e-12))


def _product(a: Picture, b: Picture) -> Picture:
    return _blurred(cv2.transform(a * b, np.ones((1, 3), np.float32)), SPOT)


def _worst(taught: Picture, seen: Picture, shown: Picture) -> float:
    ours, theirs, both = (_product(*pair)[shown] for pair in ((taught, taught), (seen, seen), (taught, seen)))
    usual = max(float(both.sum() / (ours.sum() + 1e-9)), 1e-3)
    # Glare and shade weaken the print in places, but only so far.
    gain = np.clip(both / (ours + 1e-9), usual / 1.6, usual * 1.6)
    left = theirs - 2 * gain * both + gain**2 * ours
    floor = FAINT * usual**2 * _ranked(ours, 0.97) + 2 * _ranked(left, 0.5)
    return float((left / (theirs + gain**2 * ours + floor + 1e-12)).max())


def _ranked(values: Points, share: float) -> float:
    return float(np.sort(values[::5])[int(share * len(values) / 5)])
