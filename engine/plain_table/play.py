"""A game at the plain table: its state, what lies in its areas, and its commands."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from overhand.engine.cards import Face, parse_face
from overhand.engine.doubts import despite_doubts
from overhand.engine.game import Command, Event, Turn, require
from overhand.engine.laid import Kind, Laid
from overhand.engine.model import counted, listed
from overhand.engine.plain_table import scoring
from overhand.engine.plain_table.rules import TYPED, Jokers, Measure, Number, Result, Rules
from overhand.engine.seating import Seated
from overhand.engine.view import AreaView, Call, in_rows, on_a_line, shown


class State(Seated):
    settings: Rules
    round: int = 1
    # Areas that have had their turn, and the number that this round is measured against.
    done: tuple[str, ...] = ()
    number: int | None = None
    points: dict[str, int] = {}  # noqa: RUF012 - pydantic copies defaults
    last: str = ""
    shuffle: bool = False

    @property
    def over(self) -> bool:
        return max(self.points.values(), default=0) >= self.settings.points_to > 0


def areas(state: State, laid: Laid) -> Iterator[AreaView]:
    """A row for each shared area, and under them a column for each seat, six to a row at most."""
    rules, seats = state.settings, state.present if state.settings.seat_areas else ()
    across = ceil(len(seats) / ceil(len(seats) / 6)) if seats else 1
    rows: list[Sequence[str | int]] = [[name] for name in rules.shared.split()]
    rows += [seats[first : first + across] for first in range(0, len(seats), across)]
    expects = rules.cards if rules.measure == Measure.HIGHEST else None
    for it, box in in_rows(rows):
        seat, area = (it, f"seat-{it}") if isinstance(it, int) else (None, it)
        label = area.replace("_", " ").capitalize() if seat is None else state.names[seat]
        pieces = tuple(each for each in laid[area].pieces if each.kind != Kind.TOKEN or rules.token_value)
        yield shown(laid[area].but(pieces=pieces), id=area, label=label, seat=seat, box=box, expects=expects)


class Reading(NamedTuple):
    # Why there is no verdict, or the verdict with its arithmetic.
    wait: str = ""
    verdict: scoring.Verdict | None = None
    reasons: tuple[str, ...] = ()
    doubtful: tuple[str, ...] = ()
    # Every card that is due has been laid.
    dealt: bool = True


def _reason(rules: Rules, area: AreaView, verdict: scoring.Verdict) -> str:
    hand = scoring.Hand([parse_face(it.candidates[0]) for it in area.cards], len(area.live(Kind.TOKEN)))
    line = f"{area.label}: {' '.join(card.label for card in hand.cards)}"
    if rules.measure != Measure.HIGHEST:
        unit = {Measure.SUM: "", Measure.COUNT: " in all"}.get(rules.measure, f" {rules.measure}")
        line += f" = {scoring.amount(rules, hand, rules.measure)}{unit}"
    remarks = ("over" if scoring.is_out(rules, hand) else "", verdict.bands.get(area.id))
    return ", ".join(filter(None, (line, *remarks)))


def _not_dealt(rules: Rules, lying: list[AreaView]) -> str:
    if short := [it.label for it in lying if len(it.cards) < rules.cards]:
        return f"Lay {counted(rules.cards, 'card')} for {listed(short)}."
    if backs := [it.label for it in lying if it.live(Kind.BACK)]:
        return f"Turn every card face up for {listed(backs)}."
    return "" if all(it.settled and not it.uncounted for it in lying) else "Waiting for a clear view."


def read(state: State, laid: Laid) -> Reading:
    rules, every = state.settings, list(areas(state, laid))
    # Against a target, whoever lays nothing is simply not trying.
    trying = [it for it in every if it.cards and it.id != rules.against and rules.result == Result.BANDS]
    lying = [it for it in every if not trying or it in trying or it.id == rules.against]
    if wait := on_a_line(every) or _not_dealt(rules, lying):
        return Reading(wait, dealt=False)
    if rules.against == TYPED and state.number is None:
        return Reading("Say the number to beat.")
    cards = [[[parse_face(face) for face in piece.candidates] for piece in it.cards] for it in lying]
    pieces = [piece for area in lying for piece in area.cards]
    if jokers := [it.id for it in pieces if it.face == "JOKER" and rules.jokers == Jokers.NONE]:
        return Reading("This game has no jokers: replace that card.", doubtful=tuple(jokers))
    target = int(rules.against) if rules.against.lstrip("-").isdecimal() else state.number or 0
    tokens = [len(it.live(Kind.TOKEN)) for it in lying]

    def judge(piles: list[list[Face]]) -> scoring.Verdict:
        hands = map(scoring.Hand, piles, tokens)
        return scoring.judge(rules, dict(zip((it.id for it in lying), hands, strict=True)), target)

    if (verdict := despite_doubts(cards, judge)) is None:
        unsure = tuple(it.id for it in pieces if not it.sure)
        return Reading("Tap the unsure card and say what it is.", doubtful=unsure)
    ranked = sorted(lying, key=lambda it: verdict.order.index(it.id) if it.id in verdict.order else 0)
    reasons = [_reason(rules, it, verdict) for it in ranked]
    noun = "best margin" if len(verdict.bands) > 1 else "margin"
    reasons += [f"The {noun} is {verdict.margin:+}."] if verdict.margin is not None else []
    reasons += [f"{it.label} {rules.highest_card}." for it in lying if it.id in verdict.highest_card]
    reasons += ["A joker: shuffle after this round."] if verdict.shuffle else []
    return Reading("", verdict, tuple(reasons))


def labels(state: State) -> dict[str, str]:
    return {it.id: it.label for it in areas(state, Laid())}


def call_of(state: State, verdict: scoring.Verdict) -> Call:
    who = tuple(labels(state)[it] for it in verdict.who)
    return Call(outcome=verdict.outcome, margin=verdict.margin, who=who)


class RoundChanged(Event[State]):
    type = "round_changed"
    done: tuple[str, ...]
    number: int | None

    def apply(self, state: State) -> State:
        return state.but(done=self.done, number=self.number)


class RoundRecorded(Event[State]):
    type = "round_recorded"
    call: Call
    headline: str
    points: dict[str, int]
    shuffle: bool

    def records(self, before: State) -> Call | None:
        return self.call

    def apply(self, state: State) -> State:
        fresh = state.but(round=state.round + 1, done=(), number=None)
        return fresh.but(points=self.points, last=self.headline, shuffle=self.shuffle)


class SetNumber(Command[State]):
    type = "set_number"
    afterthought = True
    number: Number

    def decide(self, turn: Turn[State]) -> None:
        require(turn.state.settings.against == TYPED, "These rules have no number to type.")
        turn.add(RoundChanged(done=turn.state.done, number=self.number, text=f"The number is {self.number}."))


class PassTurn(Command[State]):
    type = "pass_turn"

    def decide(self, turn: Turn[State]) -> None:
        state, verdict = turn.state, read(turn.state, turn.laid).verdict
        due = [it for it in (verdict.order if verdict else ()) if it not in state.done]
        require(due, "It is nobody's turn.")
        text = f"{labels(state)[due[0]]} has had their turn."
        turn.add(RoundChanged(done=(*state.done, due[0]), number=state.number, text=text))


class Record(Command[State]):
    type = "record"

    def decide(self, turn: Turn[State]) -> None:
        state, (wait, verdict, reasons, *_) = turn.state, read(turn.state, turn.laid)
        require(not state.over, "The game is over.")
        require(verdict, wait)
        assert verdict
        turn.use(*labels(state))
        points = state.points | {it: state.points.get(it, 0) + more for it, more in verdict.points.items()}
        said = scoring.headline(verdict, labels(state))
        text = f"Round {state.round}: {said}. {'; '.join(it.rstrip('.') for it in reasons)}."
        call, shuffle = call_of(state, verdict), verdict.shuffle
        turn.add(RoundRecorded(call=call, headline=said, points=points, shuffle=shuffle, text=text))
