"""What the commands share: flags, and output that is never read as markup."""

import json
from collections.abc import Iterable
from typing import Annotated

import typer
from rich.console import Console

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def console() -> Console:
    return Console(markup=False, emoji=False, highlight=False, soft_wrap=True)


def print_json(value: object) -> None:
    print(json.dumps(value))


def print_verdict(headline: str, lean: int, reasons: Iterable[str]) -> None:
    """`lean` is above 0 for a success, 0 for something in between and below 0 for a failure."""
    out = console()
    out.print(headline, style=f"bold {'green' if lean > 0 else 'red' if lean else 'yellow'}")
    for reason in reasons:
        out.print(f"  {reason}")
