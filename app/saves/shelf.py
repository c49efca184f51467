"""The folder of saved games."""

import gc
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from overhand.app.saves.log import Log, UnreadableSaveError
from overhand.engine.cards import quoted
from overhand.engine.errors import BadInputError
from overhand.engine.game import TABLE
from overhand.engine.model import Model
from overhand.engine.referee import Referee, opening

SUFFIX = ".overhand"


class NoSuchSaveError(BadInputError):
    """No saved game has that id."""


@dataclass(frozen=True, slots=True)
class SavedGame:
    """An open game. Whatever its referee accepts is already on the disk."""

    id: str
    log: Log
    referee: Referee

    def close(self) -> None:
        self.log.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Summary(Model):
    """A line in the list of saved games. One that cannot be opened has only an id and an error."""

    id: str
    game: str = ""
    title: str = ""
    players: tuple[str, ...] = ()
    position: str = ""
    over: bool = False
    last_played: datetime | None = None
    error: str | None = None


def data_folder(given: Path | None = None) -> Path:
    """Where games and settings are kept."""
    return given.expanduser() if given else user_data_path("overhand", appauthor=False)


class Shelf:
    def __init__(self, data_dir: Path | None = None) -> None:
        self.folder = data_folder(data_dir) / "games"

    def _files(self) -> dict[str, Path]:
        # An empty file is a game whose start was cut short.
        paths = self.folder.glob(f"*{SUFFIX}")
        return {path.stem: path for path in paths if path.is_file() and path.stat().st_size}

    def _path(self, save_id: str) -> Path:
        files, name = self._files(), save_id.strip().removesuffix(SUFFIX)
        if path := files.get(save_id) or files.get(name) or files.get(name.lower()):
            return path
        raise NoSuchSaveError(f"There is no saved game called {quoted(save_id)} in {self.folder}.")

    def _claim(self, game_id: str) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            path = self.folder / f"{game_id}-{number}{SUFFIX}"
            try:
                path.touch(0o600, exist_ok=False)
            except FileExistsError:
                continue
            break
        return path

    def start(self, game_id: str, seats: Iterable[object], settings: object = None) -> SavedGame:
        first = opening(game_id, seats, settings)
        path = self._claim(game_id)
        try:
            log = Log(path, first=first)
        except OSError:
            path.unlink()
            raise
        return SavedGame(log.path.stem, log, Referee([first], log.append, resumed=False))

    def open(self, save_id: str) -> SavedGame:
        log = Log(self._path(save_id))
        # A replay makes no cycles, and collecting during it slows a long game more than a short one.
        gc.disable()
        try:
            with log.reading():
                referee = Referee(log.records(), log.append)
                # A game that cannot be shown must not get as far as the table.
                for viewer in (TABLE, *range(len(referee.seats))):
                    referee.view(viewer)
                return SavedGame(log.path.stem, log, referee)
        except UnreadableSaveError:
            log.close()
            raise
        finally:
            gc.enable()

    def delete(self, save_id: str) -> None:
        path = self._path(save_id)
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
        path.unlink()

    def summary(self, save_id: str) -> Summary:
        try:
            with self.open(save_id) as saved, saved.log.reading():
                referee, view = saved.referee, saved.referee.view()
                return Summary(
                    id=saved.id,
                    game=referee.game.id,
                    title=referee.game.title,
                    players=tuple(seat.name for seat in referee.seats),
                    position=view.title,
                    over=view.over,
                    last_played=saved.log.times()[-1],
                )
        except UnreadableSaveError as error:
            return Summary(id=save_id, error=str(error))

    def summaries(self) -> list[Summary]:
        """Every saved game, the last played first."""
        files = sorted(self._files().values(), key=lambda path: path.stat().st_mtime_ns, reverse=True)
        found = [self.summary(path.stem) for path in files]
        return sorted(found, key=lambda it: -it.last_played.timestamp() if it.last_played else 0)
