"""The FastAPI application, and running it until Ctrl-C."""

import asyncio
import mimetypes
import socket
import webbrowser
from contextlib import suppress
from threading import Thread

import uvicorn
from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from overhand.app.server import table_routes
from overhand.app.server.connections import Connection
from overhand.app.server.guard import Guard
from overhand.app.server.network import lan_addresses
from overhand.app.server.replies import Reply
from overhand.app.server.screen import PAGES
from overhand.app.server.streams import Streams
from overhand.engine.errors import BadInputError
from overhand.engine.model import malformed

LARGEST_REQUEST = 256 * 1024

# The Windows registry can name another type for these, and browsers then refuse the modules.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


async def _refused(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse(Reply.refusing(error).model_dump())


async def _not_saved(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": f"Nothing was changed. {error}"}, 507)


async def _malformed(_: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    # The first part of the place says only that it is in the body, or in the query.
    reply = Reply.refusing(malformed({**first, "loc": first["loc"][1:]}))
    return JSONResponse({"detail": reply.problem, **reply.model_dump()}, 422)


def build(*routers: APIRouter, lan: bool = False) -> FastAPI:
    """The routes alone, which is enough for their schema."""
    app = FastAPI(
        title="Overhand",
        openapi_url=None,
        max_body_size=LARGEST_REQUEST,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.lan = lan
    app.add_middleware(Guard, lan=lan)
    app.add_exception_handler(BadInputError, _refused)
    app.add_exception_handler(OSError, _not_saved)
    app.add_exception_handler(RequestValidationError, _malformed)
    for router in (table_routes.anyone, table_routes.members, table_routes.host, *routers):
        app.include_router(router)
    app.mount("/", StaticFiles(directory=PAGES, html=True, follow_symlink=True))
    return app


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        config = uvicorn.Config(
            app,
            log_level="error",
            http=Connection,
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)
        self._streams: Streams = app.state.streams

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # A stream never ends by itself, and one whose reader is asleep cannot even be told to.
        self._streams.end_all()
        asyncio.get_running_loop().call_later(1, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def serve(app: FastAPI, listener: socket.socket, *, browser: bool, page: str = "") -> None:
    port = listener.getsockname()[1]
    address = f"http://127.0.0.1:{port}/"
    print(f"Overhand is at {address} (Ctrl-C stops it)", flush=True)
    if app.state.lan:
        others = " or ".join(f"http://{ip}:{port}/" for ip in lan_addresses())
        joining = f"Other devices join at {others} with a code from set-up."
        print(joining if others else "This computer is not on a network yet.", flush=True)
    if browser:
        Thread(target=webbrowser.open, args=(address + page,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        Server(app).run([listener])
