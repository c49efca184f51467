"""The one mask of what cannot be seen: hands, and whatever else has come that is no piece."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from overhand.vision.geometry import Picture
from overhand.vision.sighting import SURELY_A_TOKEN, SeenCard, SeenToken
from overhand.vision.thresholds import THRESHOLDS
from overhand.vision.tracking.change import Change, alike, contrast
from overhand.vision.tracking.homography import Plane
from overhand.vision.tracking.masks import (
    Mask,
    above,
    blank,
    blobs,
    count,
    filled,
    grow,
    reaches_edge,
    square,
    union,
)
from overhand.vision.tracking.shapes import piece_shaped_like
from overhand.vision.tracking.snapshot import AROUND, Snapshot
from overhand.vision.tracking.things import Thing, is_nameless, is_sure_card


@dataclass(frozen=True, eq=False)
class Occluder:
    mask: Mask
    since: float  # when it last moved
    is_hand: bool  # the model says so of some part of it
    reaches_in: bool  # from outside the picture, as an arm does
    bears_card: bool  # one is read in the midst of it, as on a mat, in a deep shadow or in glare

    @property
    def background_from(self) -> float:
        return self.since + (THRESHOLDS.held if self.bears_card else THRESHOLDS.background)

    def is_background(self, time: float) -> bool:
        return not self.is_hand and time >= self.background_from

    def may_be_arm(self, time: float) -> bool:
        return self.is_hand or (self.reaches_in and not self.is_background(time))


class Occlusion:
    """What one reading can and cannot tell of each part of the table."""

    def __init__(
        self,
        now: Snapshot,
        bare: Change,
        settled: Change,
        hands: Mask,
        seen: Sequence[Thing],
        known: Mask,
        unread: Mask,
        plane: Plane,
    ) -> None:
        """`seen` and `hands` are the model's word. The `known` pieces lay as `settled` shows them."""
        self.now, self.bare, self.settled, self.unread = now, bare, settled, unread
        self.changed = filled(settled.plain, now.finger / 2)
        cards = now.stencil((it for it in seen if not isinstance(it, SeenToken)), 1.05)
        hands = _believed(hands, bare.faint & settled.faint, grow(known | cards, 2), now)
        explained = now.stencil(seen, 1.05) | (known & ~grow(self.changed, now.finger)) | hands
        objects, left, relit = _foreground(bare, grow(explained, 2), now.finger)
        gone = left | relit
        # What is joined to a hand may be its cuff, whatever its shape.
        beside = grow(hands, now.finger)
        shapes = [
            (part, None if count(part & beside) else piece_shaped_like(part, now, plane)) for part in objects
        ]
        self.strange = [piece for _, piece in shapes if piece]
        whole = grow(union(hands, [hands, *(part for part, piece in shapes if not piece)]), 2)
        self.occluders = [
            Occluder(
                part & whole,
                now.motion.last_in(part),
                bool(count(part & hands)),
                reaches_edge(part) and count(part & whole) > THRESHOLDS.unread * now.card**2,
                any(_surrounds(part, it, cards, now) for it in seen if is_sure_card(it)),
            )
            for part in blobs(grow(whole, 1))
        ]
        self.mask = whole
        self.arms = union(whole, (it.mask for it in self.occluders if it.may_be_arm(now.time)))
        self._grasp = grow(self.arms, now.finger / 2)
        # An arm of the table's own colour is hard to tell from a change of light.
        unsure = relit & ~known & now.motion.since(now.time - THRESHOLDS.resting)
        self.is_busy = count(self.arms | now.moving) > 0 or count(unsure) > now.finger**2
        self.stirred = settled.faint & ~(whole | now.moving | unread)
        # Where the table shows in place of what lay there.
        vacated = (self.changed & (~bare.faint | gone)) | bared(bare.exposed, settled.exposed, now.small)
        self._vacated = vacated & ~(whole | self._grasp | now.moving)
        self._remaining = bare.plain & ~(gone | whole | self._grasp | now.moving)

    def bare_share(self, thing: Thing, free: Mask) -> float:
        """How much of a piece's place is bare, within the `free` part. On a white table only ink tells."""
        bare = self.now.share(self._vacated & free, thing)
        if not bare or bare < self.now.share(self._remaining & free, thing):
            return 0
        ink = above(contrast(self.settled.before), 4 * THRESHOLDS.noise)
        inked = max(self.now.share(ink, thing), 0.01)
        lost = self.now.share(ink & grow(self._vacated & free, 2), thing) / inked
        return max(bare, lost if lost > THRESHOLDS.covered else 0)

    def shows_more(self, thing: Thing, free: Mask) -> bool:
        """Whether some of it is still to be seen there."""
        return self.now.share(self._remaining & free, thing) > THRESHOLDS.changed

    def blurs(self, thing: Thing) -> bool:
        """Whether what was read may be part of a hand or of some larger thing, or is being handled."""
        now = self.now
        if is_sure_card(thing):
            return False
        if isinstance(thing, SeenCard) and thing.card:
            return now.share(self.arms, thing, AROUND) > THRESHOLDS.touched
        is_part = is_nameless(thing) and now.share(self.mask, thing, AROUND) > THRESHOLDS.touched
        # A fingernail passes for a doubtful token, and can lie well beyond what is marked of its hand.
        reach = 3 if isinstance(thing, SeenToken) and thing.confidence < SURELY_A_TOKEN else 1
        return is_part or self.moves(thing) or now.share(self._grasp, thing, reach) > 0

    def moves(self, thing: Thing) -> bool:
        return self.now.share(self.now.moving, thing) > THRESHOLDS.touched

    def last_stirred(self, thing: Thing) -> float:
        """When the middle of it last moved."""
        return self.now.motion.last_in(self.now.stencil([thing], 0.5))

    def is_topped(self, thing: Thing, since: float) -> bool:
        """A token that a hand has left in its place with other looks may have another on it."""
        if not (isinstance(thing, SeenToken) and self.last_stirred(thing) > since >= self.now.motion.shaken):
            return False
        # Beside a hand, a part of it may not have been remembered yet.
        remembered = ~alike(self.settled.exposed, self.bare.exposed)
        return self.now.share(self.stirred & remembered, thing, 1) > THRESHOLDS.changed

    def is_table(self, thing: Thing) -> bool:
        """Whether its place looks as it does with nothing on it."""
        return self.now.share(self.bare.plain, thing, 1) < THRESHOLDS.changed

    def holds(self, thing: Thing) -> bool:
        return self.now.share(self.arms, thing) > THRESHOLDS.touched


