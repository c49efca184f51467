"""Cut the upright crops that the reader looks at. Training cuts its crops with the same code."""

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points, axes, length, perspective, project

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
    x, y = (stem[1] - stem[0]) / (STEM[1, 1] - STEM[0, 1])
    turn = np.array([[y, x], [-x, y]])
    return np.vstack([np.column_stack([turn, stem[0] - turn @ STEM[0]]), [0, 0, 1]])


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
    return np.asarray(
        box.mean(axis=0) + np.array([[0, -1], [0, 1]]) * np.mean(box[1] - box[0]) / 2 * TOKEN_ROOM
    )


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
        here, right, below = project(view, np.array(size) / 2 + np.array([[0, 0], [1, 0], [0, 1]]))
        shrink = (length(right - here) * length(below - here)) ** 0.5
        halvings = int(np.log2(np.clip(shrink * 1.3, 1, 64)))
        scale = 0.5**halvings
        to_level = np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(
            self.level(halvings), to_level @ view, size, flags=flags, borderMode=border
        )

    def crop(self, view: Points) -> Picture:
        return self.warp(view, (WIDTH, HEIGHT), cv2.BORDER_CONSTANT)
