"""Lights and shuffler from the pages. The firmware keeps real time, so it has tests of its own."""

import os
from contextlib import closing

import pytest
from playwright.sync_api import expect

from overhand.app.devices.virtual import VirtualMotors
from overhand.app.server.assembly import demonstration
from overhand.hardware import device
from overhand.hardware.board import Board
from overhand.hardware.pixels import BLACK
from overhand.hardware.shuffle import Run
from tests.app.server.running import Overhand, serving, until
from tests.browser.screens import LONG_NAMES

SIZES = ["tv", "tablet", "phone"]


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    """A tap waits for the shuffler, and an outcome for the test, however busy the machine is."""
    monkeypatch.setattr("overhand.hardware.shuffle._TAP_SECONDS", float("inf"))
    monkeypatch.setattr("overhand.app.devices.shuffler._PASSING_SECONDS", float("inf"))


class Bench:
    """A board on a port that nothing is sent to. Its motors run until they are stopped."""

    def __init__(self, monkeypatch):
        self._ends = os.openpty()
        self.port = os.ttyname(self._ends[1])
        self.lit, self.runs, self.answers = [], 0, True
        monkeypatch.setitem(device._DRIVERS, device.Kind.OVERHAND, self._driver)

    def _driver(self, leds):
        board = Board(leds)
        board.connect = lambda link: setattr(self, "_link", link)
        board.show = lambda frame: self._show(board.shuffle, frame)
        board.leave = lambda: None
        return board

    def _show(self, shuffle, frame):
        if not self.answers:
            raise self._link.unanswered("an Overhand board", "Unplug it and plug it in again.")
        self.lit = [led for led, colour in enumerate(frame) if colour != BLACK]
        if shuffle.take_tap():
            shuffle.report(Run.RUNNING)
            self.runs += 1
        if shuffle.take_stop() and shuffle.run == Run.RUNNING:
            shuffle.report(Run.STOPPED)
        shuffle.report(rested=not shuffle.run.under_way)

    def close(self):
        for end in self._ends:
            os.close(end)


def connect(screen, port):
    lights = screen.page.get_by_role("region", name="Lights")
    lights.get_by_label("Port").select_option("another")
    lights.get_by_label("Path", exact=True).fill(port)
    lights.get_by_label("Overhand board").check()
    lights.get_by_label("Number of LEDs").fill("30")
    screen.inspect("devices-empty", SIZES)
    lights.get_by_role("button", name="Connect").click()
    expect(lights).to_contain_text("Connected: 30 LEDs")
    shuffler = screen.page.get_by_role("region", name="Shuffler")
    shuffler.get_by_label("Port").select_option(port)
    shuffler.get_by_role("button", name="Connect").click()
    shuffler.get_by_label("Runs for").fill("8")
    expect(shuffler).to_contain_text("Runs for 8 seconds")


def test_set_up_assign_seats_shuffle_stop_and_lose_the_board(open_screen, recogniser, tmp_path, monkeypatch):
    with closing(Bench(monkeypatch)) as board, Overhand(tmp_path, recogniser) as overhand:
        overhand.setup.start("sex-magic", [{"name": name, "gender": "neither"} for name in LONG_NAMES], {})
        host = open_screen(overhand.url + "#devices")
        connect(host, board.port)

        host.button("Assign seats").click()
        host.button("More stretches").click()
        owners = [*LONG_NAMES[:1:-1], None, *LONG_NAMES[:2]]
        for stretch, owner in enumerate(owners):
            until(lambda stretch=stretch: board.lit == list(range(stretch * 5, stretch * 5 + 5)))
            if owner is None:
                host.inspect("devices-asking", SIZES)
            host.button(owner or "Nobody’s").dblclick()
        until(lambda: board.lit == [*range(15), *range(20, 30)])
        assert overhand.session.settings.now.devices.owners == tuple(owners)
        host.shows(".owners", "Dark")
        host.inspect("devices-connected", SIZES)

        phone = open_screen(f"{overhand.url}#code={overhand.code(1)}", "phone")
        host.page.get_by_role("link", name="To the table").click()
        host.shows(".notices", "Time to shuffle")
        host.inspect("shuffle-offered", SIZES)
        phone.button("Menu").click()
        assert not board.runs
        host.button("Shuffle").click()
        until(lambda: board.runs == 1)
        phone.button("Stop the shuffler").click()
        host.shows(".notices", "was stopped")

        phone.page.get_by_role("dialog").get_by_role("button", name="Shuffle", exact=True).click()
        until(lambda: board.runs == 2)
        expect(host.button("Stop the shuffler")).to_be_visible()
        board.answers = False
        host.shows(".notices", "It is not known whether the shuffler ran")
        host.shows(".device-trouble", "Lights and shuffler: The device on")
        host.inspect("shuffle-unknown", SIZES)
        host.button("Play without").click()
        host.button("OK").click()
        expect(host.page.locator(".device-notice")).to_have_count(0)
        assert board.runs == 2
        for screen in (host, phone):
            screen.page.goto("about:blank")


def test_a_command_in_a_message_is_set_as_code(open_screen, recogniser, tmp_path):
    with Overhand(tmp_path, recogniser) as overhand:
        screen = open_screen(overhand.url + "#devices")
        shuffler = screen.page.get_by_role("region", name="Shuffler")
        shuffler.get_by_label("Port").select_option("another")
        shuffler.get_by_label("Path", exact=True).fill(str(tmp_path / "unplugged"))
        shuffler.get_by_role("button", name="Connect").click()
        screen.shows(".connection code", "overhand device list")
        expect(shuffler).not_to_contain_text("`")
        screen.page.close()


def test_the_demo_has_virtual_lights_and_a_virtual_shuffler(open_screen, recogniser, monkeypatch):
    tick, now = VirtualMotors.tick, 0
    monkeypatch.setattr(VirtualMotors, "tick", lambda motors, _: tick(motors, now))
    with demonstration(recogniser) as app, serving(app) as port:
        screen = open_screen(f"http://127.0.0.1:{port}/")
        for light in ("spotlight", "challenger"):
            expect(screen.page.locator(f'.strip [data-light="{light}"]')).to_have_count(1)
        screen.button("Take over").click()
        screen.inspect("virtual-lights", ["tv", "upright", "phone"])
        screen.page.locator(".virtual").get_by_role("button", name="Shuffle").click()
        expect(screen.page.locator(".riffle.running")).to_be_visible()
        screen.inspect("virtual-shuffling")
        until(lambda: app.state.devices.rig.view().shuffler.run == Run.RUNNING)
        now = 60
        screen.shows(".notices", "The shuffler has run")
        screen.page.goto("about:blank")
