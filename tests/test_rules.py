"""The code and docs/rules/ name the same rules."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
ID = r"(?:SM|ARC|MC)-\d+"


def found(pattern, *globs):
    paths = (path for glob in globs for path in ROOT.glob(glob))
    return {it for path in paths for it in re.findall(pattern, path.read_text(encoding="utf-8"), re.M)}


RULES = found(rf"^- \*\*({ID})\*\*", "docs/rules/*.md")


def test_every_cited_rule_exists():
    everywhere = "engine/**/*.py", "app/**/*.py", "app/**/*.js", "tests/engine/*.*", "docs/**/*.md"
    assert found(rf"\b{ID}", *everywhere) - RULES == set()


def test_every_rule_is_cited_by_the_engine():
    assert len(RULES) > 80
    ranges = found(r"\b(SM|ARC|MC)-(\d+) to \1-(\d+)", "engine/**/*.py")
    within = {f"{game}-{n}" for game, first, last in ranges for n in range(int(first), int(last))}
    assert RULES - within - found(rf"\b{ID}", "engine/**/*.py") == set()
