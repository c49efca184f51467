"""One game in progress: its state, its table, its history and undo. It knows no game by name."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from hashlib import blake2s
from typing import Any, Final

from pydantic import JsonValue
from pydantic_core import from_json, to_json

from overhand.engine.cards import quoted
from overhand.engine.errors import BadInputError, OverrulableError, StaleOfferError
from overhand.engine.game import TABLE, Command, Event, Game, Viewer, parse, parse_message, require
from overhand.engine.laid import Area, Kind, Laid, Origin
from overhand.engine.model import Model, counted, listed
from overhand.engine.registry import find_game
from overhand.engine.table import MOST_TYPED, Entry, Table
from overhand.engine.view import AreaView, NextRow, Offer, View

STARTED: Final = "started"
UNDONE: Final = "undone"
UNDO: Final[dict[str, JsonValue]] = {"type": "undo"}
_CHECKPOINT_EVERY: Final = 16


class Record(Model):
    """All that one command did: the unit of the log, and of undo."""

    id: str | None = None
    actor: Viewer = TABLE
    events: tuple[dict[str, Any], ...]
    overruled: tuple[str, ...] = ()


@dataclass(slots=True)
class Move:
    """A command that has not been undone. `number` is its place in the log, from 0.

    A long game holds thousands, so the events stay packed and only a few moves keep the state they led to.
    """

    game: Game[Any]
    number: int
    packed: bytes
    lines: tuple[str, ...]
    overruled: tuple[str, ...]
    checkpoint: Any = None
    uses: tuple[str, ...] = ()
    receipt: tuple[Entry, ...] = ()

    @property
    def events(self) -> tuple[Event[Any], ...]:
        return _events(self.game, from_json(self.packed))


@dataclass(frozen=True, slots=True)
class _Outgoing:
    """A reading whose row was taken away. Cards land one by one, so it is kept after they rescore it."""

    # The length of the log then: any later command ends the wait.
    length: int
    row: NextRow
    command: Mapping[str, object]
    laid: Laid
    reading: tuple[Entry, ...]


def _events(game: Game[Any], events: Iterable[Mapping[str, object]]) -> tuple[Event[Any], ...]:
    return tuple(parse_message(game.events, event, "event") for event in events)


def opening(game_id: str, seats: Iterable[object], settings: object = None) -> Record:
    """The first record of a new game. Every setting is written out, so later defaults cannot change it."""
    game = find_game(game_id)
    event = {
        "type": STARTED,
        "game": game.id,
        "settings": parse(game.settings_type, settings or {}).model_dump(mode="json"),
        "seats": [seat.model_dump(mode="json") for seat in game.read_seats(seats)],
    }
    return Record(events=(event,))


class Referee:
    """Replays a log and then adds to it. Each record goes to `write` before anything changes.

    Call it from one thread at a time.
    """

    def __init__(
        self, log: Iterable[Record], write: Callable[[Record], object] | None = None, *, resumed: bool = True
    ) -> None:
        records = iter(log)
        started = next(records).events[0]
        self.game = find_game(started["game"])
        self.settings = parse(self.game.settings_type, started["settings"])
        self.seats = self.game.read_seats(started["seats"])
        self.moves: list[Move] = []
        self._state = self._opening = self.game.start(self.settings, self.seats)
        self._table = Table(resumed=resumed)
        self._outgoing: _Outgoing | None = None
        self._write = write
        self._ids: set[str | None] = set()
        self._views: dict[Viewer, tuple[Any, Laid, View[Any]]] = {}
        self._length = 1
        for record in records:
            self._replay(record)
        # The length of the log when the game last moved on; offers from before that are stale.
        self._epoch = self._length

    @classmethod
    def start(cls, game_id: str, seats: Iterable[object], settings: object = None) -> "Referee":
        """A new game that is kept in memory only."""
        return cls([opening(game_id, seats, settings)], resumed=False)

    @property
    def state(self) -> Any:
        """The whole state, secrets included. Show people a `view`."""
        return self._state

    def history(self, moves: int = 50) -> tuple[str, ...]:
        """What the last moves did, oldest first, in words that anyone may read."""
        return tuple(line for move in self.moves[max(len(self.moves) - moves, 0) :] for line in move.lines)

    def _replay(self, record: Record) -> None:
        if record.events[0]["type"] == UNDONE:
            self.moves.pop()
            kept = len(self.moves) - len(self.moves) % _CHECKPOINT_EVERY
            events = tuple(event for move in self.moves[kept:] for event in move.events)
            self._state = reduce(
                self.game.apply, events, self.moves[kept - 1].checkpoint if kept else self._opening
            )
        else:
            events = _events(self.game, record.events)
            self._state = reduce(self.game.apply, events, self._state)
            lines = tuple(event.text for event in events if event.text)
            self.moves.append(Move(self.game, self._length, to_json(record.events), lines, record.overruled))
            if len(self.moves) % _CHECKPOINT_EVERY == 0:
                self.moves[-1].checkpoint = self._state
        self._ids.add(record.id)
        self._length += 1

    def _commit(self, record: Record) -> None:
        if self._write:
            self._write(record)
        self._replay(record)

    def _view(self, viewer: Viewer = TABLE) -> View[Any]:
        # Most camera readings change nothing, and a view is worth a few milliseconds.
        state, laid, last = self.state, self._table.laid, self._views.get(viewer)
        if not (last and last[0] is state and last[1] == laid):
            last = self._views[viewer] = state, laid, self.game.view(state, laid, viewer)
        return last[2]

    def _check_seat(self, viewer: Viewer) -> None:
        require(viewer is TABLE or viewer in range(len(self.seats)), f"There is no seat {viewer}.")

    def view(self, viewer: Viewer = TABLE) -> View[Any]:
        self._check_seat(viewer)
        view = self._view(viewer)
        faces = [[(p.face, p.sure) for p in area.pieces if not p.used] for area in view.areas]
        offers = [
            offer.but(token=_token(self._epoch, offer.id, faces if offer.records else None))
            for offer in view.offers
        ]
        if self.moves:
            hint = next(iter(self.moves[-1].lines), "")
            token = _token(self._length, "undo")
            offers.append(Offer(id="undo", label="Undo", command=UNDO, hint=hint, group="undo", token=token))
        if view.when_cleared and self._table.out_of_view:
            prompt = "These cards are no longer in the tray's view: tap to record them, or lay new ones."
            view = view.but(when_cleared=None, prompt=prompt)
        elif view.when_cleared and self._table.needs_tap(view.holds):
            prompt = "These cards were already on the table: tap to record them, or lay new ones."
            view = view.but(when_cleared=None, prompt=prompt)
        return view.but(offers=tuple(offers))

    def submit(
        self,
        command: Command[Any] | Mapping[str, object],
        actor: Viewer = TABLE,
        *,
        command_id: str | None = None,
        token: str | None = None,
        overrule: bool = False,
    ) -> tuple[str, ...]:
        """Carry out a command and say what happened, or raise and change nothing.

        A `command_id` that was seen before does nothing. With a `token`, the command must answer that offer.
        """
        if command_id is not None and command_id in self._ids:
            return ()
        self._check_seat(actor)
        given = command.as_json() if isinstance(command, Command) else command
        if token is not None:
            self._check_token(given, actor, token)
        if given.get("type") == UNDO["type"]:
            return self._undo(actor, command_id)
        lines = self._carry_out(given, actor, command_id, overrule)
        self._table.hold(self._view().holds)
        return lines

    def undo(self) -> tuple[str, ...]:
        return self.submit(UNDO)

    def _check_token(self, command: Mapping[str, object], actor: Viewer, token: str) -> None:
        for offer in self.view(actor).offers:
            if offer.token == token and all(command.get(key) == it for key, it in offer.command.items()):
                return
        raise StaleOfferError("The game has moved on since that was shown: look again.")

    def _carry_out(
        self,
        given: Mapping[str, object],
        actor: Viewer = TABLE,
        command_id: str | None = None,
        overrule: bool = False,
        earlier: _Outgoing | None = None,
    ) -> tuple[str, ...]:
        command = parse_message(self.game.commands, given, "command")
        decision = self.game.decide(self.state, actor, command, earlier.laid if earlier else self._table.laid)
        if decision.warnings and not overrule:
            raise OverrulableError(decision.warnings)
        require(decision.events, "That would change nothing.")
        events = tuple(event.as_json() for event in decision.events)
        self._commit(Record(id=command_id, actor=actor, events=events, overruled=decision.warnings))
        self.moves[-1].uses = decision.uses
        reading = earlier.reading if earlier else self._table.reading()
        self.moves[-1].receipt = self._table.use(decision.uses, reading)
        if not command.simultaneous:
            self._epoch = self._length
        return self.moves[-1].lines

    def _undo(self, actor: Viewer, command_id: str | None) -> tuple[str, ...]:
        require(self.moves, "There is nothing to undo.")
        move = self.moves[-1]
        self._commit(Record(id=command_id, actor=actor, events=({"type": UNDONE, "number": move.number},)))
        self._epoch = self._length
        self._table.restore(move.uses, move.receipt)
        self._table.release_if_changed()
        self._table.hold(self._view().holds)
        return tuple(f"Undone: {line}" for line in move.lines[:1])

    def _succeeded(self) -> _Outgoing | None:
        """The reading whose next row now lies on the table, if there is one."""
        if emptied := self._table.emptied:
            view = self.view()
            if view.next_row and view.next_row.area in emptied and view.when_cleared:
                laid, reading = self._table.laid, self._table.reading()
                self._outgoing = _Outgoing(self._length, view.next_row, view.when_cleared, laid, reading)
            elif self._outgoing and self._outgoing.row.area in emptied:
                self._outgoing = None
        old = self._outgoing
        if old is None or old.length != self._length:
            return None
        return old if self._table.replacements(old.row.area, old.reading) == old.row.cards else None

    def _follow(self) -> tuple[str, ...]:
        """After any change on the table: record a held reading that was cleared, and hold a complete one."""
        lines: tuple[str, ...] = ()
        if self._table.swept and (command := self.view().when_cleared):
            lines = self._carry_out(command)
        elif outgoing := self._succeeded():
            lines = self._carry_out(outgoing.command, earlier=outgoing)
        self._table.release_if_changed()
        self._table.hold(self._view().holds)
        return lines

    def see(self, seen: Laid) -> tuple[str, ...]:
        """Take in the camera's reading of the areas in use. Returns what was recorded, if anything."""
        self._table.see(seen)
        return self._follow()

    def reframe(self) -> None:
        """Say that the tray or the camera was moved, so that the next reading is not taken for a sweep."""
        self._table.reframe()

    def _area(self, area_id: str) -> AreaView:
        areas = {area.id: area for area in self._view().areas}
        require(area_id in areas, f"No area called {quoted(area_id)} is in use now.")
        return areas[area_id]

    def _face(self, text: str, kind: Kind) -> str:
        if kind != Kind.TOKEN:
            return self.game.read_face(text)
        if (name := text.strip().lower()) not in self.game.token_kinds:
            kinds = listed(self.game.token_kinds, "or") or "none in this game"
            raise BadInputError(f"{quoted(text)} is not a kind of token: {kinds}.")
        return name

    def lay(self, area_id: str, faces: str | Sequence[str], following: Sequence[str] = ()) -> tuple[str, ...]:
        """Type cards into an area: `lay("played", "8H 10S JD")`. Once it is full, fill the `following`."""
        areas = [self._area(name) for name in dict.fromkeys([area_id, *following])]
        require(all(area.counts == Kind.CARD for area in areas), "That area is for tokens.")
        names = self.game.split_faces(faces) if isinstance(faces, str) else faces
        cards = [self._face(name, Kind.CARD) for name in names]
        gaps = [area.id for area in areas for _ in range(area.lacking)]
        if set(gaps) <= {area_id}:
            self._table.type_in(area_id, cards)
        else:
            require(
                len(cards) <= len(gaps), f"There is room for {counted(len(gaps), 'card')}, not {len(cards)}."
            )
            for gap, card in zip(gaps, cards, strict=False):
                self._table.type_in(gap, [card])
        return self._follow()

    def count_tokens(self, area_id: str, kind: str, change: int) -> tuple[str, ...]:
        """Correct the number of tokens of one kind in an area, by plus or minus `change`."""
        face = self._face(kind, Kind.TOKEN)
        area = self._area(area_id)
        lying = [piece for piece in area.live(Kind.TOKEN) if piece.face == face]
        absent = max(area.declared - len(area.live(Kind.TOKEN)), 0)
        allowed = -len(lying) - absent <= change <= 99
        require(allowed, f"The count of {face} tokens cannot change by {change}.")
        self._take_count(area, face)
        if change > 0:
            self._table.type_in(area_id, [face] * (absent + change), Kind.TOKEN)
        lying.sort(key=lambda piece: (piece.origin != Origin.TYPED, piece.sure))
        lines: tuple[str, ...] = ()
        for index in range(-change):
            lines = self._one_fewer(area_id) or lines
            if index >= absent:
                self._table.dismiss(lying[index - absent].id)
        return lines + self._follow()

    def recount(self, area_id: str, kind: str, total: int) -> tuple[str, ...]:
        """Say how many tokens of one kind an area holds, where some lie on others."""
        face, area = self._face(kind, Kind.TOKEN), self._area(area_id)
        require(
            any(self.game.kind_of(it) == face for it in area.uncounted), "That count is no longer asked for."
        )
        require(0 <= total <= MOST_TYPED, f"A count is from 0 to {MOST_TYPED}.")
        lying = [piece for piece in area.live(Kind.TOKEN) if self.game.kind_of(piece) == face]
        self._take_count(area, face)
        self._table.type_in(area_id, [face] * (total - len(lying)), Kind.TOKEN)
        for piece in lying[total:]:
            self._table.dismiss(piece.id)
        return self._follow()

    def _take_count(self, area: Area, kind: str) -> None:
        self._table.take_count(piece.id for piece in area.uncounted if self.game.kind_of(piece) == kind)

    def _one_fewer(self, area_id: str) -> tuple[str, ...]:
        """Taking a token off the table does not lower a count that was declared: that takes a command."""
        command = next((area.when_fewer for area in self._view().areas if area.id == area_id), None)
        return self._carry_out(command) if command else ()

    def correct(self, piece_id: str, face: str | None) -> tuple[str, ...]:
        """Say what a piece really is; None is "not a card". It sticks until the piece leaves."""
        entry = self._table.find(piece_id)
        lines: tuple[str, ...] = ()
        if face is None:
            if entry.live and entry.reading.kind == Kind.TOKEN:
                lines = self._one_fewer(entry.area)
                self._take_count(self._table.laid[entry.area], self.game.kind_of(entry.piece))
            self._table.dismiss(piece_id)
        else:
            self._table.correct(piece_id, self._face(face, entry.reading.kind))
        return lines + self._follow()

    def clear(self, *area_ids: str) -> tuple[str, ...]:
        """Set aside what lies in these areas without recording it."""
        self._table.use([self._area(area_id).id for area_id in area_ids], self._table.reading())
        return self._follow()


def _token(*parts: object) -> str:
    return blake2s(repr(parts).encode(), digest_size=8).hexdigest()
