"""One game in progress: its state, its table, and its history. It knows no game by name."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from hashlib import blake2s
from itertools import chain, dropwhile, islice
from typing import Any

from pydantic_core import to_jsonable_python

from overhand.engine import amending, undoing
from overhand.engine.entries import Entering
from overhand.engine.errors import OverrulableError, StaleOfferError
from overhand.engine.game import TABLE, Actor, Command, Seat, Turn, parse, parse_message, require, viewer_of
from overhand.engine.grip import Grip
from overhand.engine.history import (
    AMENDED,
    NOTED,
    STARTED,
    TYPED,
    History,
    Json,
    Move,
    Record,
    Standing,
    kept,
)
from overhand.engine.laid import Laid
from overhand.engine.model import STORED, Model
from overhand.engine.next_row import Outgoing, outgoing
from overhand.engine.offering import accepted, menu_of, view_of
from overhand.engine.pieces import Note, dumped, notes_in
from overhand.engine.registry import find_game
from overhand.engine.seating import Presence, Seated
from overhand.engine.table import Table
from overhand.engine.view import Call, Offer, View

__all__ = ["Past", "Record", "Referee", "opening"]
Lines = tuple[str, ...]
_READ_AGAIN = Offer(
    id="read_again", label="Read the table again", command={"type": "read_again"}, records=True
)


class Past(Model):
    """A row of the history."""

    number: int
    lines: Lines
    amendable: bool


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


def _with_notes(record: Record, old: Sequence[Note], new: Sequence[Note]) -> Record:
    changed = {note.area for note in set(old) ^ set(new)}
    before, after = (dumped(it for it in notes if it.area in changed) for notes in (old, new))
    return record.but(before=before, after=after)


def _record_of(turn: Turn[Any], commands: Iterable[Mapping[str, object]]) -> Record:
    return Record(
        events=tuple(event.as_json() for event in turn.events),
        overruled=tuple(turn.warnings),
        commands=to_jsonable_python([dict(it) for it in commands]),
        laid=kept(turn.laid) if turn.looked or turn.uses else None,
        uses=tuple(dict.fromkeys(turn.uses)),
    )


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
        settings = parse(self.game.settings_type, started["settings"], STORED)
        self.as_started = Seated(settings=settings, seats=self.game.read_seats(started["seats"], STORED))
        state = self.game.start(settings, self.as_started.seats)
        self._history = History(self.game, state, state)
        # Every way of acting goes by these to make a repeated tap act once.
        self._ids: set[str | None] = set()
        self._said: tuple[Json, ...] = ()
        for record in records:
            self._take(record, self._history.after(record))
        self._table = Table(notes_in(self._said), self._history.length, resumed=resumed)
        self._outgoing: Outgoing | None = None
        # After an undo, or a move of the tray, pieces that have not been touched since send no command.
        self._untouched: object = None
        self._reframed = False
        self._write = write
        self._views: dict[Actor, tuple[Any, Laid, View[Any]]] = {}
        # The length of the log when the game last moved on; offers from before that are stale.
        self._epoch = self._history.length

    @classmethod
    def start(cls, game_id: str, seats: Iterable[object], settings: object = None) -> "Referee":
        """A new game that is kept in memory only."""
        return cls([opening(game_id, seats, settings)], resumed=False)

    @property
    def state(self) -> Any:
        """The whole state, secrets included. Show people a `view`."""
        return self._history.state

    def _seated(self, state: Any) -> Seated:
        return state if isinstance(state, Seated) else self.as_started

    @property
    def seats(self) -> tuple[Seat, ...]:
        """Everyone who has sat at this game, by the names that they have now."""
        return self._seated(self.state).seats

    @property
    def presence(self) -> tuple[Presence, ...]:
        return tuple(map(self._seated(self.state).presence, range(len(self.seats))))

    @property
    def settings(self) -> Model:
        return self._seated(self.state).settings

    def _standing(self, state: Any, view: View[Any]) -> Standing:
        seated = self._seated(state)
        return Standing(
            position=view.title, over=view.over, players=tuple(seated.names[it] for it in seated.members)
        )

    @property
    def standing(self) -> Standing:
        return self._standing(self.state, self._view())

    @property
    def moves(self) -> list[Move]:
        """All that the history tells, oldest first."""
        return list(self._history.told())[::-1]

    def history(self, moves: int = 50) -> Lines:
        """What the last moves did, oldest first, in words that anyone may read."""
        last = list(islice(self._history.told(), max(moves, 0)))
        return tuple(line for move in reversed(last) for line in move.lines)

    @property
    def results(self) -> tuple[Call, ...]:
        """The last 20 recorded verdicts that still stand, oldest first."""
        return self._history.last.calls if self._history.last else ()

    def past(self, before: int | None = None, moves: int = 50) -> tuple[Past, ...]:
        """A page of the whole history, newest first, from just before that number."""
        told = dropwhile(lambda move: before is not None and move.number >= before, self._history.told())
        return tuple(
            Past(number=move.number, lines=move.lines, amendable=bool(move.record.commands))
            for move in islice((move for move in told if move.lines), moves)
        )

    def amendable(self, number: int, actor: Actor = TABLE) -> amending.Amendable:
        self._check_amender(actor)
        return amending.amendable(self._history, number).but(token=self._history_token())

    def _check_seat(self, actor: Actor) -> None:
        require(viewer_of(actor) in (TABLE, *range(len(self.seats))), f"There is no seat {actor}.")

    def _shown(self, actor: Actor, state: Any, laid: Laid) -> View[Any]:
        # Most camera readings change nothing, and a view is worth a few milliseconds.
        viewer = viewer_of(actor)
        last = self._views.get(viewer)
        if not (last and last[0] is state and last[1] == laid):
            last = self._views[viewer] = state, laid, view_of(self.game, state, laid, viewer)
        return last[2]

    def _view(self, actor: Actor = TABLE) -> View[Any]:
        return self._shown(actor, self.state, self._table.laid)

    def view(self, viewer: Actor = TABLE, *, menu: bool = True) -> View[Any]:
        """The menu grows with a campaign, so a screen that is redrawn at every change goes without."""
        self._check_seat(viewer)
        view = self._tapless(self._view(viewer))
        more = menu_of(self.game, self.state, self._table.laid, viewer_of(viewer)) if menu else ()
        offers = (self._stamped(view, offer) for offer in (*view.offers, *self._table_offers(), *more))
        return view.but(offers=(*offers, *self._history_offers(viewer)))

    def _tapless(self, view: View[Any]) -> View[Any]:
        """A sweep records only cards that were seen to arrive, and to leave."""
        if view.when_cleared and self._table.out_of_view:
            why = "are no longer in the tray's view"
        elif view.when_cleared and self._table.needs_tap(view.holds):
            why = "were already on the table"
        elif self._table.adrift:
            new = (
                "New pieces are waiting"
                if self._table.waiting
                else "Pieces have moved, and count as they lay"
            )
            return view.but(prompt=f"{new}. Finish the sweep, or have the table read again.")
        else:
            return view
        noun = "pieces" if view.grips else "cards"
        return view.but(when_cleared=None, prompt=f"These {noun} {why}: tap to record them, or lay new ones.")

    def _stamped(self, view: View[Any], offer: Offer) -> Offer:
        """Its token goes stale with the step, with the cards that it records and with its form's values."""
        areas = view.areas if offer.records else ()
        faces = [[(it.face, it.sure) for it in area.pieces if not it.used] for area in areas]
        token = _token(self._epoch, offer.id, faces, [it.default for it in offer.fields])
        return offer.but(token=token, asks=bool(offer.fields))

    def _table_offers(self) -> tuple[Offer, ...]:
        return (_READ_AGAIN,) if self._table.adrift else ()

    def _history_token(self) -> str:
        step = undoing.last_step(self._history, self._table, entries=True)
        return _token(self._epoch, step and step.number)

    def _history_offers(self, actor: Actor) -> Iterator[Offer]:
        offers = undoing.offers(self._history, self._table, actor)
        mending = amending.second_thoughts(self._history) if undoing.may_amend(self.game, actor) else ()
        return (offer.but(token=self._history_token()) for offer in (*mending, *offers))

    def offer(self, offer_id: str, viewer: Actor = TABLE) -> Offer:
        """One offer with its form, from the screen or the menu."""
        self._check_seat(viewer)
        offers = chain(self._history_offers(viewer), self._offers(viewer, lambda it: it.id == offer_id))
        if offer := next((it for it in offers if it.id == offer_id), None):
            return offer
        raise StaleOfferError("The game has moved on, and that is no longer on offer.")

    def _offers(self, actor: Actor, wanted: Callable[[Offer], bool]) -> Iterator[Offer]:
        view, viewer = self._view(actor), viewer_of(actor)
        menu = filter(wanted, self.game.menu(self.state, self._table.laid, viewer))
        found = chain(
            filter(wanted, (*view.offers, *self._table_offers())),
            accepted(self.game, self.state, self._table.laid, viewer, menu),
        )
        return (self._stamped(view, offer) for offer in found)

    def submit(
        self,
        command: Command[Any] | Mapping[str, object],
        actor: Actor = TABLE,
        *,
        command_id: str | None = None,
        token: str | None = None,
        overrule: bool = False,
    ) -> Lines:
        """Carry out a command and say what happened, or raise and change nothing.

        A `command_id` that was seen before does nothing. With a `token`, the command must answer that offer.
        """
        if command_id is not None and command_id in self._ids:
            return ()
        self._check_seat(actor)
        given = command.as_json() if isinstance(command, Command) else command
        on_history = given.get("type") in (undoing.UNDO, undoing.REDO, amending.AMEND)
        answered = (offer.token for offer in self._offers(actor, lambda it: it.is_answered_by(given)))
        if token is not None and token not in ([self._history_token()] if on_history else answered):
            raise StaleOfferError("The game has moved on since that was shown: look again.")
        if on_history:
            return self._rewrite(given, actor, command_id, overrule)
        lines: Lines = ()
        if _READ_AGAIN.is_answered_by(given):
            self._table.release()
        else:
            lines = self._carry_out(given, self._table.laid, actor, command_id, overrule)
        self._untouched = None
        return lines + self._follow()

    def undo(self) -> Lines:
        """Take back the last command, whatever has been typed since."""
        return self.submit({"type": undoing.UNDO})

    def redo(self) -> Lines:
        """Do again what was last taken back, unless something else has been done since."""
        return self.submit({"type": undoing.REDO})

    def _take(self, record: Record, history: History) -> None:
        self._history = history
        self._ids.add(record.id)
        self._said = self._said if record.said is None else record.said

    def _commit(self, record: Record, table: Table) -> None:
        """The record is read back and its outcome shown first, so that nothing unreadable is ever written."""
        history = self._history.after(Record.model_validate_json(record.model_dump_json()))
        view = self._shown(TABLE, history.state, table.laid)
        said, standing = dumped(table.said), self._standing(history.state, view)
        record = record.but(said=None if said == self._said else said, standing=standing)
        if self._write:
            self._write(record)
        self._table = table
        self._take(record, history)

    def _carry_out(
        self,
        given: Mapping[str, object],
        laid: Laid,
        actor: Actor = TABLE,
        command_id: str | None = None,
        overrule: bool = False,
    ) -> Lines:
        command = parse_message(self.game.commands, given, "command")
        turn = Turn(self.game, self.state, viewer_of(actor), laid)
        self.game.decide(turn, command)
        if turn.warnings and not overrule:
            raise OverrulableError(tuple(turn.warnings))
        table = self._table.copy()
        table.use(turn.uses, laid)
        asked = {"type": command.type, **command.model_dump(mode="json", exclude_unset=True)}
        self._commit(_record_of(turn, [asked]).but(id=command_id, actor=actor), table)
        if not command.simultaneous:
            self._epoch = self._history.length
        return self._history.last.lines if self._history.last else ()

    def _check_amender(self, actor: Actor) -> None:
        require(undoing.may_amend(self.game, actor), "The history is amended on the shared screen.")
        # What no longer fits would tell how many tokens someone has allocated.
        require(not self._view().secret, "The history can be amended once the secrets are revealed.")

    def _rewrite(
        self, given: Mapping[str, object], actor: Actor, command_id: str | None, overrule: bool
    ) -> Lines:
        table, seat, grip = self._table.copy(), viewer_of(actor), Grip.of(self._view())
        table.grip(grip)
        who = undoing.SCREENS[actor] if seat is TABLE else self.seats[seat].name
        if given["type"] == amending.AMEND:
            self._check_amender(actor)
            asked = parse(amending.Amendment, {key: it for key, it in given.items() if key != "type"})
            outcome = amending.amended(self._history, asked)
            if outcome.drops_a_reveal:
                undoing.check_reveal(self.game, actor)
            if outcome.warnings and not overrule:
                raise OverrulableError(outcome.warnings)
            event: Json = {"type": AMENDED, "text": f"{who} {outcome.text}", "moves": outcome.moves}
            lines: Lines = (*outcome.lines, event["text"])
        elif given["type"] == undoing.REDO:
            event, lines = undoing.redo(self._history, table, actor)
        else:
            event, lines = undoing.undo(self._history, table, actor, who, entries=bool(given.get("entries")))
        record, notes = Record(id=command_id, actor=actor, events=(event,)), table.notes
        # What was laid for an action that is now gone must not pass to whoever acts next.
        view = self.game.show(self._history.after(record).state, table.laid, TABLE)
        still = {area.id for area in view.areas if grip.kinds or not view.grips}
        table.use(table.laid.areas.keys() - still, table.laid)
        self._commit(_with_notes(record, notes, table.notes), table)
        self._epoch = self._history.length
        self._untouched = self._table.lying
        self._settle()
        return lines

    def _settle(self) -> None:
        self._table.grip(Grip.of(self._view()))
        self._table.follow_changes()
        self._table.hold(self._view().holds)

    def _record_what_left(self) -> Lines:
        table, view = self._table, self._tapless(self._view())
        if table.swept and view.when_cleared:
            return self._carry_out(view.when_cleared, table.laid, overrule=True)
        if table.swept and table.waiting and self._untouched is None:
            if view.when_dropped:
                return self._carry_out(view.when_dropped, table.laid, overrule=True)
            table.release()
        old = self._outgoing = outgoing(self._outgoing, self.state, view, table)
        return self._carry_out(old.command, old.laid) if old and old.is_succeeded(self.state, table) else ()

    def _follow(self) -> Lines:
        """After any change: record a held reading that was cleared, do what the table says, and hold it."""
        lines = self._record_what_left()
        self._settle()
        implied = next((offer for offer in self._view().offers if offer.automatic), None)
        if implied and self._untouched is None:
            lines += self._carry_out(implied.command, self._table.laid, overrule=True)
            self._settle()
        if dumped(self._table.said) != self._said:
            self._commit(Record(events=({"type": NOTED},)), self._table)
        return lines

    def see(self, seen: Laid) -> Lines:
        """Take in the camera's reading of the areas in use. Returns what was recorded, if anything."""
        self._table.see(seen)
        lying = self._table.lying
        self._untouched = lying if self._reframed or self._untouched == lying else None
        self._reframed &= not all(area.settled for area in seen.areas.values())
        return self._follow()

    def seen_as(self, piece_id: str) -> str:
        """The id that a piece of the view has in the camera's readings."""
        return self._table.find(piece_id).reading.id

    def reframe(self) -> None:
        """Say that the tray or the camera was moved, so that the next reading is not taken for a sweep."""
        self._table.reframe()
        self._reframed |= bool(self._table.lying)

    def _enter(self, enter: Callable[[Entering], str], actor: Actor, command_id: str | None) -> Lines:
        if command_id is not None and command_id in self._ids:
            return ()
        self._check_seat(actor)
        entry = Entering(self.game, self.state, self._table.copy(), self._view(actor), actor)
        text = enter(entry)
        old, new = self._table.notes, entry.table.notes
        if old == new and not entry.commands:
            return ()
        typed = Record(events=({"type": TYPED, "text": text},))
        record = _record_of(entry.turn, entry.commands) if entry.commands else typed
        self._commit(_with_notes(record.but(id=command_id, actor=actor), old, new), entry.table)
        self._untouched = None
        return self.history(int(bool(entry.commands))) + self._follow()

    def lay(
        self,
        area_id: str,
        faces: str | Sequence[str],
        following: Sequence[str] = (),
        *,
        actor: Actor = TABLE,
        command_id: str | None = None,
    ) -> Lines:
        """Type cards into an area: `lay("played", "8H 10S JD")`. Once it is full, fill the `following`."""
        return self._enter(lambda it: it.lay(area_id, faces, following), actor, command_id)

    def count_tokens(
        self, area_id: str, kind: str, change: int, *, actor: Actor = TABLE, command_id: str | None = None
    ) -> Lines:
        """Correct the number of tokens of one kind in an area, by plus or minus `change`."""
        return self._enter(lambda it: it.count_tokens(area_id, kind, change), actor, command_id)

    def recount(
        self, area_id: str, kind: str, total: int, *, actor: Actor = TABLE, command_id: str | None = None
    ) -> Lines:
        """Say how many tokens of one kind an area holds, where some lie on others."""
        return self._enter(lambda it: it.recount(area_id, kind, total), actor, command_id)

    def correct(
        self, piece_id: str, face: str | None, *, actor: Actor = TABLE, command_id: str | None = None
    ) -> Lines:
        """Say what a piece really is; None is "not a card". It sticks until the piece leaves."""
        return self._enter(lambda it: it.correct(piece_id, face), actor, command_id)

    def clear(self, *area_ids: str, actor: Actor = TABLE, command_id: str | None = None) -> Lines:
        """Set aside what lies in these areas without recording it."""
        return self._enter(lambda it: it.clear(area_ids), actor, command_id)


def _token(*parts: object) -> str:
    return blake2s(repr(parts).encode(), digest_size=8).hexdigest()
