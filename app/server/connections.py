"""A limit on open connections that one careless device cannot use to shut the others out."""

import asyncio
from collections import Counter
from typing import ClassVar

from uvicorn.protocols.http.h11_impl import H11Protocol

# macOS lets a program have 256 files open.
MOST_CONNECTIONS = 200


class Connection(H11Protocol):
    """Past the limit, the machine that holds the most loses its oldest. A page connects again by itself.

    Uvicorn takes a protocol class as its `http` setting. This one adds to it by asyncio's interface alone.
    """

    # Of every listener in this process, oldest first, with the machine at the other end.
    open: ClassVar[dict["Connection", tuple[str, asyncio.Transport]]] = {}

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.open[self] = (transport.get_extra_info("peername") or [""])[0], transport
        if len(self.open) > MOST_CONNECTIONS:
            share = Counter(machine for machine, _ in self.open.values())
            max(self.open, key=lambda it: share[self.open[it][0]]).hang_up()

    def connection_lost(self, exc: Exception | None) -> None:
        self.open.pop(self, None)
        super().connection_lost(exc)

    def hang_up(self) -> None:
        """Unlike closing, this does not wait for a sleeping phone to take what is left to send."""
        self.open.pop(self)[1].abort()


def hang_up_at(listening: tuple[str, int]) -> None:
    """Cut off whoever is still connected to a listener."""
    for connection, (_, transport) in list(Connection.open.items()):
        address, port = transport.get_extra_info("sockname")[:2]
        if port == listening[1] and listening[0] in (address, "0.0.0.0"):
            connection.hang_up()
