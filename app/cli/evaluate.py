"""`overhand evaluate`."""

from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Column, Table

from overhand.app.cli.options import AsJson, console, make_folder, one_of, print_json
from overhand.app.cli.recognition import ModelFolder, load_recogniser, with_progress
from overhand.engine.core.model import counted, one_line
from overhand.engine.errors import BadInputError
from overhand.models.conditions import Condition

if TYPE_CHECKING:
    from overhand.models.clips import ClipTally
    from overhand.models.evaluation import Tally


def evaluate(
    folders: Annotated[
        list[Path], typer.Argument(metavar="FOLDER...", help="Folders with a labels.jsonl, or their parents.")
    ],
    condition: Annotated[Condition, one_of(Condition, "What to do to the photos")] = Condition.AS_THEY_ARE,
    failures: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to save a picture of each failure.")
    ] = Path("failures"),
    as_json: AsJson = False,
    model: ModelFolder = None,
) -> None:
    """Measure recognition on labelled photos, and the live table on labelled clips."""
    recogniser = load_recogniser(model)
    from overhand.models.clips import ClipTally, mark_clip, play
    from overhand.models.evaluation import Tally, mark, save_failure
    from overhand.models.labelled import find_folders, holds_clips, read_clips, read_folder
    from overhand.models.samples import samples

    found = [folder for root in folders for folder in find_folders(root)]
    labelled = {folder: read_folder(folder) for folder in found if not holds_clips(folder)}
    clips = [clip for folder in found if holds_clips(folder) for clip in read_clips(folder)]
    if clips and condition != Condition.AS_THEY_ARE:
        raise BadInputError("--condition is for photos. Clips are played as they are.")
    played = {
        clip.video: mark_clip(clip, play(clip.video, recogniser)) for clip in with_progress(clips, "Playing")
    }
    tallies = {str(folder): Tally() for folder in labelled}
    names, saved = _short_names(list(labelled)), 0
    for folder, photos in labelled.items():
        for sample in samples(with_progress(photos, "Measuring"), condition, recogniser):
            marked = mark(sample, recogniser.recognise(sample.picture))
            tallies[str(folder)] += marked.tally
            if marked.missing or marked.extra:
                make_folder(failures)
                save_failure(marked, failures / f"{condition}-{names[folder]}-{sample.name}.jpg")
                saved += 1
    total, all_clips = sum(tallies.values(), Tally()), sum(played.values(), ClipTally())
    if as_json:
        print_json(
            {
                "folders": {name: tally.as_json() for name, tally in tallies.items()},
                "all": total.as_json(),
                "clips": {str(video): tally.as_json() for video, tally in played.items()},
                "all_clips": all_clips.as_json(),
            }
        )
        return
    if labelled:
        _show([(name, tallies[str(folder)]) for folder, name in names.items()], total)
    if played:
        _show_clips(
            [
                *((name, played[video]) for video, name in _short_names(list(played)).items()),
                ("all", all_clips),
            ]
        )
    if saved:
        console().print(f"{counted(saved, 'failure')} pictured in {one_line(str(failures))}")


def _short_names(folders: list[Path]) -> dict[Path, str]:
    """Each folder's name, with as many of its parents as tell them all apart."""
    parts = {folder: folder.resolve().parts[1:] for folder in folders}
    depth = next(n for n in count(1) if len({it[-n:] for it in parts.values()}) == len(set(parts.values())))
    return {folder: "-".join(it[-depth:]) for folder, it in parts.items()}


def _show(rows: list[tuple[str, "Tally"]], total: "Tally") -> None:
    measures = [name for name, share in total.measures().items() if share is not None]
    headings = ["Photos", "Cards", *(name.replace("_", "\n").capitalize() for name in measures)]
    columns = (Column(heading, justify="right", no_wrap=True) for heading in headings)
    table = Table(Column("Folder", overflow="fold"), *columns, box=box.SIMPLE_HEAD, padding=0, pad_edge=False)
    for name, tally in (*rows, ("all", total)):
        shares = (
            "-" if (share := tally.measures()[measure]) is None else f"{share:.1%}" for measure in measures
        )
        table.add_row(one_line(name), str(tally.photos), str(tally.labelled), *shares)
    # With every measure shown, a narrow window would leave no room for the names.
    table.width = least if (least := 14 + 7 * len(headings)) > console().width else None
    console().print(table, crop=False)
    console().print(
        f"Sure and wrong: {total.sure - total.sure_and_right}. "
        f"False cards: {total.false_cards}. False tokens: {total.false_tokens}."
    )
    console().print(
        f"Jokers: {total.jokers_seen} seen, {total.jokers_labelled} labelled. "
        f"Face down: {total.face_down} seen. "
        f"Photos with tokens that are not in their labels: {total.with_phantom_tokens}; "
        f"with such stacks: {total.with_phantom_stacks}; with such backs: {total.with_unlisted_backs}."
    )


def _show_clips(rows: list[tuple[str, "ClipTally"]]) -> None:
    headings = [
        "Stills",
        "Read\nin 1 s",
        "Slowest",
        "False\ncards",
        "False\ntokens",
        "Frames steady\nand empty",
        "Pile\nread",
    ]
    columns = (Column(heading, justify="right", no_wrap=True) for heading in headings)
    table = Table(Column("Clip", overflow="fold"), *columns, box=box.SIMPLE_HEAD, pad_edge=False)
    for name, it in rows:
        faults = it.false_cards, it.false_tokens, it.frames_steady_and_empty
        table.add_row(
            one_line(name),
            str(it.stills),
            str(it.stills_read),
            f"{it.slowest:.2f} s",
            *map(str, faults),
            f"{it.dealt_read}/{it.dealt}" if it.dealt else "",
        )
    console().print(table)
