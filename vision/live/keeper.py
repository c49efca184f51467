"""Decide what lies on the table from what can be seen of it, and give each piece a lasting id."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points
from overhand.vision.live.arms import FINGER, Difference
from overhand.vision.live.change import Change
from overhand.vision.live.masks import Mask, extent, grow, share, stencil
from overhand.vision.live.survey import WIDE, Survey
from overhand.vision.live.things import Thing, Tracked, apart, is_sure_card, look_alike, outline, shifted
from overhand.vision.sighting import SeenCard

NUDGE = 0.6  # how far a piece can be pushed, in its own heights, and still be known
# An arm that hides no piece stops holding its area up after the first, and is furniture after the second.
RESTING_SECONDS, FURNITURE_SECONDS = 2.0, 30.0
WHOLE = 0.85  # with this much of the picture changed, it is another view even if it shows no card


class Keeper:
    def __init__(self, small: Picture, scale: int, ids: Iterator[str]) -> None:
        self._scale, self._ids = scale, ids
        self.clear = small  # each part as it last was with no arm on it
        self.pieces: list[Tracked] = []
        self.covered: Mask = np.zeros(small.shape[:2], np.uint8)
        self._arm_since = np.full(small.shape[:2], np.inf)
        self.sees_arm = False

    def follow(self, matrix: Points) -> None:
        self.pieces = [replace(piece, thing=shifted(piece.thing, matrix)) for piece in self.pieces]

    def judge(self, survey: Survey, time: float) -> bool:
        """Take in the survey. True if it shows another table altogether."""
        change = Change(self.clear, survey.small)
        difference = Difference(change, survey.small, survey.card)
        pairs, missing, arrivals = self._pair(survey.things, change.plain)
        places = self._stencil([piece.thing for piece in self.pieces] + arrivals)
        arms = difference.arms(places)
        arm = np.bitwise_or.reduce([np.zeros_like(places), *arms])
        self._arm_since = np.where(arm, np.minimum(self._arm_since, time), np.inf)
        hidden = [p for p in missing if any(difference.hides(a, self._place(p.thing), places) for a in arms)]
        fresh = [a for a in arms if self._rested(a, time) < RESTING_SECONDS]
        changed = extent(grow(change.plain, 2))
        new_cards = sum(map(is_sure_card, arrivals))
        another = not pairs and changed > (WIDE if new_cards else WHOLE)
        # An arm does not take every card away and bring others while it lies there.
        dealt_anew = missing and not pairs and new_cards and (not hidden or (new_cards > 1 and not fresh))
        if another or dealt_anew:
            self.pieces = [Tracked(next(self._ids), thing) for thing in arrivals]
            self._leave_out(np.zeros_like(arm), np.zeros_like(arm), difference)
            return another

        arms = [a for a in arms if hidden or self._rested(a, time) < FURNITURE_SECONDS]
        near = grow(np.bitwise_or.reduce([np.zeros_like(arm), *arms]), 1.5 * FINGER * survey.card)
        covered = np.bitwise_or.reduce([self._stencil([p.thing for p in hidden]), *fresh])
        # What is half under an arm, or still in the hand, waits.
        held = grow(covered, 1.5 * FINGER * survey.card)
        waiting = [t for t in arrivals if share(held if is_sure_card(t) else near, self._place(t))]
        landed = [thing for thing in arrivals if thing not in waiting]
        visible = self._stencil([new for _, new in pairs] + landed) if missing else places
        unread = [
            piece
            for piece in missing
            if piece in hidden
            or (is_sure_card(piece.thing) and difference.still_shows(self._place(piece.thing, 0.85), visible))
        ]
        self.pieces = [
            *(self._renewed(piece, new, change.plain, near) for piece, new in pairs),
            *unread,
            *(Tracked(next(self._ids), thing) for thing in landed),
        ]
        covered |= self._stencil(waiting)
        self._leave_out(near | covered, covered, difference)
        return False

    def _leave_out(self, unclear: Mask, covered: Mask, difference: Difference) -> None:
        self.covered, self.sees_arm = covered, bool(unclear.any())
        self.clear = cv2.copyTo(difference.change.before, unclear, difference.now.copy())
        self._arm_since[unclear == 0] = np.inf

    def _rested(self, arm: Mask, time: float) -> float:
        """For how many seconds most of the arm has been where it is."""
        return time - float(np.quantile(self._arm_since[arm > 0], 0.8))

    def _place(self, thing: Thing, size: float = 1) -> Points:
        return outline(thing, size) / self._scale

    def _stencil(self, things: Sequence[Thing]) -> Mask:
        return stencil(self.covered, map(self._place, things))

    def _untouched(self, thing: Thing, changed: Mask) -> bool:
        return share(changed, self._place(thing)) < 0.02

    def _pair(
        self, seen: Sequence[Thing], changed: Mask
    ) -> tuple[list[tuple[Tracked, Thing]], list[Tracked], list[Thing]]:
        """The pieces that are seen again with their new readings, those that are not, and what is new."""
        old = {id(piece.thing): piece for piece in self.pieces}
        pairs = [(old.pop(id(thing)), thing) for thing in seen if id(thing) in old]
        paired = {id(thing) for _, thing in pairs}
        new = {id(thing): thing for thing in seen if id(thing) not in paired}
        offers = [
            (not look_alike(piece.thing, thing), distance, was, now)
            for was, piece in old.items()
            for now, thing in new.items()
            if (distance := apart(piece.thing, thing)) < NUDGE
            and (look_alike(piece.thing, thing) or self._read_otherwise(piece.thing, thing, changed))
        ]
        for *_, was, now in sorted(offers):
            if was in old and now in new:
                pairs.append((old.pop(was), new.pop(now)))
        return pairs, list(old.values()), list(new.values())

    def _read_otherwise(self, old: Thing, new: Thing, changed: Mask) -> bool:
        """The same piece in another light, rather than one swapped for it."""
        certain = is_sure_card(old) and is_sure_card(new)
        return (
            type(old) is type(new) and not certain and apart(old, new) < 0.1 and self._untouched(old, changed)
        )

    def _renewed(self, piece: Tracked, new: Thing, changed: Mask, near_arm: Mask) -> Tracked:
        """A worse look at a card that was read for sure does not bring it into doubt."""
        old = piece.thing
        if new is old:
            return piece
        if isinstance(old, SeenCard) and old.sure and isinstance(new, SeenCard) and not new.sure:
            unmoved = self._untouched(old, changed) or share(near_arm, self._place(old))
            if unmoved and new.card in (old.card, None):
                return piece
        return Tracked(piece.id, new)