def bared(bare: Picture, settled: Picture, now: Picture) -> Mask:
    """Where the picture has the very colour of the bare table, and no longer that of what lay there."""
    # Checks as fine as the pixels make another moiré after every knock.
    bare, settled, now = (cv2.GaussianBlur(it, (3, 3), 0) for it in (bare, settled, now))
    return cv2.medianBlur(cv2.subtract(alike(bare, now), alike(settled, now)), 5)


def _surrounds(part: Mask, card: Thing, cards: Mask, now: Snapshot) -> bool:
    ring = now.stencil([card], AROUND) & ~grow(cards, 2)
    return count(ring & part) > THRESHOLDS.covered * count(ring)


def _believed(hands: Mask, changed: Mask, cards: Mask, now: Snapshot) -> Mask:
    """The model's hands, without a patch on a card or one where the table is as it always was."""
    least = 4 * now.finger**2
    real = (it for it in blobs(hands) if count(it & changed & ~cards) > max(0.1 * count(it & ~cards), least))
    return hands & union(hands, real)


def _foreground(bare: Change, explained: Mask, finger: float) -> tuple[list[Mask], Mask, Mask]:
    """Whatever differs from the bare table: each thing that has come, what has left, and the rest.

    What came has its edge in the new picture, and what left in the old. A change of light has none.
    """
    come, left, rest = list[Mask](), blank(explained), blank(explained)
    if count(bare.faint & ~explained) < finger**2:
        return come, left, rest
    pictures = bare.exposed, bare.after
    # Skin can be the very colour of a shadow on a wooden table, but it has no grain.
    old_grain, new_grain = (cv2.medianBlur(contrast(it), 5) for it in pictures)
    smoothed = above(cv2.subtract(old_grain // 3, new_grain), 0)
    # So can a phone, but it has a sharp edge.
    was, now = (grow(contrast(cv2.medianBlur(it, 5)), 1) for it in pictures)
    sharper, softer = cv2.subtract(now, was), cv2.subtract(was, now)
    rims: Mask = cv2.erode(above(sharper, 2 * THRESHOLDS.noise), square(1))
    solid: Mask = filled(bare.plain | smoothed | rims, finger / 2) & ~explained
    sharper, softer = (above(it, THRESHOLDS.noise // 2) for it in (sharper, softer))
    beside = grow(explained, 2)
    for part in blobs(cv2.morphologyEx(solid, cv2.MORPH_OPEN, square(max(finger / 3, 2))), finger**2):
        rim = cv2.morphologyEx(part, cv2.MORPH_GRADIENT, square(1)) & ~beside
        new, old = count(rim & sharper), count(rim & softer)
        # On a patterned cloth there are edges everywhere, but only the cloth is like what lies round it.
        around: Mask = grow(part, 2 * finger) & ~(grow(part, 2) | explained)
        was_odd, is_odd = (_oddness(it, part & ~beside, around) for it in pictures)
        # After a knock, the pattern that is remembered under a card can be out of step.
        pattern = float(cv2.meanStdDev(bare.after, mask=around)[1].sum())
        # No edge stands out on a bold pattern, but a change of light leaves the pattern there.
        is_solid = new > THRESHOLDS.edged * count(rim) or count(part & smoothed) > count(part & ~smoothed)
        if is_odd < min(max(was_odd, pattern) / 2, THRESHOLDS.odd):
            left |= part
        elif (new > old or is_odd > 2 * was_odd) and is_solid:
            come.append(part & ~explained)
        else:
            rest |= part
    return come, left, rest


def _oddness(picture: Picture, part: Mask, around: Mask) -> float:
    """How far a part's colours, and their spread, are from those round it."""
    own, others = (np.vstack(cv2.meanStdDev(picture, mask=it)) for it in (part, around))
    return float(np.abs(own - others).sum()) + THRESHOLDS.noise
