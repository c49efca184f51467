"""An offer is shown because its command would be accepted, so no game says twice what is legal."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from overhand.engine.errors import RefusedError
from overhand.engine.game import TABLE, ByTheBook, Command, Game, Message, Turn, Viewer
from overhand.engine.laid import Laid
from overhand.engine.view import Offer, View


@cache
def _field(command: type[Message], name: str) -> TypeAdapter[Any]:
    return TypeAdapter(command.model_fields[name].rebuild_annotation())


def _unanswered(game: Game[Any], candidate: Offer) -> Command[Any]:
    """The offer's command, without the fields that its form has yet to ask for."""
    given = dict(candidate.command)
    kind = game.commands[str(given.pop("type"))]
    command = kind.model_construct(
        **{key: _field(kind, key).validate_python(it) for key, it in given.items()}
    )
    for field in candidate.fields:
        vars(command).pop(field.name, None)
    return command


def _tried(game: Game[Any], turn: Turn[Any], candidate: Offer) -> bool:
    """A command with a form is decided as far as the first answer that it needs."""
    command = _unanswered(game, candidate)
    try:
        game.decide(turn, command)
    except RefusedError:
        return False
    except AttributeError as error:
        if error.obj is not command or error.name not in {field.name for field in candidate.fields}:
            raise
    return not (turn.warnings and isinstance(candidate, ByTheBook))


def accepted(
    game: Game[Any], state: Any, laid: Laid, viewer: Viewer, candidates: Iterable[Offer]
) -> Iterator[Offer]:
    for candidate in candidates:
        turn = Turn(game, state, viewer, laid)
        answerable = all(it.options for it in candidate.fields if it.required and "choice" in it.kind)
        if (
            answerable
            and (viewer is TABLE or candidate.seat in (None, viewer))
            and _tried(game, turn, candidate)
        ):
            yield candidate if turn.whose is None else candidate.but(seat=turn.whose)


def view_of(game: Game[Any], state: Any, laid: Laid, viewer: Viewer) -> View[Any]:
    """Without the menu."""
    view = game.show(state, laid, viewer)
    return view.but(offers=tuple(accepted(game, state, laid, viewer, view.offers)))


def menu_of(game: Game[Any], state: Any, laid: Laid, viewer: Viewer) -> Iterator[Offer]:
    return accepted(game, state, laid, viewer, game.menu(state, laid, viewer))
