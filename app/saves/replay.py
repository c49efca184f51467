"""From records to a game that can be shown, and to where it stands."""

import gc
from collections.abc import Callable, Iterable

from overhand.engine.game import TABLE
from overhand.engine.history import Standing
from overhand.engine.referee import Record, Referee
from overhand.engine.seating import Presence


def replayed(records: Iterable[Record], write: Callable[[Record], object] | None = None) -> Referee:
    # A replay makes no cycles, and collecting during it slows a long game more than a short one.
    gc.disable()
    try:
        referee = Referee(records, write)
    finally:
        gc.enable()
    # A game that cannot be shown must not get as far as the table.
    for viewer in (TABLE, *range(len(referee.seats))):
        referee.view(viewer, menu=False)
    return referee


def standing(referee: Referee) -> Standing:
    view, seats = referee.view(menu=False), zip(referee.seats, referee.presence, strict=True)
    players = tuple(seat.name for seat, presence in seats if presence != Presence.LEFT)
    return Standing(position=view.title, over=view.over, players=players)
