"""The routes by which a visitor takes over the demo."""

from typing import Annotated

from fastapi import APIRouter, Depends

from overhand.app.demo.director import Director
from overhand.app.server.access import host_only, part
from overhand.app.server.replies import Body, Reply, queued
from overhand.app.session.actions import Short
from overhand.app.settings import Point

router = APIRouter(prefix="/api/demo", dependencies=[Depends(host_only)])
TheDirector = Annotated[Director, part("director")]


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
    return queued(director.session, director.begin, body.game)


@router.post("/playing")
def let_play(body: LetPlay, director: TheDirector) -> Reply:
    return queued(director.session, director.let_play, body.playing)


@router.post("/lay")
def lay(body: LayCard, director: TheDirector) -> Reply:
    return queued(director.session, director.lay, body.face, body.at)


@router.post("/move")
def move(body: MoveCard, director: TheDirector) -> Reply:
    return queued(director.session, director.move, body.id, body.to)


@router.post("/sweep")
def sweep(director: TheDirector) -> Reply:
    return queued(director.session, director.sweep)
