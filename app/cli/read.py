"""`overhand read`."""

import sys
from collections import Counter
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Table

from overhand.app.cli.options import AsJson, console, make_folder, print_json
from overhand.app.cli.recognition import ModelFolder, load_recogniser, with_progress
from overhand.engine.model import counted, one_line

if TYPE_CHECKING:
    from overhand.vision.sighting import Sighting


def read(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO...", help="JPEG, PNG, WebP, HEIC and more.")],
    as_json: AsJson = False,
    annotate: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save a marked copy of each photo in this folder.")
    ] = None,
    model: ModelFolder = None,
) -> None:
    """Name the cards and count the tokens in photos."""
    recogniser = load_recogniser(model)
    from overhand.vision.annotate import annotate as marked
    from overhand.vision.photos import UnreadablePhotoError, open_photo, save_photo

    if annotate:
        make_folder(annotate)
    failed = False
    for photo in with_progress(photos, "Reading"):
        try:
            picture = open_photo(Path(photo))
        except UnreadablePhotoError as error:
            failed = True
            print(f"overhand: {one_line(str(error))}", file=sys.stderr)
            if as_json:
                print_json({"image": photo, "error": error.cause})
            continue
        sighting = recogniser.recognise(picture)
        if as_json:
            print_json({"image": photo, **sighting.as_json()})
        else:
            show(photo, sighting)
        if annotate:
            save_photo(_free_name(annotate, Path(photo).stem), marked(picture, sighting))
    if failed:
        raise typer.Exit(2)


def _free_name(folder: Path, stem: str) -> Path:
    """Never an existing file: it could be the photo itself, or another photo's copy."""
    names = (folder / (f"{stem}.jpg" if number == 1 else f"{stem}-{number}.jpg") for number in count(1))
    return next(name for name in names if not name.exists())


def show(photo: str, sighting: "Sighting") -> None:
    out = console()
    summary = [counted(len(sighting.cards), "card")]
    if unsure := sum(not seen.sure for seen in sighting.cards):
        summary[0] += f" ({unsure} unsure)"
    if sighting.face_down:
        summary.append(f"{sighting.face_down} face down")
    if colours := Counter(token.colour for token in sighting.tokens):
        each = ", ".join(f"{number} {colour}" for colour, number in colours.most_common())
        summary.append(f"{counted(colours.total(), 'token')} ({each})")
    out.print(f"{one_line(photo)}: {', '.join(summary)}", style="bold")
    if not sighting.cards:
        return
    table = Table("Card", "Sure", "Confidence", "Or else", "Centre", box=box.SIMPLE_HEAD)
    for seen in sighting.cards:
        table.add_row(
            str(seen.card or "unreadable"),
            "yes" if seen.sure else "no",
            f"{seen.confidence:.1%}",
            "" if seen.sure else " ".join(map(str, seen.alternatives)),
            "{:.0f}, {:.0f}".format(*seen.centre),
            style=None if seen.sure else "yellow",
        )
    out.print(table)
