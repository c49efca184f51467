"""The log's records, and the history that they add up to.

Every move and step points to the one before it, so a history is a value: undo, redo and an amendment each
give another, and a record can be tried on one before it is written.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from heapq import merge
from itertools import takewhile
from typing import Any, Final, Self, TypeAlias

from pydantic_core import to_json

from overhand.engine.game import TABLE, Actor, Event, Game, parse_message
from overhand.engine.laid import Laid
from overhand.engine.model import STORED, Model
from overhand.engine.view import Call

STARTED: Final = "started"
UNDONE: Final = "undone"
REDONE: Final = "redone"
AMENDED: Final = "amended"
# Someone typed, counted or corrected a piece.
TYPED: Final = "typed"
# The camera changed what had been typed or corrected, as when a corrected card leaves.
NOTED: Final = "noted"
_CHECKPOINT_EVERY: Final = 16
_CALLS_KEPT: Final = 20
Json: TypeAlias = dict[str, Any]


class Standing(Model):
    """Where a game stands, for a list of games that replays none."""

    position: str
    over: bool
    players: tuple[str, ...]


class Record(Model):
    """All that one command or entry did: the unit of the log, and of undo."""

    id: str | None = None
    actor: Actor = TABLE
    events: tuple[Json, ...]
    overruled: tuple[str, ...] = ()
    # What was asked for, what it went by and what it used up, so that an amendment can decide it again.
    commands: tuple[Json, ...] = ()
    laid: Json | None = None
    uses: tuple[str, ...] = ()
    # The table's notes on the areas that an entry changed.
    before: tuple[Json, ...] = ()
    after: tuple[Json, ...] = ()
    # All that stands typed or corrected, where this changed it.
    said: tuple[Json, ...] | None = None
    standing: Standing | None = None

    @property
    def lying(self) -> Laid:
        return Laid.model_validate(self.laid or {})


def kept(laid: Laid) -> Json:
    """What counts in a reading, as a record holds it."""
    areas = {
        name: area.but(pieces=pieces)
        for name, area in laid.areas.items()
        if (pieces := tuple(it for it in area.pieces if not it.used)) or not area.settled
    }
    return Laid(areas=areas).model_dump(mode="json", exclude_defaults=True)


class Remark(Event[Any]):
    """A line of history that changes nothing."""

    type = "remark"

    def apply(self, state: Any) -> Any:
        return state


def _events(game: Game[Any], record: Record) -> tuple[Event[Any], ...]:
    known: dict[str, type[Event[Any]]] = {**game.events, Remark.type: Remark}
    return tuple(parse_message(known, event, "event", STORED) for event in record.events)


def _packed(record: Record) -> bytes:
    """A long game holds thousands, and few are looked at again."""
    return to_json({name: it for name, it in record if name not in ("id", "said", "standing")})


def _applied(state: Any, events: tuple[Event[Any], ...]) -> Any:
    return reduce(lambda so_far, event: event.apply(so_far), events, state)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Move:
    """A command that stands. `number` is its place in the log, from 0."""

    game: Game[Any]
    number: int
    packed: bytes
    lines: tuple[str, ...]
    reveals: bool
    # The last verdicts on record, up to and with its own.
    calls: tuple[Call, ...]
    earlier: "Move | None"
    depth: int
    # Only a few keep the state that they led to.
    checkpoint: Any

    @property
    def record(self) -> Record:
        return Record.model_validate_json(self.packed)

    @property
    def events(self) -> tuple[Event[Any], ...]:
        return _events(self.game, self.record)

    @property
    def overruled(self) -> tuple[str, ...]:
        return self.record.overruled

    def played_on(self, state: Any) -> Any:
        return _applied(state, self.events)


def _back_from(move: Move | None) -> Iterator[Move]:
    while move:
        yield move
        move = move.earlier


def _moved(game: Game[Any], last: Move | None, state: Any, number: int, record: Record) -> tuple[Move, Any]:
    events, depth = _events(game, record), last.depth + 1 if last else 1
    lines, calls = tuple(event.text for event in events if event.text), last.calls if last else ()
    for event in events:
        if call := event.records(state):
            calls = (*calls, call)[-_CALLS_KEPT:]
        state = event.apply(state)
    checkpoint = None if depth % _CHECKPOINT_EVERY else state
    reveals = any(event.reveals for event in events)
    return Move(game, number, _packed(record), lines, reveals, calls, last, depth, checkpoint), state


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Step:
    """One thing that the Undo button takes back: a move, an amendment or an entry."""

    number: int
    actor: Actor
    text: str
    packed: bytes
    # The last move that stands once it is taken.
    last: Move | None
    earlier: "Step | None"

    @property
    def move(self) -> Move | None:
        """None for an entry, which changes only the table."""
        return self.last if self.last and self.last.number == self.number else None

    @property
    def record(self) -> Record:
        return Record.model_validate_json(self.packed)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Undone:
    step: Step
    # The undo's own record, which has what it set aside.
    record: Record
    earlier: "Undone | None"


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class History:
    game: Game[Any]
    opening: Any
    state: Any
    length: int = 1
    step: Step | None = None
    undone: Undone | None = None
    # Remarks that no undo takes back, the newest first.
    traces: Move | None = None

    @property
    def last(self) -> Move | None:
        return self.step.last if self.step else None

    @property
    def redoable(self) -> Step | None:
        return self.undone.step if self.undone else None

    def steps(self) -> Iterator[Step]:
        """The newest first, as are `moves` and `told`."""
        step = self.step
        while step:
            yield step
            step = step.earlier

    def moves(self) -> Iterator[Move]:
        return _back_from(self.last)

    def told(self) -> Iterator[Move]:
        return merge(self.moves(), _back_from(self.traces), key=lambda move: -move.number)

    def state_after(self, move: Move | None) -> Any:
        since = list(takewhile(lambda it: it.checkpoint is None, _back_from(move)))
        start = since[-1].earlier if since else move
        return reduce(
            lambda state, it: it.played_on(state),
            reversed(since),
            start.checkpoint if start else self.opening,
        )

    def after(self, record: Record) -> Self:
        event = record.events[0]
        if event["type"] == UNDONE:
            return self._undoing(record)
        if event["type"] == REDONE and self.undone:
            return self._at(self.undone.step, self.undone.earlier)
        if event["type"] == NOTED:
            return replace(self, length=self.length + 1)
        last, state = self.last, self.state
        if event["type"] == TYPED:
            text, packed = event["text"], _packed(record)
        else:
            if event["type"] == AMENDED:
                last, state = self._amending(event["moves"])
                record = record.but(events=(Remark(text=event["text"]).as_json(),))
            last, state = _moved(self.game, last, state, self.length, record)
            text, packed = next(iter(last.lines), ""), last.packed
        step = Step(self.length, record.actor, text, packed, last, self.step)
        return replace(self, state=state, length=self.length + 1, step=step, undone=None)

    def _at(self, step: Step | None, undone: Undone | None) -> Self:
        last = step.last if step else None
        state = self.state if last is self.last else self.state_after(last)
        return replace(self, state=state, length=self.length + 1, step=step, undone=undone)

    def _undoing(self, record: Record) -> Self:
        event = record.events[0]
        step = next(it for it in self.steps() if it.move or it.number == event["number"])
        history = self._at(step.earlier, Undone(step, record, self.undone))
        if "text" not in event:
            return history
        remark = Record(events=(Remark(text=event["text"]).as_json(),))
        return replace(history, traces=_moved(self.game, self.traces, None, self.length, remark)[0])

    def _amending(self, changed: Mapping[str, Json | None]) -> tuple[Move | None, Any]:
        """`changed` has the new record of each move by its number, or None for one that is dropped."""
        first = min(map(int, changed))
        moves = list(takewhile(lambda move: move.number >= first, self.moves()))[::-1]
        last = moves[0].earlier
        state = self.state_after(last)
        for move in moves:
            if record := changed.get(str(move.number), move.record):
                last, state = _moved(self.game, last, state, move.number, Record.model_validate(record))
        return last, state
