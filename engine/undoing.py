"""Undo and redo: who may, what each takes back or does again, and what that does to the table."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Final

from overhand.engine.errors import RefusedError
from overhand.engine.game import DISPLAY, TABLE, Actor, Game, require, viewer_of
from overhand.engine.history import REDONE, UNDONE, History, Json, Step
from overhand.engine.pieces import notes_in
from overhand.engine.seating import LEAD
from overhand.engine.table import Table
from overhand.engine.view import Offer

UNDO: Final = "undo"
REDO: Final = "redo"
SCREENS: Final[dict[Actor, str]] = {TABLE: "The host", DISPLAY: "The display"}


def _runs_the_game(game: Game[Any], actor: Actor) -> bool:
    return actor is TABLE or (game.lead is not None and actor == LEAD)


def may_amend(game: Game[Any], actor: Actor) -> bool:
    return actor == DISPLAY or _runs_the_game(game, actor)


def check_reveal(game: Game[Any], actor: Actor) -> None:
    require(
        _runs_the_game(game, actor), f"A reveal is taken back by the {game.lead}, or on the host's screen."
    )


def _allowed(game: Game[Any], step: Step | None, actor: Actor, verb: str) -> Step:
    if step is None:
        raise RefusedError(f"There is nothing to {verb}.")
    if step.move and step.move.reveals:
        check_reveal(game, actor)
    else:
        require(viewer_of(actor) in (TABLE, step.actor), f"A phone can {verb} only its own player's moves.")
    return step


def _still_shows(step: Step, table: Table) -> bool:
    """An entry is over once its pieces have left, or the camera has caught up with them."""
    before, after = notes_in(step.record.before), notes_in(step.record.after)
    said = {(it.id, it.typed) for it in after if it not in before}
    return not said or any((it.id, it.typed) in said for it in table.notes)


def last_step(history: History, table: Table, *, entries: bool) -> Step | None:
    return next((it for it in history.steps() if it.move or (entries and _still_shows(it, table))), None)


def offers(history: History, table: Table, actor: Actor) -> Iterator[Offer]:
    with suppress(RefusedError):
        step = _allowed(history.game, last_step(history, table, entries=True), actor, UNDO)
        command: Json = {"type": UNDO} if step.move else {"type": UNDO, "entries": True}
        yield Offer(id=UNDO, label="Undo", command=command, hint=step.text, group=UNDO)
    with suppress(RefusedError):
        step = _allowed(history.game, history.redoable, actor, REDO)
        yield Offer(id=REDO, label="Redo", command={"type": REDO}, hint=step.text, group=UNDO)


def undo(history: History, table: Table, actor: Actor, who: str, *, entries: bool) -> tuple[Json, tuple[str]]:
    """Change the table, and give the event for the log and the line to show."""
    step = _allowed(history.game, last_step(history, table, entries=entries), actor, UNDO)
    record = step.record
    table.change(notes_in(record.after), notes_in(record.before))
    event: Json = {"type": UNDONE, "number": step.number}
    if step.move:
        table.restore(record.uses, record.lying)
    if step.move and step.move.reveals:
        event["text"] = f"{who} undid the reveal, after everyone had seen it."
    return event, (event.get("text", f"Undone: {step.text}"),)


def redo(history: History, table: Table, actor: Actor) -> tuple[Json, tuple[str]]:
    step = _allowed(history.game, history.redoable, actor, REDO)
    record = step.record
    if history.undone:
        table.change(notes_in(history.undone.record.after), notes_in(history.undone.record.before))
    table.change(notes_in(record.before), notes_in(record.after))
    table.use(record.uses, record.lying)
    return {"type": REDONE, "number": step.number}, (f"Redone: {step.text}",)
