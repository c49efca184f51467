"""What the commands that look at pictures share."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from overhand.models.shipped import MODEL

if TYPE_CHECKING:
    from overhand.vision.recogniser import Recogniser

T = TypeVar("T")
ModelFolder = Annotated[
    Path | None,
    typer.Option("--model", metavar="DIR", help="A model folder to use instead of the shipped one."),
]


def require_opencv() -> None:
    try:
        import_module("cv2")
    except ImportError as error:
        if "libg" not in str(error).lower():
            raise
        raise ImportError(
            f"OpenCV cannot start ({error}): install the packages libgl1 and libglib2.0-0"
        ) from None


def load_recogniser(model: Path | None = None) -> "Recogniser":
    require_opencv()
    from overhand.vision.recogniser import Recogniser

    return Recogniser(model or MODEL)


def with_progress(items: Sequence[T], doing: str) -> Iterable[T]:
    """A bar on the terminal that leaves nothing behind, and never mixes with redirected output."""
    errors = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    hidden, shared_screen = len(items) < 3 or not errors.is_terminal, Console().is_terminal
    with Progress(
        *columns, console=errors, transient=True, disable=hidden, redirect_stdout=shared_screen
    ) as bar:
        yield from bar.track(items, description=doing)
