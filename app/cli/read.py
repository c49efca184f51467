"""`overhand read`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Table

from overhand.app.cli.options import AsJson, cause_of, console, make_folder, print_json
from overhand.app.cli.recognition import (
    NEEDS_TEACHING,
    DeckLetters,
    LessonsFolder,
    ModelFolder,
    load_reader,
    with_progress,
)
from overhand.engine.core.model import counted, one_line
from overhand.vision.letters import TWO_FACED, Deck
from overhand.vision.sighting import SURELY_A_TOKEN, SeenToken, Sighting

if TYPE_CHECKING:
    from overhand.vision.photos import Photo


def read(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO...", help="JPEG, PNG, WebP, HEIC and more.")],
    as_json: AsJson = False,
    annotate: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save a marked copy of each photo in this folder.")
    ] = None,
    model: ModelFolder = None,
    deck: DeckLetters = Deck.AUTO,
    data_dir: LessonsFolder = None,
) -> None:
    """Name the cards and count the tokens in photos."""
    reader = load_reader(deck, data_dir, model)
    from overhand.vision.annotate import annotate as marked
    from overhand.vision.photos import UnreadablePhotoError, save_photo

    def read_one(path: Path, photo: "Photo") -> Sighting:
        sighting = reader(photo.picture)
        if annotate:
            save_photo(_free_name(annotate, path.stem), marked(photo.picture, sighting), photo.size)
        return photo.in_full(sighting)

    if annotate:
        make_folder(annotate)
    statuses = {0}
    for name, opening in zip(with_progress(photos, "Reading"), _opened_ahead(photos), strict=True):
        try:
            sighting = read_one(Path(name), opening.result())
        except UnreadablePhotoError as error:
            statuses.add(2)
            _complain(name, error.cause, as_json)
        except Exception as error:  # noqa: BLE001 - whatever it is, it must cost this photo alone
            statuses.add(1)
            _complain(name, cause_of(error), as_json)
        else:
            if as_json:
                print_json({"image": name, **sighting.as_json()})
            else:
                show(name, sighting)
    raise typer.Exit(max(statuses))


def _opened_ahead(photos: Sequence[str]) -> Iterator[Future["Photo"]]:
    """The next photo is decoded while this one is read, which can take as long."""
    from overhand.vision.photos import open_for_reading

    with ThreadPoolExecutor(1) as decoder:
        opening = decoder.submit(open_for_reading, Path(photos[0]))
        for name in photos[1:]:
            opened, opening = opening, decoder.submit(open_for_reading, Path(name))
            yield opened
        yield opening


def _complain(photo: str, cause: str, as_json: bool) -> None:
    print(f"overhand: {one_line(f'{photo}: {cause}')}", file=sys.stderr)
    if as_json:
        print_json({"image": photo, "error": cause})


def _free_name(folder: Path, stem: str) -> Path:
    """Never an existing file: it could be the photo itself, or another photo's copy."""
    names = (folder / (f"{stem}.jpg" if number == 1 else f"{stem}-{number}.jpg") for number in count(1))
    return next(name for name in names if not name.exists())


def show(photo: str, sighting: Sighting) -> None:
    out = console()
    summary = [counted(len(sighting.cards), "card")]
    if unsure := sum(not seen.sure for seen in sighting.cards):
        summary[0] += f" ({unsure} unsure)"
    if sighting.face_down:
        summary.append(f"{sighting.face_down} face down")
    if colours := Counter(token.colour for token in sighting.tokens):
        each = ", ".join(f"{number} {colour}" for colour, number in colours.most_common())
        at_least = "at least " if any(token.count is None for token in sighting.tokens) else ""
        summary.append(f"{at_least}{counted(colours.total(), 'token')} ({each})")
    out.print(f"{one_line(photo)}: {', '.join(summary)}", style="bold")
    if sighting.cards:
        out.print(_table(sighting))
    for note in _notes(sighting):
        out.print(note, style="yellow")


def _notes(sighting: Sighting) -> Iterator[str]:
    if stacks := [token for token in sighting.tokens if token.count is None]:
        stacked = f"{counted(len(stacks), 'stack')} (at {_places(stacks)})"
        yield f"{stacked}: a stack counts as one token, so spread it out."
    if doubted := [token for token in sighting.tokens if token.confidence < SURELY_A_TOKEN]:
        yield f"{counted(len(doubted), 'token')} (at {_places(doubted)}) may be something else."
    if any(seen.letter == TWO_FACED and not seen.sure for seen in sighting.cards):
        yield "V is a Jack in a French deck and a Queen in a Dutch one: say which with --deck."
    if unread := sum(seen.card is None for seen in sighting.cards):
        yield f"{counted(unread, 'card')} could not be read. {NEEDS_TEACHING}"


def _places(tokens: Sequence[SeenToken]) -> str:
    return "; ".join("{:.0f}, {:.0f}".format(*token.centre) for token in tokens)


def _table(sighting: Sighting) -> Table:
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
    return table
