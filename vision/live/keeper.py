"""Decide what lies on the table from what can be seen of it, and give each piece a lasting id."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points
from overhand.vision.live.arms import FINGER, Difference
from overhand.vision.live.change import Change
from overhand.vision.live.masks import Mask, extent, grow, share, spans, stencil
from overhand.vision.live.survey import WIDE, Survey
from overhand.vision.live.things import Thing, Tracked, apart, is_sure_card, look_alike, outline, shifted
from overhand.vision.sighting import SeenCard

IN_PLACE = 0.1
NUDGE = 0.6  # how far a piece can be pushed, in its own heights, and still be known
# An arm that hides no piece stops holding its area up after the first, and is furniture after the second.
RESTING_SECONDS, FURNITURE_SECONDS = 2.0, 30.0
LEANING, LEANING_SECONDS = 0.25, 6.0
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

    def doubt(self) -> None:
        self.pieces = [
            replace(piece, thing=replace(piece.thing, sure=False))
            if isinstance(piece.thing, SeenCard)
            else piece
            for piece in self.pieces
        ]

    def judge(self, survey: Survey, time: float, anew: Mask) -> bool:
        """Take in the survey, which has read `anew` for the first time. True if it shows another table."""
        change = Change(self.clear, survey.small)
        # Under a low camera a card can be larger than a hand's part of the picture.
        card = min(survey.card, min(self.covered.shape) / 4)
        difference = Difference(change, survey.small, card)
        pairs, missing, arrivals = self._pair(survey.things, change.plain)
        # Nothing can have been laid where nothing changed.
        arrivals = [
            t for t in arrivals if is_sure_card(t) or share(change.plain | anew, self._place(t)) > 0.01
        ]
        places = self._stencil([piece.thing for piece in self.pieces] + arrivals)
        arms, hidden = self._arms(difference, places, [old for old, _ in pairs], missing, arrivals)
        arm = np.bitwise_or.reduce([np.zeros_like(places), *arms])
        if arms or self.sees_arm:
            self._arm_since = np.where(arm, np.minimum(self._arm_since, time), np.inf)
        fresh = [a for a in arms if self._rested(a, time) < RESTING_SECONDS]
        stayed = any(new is old.thing or self._untouched(old.thing, change.plain) for old, new in pairs)
        another_view = dealt_anew = False
        if not stayed:
            changed = extent(grow(change.faint, 2) & ~places) / max(extent(~places), 0.1)
            new_cards = any(map(is_sure_card, arrivals))
            shows_a_table = new_cards or len(arrivals) > 2 or len(pairs) > 2 * len(missing)
            another_view = changed > (WIDE if shows_a_table else WHOLE)
            another_view |= any(self._is_no_arm(a, time) for a in arms)
            # An arm does not take every card away and bring others while it lies there.
            dealt_anew = new_cards and len(hidden) < len(missing) and not (hidden and fresh)
        if another_view or dealt_anew:
            nowhere = np.zeros_like(arm)
            self.pieces = [self._renewed(old, new, change.plain, nowhere) for old, new in pairs]
            self.pieces += [Tracked(next(self._ids), thing) for thing in arrivals]
            self._leave_out(nowhere, nowhere, difference)
            return another_view and not any(apart(old.thing, new) < IN_PLACE for old, new in pairs)

        arms = [a for a in arms if hidden or self._rested(a, time) < FURNITURE_SECONDS]
        near = grow(np.bitwise_or.reduce([np.zeros_like(arm), *arms]), 1.5 * FINGER * card)
        covered = np.bitwise_or.reduce([self._stencil([p.thing for p in hidden]), *fresh])
        # What is half under an arm, or still in the hand, waits.
        held = grow(covered, 1.5 * FINGER * card)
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
        # The fingers on a card that can still be read are no part of the clear table either.
        fingered = [old.thing for old, _ in pairs if share(near, self._place(old.thing))]
        self._leave_out(near | covered | self._stencil(fingered), covered, difference)
        return False

    def _arms(
        self,
        difference: Difference,
        places: Mask,
        seen: list[Tracked],
        missing: list[Tracked],
        arrivals: list[Thing],
    ) -> tuple[list[Mask], list[Tracked]]:
        """The arms, and the missing pieces that lie under them."""
        new_cards = [thing for thing in arrivals if is_sure_card(thing)]
        replaced = self._stencil(new_cards)
        # A card is not under an arm if another has its place, or if it has turned up elsewhere.
        missing = [piece for piece in missing if share(replaced, self._place(piece.thing)) < 0.5]
        missing = [piece for piece in missing if not any(look_alike(piece.thing, new) for new in new_cards)]
        cards = [piece.thing for piece in seen if is_sure_card(piece.thing)]
        arms: list[Mask] = []
        hidden: list[Tracked] = []
        for arm in difference.arms(places):
            under = [piece for piece in missing if difference.hides(arm, self._place(piece.thing), places)]
            if under or not any(difference.shows_through(arm, self._place(card)) for card in cards):
                arms.append(arm)
                hidden += [piece for piece in under if piece not in hidden]
        return arms, hidden

    def _leave_out(self, unclear: Mask, covered: Mask, difference: Difference) -> None:
        self.covered, self.sees_arm = covered, bool(unclear.any())
        self.clear = cv2.copyTo(difference.change.before, unclear, difference.now.copy())
        if not self.sees_arm:
            self._arm_since.fill(np.inf)

    def _is_no_arm(self, arm: Mask, time: float) -> bool:
        """Nobody keeps still for long while lying across a good part of the picture."""
        return spans(arm) and extent(arm) > LEANING and self._rested(arm, time) > LEANING_SECONDS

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
        if type(old) is not type(new) or (is_sure_card(old) and is_sure_card(new)):
            return False
        return apart(old, new) < IN_PLACE and self._untouched(old, changed)

    def _renewed(self, piece: Tracked, new: Thing, changed: Mask, near_arm: Mask) -> Tracked:
        """A worse look at a card that was read for sure does not replace that reading."""
        old = piece.thing
        if new is old or not (isinstance(old, SeenCard) and old.sure and isinstance(new, SeenCard)):
            return Tracked(piece.id, new)
        worse = share(near_arm, self._place(old)) or (not new.sure and self._untouched(old, changed))
        return piece if worse and new.card in (old.card, None) else Tracked(piece.id, new)
