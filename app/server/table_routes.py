"""The routes for everyone at the table, and the two that show the host what the camera sees."""

from collections.abc import AsyncIterable

from fastapi import APIRouter, Depends, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from overhand.app.server.access import Member, TheSession, host_only, member
from overhand.app.server.actions import Action, Body, Reply, Short
from overhand.app.server.screen import Screen
from overhand.vision.live import PictureStatus
from overhand.vision.sighting import Sighting

anyone = APIRouter(prefix="/api")
members = APIRouter(prefix="/api", dependencies=[Depends(member)])
host = APIRouter(prefix="/api", dependencies=[Depends(host_only)])


class Act(Body):
    game: Short
    # The same for every try at one tap.
    id: Short
    action: Action


class Pause(Body):
    paused: bool


@anyone.get("/health")
async def health() -> dict[str, str]:
    return {"status": "ok"}


@members.get("/screens", response_class=EventSourceResponse, responses={200: {"model": Screen}})
async def screens(who: Member, request: Request) -> AsyncIterable[ServerSentEvent]:
    async for event in request.app.state.streams.follow(who):
        yield event


@members.post("/act")
def act(body: Act, who: Member, session: TheSession) -> Reply:
    session.act(who, body.game, body.id, body.action)
    return Reply()


@members.post("/pause")
def pause(body: Pause, session: TheSession) -> Reply:
    session.pause(body.paused)
    return Reply()


@host.get("/table")
async def table(session: TheSession) -> dict[str, object]:
    if session.secret:
        return {"status": PictureStatus.HIDDEN, **Sighting().as_json()}
    return dict(session.camera.report.table_json())


@host.get("/picture", response_class=Response)
def picture(session: TheSession) -> Response:
    jpeg = None if session.secret else session.camera.preview()
    return Response(jpeg, media_type="image/jpeg") if jpeg else Response(status_code=204)
