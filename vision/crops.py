"""Cut the upright crops that the reader looks at. Training cuts its crops with the same code."""

import math

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points, middle, perspective, points_at, spots

WIDTH, HEIGHT = 40, 56
# Where an index's stem, and a whole card's outline, lie in a crop.
STEM = np.array([[19.5, 10.5], [19.5, 44.5]])
OUTLINE = np.array([[2.0, 2.5], [37.0, 2.5], [37.0, 52.5], [2.0, 52.5]])
TOKEN_ROOM = 1.4
ASPECT = 0.69  # a card's width over its height, between bridge and poker size
# The reader reports how far they really lie from there, in units of this many crop pixels.
NUDGE = 4.0
_STEM_ENDS = spots(STEM)


def stem_view(stems: Points) -> Points:
    """The matrix from crop pixels to the picture that shows an index upright, or one for each of many."""
    top, bottom = spots(stems).T
    step = (bottom - top) / (_STEM_ENDS[1] - _STEM_ENDS[0])
    views = np.zeros((*stems.shape[:-2], 3, 3))
    views[..., :2, :] = points_at(np.array([step, step * 1j, top - step * _STEM_ENDS[0]]).T).swapaxes(-1, -2)
    views[..., 2, 2] = 1
    return views


def token_stem(box: Points) -> Points:
    """A token is cropped as an upright index this long would be, which leaves some table round it."""
    reach = (box[1] - box[0]).sum() / 4 * TOKEN_ROOM
    return np.asarray(middle(box) + np.array([[0, -reach], [0, reach]]))


def outline_view(outline: Points) -> Points:
    """The matrix from crop pixels to the picture that shows this card whole and upright."""
    return perspective(OUTLINE, outline)


def with_alpha(pictures: Picture) -> Picture:
    """ONNX Runtime's fast 8-bit convolution wants its channels last, and in fours."""
    rows = cv2.cvtColor(pictures.reshape(-1, *pictures.shape[2:]), cv2.COLOR_BGR2BGRA)
    return rows.reshape(*pictures.shape[:3], 4)


class Pyramid:
    """A picture and its halvings, so that shrinking a part of it does not alias."""

    def __init__(self, picture: Picture) -> None:
        self._levels = [picture]
        self.size: tuple[int, int] = picture.shape[1], picture.shape[0]

    def level(self, halvings: int) -> Picture:
        while len(self._levels) <= halvings:
            last = self._levels[-1]
            if min(last.shape[:2]) < 2:
                return last
            even = last[: last.shape[0] & ~1, : last.shape[1] & ~1]
            self._levels.append(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return self._levels[halvings]

    def warp(self, view: Points, size: tuple[int, int], border: int) -> Picture:
        """Render `size` pixels, where `view` sends each of them to its place in the picture."""
        x, y = size[0] / 2, size[1] / 2
        here, right, below = cv2.perspectiveTransform(np.array([[[x, y], [x + 1, y], [x, y + 1]]]), view)[
            0
        ].tolist()
        shrink = (math.dist(right, here) * math.dist(below, here)) ** 0.5
        halvings = int(math.log2(min(max(shrink * 1.3, 1), 64)))
        scale = 0.5**halvings
        to_level = np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(
            self.level(halvings), to_level @ view, size, flags=flags, borderMode=border
        )

    def crop(self, view: Points) -> Picture:
        return self.warp(view, (WIDTH, HEIGHT), cv2.BORDER_CONSTANT)

    def crops(self, views: Points) -> Picture:
        """What `crop` gives for each view, with the arithmetic done for all at once."""
        depths = views[:, 2] @ (WIDTH / 2, HEIGHT / 2, 1)
        shrink = np.sqrt(abs(np.linalg.det(views) / (depths**3 + 1e-12)))
        halvings = np.log2(np.clip(shrink * 1.3, 1, min(64, max(min(self.size) // 2, 1)))).astype(int)
        scales = 0.5 ** halvings[:, None, None]
        on_level = views.copy()
        on_level[:, :2] = views[:, :2] * scales + views[:, 2:] * (scales - 1) / 2
        crops = np.empty((len(views), HEIGHT, WIDTH, 3), np.uint8)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        for crop, view, level in zip(crops, on_level, halvings.tolist(), strict=True):
            cv2.warpPerspective(self.level(level), view, (WIDTH, HEIGHT), crop, flags)
        return crops
