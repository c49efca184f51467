"""The listeners by which other devices join. They open and close while the game goes on."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from overhand.app.server import network
from overhand.app.server.connections import Connection, hang_up_at

# HTTPS is served this far above the main port, which leaves the next one to the demo.
SECURE_PORTS_UP = 10


class Listener(uvicorn.Server):
    def __init__(self, app: FastAPI, certificate: Path | None = None) -> None:
        config = uvicorn.Config(
            app,
            log_level="error",
            http=Connection,
            ws="none",
            lifespan="off",
            # On Windows the default loop stops listening for good if a phone drops out as it connects.
            loop="asyncio:SelectorEventLoop",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
            ssl_certfile=certificate,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # A stream never ends by itself, and one whose reader is asleep cannot even be told to.
        for listening in sockets or ():
            asyncio.get_running_loop().call_later(1, hang_up_at, listening.getsockname())
        await super().shutdown(sockets)


class _Door(Listener):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C is for the main listener, which closes the others."""
        yield


class Doors:
    """Its coroutines run on the main listener's loop."""

    def __init__(self, app: FastAPI, folder: Path) -> None:
        self._app, self._folder = app, folder
        self.main: tuple[str, int] = ("127.0.0.1", 0)
        self.addresses: list[str] = []
        self.secure_port: int | None = None
        self._open: dict[str, tuple[_Door, asyncio.Task[None]]] = {}
        self._changing = asyncio.Lock()

    def _serve(self, name: str, listening: socket.socket, certificate: Path | None = None) -> None:
        door = _Door(self._app, certificate)
        self._open[name] = door, asyncio.create_task(door.serve([listening]))

    def _secure_socket(self) -> socket.socket:
        with suppress(OSError, OverflowError):
            return network.listen_at(network.EVERYWHERE, self.main[1] + SECURE_PORTS_UP)
        return network.listen_at(network.EVERYWHERE, 0)

    def _listens_at(self, address: str) -> bool:
        if self.main[0] != network.EVERYWHERE and address not in self._open:
            try:
                self._serve(address, network.listen_at(address, self.main[1]))
            except OSError:
                return False
        return True

    async def follow(self) -> None:
        """Listen on the network, at the addresses that this machine has now, or else stop."""
        async with self._changing:
            if not self._app.state.lan:
                await self.close()
                return
            found = await asyncio.to_thread(network.lan_addresses)
            self.addresses = [address for address in found if self._listens_at(address)]
            if "https" not in self._open:
                # It is slow to import, and most evenings need no certificate.
                from overhand.app.server.certificate import certificate_for

                certificate = certificate_for(self._folder, self.addresses, datetime.now(UTC))
                listening = self._secure_socket()
                self.secure_port = listening.getsockname()[1]
                self._serve("https", listening, certificate)

    async def close(self) -> None:
        closing, self._open, self.addresses, self.secure_port = self._open.values(), {}, [], None
        for door, _ in closing:
            while not door.started:
                await asyncio.sleep(0.01)
            door.should_exit = True
        await asyncio.gather(*(task for _, task in closing))
