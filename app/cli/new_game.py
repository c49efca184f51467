"""What `--new` and `--players` ask for."""

from typing import TYPE_CHECKING, NamedTuple

from overhand.engine.errors import BadInputError

if TYPE_CHECKING:
    from pydantic import JsonValue


class NewGame(NamedTuple):
    game: str
    seats: list[dict[str, "JsonValue"]]
    rules: dict[str, "JsonValue"]


def new_game(wanted: str | None, players: str | None) -> NewGame | None:
    """Checked before anything is opened, so that a slip costs no wait and leaves no saved game."""
    from overhand.engine.registry import find_game

    if wanted is None and players is None:
        return None
    if wanted is None or players is None:
        raise BadInputError('--new and --players go together, as in --new arc --players "Sam,Ana,Bo".')
    game = find_game(wanted.strip().lower())
    names = [name for name in players.split(",") if name.strip()]
    seats = game.read_seats({"name": name, **game.plain_seat} for name in names)
    return NewGame(game.id, [seat.model_dump(mode="json") for seat in seats], {})
