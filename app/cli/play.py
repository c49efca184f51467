"""`overhand play`."""

import signal
import sys
from typing import Annotated

import typer

from overhand.app.cli.device import Leds, LightsDriver, LightsPort, ShufflerPort
from overhand.app.cli.recognition import load_recogniser
from overhand.app.cli.saves import DataDir
from overhand.engine.model import one_line

PORT = 8737

CameraName = Annotated[
    str | None,
    typer.Option(metavar="N|NAME|FILE|URL", help="A camera to use in place of the one chosen at set-up."),
]
Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 takes any free one.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")]


def end_tidily_when_killed() -> None:
    """So that `kill`, or closing the terminal, releases the camera and the devices as Ctrl-C does."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def play(
    camera: CameraName = None,
    port: Port = PORT,
    data_dir: DataDir = None,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones and a TV on this network join.")] = False,
    no_browser: NoBrowser = False,
    lights: LightsPort = None,
    driver: LightsDriver = None,
    leds: Leds = None,
    shuffler: ShufflerPort = None,
) -> None:
    """Play at a real table, with or without a camera."""
    recogniser = load_recogniser()

    from overhand.app.saves.shelf import data_folder
    from overhand.app.server.evening import evening
    from overhand.app.server.network import listen
    from overhand.app.server.web import serve
    from overhand.vision.live import source_for

    end_tidily_when_killed()
    with (
        evening(
            data_folder(data_dir),
            recogniser,
            None if camera is None else source_for(camera),
            lan=lan,
            rechoose=lambda old: old.with_flags(lights, driver, leds, shuffler),
        ) as app,
        listen(port, lan=lan) as listener,
    ):
        if trouble := app.state.session.trouble:
            print(f"overhand: {one_line(trouble)}", file=sys.stderr)
        serve(app, listener, browser=not no_browser)
