"""The folder of saved games."""

import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from overhand.app.saves.errors import (
    DamagedSaveError,
    NoSuchSaveError,
    SaveFailedError,
    UnreadableSaveError,
    obstacle,
    printable,
)
from overhand.app.saves.log import Log, Row, create, log_of
from overhand.app.saves.replay import replayed
from overhand.app.saves.salvage import can_salvage, salvage
from overhand.engine.cards import quoted
from overhand.engine.errors import BadInputError
from overhand.engine.game import parse
from overhand.engine.model import Model, Name, one_line
from overhand.engine.referee import Referee, opening
from overhand.engine.registry import find_game

__all__ = ["LARGEST_IMPORT", "SUFFIX", "NoSuchSaveError", "SavedGame", "Shelf", "Summary", "data_folder"]

SUFFIX = ".overhand"
# An empty file that keeps a deleted game's id from being given to another.
_DELETED = ".deleted"
LARGEST_IMPORT = 200_000_000
_LONGEST_NAME = 60
_RECOVERY = "What is good of it can be recovered into a copy."


@dataclass(frozen=True, slots=True)
class SavedGame:
    """An open game. Whatever its referee accepts is already on the disk."""

    id: str
    log: Log
    referee: Referee

    @property
    def name(self) -> str:
        return _tidied(self.log.name)

    def close(self) -> None:
        self.log.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Summary(Model):
    """A line in the list of saved games. One that cannot be opened has only an id and an error."""

    id: str
    # Empty until someone gives it one.
    name: str = ""
    game: str = ""
    title: str = ""
    players: tuple[str, ...] = ()
    position: str = ""
    over: bool = False
    last_played: datetime | None = None
    error: str | None = None
    # It is damaged, and `recover` can make a game of its beginning.
    recoverable: bool = False


class _Naming(Model):
    name: Name


def _checked(name: str) -> str:
    return parse(_Naming, {"name": name}).name if name.strip() else ""


def _tidied(stored_name: str, ending: str = "") -> str:
    return (one_line(stored_name)[: _LONGEST_NAME - len(ending)] + ending).strip()


def data_folder(given: Path | None = None) -> Path:
    """Where games and settings are kept."""
    return given.expanduser() if given else user_data_path("overhand", appauthor=False)


def _id_of(path: Path) -> str:
    return printable(path.stem)


def _version_of(path: Path) -> tuple[int, ...]:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return ()


