"""Mending a past move. It is decided again, and so is each later one until the game is back on course."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, takewhile
from textwrap import shorten
from typing import Any, Final

from pydantic import JsonValue

from overhand.engine.errors import RefusedError
from overhand.engine.game import TABLE, Turn, parse_message, require
from overhand.engine.history import History, Json, Move, Record, Remark, kept
from overhand.engine.laid import Kind, Laid, Origin, Piece
from overhand.engine.model import Model, counted
from overhand.engine.offering import menu_of, view_of
from overhand.engine.view import AreaView, Offer

AMEND: Final = "amend"
MOST_LISTED: Final = 30


class Amendment(Model):
    """What was wrong with move `number`."""

    number: int
    # In this area the `piece` was not there, or a `face` was, or the one was really the other.
    area: str | None = None
    piece: str | None = None
    face: str | None = None
    # Other answers to its form.
    values: dict[str, JsonValue] = {}  # noqa: RUF012 - pydantic copies defaults
    # One of its afterthoughts, which should have come first.
    first: dict[str, JsonValue] | None = None
    # It should never have been made.
    strike: bool = False


class Amendable(Model):
    """A past move, and all of it that can be amended. None of it is secret."""

    number: int
    lines: tuple[str, ...]
    areas: tuple[AreaView, ...]
    # The form that was filled in, with its answers.
    form: Offer | None
    afterthoughts: tuple[Offer, ...]
    token: str = ""


def _find(history: History, number: int) -> Move:
    move = next((it for it in history.moves() if it.number == number), None)
    if move is None or not move.record.commands:
        raise RefusedError("That move cannot be amended.")
    return move


def _decided(history: History, state: Any, commands: Sequence[Json], laid: Laid) -> Turn[Any]:
    """For the table, since whose turn it was may be the very thing that has changed."""
    turn = Turn(history.game, state, TABLE, laid)
    for command in commands:
        history.game.decide(turn, parse_message(history.game.commands, command, "command"))
    return turn


def _answered(offers: Iterator[Offer], command: Json) -> Offer | None:
    forms = [it for it in offers if it.fields and it.is_answered_by(command)]
    if not forms:
        return None
    form = max(forms, key=lambda it: sum(field.name in command for field in it.fields))
    asked = (it for it in form.fields if it.name in command or not it.required)
    return form.but(fields=tuple(it.starting(command.get(it.name, it.default)) for it in asked))


def _before(history: History, move: Move) -> tuple[Any, Laid]:
    record = move.record
    return _decided(
        history, history.state_after(move.earlier), record.commands[:-1], record.lying
    ).state, record.lying


def afterthoughts(history: History, move: Move) -> tuple[Offer, ...]:
    """What might have come first. Once a secret is out, what was offered in private is no secret either."""
    game, (state, laid) = history.game, _before(history, move)
    seats = range(len(game.show(state, laid, TABLE).cue.seats)) if move.reveals else ()
    offers = {it.id: it for viewer in (*seats, TABLE) for it in view_of(game, state, laid, viewer).offers}
    return tuple(it for it in offers.values() if game.commands[str(it.command["type"])].afterthought)


def amendable(history: History, number: int) -> Amendable:
    move, game = _find(history, number), history.game
    (state, laid), command = _before(history, move), move.record.commands[-1]
    view = view_of(game, state, laid, TABLE)
    form = _answered(chain(view.offers, menu_of(game, state, laid, TABLE)), command)
    # Pieces that still lie there are corrected on the table, and a count that a form took is amended in it.
    past = move.record.laid is not None and _run(history, move)[0].record.uses and not view.secret
    return Amendable(
        number=number,
        lines=move.lines,
        areas=tuple(it for it in view.areas if past and not (form and it.counts == Kind.TOKEN)),
        form=form,
        afterthoughts=() if game.commands[command["type"]].afterthought else afterthoughts(history, move),
    )


def _run(history: History, move: Move) -> list[Move]:
    """The same pieces lay there since some were last used up, and until they next were. Newest first."""
    run: list[Move] = []
    for other in history.moves():
        if other.record.uses:
            if other.number < move.number:
                break
            run.clear()
        run.append(other)
    return run


def _relaid(record: Record, area: str, piece_id: str | None, new: Sequence[Piece]) -> Record:
    laid = record.lying
    pieces = [each for it in laid[area].pieces for each in (new if it.id == piece_id else [it])]
    changed = laid[area].but(pieces=(*pieces, *(() if piece_id else new)))
    return record.but(laid=kept(Laid(areas=laid.areas | {area: changed})))


def _with_piece(history: History, move: Move, area: AreaView, amendment: Amendment) -> dict[int, Record]:
    old, game, new = next((it for it in area.pieces if it.id == amendment.piece), None), history.game, []
    require(old or not amendment.piece, "That piece was not there.")
    if amendment.face is not None:
        is_token = old.kind == Kind.TOKEN if old else amendment.face in game.token_kinds
        kind = Kind.TOKEN if is_token else Kind.CARD
        piece = Piece(id="", kind=kind, face=game.read_piece(amendment.face, kind, area), origin=Origin.TYPED)
        # Tokens that were only declared must lie there before one more can.
        absent = max(area.declared - len(area.live(Kind.TOKEN)), 0) if is_token else 0
        added = [piece.but(id=f"a{history.length}.{n}") for n in range(absent + 1)]
        new = [piece.but(id=old.id, origin=Origin.CORRECTED)] if old else added
    looked = (it for it in _run(history, move) if it.record.laid is not None)
    return {it.number: _relaid(it.record, area.id, amendment.piece, new) for it in looked}


def _check_strike(history: History, move: Move) -> None:
    kind = move.record.commands[-1]["type"]
    later = takewhile(lambda it: it is not move, history.moves())
    if history.game.commands[kind].numbers:
        same = any(command["type"] == kind for it in later for command in it.record.commands)
        require(not same, "Another was added after it, and would take its place: amend or remove it instead.")


def _asked(history: History, amendment: Amendment) -> dict[int, Record | None]:
    """The moves that the amendment itself changes, still with their old events."""
    move, shown = _find(history, amendment.number), amendable(history, amendment.number)
    if amendment.strike:
        _check_strike(history, move)
        return {move.number: None}
    asked = {move.number: move.record}
    if amendment.area is not None:
        areas = {area.id: area for area in shown.areas}
        require(amendment.area in areas, "That move did not go by that area.")
        asked = _with_piece(history, move, areas[amendment.area], amendment)
    fields = {field.name for field in shown.form.fields} if shown.form else set()
    require(amendment.values.keys() <= fields, "That move did not ask for that.")
    first = [amendment.first] if amendment.first else []
    for command in first:
        require(
            any(it.is_answered_by(command) for it in shown.afterthoughts), "That could not have come first."
        )
    *earlier, last = move.record.commands
    return {
        **asked,
        move.number: asked[move.number].but(commands=(*earlier, *first, last | amendment.values)),
    }


@dataclass(slots=True)
class Outcome:
    """What an amendment would do."""

    # The new record of each move that it changes, or None for one that is dropped.
    moves: dict[str, Json | None] = field(default_factory=dict)
    # What was done, and what the amended move now says.
    text: str = ""
    lines: tuple[str, ...] = ()
    # To be put to the table before anything changes.
    misfits: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    drops_a_reveal: bool = False
    matters: bool = False
    # With a secret or the end of an action dropped, the next reveal could tell one that was never told.
    secrets_shifted: bool = False

    @property
    def warnings(self) -> tuple[str, ...]:
        more = len(self.changes) - MOST_LISTED
        rest = [f"And {counted(more, 'more change')}."] if more > 0 else []
        return (*self.misfits, *self.changes[:MOST_LISTED], *rest)

    def drop(self, move: Move) -> None:
        self.moves[str(move.number)] = None
        self.drops_a_reveal |= move.reveals
        self.matters = True
        shifts = bool(move.record.uses) or any(event.secret for event in move.events)
        self.secrets_shifted = not move.reveals and (self.secrets_shifted or shifts)


def _line(move: Move) -> str:
    return shorten(" ".join(move.lines), 200, placeholder="…")


def _decide_again(history: History, outcome: Outcome, state: Any, move: Move, asked: Record) -> Turn[Any]:
    turn, old = _decided(history, state, asked.commands, asked.lying), move.record
    events = tuple(event.as_json() for event in turn.events)
    outcome.matters |= events != old.events
    if (events, asked.laid) != (old.events, old.laid):
        record = asked.but(
            events=events, overruled=tuple(turn.warnings), uses=tuple(dict.fromkeys(turn.uses))
        )
        outcome.moves[str(move.number)] = record.model_dump(mode="json", exclude_defaults=True)
    outcome.changes += [f"Against a rule: {it}" for it in turn.warnings if it not in old.overruled]
    return turn


def _follow(history: History, outcome: Outcome, state: Any, move: Move, asked: Record) -> Any:
    """The state after another move than the amended one, which is kept if it still fits."""
    if asked.events[0]["type"] == Remark.type:
        return state
    try:
        require(asked.commands, "An earlier Overhand saved it, without what it takes to decide it again.")
        require(not (move.reveals and outcome.secrets_shifted), "It would reveal another secret.")
        turn = _decide_again(history, outcome, state, move, asked)
    except RefusedError as refusal:
        outcome.drop(move)
        outcome.misfits.append(f"No longer fits, and is dropped: {_line(move)} ({refusal})")
        return state
    outcome.changes += [f"Now: {it.text}" for it in turn.events if it.text and it.text not in move.lines]
    return turn.state


def amended(history: History, amendment: Amendment) -> Outcome:
    asked, outcome = _asked(history, amendment), Outcome()
    first, last = min(asked), max(asked)
    moves = list(takewhile(lambda move: move.number >= first, history.moves()))[::-1]
    state = as_it_was = history.state_after(moves[0].earlier)
    for move in moves:
        if move.number > last and state == as_it_was:
            break
        as_it_was, record = move.played_on(as_it_was), asked.get(move.number, move.record)
        if record is None:
            outcome.drop(move)
            outcome.text = f"struck out “{_line(move)}”"
        elif move.number == amendment.number:
            turn = _decide_again(history, outcome, state, move, record)
            state, outcome.text = turn.state, f"amended what was “{_line(move)}”"
            outcome.lines = tuple(event.text for event in turn.events if event.text)
        else:
            state = _follow(history, outcome, state, move, record)
    require(outcome.matters, "That would change nothing.")
    return outcome


@lru_cache(1)
def second_thoughts(history: History) -> tuple[Offer, ...]:
    """A sweep is quicker than a tap, so what was urged just before the last one is offered still."""
    move, offers = history.step and history.step.move, []
    if not (move and move.record.uses and move.record.commands):
        return ()
    state, laid = _before(history, move)
    if history.game.show(state, laid, TABLE).when_cleared != move.record.commands[-1]:
        return ()
    for it in afterthoughts(history, move):
        command: Json = {"number": move.number, "first": it.command}
        with suppress(RefusedError):
            if it.prominence == "primary" and not it.fields and amended(history, Amendment(**command)):
                offers.append(
                    Offer(id=f"{AMEND}:{it.id}", label=it.label, command={"type": AMEND, **command})
                )
    return tuple(offers)
