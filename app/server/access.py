"""What a route asks for in order to learn who is calling: `Member`, `at_the_table` or `host_only`."""

from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request

from overhand.app.server.guard import from_own_machine
from overhand.app.session.codes import HOST, Who, holder
from overhand.app.session.session import Session
from overhand.app.session.setup import Setup
from overhand.engine.game import require


def part(name: str) -> Any:
    """One of the things that `assembly` put in the app's state."""

    async def found(request: Request) -> object:
        return getattr(request.app.state, name)

    return Depends(found)


TheSession = Annotated[Session, part("session")]
TheSetup = Annotated[Setup, part("setup")]


async def member(request: Request, session: TheSession) -> Who:
    """A code counts on the host's machine too, so a second window there can be a seat's private screen."""
    given = request.headers.get("authorization")
    if given is None and from_own_machine(request.scope):
        return HOST
    if who := holder((given or "").removeprefix("Bearer "), session.settings.now):
        return who
    raise HTTPException(401, "That code does not open this table.", {"WWW-Authenticate": "Bearer"})


Member = Annotated[Who, Depends(member)]


async def at_the_table(who: Member, session: TheSession) -> None:
    require(not session.is_waiting(who), "Another game is on the table.")


async def host_only(who: Member) -> None:
    if who != HOST:
        raise HTTPException(403, "Only the computer that runs Overhand may do that.")
