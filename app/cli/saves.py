"""`overhand saves`: list saved games, print a recap, delete one."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from overhand.app.cli.options import AsJson, console, print_json
from overhand.engine.model import listed

if TYPE_CHECKING:
    from overhand.app.saves.shelf import Shelf

saves = typer.Typer(help="List, recap and delete saved games.")

DataDir = Annotated[
    Path | None, typer.Option(metavar="DIR", file_okay=False, help="Where games and settings are kept.")
]
SaveId = Annotated[str, typer.Argument(metavar="ID", help="As shown by `overhand saves list`.")]


def _shelf(data_dir: Path | None) -> "Shelf":
    # Loading all the games would slow down every other command.
    from overhand.app.saves.shelf import Shelf

    return Shelf(data_dir)


@saves.command("list")
def list_saves(data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """List the saved games, the last played first."""
    shelf = _shelf(data_dir)
    summaries = shelf.summaries()
    if as_json:
        print_json({"games": [summary.model_dump(mode="json") for summary in summaries]})
        return
    if not summaries:
        console().print(f"There are no saved games in {shelf.folder}.")
        return
    table = Table("Id", "Players", "Stands at", "Last played", box=None, pad_edge=False)
    table.columns[0].no_wrap = table.columns[3].no_wrap = True
    for it in summaries:
        played = f"{it.last_played:%Y-%m-%d %H:%M}" if it.last_played else ""
        table.add_row(it.id, listed(it.players), it.error or it.position, played)
    console().print(table, soft_wrap=False)


@saves.command("recap")
def print_recap(
    save_id: SaveId,
    evening: Annotated[int | None, typer.Option(metavar="N", help="From 1. The default is the last.")] = None,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Print what happened on one evening, as Markdown."""
    from overhand.app.saves.recap import as_markdown, recap

    with _shelf(data_dir).open(save_id) as saved:
        told = recap(saved, evening)
    if as_json:
        print_json(told.model_dump(mode="json"))
    else:
        print(as_markdown(told))


@saves.command("delete")
def delete_save(
    save_id: SaveId,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Delete a saved game for good."""
    shelf = _shelf(data_dir)
    summary = shelf.summary(save_id)
    about = summary.error or f"{listed(summary.players)}; {summary.position}"
    if yes or typer.confirm(f"Delete {summary.id} ({about}) for good?"):
        shelf.delete(save_id)
        print(f"Deleted {summary.id}.")
    else:
        print(f"Kept {summary.id}.")
