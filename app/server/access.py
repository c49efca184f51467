"""What a route asks for in order to learn who is calling: `Member` or `host_only`."""

from typing import Annotated

from fastapi import Depends, HTTPException, Request

from overhand.app.server.codes import HOST, Who, holder
from overhand.app.server.guard import from_own_machine
from overhand.app.server.session import Session


async def _session(request: Request) -> Session:
    session: Session = request.app.state.session
    return session


TheSession = Annotated[Session, Depends(_session)]


async def member(request: Request, session: TheSession) -> Who:
    """A code counts on the host's machine too, so a second window there can be a seat's private screen."""
    given = request.headers.get("authorization")
    if given is None and from_own_machine(request.scope):
        return HOST
    if who := holder((given or "").removeprefix("Bearer "), session.settings.now):
        return who
    raise HTTPException(401, "That code does not open this table.", {"WWW-Authenticate": "Bearer"})


Member = Annotated[Who, Depends(member)]


async def host_only(who: Member) -> None:
    if who != HOST:
        raise HTTPException(403, "Only the computer that runs Overhand may do that.")
