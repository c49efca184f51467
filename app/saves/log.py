"""The file of one saved game. A record is on the disk before `append` returns."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from overhand.engine.errors import BadInputError
from overhand.engine.referee import Record

APPLICATION_ID = int.from_bytes(b"OvHd", "big")
FORMAT = 2
_BATCH = 50

# EXTRA also syncs the folder, which is what makes a commit last through a power cut.
_DURABLE = "PRAGMA synchronous = EXTRA"
_SCHEMA = f"""
{_DURABLE};
BEGIN IMMEDIATE;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE log (
    number INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    command_id TEXT UNIQUE,
    actor INTEGER,
    events TEXT NOT NULL,
    overruled TEXT NOT NULL,
    notes TEXT NOT NULL DEFAULT '{{}}'
);
CREATE TRIGGER never_updated BEFORE UPDATE ON log BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER never_deleted BEFORE DELETE ON log BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
"""
_UPGRADE = f"""
BEGIN IMMEDIATE;
ALTER TABLE log ADD COLUMN notes TEXT NOT NULL DEFAULT '{{}}';
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class UnreadableSaveError(BadInputError):
    """The file is not a saved game that this version can read. It has not been touched."""


class SaveFailedError(OSError):
    """A command could not be written, so it did not happen."""


class Log:
    def __init__(self, path: Path, *, first: Record | None = None) -> None:
        """Open an existing file; with `first`, an empty one that becomes a new game."""
        self.path = path
        with self.reading():
            # Path.as_uri would give a Windows network folder a host, which SQLite refuses.
            uri = f"file:{quote(bytes(path), safe='')}?mode=rw"
            self._db = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
        try:
            if first is None:
                self._check()
            else:
                self._begin(first)
        except BaseException:
            self.close()
            raise

    def _begin(self, first: Record) -> None:
        self._length, self._format = 0, FORMAT
        with self._writing():
            self._db.executescript(_SCHEMA)
            self.append(first)
            self._db.execute("COMMIT")

    def _check(self) -> None:
        with self.reading():
            (application,) = self._db.execute("PRAGMA application_id").fetchone()
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if application != APPLICATION_ID:
                raise UnreadableSaveError(f"{self.path.name} is not an Overhand saved game.")
            if version > FORMAT:
                raise UnreadableSaveError(
                    f"{self.path.name} was saved by a newer Overhand (format {version}): upgrade to open it."
                )
            self._format = version
            self._db.execute(_DURABLE)
            self._length, end = self._db.execute("SELECT count(*), max(number) + 1 FROM log").fetchone()
            if self._length != end or self._db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise ValueError("part of it is missing or damaged")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Report whatever is wrong with the file's contents as one kind of error."""
        try:
            yield
        except UnreadableSaveError:
            raise
        except Exception as error:
            # Damaged events can make a game's own code fail in any way.
            cause = str(error).removesuffix(".")
            raise UnreadableSaveError(f"{self.path.name} cannot be read: {cause}.") from error

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.IntegrityError as error:
            raise SaveFailedError(
                f"Another Overhand has added to {self.path.name}: open it again."
            ) from error
        except sqlite3.Error as error:
            advice = "Is the disk full?" if self.path.exists() else "The file has been moved or deleted."
            raise SaveFailedError(f"Could not save to {self.path}: {error}. {advice}") from error

    def __len__(self) -> int:
        return self._length

    def records(self) -> Iterator[Record]:
        # In batches, so that neither the whole file nor a lock on it is held during a replay.
        query = (
            f"SELECT command_id, actor, events, overruled, {'notes' if self._format > 1 else 'NULL'} FROM log "
            "WHERE number BETWEEN ? AND ? ORDER BY number"
        )
        for first in range(0, self._length, _BATCH):
            rows = self._db.execute(query, (first, min(first + _BATCH, self._length) - 1)).fetchall()
            for command_id, actor, events, overruled, notes in rows:
                yield Record(
                    id=command_id,
                    actor=actor,
                    events=json.loads(events),
                    overruled=json.loads(overruled),
                    **json.loads(notes or "{}"),
                )

    def times(self) -> list[datetime]:
        """When each record was written, by the clock on the wall."""
        return [
            datetime.fromisoformat(at) for (at,) in self._db.execute("SELECT at FROM log ORDER BY number")
        ]

    def append(self, record: Record) -> None:
        at = datetime.now().astimezone().isoformat(timespec="seconds")
        row = (
            self._length,
            at,
            record.id,
            record.actor,
            json.dumps(record.events),
            json.dumps(record.overruled),
            record.model_dump_json(exclude={"id", "actor", "events", "overruled"}, exclude_defaults=True),
        )
        with self._writing():
            if self._format < FORMAT:
                self._db.executescript(_UPGRADE)
                self._format = FORMAT
            self._db.execute("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        self._length += 1

    def close(self) -> None:
        self._db.close()
