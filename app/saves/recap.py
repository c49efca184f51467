"""What happened on one evening, without what was undone and without any secret."""

import re
from datetime import datetime, timedelta
from itertools import pairwise

from pydantic import JsonValue

from overhand.app.saves.shelf import SavedGame
from overhand.engine.errors import BadInputError
from overhand.engine.model import Model, counted, listed

# A longer break than this starts another evening.
BREAK = timedelta(hours=6)


class Happening(Model):
    at: datetime
    type: str
    text: str
    heading: bool
    # The warnings that the table overruled to make it happen.
    overruled: tuple[str, ...]
    # None for a secret event.
    details: dict[str, JsonValue] | None


class Recap(Model):
    id: str
    game: str
    title: str
    players: tuple[str, ...]
    evening: int
    evenings: int
    began: datetime
    ended: datetime
    events: tuple[Happening, ...]


def recap(saved: SavedGame, evening: int | None = None) -> Recap:
    """Evenings count from 1. The default is the last."""
    with saved.log.reading():
        times = saved.log.times()
    starts = [0, *(n for n, (before, at) in enumerate(pairwise(times), start=1) if at - before > BREAK)]
    evening = len(starts) if evening is None else evening
    if not 1 <= evening <= len(starts):
        raise BadInputError(
            f"{saved.id} has {counted(len(starts), 'evening')}, so there is no evening {evening}."
        )
    first, end = [*starts, len(times)][evening - 1 : evening + 1]
    referee = saved.referee
    return Recap(
        id=saved.id,
        game=referee.game.id,
        title=referee.game.title,
        players=tuple(seat.name for seat in referee.seats),
        evening=evening,
        evenings=len(starts),
        began=times[first],
        ended=times[end - 1],
        events=tuple(
            Happening(
                at=times[move.number],
                type=event.type,
                text=event.text,
                heading=event.heading,
                overruled=() if index or event.secret else move.overruled,
                details=None if event.secret else event.model_dump(mode="json", exclude={"text"}),
            )
            for move in referee.moves
            if first <= move.number < end
            for index, event in enumerate(move.events)
        ),
    )


def _plain(text: str) -> str:
    """The text, escaped so that Markdown shows it as it was typed."""
    escaped = re.sub(r"[\\`*_\[\]<>#|~&$]", r"\\\g<0>", text)
    return re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", escaped)


def as_markdown(recap: Recap) -> str:
    lines = [
        f"# {recap.title}, evening {recap.evening} of {recap.evenings}",
        "",
        f"Played on {recap.began:%Y-%m-%d}, {recap.began:%H:%M} to {recap.ended:%H:%M}, "
        f"by {_plain(listed(recap.players))}.",
    ]
    for event in recap.events:
        items = [] if event.heading else [event.text]
        items += [f"The table overruled: {warning}" for warning in event.overruled]
        if event.heading:
            lines += ["", f"## {_plain(event.text.removesuffix('.'))}"]
        for item in filter(None, items):
            lines += [f"- {_plain(item)}"] if lines[-1].startswith("- ") else ["", f"- {_plain(item)}"]
    return "\n".join(lines)
