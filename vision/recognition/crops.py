"""Cut the upright crops that the reader looks at. Training cuts its crops with the same code."""

import math

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points, axes, length, middle, perspective

WIDTH, HEIGHT = 40, 56
# Where an index's stem, and a whole card's outline, lie in a crop.
STEM = np.array([[19.5, 10.5], [19.5, 44.5]])
OUTLINE = np.array([[2.0, 2.5], [37.0, 2.5], [37.0, 52.5], [2.0, 52.5]])
TOKEN_ROOM = 1.4
ASPECT = 0.69  # a card's width over its height, between bridge and poker size
# The reader reports how far they really lie from there, in units of this many crop pixels.
NUDGE = 4.0


def stem_view(stem: Points) -> Points:
    """The matrix from crop pixels to the picture that shows this index upright."""
    (left, top), (_, bottom) = STEM.tolist()
    (x, y), (end_x, end_y) = stem.tolist()
    sine, cosine = (end_x - x) / (bottom - top), (end_y - y) / (bottom - top)
    return np.array(
        [
            [cosine, sine, x - cosine * left - sine * top],
            [-sine, cosine, y + sine * left - cosine * top],
            [0, 0, 1],
        ]
    )


def straightened(view: Points, outline: Points) -> Points:
    """The same view of an index, without the squash and lean that its card has in the picture."""
    across, down = axes(outline)
    own_down = view[:2, 1]
    scale = length(own_down) / length(down) / ASPECT * np.sign(own_down @ down)
    straight = view.copy()
    straight[:2, 0] = across * scale
    straight[:2, 2] += (view[:2, 0] - straight[:2, 0]) * STEM[0, 0]
    return straight


def token_stem(box: Points) -> Points:
    """A token is cropped as an upright index this long would be, which leaves some table round it."""
    reach = (box[1] - box[0]).sum() / 4 * TOKEN_ROOM
    return np.asarray(middle(box) + np.array([[0, -reach], [0, reach]]))


def outline_view(outline: Points) -> Points:
    """The matrix from crop pixels to the picture that shows this card whole and upright."""
    return perspective(OUTLINE, outline)


class Pyramid:
    """A picture and its halvings, so that shrinking a part of it does not alias."""

    def __init__(self, picture: Picture) -> None:
        self._levels = [picture]

    def level(self, halvings: int) -> Picture:
        while len(self._levels) <= halvings:
            last = self._levels[-1]
            if min(last.shape[:2]) < 4:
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