class Shelf:
    def __init__(self, data_dir: Path | None = None) -> None:
        self.folder = data_folder(data_dir) / "games"
        # Files that failed to open. A list reads too little of a file to find every kind of damage.
        self._damaged: dict[Path, tuple[int, ...]] = {}

    def _files(self, suffix: str = SUFFIX) -> dict[str, Path]:
        found = {}
        for path in self.folder.glob(f"*{suffix}"):
            # An empty file is a game whose start was cut short.
            with suppress(FileNotFoundError):
                if path.is_file() and (suffix == _DELETED or path.stat().st_size):
                    found[_id_of(path)] = path
        return found

    def ids(self) -> set[str]:
        """Of every saved game, without opening any."""
        return set(self._files())

    def _find(self, save_id: str, suffix: str = SUFFIX) -> Path | None:
        files, name = self._files(suffix), printable(save_id.strip().removesuffix(SUFFIX))
        return files.get(printable(save_id)) or files.get(name) or files.get(name.lower())

    def _path(self, save_id: str) -> Path:
        if path := self._find(save_id):
            return path
        if self._find(save_id, _DELETED):
            raise NoSuchSaveError(f"The saved game {quoted(save_id)} was already deleted.")
        raise NoSuchSaveError(f"There is no saved game called {quoted(save_id)} in {self.folder}.")

    def _claim(self, game_id: str) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        ours = re.compile(rf"{re.escape(game_id)}-([0-9]{{1,9}})\.", re.IGNORECASE)
        taken = (int(found[1]) for path in self.folder.iterdir() if (found := ours.match(path.name)))
        for number in count(max(taken, default=0) + 1):
            path = self.folder / f"{game_id}-{number}{SUFFIX}"
            if not path.with_suffix(_DELETED).exists():
                with suppress(FileExistsError):
                    path.touch(0o600, exist_ok=False)
                    break
        return path

    def _add(self, rows: Sequence[Row], referee: Referee, name: str) -> Path:
        """A new file, of the rows that the referee has replayed."""
        *earlier, last = rows
        last = Row.of(last.number, last.record.but(standing=referee.standing), last.at)
        try:
            path = self._claim(referee.game.id)
            try:
                create(path, [*earlier, last], name)
            except BaseException:
                path.unlink()
                raise
        except (OSError, sqlite3.OperationalError) as error:
            raise SaveFailedError(f"Could not save in {self.folder}: {obstacle(error) or error}.") from error
        return path

    def start(
        self, game_id: str, seats: Iterable[object], settings: object = None, name: str = ""
    ) -> SavedGame:
        first = opening(game_id, seats, settings)
        log = Log(self._add([Row.of(0, first)], Referee([first]), _checked(name)))
        log.load()
        return SavedGame(_id_of(log.path), log, Referee([first], log.append, resumed=False))

    def _open(self, path: Path) -> SavedGame:
        log = Log(path)
        try:
            log.load()
            with log.reading():
                referee = replayed(log.records(), log.append)
            return SavedGame(_id_of(path), log, referee)
        except BaseException:
            log.close()
            raise

    def open(self, save_id: str) -> SavedGame:
        path = self._path(save_id)
        try:
            return self._open(path)
        except DamagedSaveError as error:
            self._damaged[path] = _version_of(path)
            if can_salvage(path):
                raise DamagedSaveError(f"{error} {_RECOVERY}") from error
            raise

    def rename(self, save_id: str, name: str) -> None:
        """An empty name takes the old one away. The game may be open in another program."""
        name = _checked(name)
        with closing(Log(self._path(save_id))) as log:
            log.load()
            log.rename(name)

    def export(self, save_id: str) -> bytes:
        """The game's file, secrets included. One that could not be imported again is refused."""
        with self.open(save_id) as saved:
            return saved.log.as_bytes()

    def take_in(self, data: bytes, file_name: str) -> str:
        """Import a game under a new id. Only its rows and its name are taken from the file."""
        label = printable(file_name[:200]) or "The file"
        if len(data) > LARGEST_IMPORT:
            raise UnreadableSaveError(
                f"{label} is too large: a saved game is at most {LARGEST_IMPORT // 1_000_000} MB."
            )
        with log_of(data, label) as log, log.reading():
            log.load()
            rows = list(log.rows())
            referee, name = replayed(row.record for row in rows), _tidied(log.name)
        try:
            return _id_of(self._add(rows, referee, name))
        except sqlite3.IntegrityError:
            raise DamagedSaveError(f"{label} is damaged and cannot be read: it repeats itself.") from None

    def recover(self, save_id: str) -> str:
        """Copy what is good of a damaged game into a new one, and leave the old file as it is."""
        path = self._path(save_id)
        with suppress(DamagedSaveError), self._open(path) as saved:
            raise BadInputError(f"{saved.id} is not damaged, so there is nothing to recover.")
        rows, name = salvage(path)
        if not rows:
            raise UnreadableSaveError(f"{printable(path.name)} cannot be recovered: its beginning is lost.")
        referee = replayed(row.record for row in rows)
        return _id_of(self._add(rows, referee, _tidied(name or referee.game.title, " (recovered)")))

    def delete(self, save_id: str) -> None:
        path = self._path(save_id)
        path.with_suffix(_DELETED).touch(0o600)
        path.unlink()
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)

    def _summary(self, path: Path, *, thorough: bool) -> Summary:
        try:
            with closing(Log(path)) as log, log.reading():
                last = log.load(whole=False)
                stands = last.record.standing
                if thorough or stands is None or self._damaged.get(path) == _version_of(path):
                    with self._open(path) as saved:
                        stands = saved.referee.standing
                game = find_game(log.row(0).record.events[0]["game"])
                return Summary(
                    id=_id_of(path),
                    name=_tidied(log.name),
                    game=game.id,
                    title=game.title,
                    last_played=last.at,
                    **dict(stands),
                )
        except UnreadableSaveError as error:
            recoverable = isinstance(error, DamagedSaveError) and can_salvage(path)
            cause = f"{error} {_RECOVERY}" if recoverable else str(error)
            return Summary(id=_id_of(path), error=cause, recoverable=recoverable)

    def summary(self, save_id: str) -> Summary:
        return self._summary(self._path(save_id), thorough=False)

    def summaries(self, *, thorough: bool = False) -> list[Summary]:
        """Every saved game, the last played first. `thorough` replays each, and so finds all damage."""
        files = sorted(self._files().values(), key=_version_of, reverse=True)
        found = [self._summary(path, thorough=thorough) for path in files]
        return sorted(found, key=lambda it: -it.last_played.timestamp() if it.last_played else 0)
