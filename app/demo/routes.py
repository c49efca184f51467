"""The demo's application: the usual table, with a simulated camera and no set-up."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Request

from overhand.app.demo.director import Director
from overhand.app.demo.table import TRAY, SimulatedTable
from overhand.app.devices import routes as device_routes
from overhand.app.devices.wiring import Devices
from overhand.app.server.access import host_only
from overhand.app.server.actions import Body, Reply, Short
from overhand.app.server.session import Session
from overhand.app.server.web import create_app
from overhand.app.settings import Point, SettingsFile
from overhand.vision.recogniser import Recogniser

router = APIRouter(prefix="/api/demo", dependencies=[Depends(host_only)])


async def _director(request: Request) -> Director:
    director: Director = request.app.state.director
    return director


TheDirector = Annotated[Director, Depends(_director)]


class Begin(Body):
    game: Short


class LetPlay(Body):
    playing: bool


class LayCard(Body):
    face: Short
    # A point in the picture, or an area's id.
    at: Point | Short


class MoveCard(Body):
    id: Short
    to: Point | None


@router.post("/begin")
def begin(body: Begin, director: TheDirector) -> Reply:
    director.begin(body.game)
    return Reply()


@router.post("/playing")
def let_play(body: LetPlay, director: TheDirector) -> Reply:
    director.let_play(body.playing)
    return Reply()


@router.post("/lay")
def lay(body: LayCard, director: TheDirector) -> Reply:
    director.lay(body.face, body.at)
    return Reply()


@router.post("/move")
def move(body: MoveCard, director: TheDirector) -> Reply:
    director.move(body.id, body.to)
    return Reply()


@router.post("/sweep")
def sweep(director: TheDirector) -> Reply:
    director.sweep()
    return Reply()


@contextmanager
def demonstration(recogniser: Recogniser, pace: float = 1) -> Iterator[FastAPI]:
    settings, table = SettingsFile(), SimulatedTable()
    settings.change(tray=TRAY)
    session = Session(settings, recogniser)
    app = create_app(session, router, device_routes.shuffler)
    session.camera.use(table)
    with (
        session.camera,
        Director(session, table, pace) as director,
        Devices(session, virtual=True) as devices,
    ):
        app.state.director, app.state.devices = director, devices
        yield app
