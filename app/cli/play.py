"""`overhand play`."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from overhand.app.cli.device import Leds, LightsDriver, LightsPort, ShufflerPort
from overhand.engine.model import one_line

Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 takes any free one.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")]


def end_tidily_when_killed() -> None:
    """So that `kill` releases the camera and the devices as Ctrl-C does."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def play(
    camera: Annotated[
        str | None,
        typer.Option(metavar="N|NAME|FILE|URL", help="A camera to use in place of the one chosen at set-up."),
    ] = None,
    port: Port = 8737,
    data_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where games and settings are kept.")
    ] = None,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones and a TV on this network join.")] = False,
    no_browser: NoBrowser = False,
    lights: LightsPort = None,
    driver: LightsDriver = None,
    leds: Leds = None,
    shuffler: ShufflerPort = None,
) -> None:
    """Play at a real table, with or without a camera."""
    from overhand.app.saves.shelf import default_data_dir
    from overhand.app.server.evening import evening
    from overhand.app.server.network import listen
    from overhand.app.server.web import serve
    from overhand.models.shipped import MODEL
    from overhand.vision.live import source_for
    from overhand.vision.recogniser import Recogniser

    end_tidily_when_killed()
    source = None if camera is None else source_for(camera)
    folder = (data_dir or default_data_dir()).expanduser()
    with (
        evening(
            folder,
            Recogniser(MODEL),
            source,
            lan=lan,
            rechoose=lambda old: old.with_flags(lights, driver, leds, shuffler),
        ) as app,
        listen(port, lan=lan) as listener,
    ):
        if trouble := app.state.session.trouble:
            print(f"overhand: {one_line(trouble)}", file=sys.stderr)
        serve(app, listener, browser=not no_browser)
