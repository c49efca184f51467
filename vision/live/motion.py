"""Where the picture has moved lately."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from overhand.vision.geometry import Picture
from overhand.vision.live.change import Change
from overhand.vision.live.masks import Mask

SETTLE_SECONDS = 0.38


@dataclass(frozen=True)
class _Moment:
    time: float
    small: Picture
    unchanged: bool
    moved: Mask  # since the moment before


class Motion:
    def __init__(self) -> None:
        self._recent: deque[_Moment] = deque()

    def see(self, small: Picture, time: float, *, unchanged: bool) -> Mask:
        """Where this thumbnail is not yet still. `unchanged` says that it shows what was last read."""
        recent = self._recent
        while len(recent) > 1 and time - recent[1].time >= SETTLE_SECONDS:
            recent.popleft()
        nowhere = np.zeros(small.shape[:2], np.uint8)

        def since(moment: _Moment) -> Mask:
            same = moment.small is small or (unchanged and moment.unchanged)
            return nowhere if same else Change(moment.small, small).plain

        recent.append(_Moment(time, small, unchanged, since(recent[-1]) if recent else nowhere))
        if time - recent[0].time < SETTLE_SECONDS:
            return ~nowhere
        # A slow hand hardly shows from one frame to the next, so the oldest is compared as well.
        moving = since(recent[0])
        for moment in list(recent)[1:]:
            moving = moving | moment.moved
        return moving
