"""`overhand train`."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import MofNCompleteColumn, Progress

from overhand.app.cli.options import console, make_folder
from overhand.engine.errors import BadInputError

LOG_STEPS = 200
FEWEST_SCENES = 30


def train(
    art: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Holds decks, backs, surfaces and hands.")
    ] = None,
    photos: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Holds cards/train and tokens/train.")
    ] = None,
    fonts: Annotated[Path | None, typer.Option(metavar="DIR", help="Fonts for the drawn cards.")] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="For checkpoints and the model.")] = Path("runs"),
    start_from: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Weights to begin with, such as models/seeds.")
    ] = None,
    keep: Annotated[
        float, typer.Option(min=0, max=1, help="The share of those weights to average into the new ones.")
    ] = 0,
    detector_steps: Annotated[int, typer.Option(min=0, help="0 leaves the detector out.")] = 18_000,
    reader_steps: Annotated[int, typer.Option(min=0, help="0 leaves the reader out.")] = 24_000,
    batch: Annotated[int, typer.Option(min=1, max=64, help="Times the usual batch, for a GPU.")] = 1,
    drawn_faces: Annotated[int, typer.Option(min=1, max=20_000, help="How many faces to draw.")] = 4000,
    judge_scenes: Annotated[int, typer.Option(min=0, help="0 keeps the shipped judges.")] = 4000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    threads: Annotated[int, typer.Option(min=0, help="0 uses every core.")] = 0,
) -> None:
    """Make scenes, train both networks and their judges, and export them. Run it again to resume."""
    steps = {name: n for name, n in (("detector", detector_steps), ("reader", reader_steps)) if n}
    if not steps:
        raise BadInputError("Both networks have 0 steps, so there is nothing to train.")
    if keep and not start_from:
        raise BadInputError("--keep needs --start-from.")
    if find_spec("ultralytics") is None:
        raise ImportError('Training needs the train extra: run pip install ".[train]" in a clone.')
    if 0 < judge_scenes < FEWEST_SCENES:
        raise BadInputError(
            f"The judges need at least {FEWEST_SCENES} scenes, or 0 to keep the shipped ones."
        )
    make_folder(out)
    from overhand.models.scenes.stock import Sources
    from overhand.models.training import recipe

    screen = console()
    screen.print("Drawing cards, tokens and tables.")
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=screen) as bars:

        def reporter(name: str, total: int) -> Callable[[int, dict[str, float]], None]:
            bar = bars.add_task(name, total=total)

            def report(step: int, losses: dict[str, float]) -> None:
                bars.update(bar, completed=step)
                if step % LOG_STEPS == 0 or step == total:
                    screen.print(
                        f"{name} {step}/{total}", *(f"{key} {loss:.3f}" for key, loss in losses.items())
                    )

            return report

        plan = recipe.Recipe(
            Sources(art, photos, fonts),
            steps,
            drawn_faces,
            seed,
            start_from,
            threads,
            judge_scenes,
            batch,
            keep,
        )
        model = recipe.train(plan, out, reporter)
    screen.print(f"Exported to {model}. Measure it with: overhand evaluate --model {model} FOLDER")
