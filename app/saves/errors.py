"""What can be wrong with a saved game's file, in words that name the cause."""

import sqlite3

from overhand.engine.errors import BadInputError


class NoSuchSaveError(BadInputError):
    """No saved game has that id."""


class UnreadableSaveError(BadInputError):
    """The file is not a saved game that this version can read. It has not been touched."""


class DamagedSaveError(UnreadableSaveError):
    """It is a saved game, and its beginning may still be good."""


class SaveFailedError(OSError):
    """A command could not be written, so it did not happen."""


# By the start of SQLite's name for the error. The first that fits is taken.
_OBSTACLES = {
    "SQLITE_BUSY": "another program has it locked: close that program and try again",
    "SQLITE_FULL": "the disk is full",
    "SQLITE_READONLY_DIRECTORY": "its folder is read-only",
    "SQLITE_READONLY": "the file is read-only",
    "SQLITE_CANTOPEN": "the system does not let Overhand use the file or its folder",
    "SQLITE_IOERR": "the disk reported an error, or has no more room for you",
}


def obstacle(error: Exception) -> str | None:
    """What stood in the way, unless the fault is in the file's contents."""
    if isinstance(error, OSError):
        return (error.strerror or str(error)).lower()
    if isinstance(error, sqlite3.ProgrammingError):
        return "the game is no longer open"
    name = getattr(error, "sqlite_errorname", "")
    return next((words for start, words in _OBSTACLES.items() if name.startswith(start)), None)


def printable(text: str) -> str:
    """The text with escapes for whatever could steer a terminal, or is no character at all."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
