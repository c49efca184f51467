"""What the commands that look at pictures share."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, ProgressColumn

from overhand.app.cli.options import one_of
from overhand.engine.errors import BadInputError
from overhand.models.shipped import MODEL
from overhand.vision.letters import Deck, in_deck
from overhand.vision.sighting import Sighting

if TYPE_CHECKING:
    from overhand.vision.geometry import Picture
    from overhand.vision.recogniser import Recogniser

T = TypeVar("T")
ModelFolder = Annotated[
    Path | None,
    typer.Option("--model", metavar="PATH", help="A model folder, or an ONNX file from ultralytics."),
]
DeckLetters = Annotated[Deck, one_of(Deck, "The letters on the court cards", "LETTERS")]
LessonsFolder = Annotated[
    Path | None, typer.Option("--data-dir", metavar="DIR", help="Know the faces taught in this data folder.")
]
NEEDS_TEACHING = (
    "A deck with no letters, or with other suits, needs teaching: do that under Teach in `overhand play`, "
    "and give its --data-dir here."
)


def load_recogniser(model: Path | None = None) -> "Recogniser":
    from overhand.vision.own_model import OwnModelRecogniser
    from overhand.vision.recogniser import Recogniser

    if model is None or model.is_dir():
        return Recogniser(model or MODEL)
    if not model.exists():
        raise BadInputError(f"There is no model at {model}.")
    if model.suffix == ".pt":
        raise BadInputError(f"{model} holds PyTorch weights: convert them with `yolo export format=onnx`.")
    return OwnModelRecogniser(model, MODEL)


def check_lessons_folder(data_dir: Path | None) -> None:
    if data_dir and not data_dir.is_dir():
        raise BadInputError(f"{data_dir} is not a data folder: give the one that `overhand play` uses.")


def load_reader(
    deck: Deck, data_dir: Path | None, model: Path | None = None
) -> Callable[["Picture"], Sighting]:
    """Only with a `data_dir` are lessons used."""
    check_lessons_folder(data_dir)
    recogniser = load_recogniser(model)
    from overhand.app.teaching.stored import with_lessons

    recognise = with_lessons(recogniser, data_dir).recognise if data_dir else recogniser.recognise
    return lambda picture: in_deck(recognise(picture), deck)


def progress_bar(*more: ProgressColumn, hidden: bool = False) -> Progress:
    """A bar on the terminal that leaves nothing behind, and never mixes with redirected output."""
    errors = Console(stderr=True)
    return Progress(
        *Progress.get_default_columns(),
        *more,
        console=errors,
        transient=True,
        disable=hidden or not errors.is_terminal,
        redirect_stdout=Console().is_terminal,
    )


def with_progress(items: Sequence[T], doing: str) -> Iterable[T]:
    with progress_bar(MofNCompleteColumn(), hidden=len(items) < 3) as bar:
        yield from bar.track(items, description=doing)
