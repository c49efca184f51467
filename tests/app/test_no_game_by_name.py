"""A fourth game is one subpackage, one page module and one registry line: nothing else knows a game."""

import re
from pathlib import Path

import pytest

from overhand.engine.registry import GAMES

ROOT = Path(__file__).parents[2]
GENERAL = [
    "app/server",
    "app/session",
    "app/saves",
    "app/devices",
    "app/pages",
    "app/settings.py",
    "vision",
    "hardware",
]
SOURCES = {".py", ".js", ".ts", ".css", ".html", ".c", ".h"}
# An id or a title however it is spelt, a game's own name for who runs it, or one of its boards.
NAMES = re.compile(
    "|".join(
        rf"(?<![a-z]){re.sub('[-/ ]', '[-_/ ]?', name)}(?:board)?(?![a-z])"
        for game in GAMES.values()
        for name in (game.id, game.title, game.lead or game.id)
    ),
    re.IGNORECASE,
)


def mentions(part):
    files = [ROOT / part, *(ROOT / part).rglob("*")]
    sources = [path for path in files if path.suffix in SOURCES and path.parent.name != "vendor"]
    assert sources
    return {path: names for path in sources if (names := NAMES.findall(path.read_text(encoding="utf-8")))}


@pytest.mark.parametrize("part", GENERAL)
def test_no_game_is_named(part):
    assert {path: names for path, names in mentions(part).items() if path.parent.name != "games"} == {}


def test_the_search_finds_the_games_where_they_belong():
    assert {path.stem for path in mentions("app/pages/games")} >= GAMES.keys()
