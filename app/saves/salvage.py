"""What is still good in a damaged file: its rows up to the first that is lost or cannot be played.

Later rows are left out. They rest on what is missing, and would add up to a game that never was.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from itertools import count
from pathlib import Path

from overhand.app.saves.errors import UnreadableSaveError
from overhand.app.saves.log import Log, Row, log_of
from overhand.app.saves.replay import replayed

# Where SQLite's header says how many pages there are.
_PAGE_COUNT = slice(28, 32)


def _opened(path: Path) -> AbstractContextManager[Log]:
    """A copy that SQLite takes at the length that it has, since it refuses a file that is cut short."""
    data = bytearray(path.read_bytes())
    data[_PAGE_COUNT] = bytes(4)
    return log_of(bytes(data), path.name)


def _closed(text: str, bracket: str) -> str:
    """A lost byte reads as zero. The last one of a row is known, and so the rest of its page is saved."""
    return text[:-1] + bracket if text.endswith("\0") else text


def _rows(log: Log) -> Iterator[Row]:
    with suppress(UnreadableSaveError), log.reading():
        for row in map(log.row, count()):
            yield row._replace(overruled=_closed(row.overruled, "]"), notes=_closed(row.notes, "}"))


def _plays(log: Log, rows: Sequence[Row]) -> bool:
    ids = [row.command_id for row in rows if row.command_id is not None]
    with suppress(UnreadableSaveError), log.reading():
        replayed(row.record for row in rows)
        return len(ids) == len(set(ids))
    return False


def can_salvage(path: Path) -> bool:
    with suppress(UnreadableSaveError, OSError), _opened(path) as log:
        return (first := next(_rows(log), None)) is not None and _plays(log, [first])
    return False


def salvage(path: Path) -> tuple[list[Row], str]:
    """The good rows, which may be none, and the game's name if that is left."""
    with _opened(path) as log:
        rows, name = list(_rows(log)), ""
        if not _plays(log, rows):
            del rows[bisect(range(1, len(rows)), False, key=lambda end: not _plays(log, rows[:end])) :]
        with suppress(UnreadableSaveError):
            name = log.name
    return rows, name
