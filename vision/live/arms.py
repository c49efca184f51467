"""Tell a resting arm from a changed table, with no model of hands.

Whatever has come into the picture and is neither card nor token counts as an arm.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points
from overhand.vision.live.change import Change, contrast
from overhand.vision.live.masks import Mask, blobs, count, grow, reaches_edge, share, square, stencil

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
        explained = grow(explained, 0.07 * self.card)
        if count(self.change.plain & ~explained) < (FINGER * self.card) ** 2:
            return []
        # Skin can be the very colour of a wooden table, but it has no grain.
        grain_was, grain_now = self._grain
        plain = self.change.plain | cv2.compare(
            cv2.convertScaleAbs(grain_was, alpha=0.5), cv2.add(grain_now, 1), cv2.CMP_GT
        )
        solid: Mask = cv2.morphologyEx(plain, cv2.MORPH_CLOSE, square(FINGER * self.card / 2))
        strange: Mask = cv2.morphologyEx(
            cv2.subtract(solid, explained), cv2.MORPH_OPEN, square(FINGER * self.card / 3)
        )
        arms = []
        for blob in blobs(solid | (explained & grow(strange, FINGER * self.card))):
            arm = blob & strange
            least = FROM_THE_EDGE if reaches_edge(arm) else ON_ITS_OWN
            if count(arm) > least * self.card**2 and self._has_come(arm, explained):
                arms.append(arm)
        return arms

    @cached_property
    def _grain(self) -> tuple[Mask, Mask]:
        was, now = (
            cv2.medianBlur(contrast(cv2.extractChannel(p, 1)), 5) for p in (self.change.before, self.now)
        )
        return was, now

    def _has_come(self, blob: Mask, explained: Mask) -> bool:
        """Something that came has its edge in the new picture, and something that left in the old."""
        pictures = self.change.before, self.now
        colour_was, colour_now = (np.array(cv2.mean(picture, blob)[:3]) + 2 for picture in pictures)
        light = colour_now / colour_was
        grain_was, grain_now = (cv2.mean(grain, blob)[0] for grain in self._grain)
        if grain_now + 1.5 < 0.6 * grain_was * min(light.mean(), 1):
            return True
        rim = cv2.morphologyEx(blob, cv2.MORPH_GRADIENT, square(2)) & ~grow(explained, 2)
        edge_was, edge_now = (cv2.mean(contrast(cv2.blur(picture, (3, 3))), rim)[0] for picture in pictures)
        # A shadow keeps the table's hue, and has a soft edge.
        like_a_shadow = light.max() < 1.2 * light.min()
        least = max(2, 0.2 * np.abs(colour_now - colour_was).max()) if like_a_shadow else 2
        return bool(edge_now > edge_was + least) or not rim.any()

    def shows_through(self, arm: Mask, place: Points) -> bool:
        """Whether a card that can be read lies in the midst of this arm, which is then only another light."""
        card = stencil(arm, [place])
        ring = grow(card, 0.25 * self.card) & ~grow(card, 0.15 * self.card)
        return count(arm & ring) > 0.75 * count(ring)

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
