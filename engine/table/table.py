"""All that the follower knows, and the part of it that outlasts a restart."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple, Self

from overhand.engine.core.model import Model
from overhand.engine.laid import Kind
from overhand.engine.table.draft import Draft, Judgement, Placed, Step
from overhand.engine.table.pace import Pace
from overhand.engine.table.round import Judge, Round, Why
from overhand.engine.table.run import Layout, Run
from overhand.engine.table.sight import Sight

WARY_COUNTS = 4


class Rules(NamedTuple):
    """All that the follower knows of the game as it stands."""

    layout: Layout
    judge: Judge
    kinds: Collection[Kind]


class Closing(NamedTuple):
    """For the referee to record: a round that is over, with each reading of it, the likeliest first."""

    readings: tuple[Draft, ...]
    why: Why | None = None
    at: float | None = None
    # The last record is taken back first. With no readings, its round goes on.
    reopens: bool = False


class Gap(Enum):
    """Why the next reading does not follow from the last."""

    AWAY = auto()
    REFRAMED = auto()


@dataclass(frozen=True)
class Last:
    """The round before the open one."""

    draft: Draft
    at: float | None
    # It may yet turn out not to have been over, since nothing else has been recorded.
    reopens: bool = False
    # It with the cards that were swapped in, in case the next deal was only a correction.
    corrected: Draft | None = None


class _Kept(Model):
    round: Round
    behind: Round | None = None
    lying: dict[str, Placed] | None = None
    # With their places, which a saved piece lacks.
    piles: Mapping[str, tuple[float, float] | None] = {}
    made: Mapping[str, int] = {}


@dataclass
class Table:
    """Every field is a value, so a shallow copy is one to try a change on."""

    # Ids of one series differ from those of any other.
    series: int = 0
    made: Mapping[str, int] = field(default_factory=dict)
    round: Round = field(default_factory=Round)
    # The next round, while an undone one is on show in front of it.
    behind: Round | None = None
    sight: Sight = field(default_factory=Sight)
    # Pieces of no round, whose places belong to a deck or a discard pile.
    piles: frozenset[str] = frozenset()
    # Pieces that a resumed game found lying there, and that may have been recorded already.
    strangers: frozenset[str] = frozenset()
    last: Last | None = None
    due: tuple[Closing, ...] = ()
    pace: Pace = field(default_factory=Pace)
    gap: Gap | None = None
    resumed: bool = False
    # The areas that the camera has had its first look at, or None for all, and where the areas lay.
    looked: frozenset[str] | None = frozenset()
    boxes: object = None
    # After a count has shown that people stack their tokens, how many counts must show that they stopped.
    stacking: int = 0

    @classmethod
    def from_kept(cls, kept: str | None, series: int) -> Self:
        if kept is None:
            return cls(series)
        was = _Kept.model_validate_json(kept)
        counted = {key: it for key, it in was.round.draft.pieces.items() if not it.is_typed}
        lying = {
            key: it.but(piece=it.piece.but(place=was.piles.get(key)))
            for key, it in (counted if was.lying is None else was.lying).items()
        }
        return cls(series, was.made, was.round, was.behind, Sight(lying), frozenset(was.piles))

    @property
    def kept(self) -> str | None:
        """None with no open round, so that opening a game writes nothing to it."""
        if not (self.round.draft.steps or self.behind):
            return None
        lying = dict(self.sight.lying)
        piles = {key: it.piece.place for key, it in lying.items() if key in self.piles}
        kept = _Kept(round=self.round, behind=self.behind, lying=lying, piles=piles, made=self.made)
        return kept.model_dump_json(exclude_defaults=True)

    def name(self, area: str) -> str:
        """Numbered within its area, so that it tells nothing of what lies in secret elsewhere."""
        self.made = {**self.made, area: self.made.get(area, 0) + 1}
        name = f"p{self.series}.{area}.{self.made[area]}"
        # An entry that is redone after a restart brings back an id that the count has forgotten.
        return self.name(area) if name in self.round.draft.pieces else name

    def begin_series(self, series: int) -> None:
        """The numbers start again, or they would tell the count of a secret round that was called off."""
        if series != self.series:
            self.series, self.made = series, {}

    def run(self, rules: Rules, round_: Round | None = None) -> Run:
        round_ = round_ or self.round
        return Run(round_.draft, self.sight, rules.layout, round_.waiting, round_.lifted)

    def judged(self, rules: Rules) -> Judgement:
        return rules.judge(self.round.draft)

    def take(self, rules: Rules) -> None:
        """Make the draft what lies on the table."""
        self.round = self.round.taking(self.run(rules))

    def look_away(self) -> None:
        self.gap, self.resumed, self.looked = Gap.AWAY, True, frozenset()

    def reframe(self) -> None:
        self.gap = self.gap or Gap.REFRAMED

    def moved_on(self) -> None:
        """Something else has been recorded, so the last round stays closed."""
        self.last = self.last and Last(self.last.draft, self.last.at)

    def enter(self, rules: Rules, *steps: Step) -> None:
        # Before a verdict, a tap shows that a card which was moved was being put right.
        if (run := self.run(rules)).moved and run.is_slight and not self.judged(rules).call:
            self.take(rules)
        for step in steps:
            self.round = self.round.confirmed(self.round.draft.entering(step))
            if step.count and len(step.count.heap) == 1:
                self.stacking = WARY_COUNTS if step.count.more else max(self.stacking - 1, 0)
        if self.round.why == Why.UNDONE and not self.round.draft.pieces:
            self.round, self.behind = self.behind or replace(self.round, why=None), None
        self.pace = self.pace.changed()

    def unenter(self, number: int) -> None:
        draft = self.round.draft.edited(lambda step: None if step.number == number else step)
        self.round = self.round.confirmed(draft)
