"""When each part of the picture last moved."""

from math import inf

import numpy as np

from overhand.vision.geometry import Picture
from overhand.vision.thresholds import THRESHOLDS
from overhand.vision.tracking.change import Change
from overhand.vision.tracking.masks import Mask, blank, count, grow, reaches_edge, spread

SPECK = 10  # pixels, which resampling alone can change


class Motion:
    def __init__(self, small: Picture, time: float) -> None:
        """All of it counts as having moved at that time."""
        # The frame of the last motion, not the last frame: a slow hand hardly shows from one to the next.
        self.anchor = self._last = small
        self._times = np.full(small.shape[:2], time, float)
        # When anything last moved, when everything did, and when something reached in from outside.
        self.latest, self.shaken, self.reached = time, time, -inf
        self.has_flickered = False  # something has changed too faintly to be motion

    def see(self, small: Picture, time: float, rim: int) -> None:
        if small is self._last:
            return
        self._last, change = small, Change(self.anchor, small, rim)
        self.has_flickered |= bool(count(change.faint))
        if count(change.plain) > SPECK:
            moved = grow(change.plain, 2)
            self._times[moved > 0] = self.latest = time
            self.anchor = small
            if spread(moved) > THRESHOLDS.all_over:
                self.shaken = time
            elif reaches_edge(grow(moved, rim)):
                self.reached = time

    def since(self, time: float) -> Mask:
        """What has moved after that time."""
        return (
            (self._times > time).view(np.uint8) * np.uint8(255) if self.latest > time else blank(self._last)
        )

    def last_in(self, part: Mask) -> float:
        return float(self._times[part > 0].max(initial=-inf))
