"""The examples in the docs run, and their links and paths lead somewhere."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from overhand.app.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for pattern in ("*.md", "docs/**/*.md", "models/*.md")
    for path in sorted(ROOT.glob(pattern))
}
EXAMPLES = [
    pytest.param(command, output, id=f"{name}: {command}")
    for name, text in PAGES.items()
    for block in re.findall(r"^```console\n(.*?)^```", text, re.M | re.S)
    for command, output in re.findall(r"^\$ overhand (.*)\n((?:[^$].*\n)*)", block, re.M)
]


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


def test_the_readme_has_examples():
    assert any(example.id.startswith("README.md") for example in EXAMPLES)


@pytest.mark.parametrize(("command", "output"), EXAMPLES)
def test_a_command_prints_what_the_docs_show(command, output, capsys):
    assert main(shlex.split(command)) == 0
    assert capsys.readouterr().out == output


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if "```pycon" in text])
def test_python_examples(name):
    result = doctest.testfile(name, module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", PAGES)
def test_links_and_paths_exist(name):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", PAGES[name]):
        file, _, anchor = link.partition("#")
        target = Path(name).parent / file if file else Path(name)
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
    ours = r"`((?:app|benchmarks|docs|engine|hardware|models|tests|vision|\.ci)/[\w./-]*)`"
    assert [path for path in re.findall(ours, PAGES[name]) if not Path(path).exists()] == []


def test_the_readme_leads_to_every_page():
    assert [
        name for name in PAGES if name.startswith("docs/") and f"({name})" not in PAGES["README.md"]
    ] == []
