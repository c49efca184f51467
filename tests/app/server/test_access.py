"""Nobody where they don't belong. Another machine is played by an in-process client with another address."""

import asyncio
import re

import httpx
import pytest

from overhand.app.demo.routes import demonstration
from overhand.app.server import guard
from overhand.app.server.streams import STREAMS_PER_CODE
from overhand.app.server.web import LARGEST_REQUEST
from tests.app.server.running import Overhand, action, bearer, events
from tests.engine.tables import SHAPERS, deal, tap

FOR_ANYONE = {"/api/health"}
FOR_MEMBERS = {"/api/screens", "/api/act", "/api/pause"}
FOR_MEMBERS |= {"/api/shuffler/start", "/api/shuffler/stop", "/api/shuffler/dismiss"}


def from_afar(app, method, path, **options):
    """The status of a request from another machine. It is handed straight to the app, over no network."""
    transport = httpx.ASGITransport(app, client=("192.0.2.9", 5000))
    request = httpx.Request(method, f"http://192.0.2.1:8737{path}", **options)
    return asyncio.run(transport.handle_async_request(request)).status_code


def routes(app):
    paths = app.openapi()["paths"]
    return [(method, re.sub(r"\{.*?\}", "0", path)) for path, methods in paths.items() for method in methods]


def test_without_a_code_every_route_refuses_another_machine(overhand):
    before = overhand.session.settings.now
    guarded = [route for route in routes(overhand.app) if route[1] not in FOR_ANYONE]
    assert len(guarded) > 12
    for method, path in guarded:
        for headers in ({}, bearer(""), bearer("0123456789"), {"X-Forwarded-For": "127.0.0.1"}):
            assert from_afar(overhand.app, method, path, headers=headers, json={}) == 401, path
    assert overhand.session.settings.now == before


@pytest.mark.parametrize("seat", [None, 0])
def test_a_code_opens_none_of_the_hosts_routes(overhand, seat):
    headers = bearer(overhand.code(seat))
    for method, path in routes(overhand.app):
        if path not in FOR_ANYONE | FOR_MEMBERS:
            assert from_afar(overhand.app, method, path, headers=headers, json={}) == 403, path
    assert from_afar(overhand.app, "post", "/api/pause", headers=headers, json={"paused": True}) == 200


def test_without_lan_another_machine_gets_nothing(tmp_path, recogniser):
    with Overhand(tmp_path, recogniser) as overhand, demonstration(recogniser) as demo:
        for app in (overhand.app, demo):
            headers = bearer(overhand.code(None)) | {"Host": "localhost"}
            for method, path in [("get", "/"), *routes(app)]:
                assert from_afar(app, method, path, headers=headers) == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:1"}, 200),
        ({"Host": "example.test"}, 400),
        ({"Host": "127.0.0.1.example.test:80"}, 400),
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"X-Forwarded-For": "192.0.2.9"}, 401),
    ],
)
def test_another_site_is_refused(client, headers, status):
    assert client.get("/api/table", headers=headers).status_code == status


def test_there_is_no_page_that_loads_from_a_cdn(client):
    assert [client.get(path).status_code for path in ("/docs", "/redoc", "/openapi.json")] == [404] * 3
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]


def test_a_seat_cannot_act_as_another(overhand, client):
    referee, game = overhand.session.referee, overhand.session.game_id
    deal(referee, "KS/9H", "8S/10H", "2S/3H")
    tap(referee, "start_round")
    referee.lay("difficulty", "7S")
    view = referee.view()
    thanks, piece = view.offer("thank_you"), view.areas[0].pieces[0]
    for attempt in (
        action(game, do="submit", command=thanks.command, token=thanks.token),
        action(game, do="lay", area="difficulty", faces="2S"),
        action(game, do="correct", piece=piece.id, face="2S"),
        action(game, do="clear", area="difficulty"),
    ):
        assert client.post("/api/act", json=attempt, headers=bearer(overhand.code(0))).json()["problem"]
    assert referee.view() == view
    attempt = action(game, do="submit", command=thanks.command, token=thanks.token)
    assert not client.post("/api/act", json=attempt, headers=bearer(overhand.code(1))).json()["problem"]


def test_a_guest_is_sent_no_code_and_nothing_of_the_picture(overhand, client):
    with client.stream("GET", "/api/screens", headers=bearer(overhand.code(1))) as response:
        _, screen = next(events(response))
    assert (screen["role"], screen["seat"], screen["framing"]) == ("seat", 1, None)
    assert {offer["seat"] for offer in screen["game"]["view"]["offers"]} == {None, 1}
    assert not any(overhand.code(seat) in str(screen) for seat in (None, 0, 1, 2))


def test_a_revoked_code_loses_its_open_stream(overhand, client):
    headers = bearer(overhand.code(1))
    with client.stream("GET", "/api/screens", headers=headers) as response:
        stream = events(response)
        next(stream)
        client.post("/api/setup/revoke", json={"seat": 1})
        assert [name for name, _ in stream] == ["revoked"]
    assert client.get("/api/screens", headers=headers).status_code == 401


def test_codes_outlast_a_restart_but_seats_codes_not_the_game(overhand):
    codes = [overhand.code(seat) for seat in (None, 0)]
    overhand.restart()
    assert [overhand.code(seat) for seat in (None, 0)] == codes
    overhand.setup.start("sex-magic", SHAPERS, {})
    assert overhand.code(None) == codes[0]
    assert overhand.code(0) != codes[1]


def test_the_oldest_stream_of_a_code_makes_way(overhand, client):
    request = client.build_request("GET", "/api/screens", headers=bearer(overhand.code(0)))
    responses = [client.send(request, stream=True)]
    oldest = events(responses[0])
    next(oldest)
    responses += [client.send(request, stream=True) for _ in range(STREAMS_PER_CODE)]
    assert [name for name, _ in oldest] == ["replaced"]
    for response in responses:
        response.close()


def test_a_flood_is_refused_and_the_host_is_not(overhand, client, monkeypatch):
    monkeypatch.setattr(guard, "REQUESTS_A_SECOND", 0.001)
    monkeypatch.setattr(guard, "BURST", 2.5)
    assert [from_afar(overhand.app, "get", "/api/health") for _ in range(4)] == [200, 200, 200, 429]
    assert [client.get("/api/health").status_code for _ in range(4)] == [200] * 4


def test_a_request_past_the_limit_is_refused(client):
    assert client.post("/api/pause", json={"paused": "x" * LARGEST_REQUEST}).status_code == 413
