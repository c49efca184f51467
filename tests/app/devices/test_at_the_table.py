"""The devices with a running server."""

import json
from pathlib import Path

import httpx
import pytest

from overhand.app.device_choices import Choice, Choices
from overhand.app.server.assembly import real_table
from overhand.app.settings import SettingsFile
from overhand.hardware import device
from overhand.hardware.device import Kind
from tests.app.devices.test_rig import tints
from tests.app.server.running import PATIENCE, Overhand, action, bearer, events, until
from tests.engine.tables import SHAPERS
from tests.hardware.standins import AdalightStrip, Pty, WledStrip

GOLDEN = Path(__file__).with_name("settings-1.json")


class Host:
    def __init__(self, overhand, http):
        self.overhand, self.http = overhand, http

    def post(self, path, **body):
        response = self.http.post(f"{self.overhand.url}api/{path}", json=body)
        assert response.json() == {"problem": "", "field": [], "warnings": []}

    @property
    def screen(self):
        with self.http.stream("GET", f"{self.overhand.url}api/screens") as response:
            return next(events(response))[1]

    def do(self, **parts):
        self.post("act", **action(self.overhand.session.game_id, **parts))

    def tap(self, offer_id):
        [offer] = [it for it in self.screen["game"]["view"]["offers"] if it["id"] == offer_id]
        self.do(do="submit", command=offer["command"], token=offer["token"])

    def win_a_scene(self):
        self.post("setup/start", game="sex-magic", seats=SHAPERS, rules={})
        for seat, (left, right) in enumerate([("KS", "9H"), ("8S", "10H"), ("2S", "3H")]):
            self.do(do="lay", area=f"left-{seat}", faces=left)
            self.do(do="lay", area=f"right-{seat}", faces=right)
        self.tap("start_round")
        self.do(do="lay", area="difficulty", faces="7S 9D 10C")
        self.do(do="lay", area="played", faces="8H 10S JD")
        return self.screen["game"]["view"]["tally"]


@pytest.fixture
def host(tmp_path, recogniser):
    with Overhand(tmp_path / "data", recogniser) as overhand, httpx.Client(timeout=PATIENCE) as http:
        yield Host(overhand, http)


def test_pages_and_tally_answer_while_devices_have_stopped_reading(host, tmp_path, monkeypatch):
    before = host.win_a_scene()
    # With no time limit the write never returns, so anything that waited for it would never answer either.
    monkeypatch.setattr("overhand.hardware.link._WRITE_SECONDS", None)
    monkeypatch.setattr("overhand.hardware.adalight.packet", lambda _: bytes(1_000_000))
    with Pty(tmp_path / "lights") as lights, Pty(tmp_path / "board") as board:
        host.post("setup/devices/choose", role="lights", choice={"port": lights.port, "driver": "adalight"})
        host.post("setup/devices/choose", role="shuffler", choice={"port": board.port})
        until(lambda: "does not answer" in host.screen["devices"]["board"]["message"])
        until(lights.read, "the write to begin")

        assert host.win_a_scene() == before and before["outcome"] == "win"
        for path in ("", "api/health", "api/table", "api/setup/devices"):
            assert host.http.get(host.overhand.url + path).status_code == 200
        host.post("pause", paused=True)
        host.post("shuffler/stop")
        assert host.screen["devices"]["lights"] == {"connected": False, "message": "", "leds": 0}
    until(lambda: "Plug" in host.screen["devices"]["lights"]["message"])


def test_devices_and_seats_are_remembered_and_a_restart_runs_no_motor(host, tmp_path, uno):
    with WledStrip(tmp_path / "port", 30) as strip:
        host.post("setup/devices/choose", role="lights", choice={"port": strip.port, "driver": "wled"})
        host.post("setup/devices/choose", role="shuffler", choice={"port": uno.port})
        host.post("setup/devices/adjust", owners=["Bo", "Cy", "Ana"], shuffle_seconds=8)
        host.win_a_scene()
        until(lambda: tints(strip)[2] == "green")
        until(lambda: host.screen["devices"]["shuffler"]["ready"])
        ticket = host.screen["devices"]["shuffler"]["ticket"]
        host.post("shuffler/start", ticket=ticket)
        until(lambda: uno.running)

        host.overhand.__exit__()
        assert set(strip.pixels) == {strip.EFFECT}
        until(lambda: not uno.running)
        assert uno.runs[0][1] - uno.runs[0][0] < 7900

        host.overhand.__enter__()
        until(lambda: host.screen["devices"]["shuffler"]["ready"])
        host.post("shuffler/start", ticket=ticket)
        host.tap("undo")
        host.win_a_scene()
        until(lambda: tints(strip)[2] == "green")
        assert len(uno.runs) == 1


def test_a_seat_may_stop_the_shuffler_but_not_choose_a_port(host, tmp_path):
    host.win_a_scene()
    url, seat = f"{host.overhand.url}api/", bearer(host.overhand.code(0))
    choice = {"role": "lights", "choice": {"port": str(tmp_path / "port"), "driver": "wled"}}
    assert host.http.post(url + "setup/devices/choose", json=choice, headers=seat).status_code == 403
    assert host.http.get(url + "setup/devices", headers=seat).status_code == 403
    assert host.http.post(url + "shuffler/stop", headers=seat).status_code == 200
    assert host.http.post(url + "shuffler/stop", headers=bearer("wrong")).status_code == 401
    assert host.screen["devices"]["lights"] is None


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("choose", {"role": "lights", "choice": {"port": "a\0b"}}),
        ("choose", {"role": "shuffler", "choice": {"port": "nowhere", "driver": "wled"}}),
        ("adjust", {"shuffle_seconds": 9}),
        ("adjust", {"brightness": 2}),
        ("ask", {"stretch": 3, "count": 3}),
    ],
)
def test_bad_choices_change_nothing(host, path, body):
    answer = host.http.post(f"{host.overhand.url}api/setup/devices/{path}", json=body).json()
    assert answer.get("problem") or answer["detail"]
    assert host.overhand.session.settings.now.devices == Choices()


def test_a_flag_replaces_the_remembered_port_before_it_is_opened(tmp_path, recogniser, monkeypatch):
    opened, link = [], device.Link
    monkeypatch.setattr(
        device, "Link", lambda path, *more, **named: opened.append(path) or link(path, *more, **named)
    )
    file = tmp_path / "settings.json"
    SettingsFile(file).change(devices=Choices(lights=Choice(port=str(tmp_path / "old"))))
    with (
        AdalightStrip(tmp_path / "port", 4) as strip,
        real_table(
            tmp_path, recogniser, rechoose=lambda old: old.with_flags(strip.port, Kind.ADALIGHT, 4, None)
        ),
    ):
        until(lambda: any(strip.pixels[0]))
    assert opened == [strip.port] == [SettingsFile(file).now.devices.lights.port]


def test_remembered_devices_of_format_1_are_still_read():
    devices = SettingsFile(GOLDEN).now.devices
    assert devices.model_dump(mode="json") == json.loads(GOLDEN.read_bytes())["devices"]
    assert devices.shuffler.plug.address.serial_number == "7563830333"
