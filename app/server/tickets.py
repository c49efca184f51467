"""A browser's EventSource sends no header, and a code must stay out of addresses. So it shows a ticket."""

import secrets

from overhand.app.session.codes import Who

_MOST_KEPT = 100


class Tickets:
    """Each opens one stream, once."""

    def __init__(self) -> None:
        self._unused: dict[str, Who] = {}

    def issue(self, who: Who) -> str:
        ticket = secrets.token_urlsafe()
        self._unused = dict([*self._unused.items(), (ticket, who)][-_MOST_KEPT:])
        return ticket

    def redeem(self, ticket: str) -> Who | None:
        return self._unused.pop(ticket, None)
