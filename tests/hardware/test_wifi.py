"""WLED over Wi-Fi, against a stand-in on this machine, and its gamma either way."""

from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from overhand.app.devices.lighting import Scene
from overhand.hardware.device import Device, Kind, Plug
from overhand.hardware.errors import Trouble
from overhand.hardware.pixels import duties
from overhand.hardware.ports import Address
from overhand.hardware.wifi import host_in
from tests.hardware.standins import Painter, WledStrip
from tests.hardware.test_lights import stripes
from tests.hardware.uno import until


@contextmanager
def web_server(answer):
    class Handler(BaseHTTPRequestHandler):
        def reply(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body = answer(self.command, self.path, body)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = reply  # noqa: N815

        def log_message(self, *_):
            """It is quiet."""

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield Plug(Address(f"127.0.0.1:{server.server_port}"), Kind.WLED)
        server.shutdown()


@pytest.mark.parametrize(
    ("typed", "host"),
    [
        ("192.168.1.50", ("192.168.1.50", 80)),
        ("HTTP://WLED.local:81/", ("wled.local", 81)),
        ("COM3", None),
        ("/dev/tty.usbserial", None),
        ("wled.local:99999", None),
    ],
)
def test_an_address_is_told_from_a_port(typed, host):
    assert host_in(typed) == host


def test_a_strip_shows_each_frame_and_is_handed_back_as_it_was(tmp_path):
    painter = Painter()
    with WledStrip(tmp_path / "port", 40, cuts=(7,)) as strip, web_server(strip.answer) as plug:
        before = strip.pixels
        with Device(plug, painter):
            for shift in range(2):
                painter.frame = stripes(40, shift)
                until(lambda: strip.pixels == painter.frame)
        assert (strip.on, strip.bri, strip.pixels) == (True, 200, before)


@pytest.mark.parametrize("answer", [(200, b"<html>A printer</html>"), (302, b""), (200, b"{}")])
def test_something_else_at_that_address_is_named_and_sent_nothing(answer):
    methods = set()
    with (
        web_server(lambda method, *_: methods.add(method) or answer) as plug,
        Device(plug, Painter()) as device,
    ):
        assert until(lambda: device.status.trouble) == Trouble.BABBLING
        assert "not like WLED" in device.status.message
    assert methods == {"GET"}


@pytest.mark.parametrize("wifi", [False, True], ids=["serial", "Wi-Fi"])
@pytest.mark.parametrize(("leds", "paused"), [(60, True), (150, False), (300, False), (300, True)])
def test_dim_looks_stay_lit_through_the_gamma(tmp_path, leds, paused, wifi):
    frame = Scene(paused=paused).frame(leds, 0)
    wanted = [any(colour) for colour in duties(frame)]
    assert any(wanted)
    with (
        WledStrip(tmp_path / "port", leds) as strip,
        web_server(strip.answer) as plug,
        Device(plug if wifi else Plug(Address(strip.port), Kind.WLED), lambda _: frame) as device,
    ):
        until(lambda: device.status.connected)
        until(lambda: [any(colour) for colour in strip.duties] == wanted)
