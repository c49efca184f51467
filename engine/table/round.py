"""The open round: its draft, and what hindsight may yet make of it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from overhand.engine.laid import Kind
from overhand.engine.table.draft import Draft, Judgement, Pieces, Placed, Step
from overhand.engine.table.pace import Pace
from overhand.engine.table.run import Run
from overhand.engine.table.sight import Expected, Sight
from overhand.engine.view import Call

# It judges with hindsight, as if no hand had been in the way.
Judge = Callable[[Draft], Judgement]


class Why(StrEnum):
    """Why a round must be asked about, unless a tap records it."""

    CHANGED = "The table changed while it was out of sight. How did this round end?"
    UNDONE = "This result was undone. Does it count?"
    AGAIN = "The last round's cards were laid out again. Was this another round?"
    WITHDRAWN = "Tokens were taken back before the sweep. Was this a round?"


def _is_clear(it: Placed) -> bool:
    return it.piece.sure and not it.piece.or_in


@dataclass(frozen=True)
class Round:
    draft: Draft = field(default_factory=Draft)
    # Pieces that have landed, and may be a sweep's doing.
    waiting: tuple[str, ...] = ()
    # Whole hands that left while play went on, and still count.
    lifted: frozenset[str] = frozenset()
    # Pieces that stayed from the last round, and those that lay there at the camera's first look.
    carried: frozenset[str] = frozenset()
    found: frozenset[str] = frozenset()
    # Tokens that came back while its cards were leaving. If they stay, they were laid for the next round.
    relaid: frozenset[str] = frozenset()
    # Buried cards that may have been taken away under a hand.
    swapped: frozenset[str] = frozenset()
    # The draft as it was before a pause in mid-sweep, before a swap, and before a token was reallocated.
    rivals: tuple[Draft, ...] = ()
    before_swap: Draft | None = None
    before_move: Draft | None = None
    why: Why | None = None
    # It began so soon after the last round that it may be the same cards again.
    echoes: bool = False

    @property
    def has_begun(self) -> bool:
        """It holds more than a discard pile or a kept difficulty."""
        return bool(self.draft.pieces.keys() - self.found - self.carried)

    def confirmed(self, draft: Draft) -> Self:
        """Someone went on from the table as it is shown, so that is how it is."""
        return replace(self, draft=draft, rivals=(), before_swap=None, before_move=None)

    def expected(self, sight: Sight, run: Run, piles: Collection[str]) -> Expected:
        draft = self.draft
        typed = {it.piece.id for step in draft.steps for it in step.put if it.is_typed}
        # Tokens that are tapped in beside seen ones mend a count. On an empty spot they are yet to be laid.
        first = {it.area: key for key, it in reversed(list(draft.pieces.items())) if it.is_token}
        left = {} if run.taken else draft.taken_back
        missing = {key: it for key, it in left.items() if not (it.is_token or it.is_typed)}
        missing |= {key: it for key, it in run.gone.items() if not (it.is_token and run.is_mostly_swept)}
        missing |= {
            key: it
            for key, it in draft.pieces.items()
            if it.is_typed and (not it.is_token or first[it.area] in typed)
        }
        missing = {key: it for key, it in missing.items() if key not in sight.lying}
        tops = tuple(it for key, it in sight.lying.items() if key in piles)
        found = tuple(it for key, it in draft.pieces.items() if key in self.found)
        return Expected(missing, draft.pieces, draft.faces, tops, found)

    def with_back(self, arrived: Collection[str], sight: Sight) -> Self:
        """Tokens look alike, so one that is laid where another has gone passes for it."""
        back = {key: it for key, it in self.draft.pieces.items() if key in arrived}
        # What has come back was not taken back.
        rivals = tuple(it for it in self.rivals if not back or {*it.pieces} ^ {*self.draft.pieces} != {*back})
        if not all(it.is_token for it in back.values()):
            return replace(self, rivals=rivals, relaid=frozenset())
        leaving = self.draft.cards.keys() - sight.lying.keys() - self.lifted
        return replace(self, rivals=rivals, relaid=self.relaid.union(back if leaving else ()))

    def turned(self, sight: Sight) -> Step | None:
        """The cards that were turned over, and the typed pieces that the camera has caught up with."""
        put, faces = [], {}
        for key, was in self.draft.pieces.items():
            now = sight.lying.get(key, was)
            # A back with a picture on it passes for a card that cannot be read.
            is_named = now.piece.face and not was.piece.face
            if is_named or (was.is_typed, was.piece.kind) != (now.is_typed, now.piece.kind):
                put.append(now)
                # What was typed outweighs a doubtful reading, but says nothing of a stack's height.
                if was.is_typed and (now.piece.sure if now.is_token else not now.piece.sure):
                    faces[key] = self.draft.faces.get(key, was.piece.face)
        return Step(put=tuple(put), faces=faces, covered=sight.covered) if put else None

    def reread(self, run: Run, *, has_verdict: bool) -> Self:
        """A better look is always taken. A worse one is not, once pieces are being pushed together."""
        nudged = [key for key, it in run.lying.items() if it.piece.place != run.counted[key].piece.place]
        # A token seems to shift when others are heaped on it.
        heaped_on = len(nudged) == 1 and run.lying[nudged[0]].is_token and not run.slid
        undisturbed = not (run.gone or run.moved or (nudged and not heaped_on))
        readings = {}
        for key, now in run.lying.items():
            was = run.counted[key]
            lay = was.piece
            piece = now.piece.but(
                place=lay.place, across=lay.across, under=lay.under, may_be_gone=lay.may_be_gone
            )
            now = now.but(piece=piece, across=was.across)
            may_worsen = now.is_token or now.piece.letter or not (has_verdict and _is_clear(was))
            if key not in run.moved and now != was and (_is_clear(now) or (undisturbed and may_worsen)):
                readings[key] = now
        return replace(self, draft=self.draft.reread(readings)) if readings else self

    def taking(self, run: Run, lifted: frozenset[str] = frozenset()) -> Self:
        """With the run in its story, but for the `lifted` hands."""
        draft = self.draft.then(run.step(but=lifted))
        places = {
            key: it.but(piece=it.piece.but(place=run.lying[key].piece.place))
            for key, it in draft.pieces.items()
            if key in run.lying and it.piece.place != run.lying[key].piece.place
        }
        lifted |= self.lifted & run.gone.keys()
        swapped = self._swapped(run)
        return replace(self, draft=draft.reread(places), waiting=(), lifted=lifted, swapped=swapped)

    def _swapped(self, run: Run) -> frozenset[str]:
        earlier = self.swapped.intersection(run.gone)
        return earlier | {key for key, it in run.lying.items() if it.piece.may_be_gone}

    def is_over(self, run: Run, shown: Call | None) -> bool:
        """Whether the new pieces are the next deal. `shown` is a verdict that people have had time to see."""
        is_taken = shown and any(map(run.is_gathered_in, run.areas_of(shown.who)))
        by_tokens = all(it.is_token for it in run.counted.values())
        for area in {it.area for it in (run.new if by_tokens else run.new_cards).values()}:
            swapped = run.is_left(area) and (run.keeps(area) or not run.hands[area].keys() <= self.carried)
            swept = run.is_one_pile or (run.is_mostly_swept and not run.is_whole(area))
            if swept or (shown and (swapped or is_taken or run.is_gathered_in(area))):
                return True
        return False

    def live(self) -> Self:
        """Play has gone on in it."""
        return self if self.why == Why.CHANGED else replace(self, why=None)

    def going_on(self, run: Run, judge: Judge) -> Self:
        """A laying shows that the run was part of play, and not a sweep."""
        hands = {it.area for it in run.taken.values() if it.area in run.emptied and not it.is_token}
        lifted = frozenset(key for key, it in run.taken.items() if it.area in hands)
        if run.is_take_back and judge(self.taking(run).draft).call:
            lifted = frozenset()
        landing = {it.area for it in run.new.values()}
        unexplained = {key for key, it in run.taken.items() if it.area not in landing} - lifted
        rivals = (self.draft.then(run.step(but=lifted | unexplained)),) if unexplained else ()
        after = self.taking(run, lifted).live()
        # Cards in an empty area that make no difference to the verdict may be the next round's first.
        idle = judge(self.draft).agrees_with(judge(after.draft)) and landing.isdisjoint(run.hands)
        return replace(
            after,
            rivals=() if run.is_take_back else rivals,
            before_swap=self.before_swap or (self.draft if run.taken or idle else None),
            before_move=None,
        )

    def paused(self, run: Run, judge: Judge) -> Self:
        """A sweep that follows now may follow a take-back, or may have begun with it."""
        if run.new or not run.is_take_back:
            return self
        after = self.taking(run).draft
        is_open = after not in self.rivals and judge(after).call
        return replace(self, rivals=(*self.rivals, after)) if is_open else self

    def looked_on(self, run: Run, judge: Judge, pace: Pace) -> Self:
        """The table has stood so for longer than people pause in a sweep."""
        if run.is_quiet and not run.new:
            return replace(self, before_swap=None, before_move=None, swapped=self._swapped(run))
        after = self.taking(run)
        was, now = judge(self.draft), judge(after.draft)
        if run.is_take_back and not run.new:
            by_tokens = all(it.is_token for it in run.taken.values())
            if now.call or not was.call or (by_tokens and not pace.was_seen):
                return after
            return replace(self, why=self.why or Why.WITHDRAWN) if by_tokens else self
        if now.call or (now.asks and not run.emptied and (run.new or not was.call)):
            return replace(after, rivals=(*self.rivals, self.draft))
        return self

    def staying(self, run: Run) -> Pieces:
        """What may well be left when the rest is swept: a draw deck, a discard pile, a difficulty, stakes."""
        by_cards = any(it.is_face_up for it in run.counted.values())
        staying = {
            key: it
            for key, it in run.counted.items()
            if key in self.found or run.keeps(it.area) or (by_cards and not it.is_face_up)
        }
        return staying if len(staying) < len(run.counted) else {}

    def is_cleared(self, run: Run, pace: Pace) -> bool:
        if not run.gone or not run.lying.keys() <= self.staying(run).keys():
            return run.is_piled and pace.has_rested
        if all(run.keeps(it.area) for it in run.lying.values()):
            return pace.has_stayed_clear and (pace.was_shown or not run.lying or not pace.is_timed)
        return pace.has_stayed_long

    def readings(self, run: Run, judge: Judge, pace: Pace) -> tuple[Draft, ...]:
        """What the round may have been, the likeliest first."""
        drafts = [self.draft, *self.rivals]
        if self.before_move:
            drafts = [*drafts, self.before_move] if pace.was_seen else [self.before_move, *self.rivals]
        drafts += [
            self.draft.without(doubted) for doubted in (self.carried, self.found, self.swapped) if doubted
        ]
        apart = {key for key, it in run.lying.items() if key in self.found or it.piece.kind == Kind.BACK}
        if apart and apart <= self.staying(run).keys() and judge(self.draft.without(apart)).call:
            drafts.insert(0, self.draft.without(apart))
        return tuple(draft.whole for draft in drafts)
