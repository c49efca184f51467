"""The public surface. A line of public.txt may be added, and never changed or taken away."""

import inspect
import re
from importlib import import_module
from pathlib import Path

import typer

from overhand.app.cli.main import app

ROOT = Path(__file__).parents[1]


def flags(command, name):
    yield name
    for parameter in command.params:
        yield from (f"{name} {flag}" for flag in parameter.opts if flag.startswith("-"))
    for word, inner in getattr(command, "commands", {}).items():
        yield from flags(inner, f"{name} {word}")


def arguments(name, function):
    """A line for each argument, so that adding one changes no line."""
    yield name
    for place, argument in enumerate(inspect.signature(function).parameters.values()):
        where = "" if argument.kind is argument.KEYWORD_ONLY else f"{place}: "
        yield f"{name}({where}{argument.name}{'' if argument.default is argument.empty else '=...'})"


def members(name, thing):
    if not inspect.isclass(thing):
        yield from arguments(name, thing) if callable(thing) else [name]
        return
    yield name
    for owner in (it for it in thing.__mro__ if it.__module__.startswith("overhand.")):
        for member in {*vars(owner), *inspect.get_annotations(owner)} - {"model_config"}:
            value = vars(owner).get(member)
            if member.startswith("_") and member != "__init__":
                continue
            if inspect.isfunction(value) or isinstance(value, classmethod):
                yield from arguments(f"{name}.{member}", getattr(thing, member))
            else:
                yield f"{name}.{member}"


def surface():
    listed = (ROOT / "docs/commands.md").read_text(encoding="utf-8").partition("| Module | Names |")[2]
    yield from flags(typer.main.get_command(app), "overhand")
    for module, names in re.findall(r"^\| `(.*?)` \| (.*) \|$", listed, re.M):
        for name in re.findall(r"`(\w+)`", names):
            yield from members(f"{module}.{name}", getattr(import_module(f"overhand.{module}"), name))


def test_the_public_surface_is_as_pinned():
    assert set(surface()) == set((ROOT / "tests/public.txt").read_text(encoding="utf-8").splitlines())
