"""Tell a resting arm from a changed table, with no model of hands.

Whatever has come into the picture and is neither card nor token counts as an arm.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points
from overhand.vision.live.change import Change, contrast
from overhand.vision.live.masks import Mask, blobs, grow, reaches_edge, share, square, stencil

# The least that counts, in square card heights. A dark sleeve on a dark cloth leaves a hand with no arm.
FROM_THE_EDGE, ON_ITS_OWN = 0.2, 0.55
FINGER = 0.12  # in card heights


@dataclass(frozen=True)
class Difference:
    """The table as it was last seen clear, against the table now. Everything is in thumbnail pixels."""

    change: Change
    now: Picture
    card: float

    def arms(self, explained: Mask) -> list[Mask]:
        """`explained` is where pieces lie or lay."""
        plain = self.change.plain
        explained = grow(explained, 0.07 * self.card)
        if cv2.countNonZero(plain & ~explained) < FROM_THE_EDGE * self.card**2 / 2:
            return []
        solid = cv2.morphologyEx(plain, cv2.MORPH_CLOSE, square(FINGER * self.card / 2))
        strange = cv2.morphologyEx(solid & ~explained, cv2.MORPH_OPEN, square(FINGER * self.card / 3))
        arms = []
        for blob in blobs(solid | (explained & grow(strange, FINGER * self.card))):
            arm = blob & strange
            least = FROM_THE_EDGE if reaches_edge(arm) else ON_ITS_OWN
            if cv2.countNonZero(arm) > least * self.card**2 and self._has_come(arm, explained):
                arms.append(arm)
        return arms

    def _has_come(self, blob: Mask, explained: Mask) -> bool:
        """Something that came has its edge in the new picture, and something that left in the old.

        A soft shadow has one in neither.
        """
        rim = cv2.morphologyEx(blob, cv2.MORPH_GRADIENT, square(2)) & ~grow(explained, 2)
        was, now = (cv2.mean(contrast(cv2.blur(p, (3, 3))), rim)[0] for p in (self.change.before, self.now))
        return bool(now > was + 2) or not rim.any()

    def hides(self, arm: Mask, place: Points, pieces: Mask) -> bool:
        """Whether a piece's place has the arm's colours rather than those of the table round it."""
        inside = stencil(arm, [place])
        around = grow(inside, 0.35 * self.card)
        if not (arm & around).any():
            return False
        arms = _palette(self.now, arm & grow(inside, self.card))
        tables = _palette(self.change.before, around & ~grow(pieces, 2))
        colours = _bins(self.now[inside > 0])
        return bool(len(colours) and (arms[colours] > tables[colours]).mean() > 0.12)

    def still_shows(self, place: Points, others: Mask) -> bool:
        """Whether a card's ink is where it was, in the part that no other piece lies on."""
        if share(others, place) > 0.75:
            return False
        inside = (stencil(others, [place]) & ~grow(others, 2)) > 0
        was = contrast(self.change.before)
        ink = inside & (was > 40)
        same = ink & (contrast(self.now) > was // 3) & (grow(self.change.plain, 1) == 0)
        return bool(np.count_nonzero(same) > max(0.3 * np.count_nonzero(ink), 8))


def _bins(pixels: Picture) -> Points:
    return np.asarray((pixels >> 4) @ np.array([256, 16, 1]))


def _palette(picture: Picture, mask: Mask) -> Points:
    counts = np.bincount(_bins(picture[mask > 0]), minlength=16**3)
    return np.asarray(counts / max(counts.sum(), 1))
