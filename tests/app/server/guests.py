"""A page as the server sees it: nothing but requests."""

from tests.app.server.running import action, bearer, events


class Page:
    """On the host's own screen, or with a code."""

    def __init__(self, client, code=None):
        self._client, self.code, self._headers = client, code, bearer(code) if code else {}

    @property
    def screen(self):
        """None where the code opens nothing."""
        with self._client.stream("GET", "/api/screens", headers=self._headers) as response:
            return None if response.status_code == 401 else next(events(response))[1]

    @property
    def game(self):
        return self.screen["game"]

    def get(self, path, **query):
        query = query if "game" in query or path.startswith("setup/") else query | {"game": self.game["id"]}
        return self._client.get(f"/api/{path}", params=query, headers=self._headers).json()

    def post(self, path, **body):
        return self._client.post(f"/api/{path}", json=body, headers=self._headers).json()

    def do(self, **parts):
        return self.post("act", **action(self.game["id"], **parts))

    def filled_in(self, offer_id, *, overrule=False, **values):
        """The request that Done would send."""
        game = self.game["id"]
        offer = self.get("form", game=game, offer=offer_id)["offer"]
        command = offer["command"] | values
        return action(game, do="submit", command=command, token=offer["token"], overrule=overrule)

    def tap(self, offer_id, **values):
        assert self.post("act", **self.filled_in(offer_id, **values))["problem"] == ""

    def amend(self, number, problem="", **amendment):
        token = self.get("amendable", number=number)["move"]["token"]
        command = {"type": "amend", "number": number, **amendment}
        assert self.do(do="submit", command=command, token=token, overrule=True)["problem"] == problem

    @property
    def lines(self):
        return [line for move in reversed(self.get("history")["moves"]) for line in move["lines"]]
