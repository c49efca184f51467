"""A limit on open connections that one careless device cannot use to shut the others out."""

import asyncio
import time
from collections import Counter

from uvicorn.protocols.http.h11_impl import H11Protocol

# macOS lets a program have 256 files open.
MOST_CONNECTIONS = 200


class Connection(H11Protocol):
    """Past the limit, the machine that holds the most loses its oldest. A page connects again by itself."""

    hung_up = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.machine, self.since = self.client and self.client[0], time.monotonic()
        held = [it for it in self.connections if isinstance(it, Connection) and not it.hung_up]
        if len(held) > MOST_CONNECTIONS:
            share = Counter(it.machine for it in held)
            min(held, key=lambda it: (-share[it.machine], it.since)).hang_up()

    def hang_up(self) -> None:
        """Unlike closing, this does not wait for a sleeping phone to take what is left to send."""
        self.hung_up = True
        self.transport.abort()
