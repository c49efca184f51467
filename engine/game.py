"""The one interface behind which every game sits: pure functions over frozen state."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any, ClassVar, Final, Generic, TypeAlias, TypeVar

from pydantic import JsonValue, TypeAdapter
from pydantic_core import to_jsonable_python

from overhand.engine.cards import DECK, parse_card, quoted, split_names
from overhand.engine.errors import MalformedCommandError, RefusedError
from overhand.engine.forms import Field, form
from overhand.engine.laid import Laid, Piece
from overhand.engine.model import Model, Name, validated
from overhand.engine.view import Offer, View

State = TypeVar("State")
M = TypeVar("M", bound=Model)

# A seat's number, or TABLE for the shared screen.
Viewer: TypeAlias = int | None
TABLE: Final = None


class Message(Model):
    # Stable: it is written into saved games.
    type: ClassVar[str]

    def as_json(self) -> dict[str, JsonValue]:
        return {"type": self.type, **self.model_dump(mode="json")}


class Event(Message, Generic[State]):
    """Something that happened. It carries its effects, so applying it computes no rule."""

    # A heading opens a part of the recap. Only the text of a secret event may be shown.
    heading: ClassVar[bool] = False
    secret: ClassVar[bool] = False

    # What happened, in words that anyone at the table may read.
    text: str = ""

    @abstractmethod
    def apply(self, state: State) -> State: ...


@dataclass(frozen=True, slots=True)
class Decision(Generic[State]):
    events: tuple[Event[State], ...]
    # Rules that the command goes against. The table may overrule them.
    warnings: tuple[str, ...]
    # Areas whose pieces it uses up.
    uses: tuple[str, ...]


class Turn(Generic[State]):
    """A decision in the making. `state` follows the events as they are added."""

    def __init__(self, state: State, actor: Viewer, laid: Laid) -> None:
        self.state, self.actor, self.laid = state, actor, laid
        self.events: list[Event[State]] = []
        self.warnings: list[str] = []
        self.uses: list[str] = []

    def add(self, event: Event[State]) -> None:
        self.events.append(event)
        self.state = event.apply(self.state)

    def warn(self, *warnings: str) -> None:
        self.warnings += warnings

    def use(self, *areas: str) -> None:
        self.uses += areas

    def only(self, seat: int, who: str) -> None:
        require(self.actor in (TABLE, seat), f"That is for {who} to do.")


class Command(Message, Generic[State]):
    """Something that somebody asks for."""

    # Several people give this command at once, so it does not make their screens stale.
    simultaneous: ClassVar[bool] = False

    @abstractmethod
    def decide(self, turn: Turn[State]) -> None:
        """Add events, warnings and used areas to the turn, or raise `RefusedError`."""


def require(allowed: object, reason: str) -> None:
    if not allowed:
        raise RefusedError(reason)


def offer(command: type[Message], label: str, given: Mapping[str, object] = {}, **details: Any) -> Offer:
    """An offer of this command with some of its values already given."""
    values = to_jsonable_python(dict(given))
    parts = [name if value is True else str(value).lower() for name, value in values.items()]
    return Offer(
        id=":".join([command.type, *parts]), label=label, command={"type": command.type, **values}, **details
    )


def defined_in(*modules: ModuleType) -> dict[str, Any]:
    """The commands or events that these modules define, by their stable names."""
    return {
        value.type: value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Message) and "type" in vars(value)
    }


@cache
def _adapter(model: type[Model]) -> TypeAdapter[Any]:
    return TypeAdapter(model)


def parse(model: type[M], value: object) -> M:
    parsed: M = validated(_adapter(model), value)
    return parsed


def parse_message(known: Mapping[str, type[M]], value: Mapping[str, object], noun: str) -> M:
    fields = dict(value)
    name = str(fields.pop("type", ""))
    if name not in known:
        raise MalformedCommandError(f"This game has no {noun} called {quoted(name)}.")
    return parse(known[name], fields)


class Seat(Model):
    name: Name


class About(Model):
    """What a set-up page needs to start a game."""

    id: str
    title: str
    credit: str
    note: str
    fewest_seats: int
    most_seats: int
    # The role of the first seat, in a game that someone runs.
    lead: str | None
    seat_fields: tuple[Field, ...]
    setting_fields: tuple[Field, ...]
    # Every face that a card can be corrected to, and every kind of token.
    faces: tuple[str, ...]
    token_kinds: tuple[str, ...]


class Game(ABC, Generic[State]):
    id: ClassVar[str]
    title: ClassVar[str]
    credit: ClassVar[str]
    note: ClassVar[str] = ""
    seats: ClassVar[range]
    lead: ClassVar[str | None] = None
    seat_type: ClassVar[type[Seat]] = Seat
    settings_type: ClassVar[type[Model]] = Model
    board_type: ClassVar[type[Model]]
    faces: ClassVar[tuple[str, ...]] = tuple(map(str, DECK))
    token_kinds: ClassVar[tuple[str, ...]] = ()
    commands: Mapping[str, type[Command[State]]]
    events: Mapping[str, type[Event[State]]]

    @abstractmethod
    def start(self, settings: Any, seats: Sequence[Any]) -> State:
        """The opening state, from a `settings_type` and one `seat_type` for each seat."""

    @abstractmethod
    def show(self, state: State, laid: Laid, viewer: Viewer) -> View[Any]:
        """The view, which may still hold other seats' offers but nothing secret from the viewer."""

    def decide(self, state: State, actor: Viewer, command: Command[State], laid: Laid) -> Decision[State]:
        turn = Turn(state, actor, laid)
        command.decide(turn)
        return Decision(tuple(turn.events), tuple(turn.warnings), tuple(turn.uses))

    def apply(self, state: State, event: Event[State]) -> State:
        return event.apply(state)

    def view(self, state: State, laid: Laid, viewer: Viewer) -> View[Any]:
        view = self.show(state, laid, viewer)
        if viewer is TABLE:
            return view
        return view.but(offers=tuple(offer for offer in view.offers if offer.seat in (None, viewer)))

    def split_faces(self, text: str) -> list[str]:
        """The faces in a list that someone typed, each still to be read."""
        return split_names(text)

    def read_face(self, text: str) -> str:
        """One of `faces`, from what someone typed."""
        return str(parse_card(text))

    def kind_of(self, token: Piece) -> str:
        """A colour that was never taught counts as the first of `token_kinds`."""
        return token.face if token.face and token.face in self.token_kinds else "".join(self.token_kinds[:1])

    def read_seats(self, seats: Iterable[object]) -> tuple[Seat, ...]:
        given = list(seats)
        if len(given) not in self.seats:
            raise RefusedError(
                f"{self.title} seats {self.seats[0]} to {self.seats[-1]} people, not {len(given)}."
            )
        read = tuple(
            parse(self.seat_type, {"name": seat} if isinstance(seat, str) else seat) for seat in given
        )
        check_names(seat.name for seat in read)
        return read

    @property
    def about(self) -> About:
        return About(
            id=self.id,
            title=self.title,
            credit=self.credit,
            note=self.note,
            fewest_seats=self.seats[0],
            most_seats=self.seats[-1],
            lead=self.lead,
            seat_fields=tuple(form(self.seat_type).values()),
            setting_fields=tuple(form(self.settings_type).values()),
            faces=self.faces,
            token_kinds=self.token_kinds,
        )


def check_names(names: Iterable[str]) -> None:
    taken = set()
    for name in names:
        require(name.casefold() not in taken, f"The name {quoted(name)} is given twice: tell them apart.")
        taken.add(name.casefold())
