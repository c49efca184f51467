"""What is in the way: the model's hands, checked against what has changed, and whatever it missed of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from overhand.vision.live.change import Change
from overhand.vision.live.masks import Mask, blobs, count, grow, reaches_edge, union
from overhand.vision.live.snapshot import Snapshot
from overhand.vision.live.things import Thing, is_sure_card

FURNITURE_SECONDS = 10.0  # after which a thing that the model takes for no hand is part of the table
SMALLEST_ARM = 0.2  # in square card heights, for one that the model missed
CHANGED = 0.1  # at least this much of a real hand differs from the bare table
# How much of a piece is under a hand that has not let go of it, and under one that may hide it.
HOLDING, HIDING = 0.1, 0.3


@dataclass(frozen=True, eq=False)
class Hand:
    mask: Mask
    since: float  # when it came to where it is
    modelled: bool  # the model saw it
    came: bool  # and so did we: it has not lain there from the first frame


def real_hands(modelled: Mask, changed: Mask, pieces: Mask) -> Mask:
    """The model's hands, without any patch where the table is as it always was."""
    false = (
        hand
        for hand in blobs(modelled, -1)
        if count(hand & changed & ~pieces) <= CHANGED * count(hand & ~pieces)
    )
    return modelled & ~union(modelled, false)


class Cover:
    """The hands in one frame. Any leftover that is joined to one, or reaches in from the edge, counts too."""

    def __init__(
        self, modelled: Mask, leftovers: Sequence[Mask], before: Sequence[Hand], bare: Change, now: Snapshot
    ) -> None:
        self._modelled, self._bare, self._now = modelled, bare, now
        finger = now.finger
        beside = grow(modelled, finger + 2)
        missed = (
            part
            for part in leftovers
            if count(part & beside) or (reaches_edge(part) and count(part) > SMALLEST_ARM * now.span**2)
        )
        whole = grow(union(modelled, [modelled, *missed]), 2)
        self.hands = [self._followed(part & whole, before) for part in blobs(whole, 0)]
        self._reach = grow(whole, finger)
        self._grasp = grow(union(whole, (h.mask for h in self.hands if not self.is_furniture(h))), finger / 2)

    def _followed(self, mask: Mask, before: Sequence[Hand]) -> Hand:
        stayed = (hand.since for hand in before if count(mask & hand.mask) > 0.7 * count(mask))
        seen = mask & self._modelled
        came = count(seen & self._bare.faint) > CHANGED * count(seen)
        return Hand(mask, min(stayed, default=self._now.time), bool(count(seen)), came)

    def is_furniture(self, hand: Hand) -> bool:
        return not hand.modelled and self._now.time >= hand.since + FURNITURE_SECONDS

    def holds(self, thing: Thing) -> bool:
        """Whether a thing that was read is still in a hand, or may be part of one."""
        if is_sure_card(thing):
            return self._now.share(self._modelled, thing) > HOLDING
        return self._now.share(self._grasp, thing) > 0

    def hides(self, thing: Thing) -> bool:
        return self._now.share(self._modelled, thing) > HIDING

    def may_hide(self, thing: Thing) -> bool:
        """Whether a hand, or what may be one, is next to a piece's place, which is not plainly bare."""
        return (
            self._now.share(self._reach, thing) > 0 and self._now.share(self._bare.faint, thing, 0.9) > 0.05
        )
