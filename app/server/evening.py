"""Everything that `overhand play` opens, in the order in which it is opened and closed again."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from fastapi import FastAPI
from filelock import FileLock, Timeout

from overhand.app.devices import routes as device_routes
from overhand.app.devices.wiring import Devices, Rechoose
from overhand.app.saves.shelf import Shelf
from overhand.app.server import setup_routes
from overhand.app.server.session import Session
from overhand.app.server.setup import Setup
from overhand.app.server.web import create_app
from overhand.app.settings import FILE_NAME, SettingsFile
from overhand.app.teaching import routes as teaching_routes
from overhand.app.teaching.teacher import Teacher
from overhand.engine.errors import BadInputError
from overhand.vision.live import Source
from overhand.vision.recogniser import Recogniser
from overhand.vision.taught.recogniser import TaughtRecogniser

ROUTERS = setup_routes.router, teaching_routes.router, device_routes.setup, device_routes.shuffler


class AlreadyPlayingError(BadInputError):
    """Another Overhand has the data folder."""


@contextmanager
def claimed(data_dir: Path) -> Iterator[None]:
    """The system lets go of the lock however the program ends."""
    lock = FileLock(data_dir / "play.lock", blocking=False)
    try:
        data_dir.mkdir(0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise AlreadyPlayingError(
            f"Overhand is already playing from {data_dir}: use that one, or give another --data-dir."
        ) from None
    except OSError as error:
        raise BadInputError(f"{data_dir} cannot be the data folder: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def evening(
    data_dir: Path,
    recogniser: Recogniser,
    source: Source | None = None,
    *,
    lan: bool = False,
    rechoose: Rechoose | None = None,
) -> Iterator[FastAPI]:
    """Call it on the main thread, where macOS can ask for permission to use the camera."""
    with ExitStack() as stack:
        stack.enter_context(claimed(data_dir))
        taught = TaughtRecogniser(recogniser)
        session = Session(SettingsFile(data_dir / FILE_NAME), taught)
        setup = Setup(session, Shelf(data_dir))
        app = create_app(session, *ROUTERS, lan=lan)
        app.state.teacher = Teacher(session, taught, data_dir)
        app.state.setup = setup
        stack.callback(setup.close)
        setup.restore(source)
        stack.enter_context(session.camera)
        app.state.devices = stack.enter_context(Devices(session, rechoose))
        yield app
