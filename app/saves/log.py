"""The file of one saved game. A record is on the disk before `append` returns."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self
from urllib.parse import quote

from overhand.app.saves.errors import (
    DamagedSaveError,
    SaveFailedError,
    UnreadableSaveError,
    obstacle,
    printable,
)
from overhand.engine.game import Actor
from overhand.engine.referee import Record

__all__ = ["Log", "Row", "SaveFailedError", "UnreadableSaveError", "create", "log_of"]

APPLICATION_ID = int.from_bytes(b"OvHd", "big")
FORMAT = 2
_BATCH = 50
_SECONDS_FOR_A_LOCK = 2.0

# EXTRA also syncs the folder, which is what makes a commit last through a power cut.
_DURABLE = "PRAGMA synchronous = EXTRA"
_FORMAT_1 = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    """CREATE TABLE log (
    number INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    command_id TEXT UNIQUE,
    actor INTEGER,
    events TEXT NOT NULL,
    overruled TEXT NOT NULL
)""",
    *(
        f"CREATE TRIGGER never_{change.lower()}d BEFORE {change} ON log "
        "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
        for change in ("UPDATE", "DELETE")
    ),
)
# A new file is made by the same steps, so that the two cannot differ.
_UPGRADE = (
    "ALTER TABLE log ADD COLUMN notes TEXT NOT NULL DEFAULT '{}'",
    "CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
    f"PRAGMA user_version = {FORMAT}",
)
_INSERT = "INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?)"
_RENAME = "REPLACE INTO about VALUES ('name', ?)"


class Row(NamedTuple):
    """A record as the file holds it."""

    number: int
    # When it was written, by the clock on the wall.
    at: datetime
    command_id: str | None
    actor: Actor
    events: str
    overruled: str
    notes: str

    @classmethod
    def of(cls, number: int, record: Record, at: datetime | None = None) -> Self:
        return cls(
            number,
            at or datetime.now().astimezone().replace(microsecond=0),
            record.id,
            record.actor,
            json.dumps(record.events),
            json.dumps(record.overruled),
            record.model_dump_json(exclude={"id", "actor", "events", "overruled"}, exclude_defaults=True),
        )

    @property
    def record(self) -> Record:
        return Record(
            id=self.command_id,
            actor=self.actor,
            events=json.loads(self.events),
            overruled=json.loads(self.overruled),
            **json.loads(self.notes),
        )

    @property
    def values(self) -> tuple[object, ...]:
        return self.number, self.at.isoformat(), *self[2:]


def _time(text: str) -> datetime:
    time = datetime.fromisoformat(text)
    return time if time.tzinfo else time.astimezone()


def _connect(path: Path) -> sqlite3.Connection:
    # Path.as_uri would give a Windows network folder a host, which SQLite refuses.
    uri = f"file:{quote(bytes(path), safe='')}?mode=rw"
    return sqlite3.connect(uri, _SECONDS_FOR_A_LOCK, uri=True, isolation_level=None, check_same_thread=False)


@contextmanager
def _transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute(_DURABLE)
    with db:
        db.execute("BEGIN IMMEDIATE")
        yield


def create(path: Path, rows: Iterable[Row], name: str) -> None:
    """Make a saved game of an empty file: all of it, or none."""
    with closing(_connect(path)) as db, _transaction(db):
        for statement in (*_FORMAT_1, *_UPGRADE):
            db.execute(statement)
        db.execute(_RENAME, (name,))
        db.executemany(_INSERT, (row.values for row in rows))


class Log:
    def __init__(self, path: Path, label: str | None = None) -> None:
        """Messages call the file by its `label`. Only its header is read, until `load`."""
        self.path, self._label = path, printable(label or path.name)
        # The file has changed under this log, and must be opened again.
        self.stale = False
        self._last: Row | None = None
        with self.reading():
            self._file, self._writable = path.stat(), os.access(path, os.W_OK)
            self._db = _connect(path)
        try:
            with self.reading():
                self._identify()
        except BaseException:
            self.close()
            raise

    def _pragma(self, name: str) -> int:
        return int(self._db.execute(f"PRAGMA {name}").fetchone()[0])

    def _identify(self) -> None:
        try:
            ours = self._pragma("application_id") == APPLICATION_ID
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "") != "SQLITE_NOTADB":
                raise
            raise UnreadableSaveError(
                f"{self._label} cannot be read: it is not an Overhand saved game."
            ) from error
        kind = ours and self._db.execute("SELECT type FROM sqlite_master WHERE name = 'log'").fetchone()
        self._format = self._pragma("user_version")
        if ours and self._format > FORMAT:
            raise UnreadableSaveError(
                f"{self._label} was saved by a newer Overhand (format {self._format}): upgrade to open it."
            )
        if kind != ("table",):
            raise UnreadableSaveError(f"{self._label} is not an Overhand saved game.")

    def _end(self) -> Row:
        """The last row. Call it in a transaction, so that nobody is making the file longer."""
        size = self._pragma("page_size")
        # SQLite misses a whole page, but takes the lost end of the last one for zeros.
        if 0 < self._pragma("page_count") * size - self.path.stat().st_size < size:
            raise ValueError("its end is missing")
        for row in self._select("ORDER BY number DESC LIMIT 1"):
            return row
        raise ValueError("it is empty")

    def load(self, *, whole: bool = True) -> Row:
        """Find the last row, and give it. With `whole`, look for damage on every page."""
        with self.reading(), self._db:
            self._db.execute("BEGIN")
            self._identify()
            self._last = self._end()
            if whole and (
                self._db.execute("SELECT count(*), min(number) FROM log").fetchone() != (len(self), 0)
                or self._db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",)
            ):
                raise ValueError("part of it is missing or damaged")
        return self._last

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Report whatever is wrong with the file as one kind of error."""
        try:
            yield
        except UnreadableSaveError:
            raise
        except Exception as error:
            if cause := obstacle(error):
                raise UnreadableSaveError(f"{self._label} cannot be read: {cause}.") from error
            # Damaged events can make a game's own code fail in any way.
            cause = printable(str(error).partition("\n")[0][:200].removesuffix("."))
            raise DamagedSaveError(f"{self._label} is damaged and cannot be read: {cause}.") from error

    def _outdated(self, what: str) -> SaveFailedError:
        self.stale = True
        return SaveFailedError(f"Could not save: {self._label} {what}.")

    def _check_place(self) -> None:
        if not self.path.exists():
            raise self._outdated("has been moved or deleted")
        if not os.path.samestat(self._file, self.path.stat()):
            raise self._outdated("has been replaced by another file since it was opened")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A transaction on a file of today's format that is still the one that was read."""
        try:
            self._check_place()
            if not self._writable and os.access(self.path, os.W_OK):
                self._db.close()
                self._db, self._writable = _connect(self.path), True
            # SQLite trusts its cache while a counter in the file is the same, as it may be in a copy.
            self._db.execute("PRAGMA shrink_memory")
            with _transaction(self._db):
                self._identify()
                if self._end() != self._last:
                    raise self._outdated(
                        "has changed since it was opened. Another Overhand has added to it, "
                        "or a copy has been put in its place"
                    )
                for statement in _UPGRADE if self._format < FORMAT else ():
                    self._db.execute(statement)
                yield
        except SaveFailedError:
            raise
        except (sqlite3.Error, OSError, ValueError) as error:
            self._check_place()
            if cause := obstacle(error):
                raise SaveFailedError(f"Could not save to {self._label}: {cause}.") from error
            raise self._outdated("has been damaged or overwritten since it was opened") from error
        self._format, self.stale = FORMAT, False

    def __len__(self) -> int:
        return self._last.number + 1 if self._last else 0

    def _select(self, which: str, *values: int) -> list[Row]:
        notes = "notes" if self._format > 1 else "'{}'"
        query = f"SELECT number, at, command_id, actor, events, overruled, {notes} FROM log {which}"
        return [Row(number, _time(at), *rest) for number, at, *rest in self._db.execute(query, values)]

    def row(self, number: int) -> Row:
        for row in self._select("WHERE number = ?", number):
            return row
        raise ValueError("part of it is missing")

    def rows(self) -> Iterator[Row]:
        # In batches, so that neither the whole file nor a lock on it is held during a replay.
        for first in range(0, len(self), _BATCH):
            end = min(first + _BATCH, len(self))
            yield from self._select("WHERE number >= ? AND number < ? ORDER BY number", first, end)

    def records(self) -> Iterator[Record]:
        return (row.record for row in self.rows())

    def times(self) -> list[datetime]:
        return [row.at for row in self.rows()]

    def append(self, record: Record) -> None:
        row = Row.of(len(self), record)
        with self._writing():
            self._db.execute(_INSERT, row.values)
        self._last = row

    @property
    def name(self) -> str:
        """Read afresh, since another program may rename a game that is being played."""
        query = "SELECT value FROM about WHERE key = 'name'"
        with self.reading():
            found = self._db.execute(query).fetchone() if self._pragma("user_version") > 1 else None
        return str(found[0]) if found else ""

    def rename(self, name: str) -> None:
        with self._writing():
            self._db.execute(_RENAME, (name,))

    def as_bytes(self) -> bytes:
        """The file as it stands between two writes."""
        with _scratch_file() as path:
            with self.reading(), closing(sqlite3.connect(path)) as copy, self._db:
                # Without the lock in hand, a backup would wait for it for ever.
                self._db.execute("BEGIN")
                self._identify()
                self._db.backup(copy)
            return path.read_bytes()

    def close(self) -> None:
        self._db.close()


@contextmanager
def _scratch_file() -> Iterator[Path]:
    with TemporaryDirectory(prefix="overhand-") as folder:
        yield Path(folder, "game")


@contextmanager
def log_of(data: bytes, label: str) -> Iterator[Log]:
    """The log that a file with these bytes would hold."""
    with _scratch_file() as path:
        path.write_bytes(data)
        with closing(Log(path, label)) as log:
            yield log
