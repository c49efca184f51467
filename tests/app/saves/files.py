"""Saved games as released, and things that can happen to a file."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

FORMAT_1 = Path(__file__).parents[1] / "format_1"
FORMAT_2 = Path(__file__).parents[1] / "format_2"
GOLDEN_IDS = ("sex-magic-1", "arc-1", "mortal-coil-1")


def tamper(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(statement)


def add_event(path, event):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(
            "INSERT INTO log (number, at, actor, events, overruled) "
            "SELECT count(*), max(at), 0, ?, '[]' FROM log",
            (json.dumps([event]),),
        )


def drop_row(path, number):
    tamper(path, f"DROP TRIGGER never_deleted; DELETE FROM log WHERE number = {number}")


def cut(path, count):
    path.write_bytes(path.read_bytes()[:-count])


def format_of(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def vajra(saved, *amounts):
    """One tap in ARC for each amount."""
    for amount in amounts:
        saved.referee.submit({"type": "correct_psychonaut", "seat": 1, "vajra": amount})
