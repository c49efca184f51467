"""Each way in which a device can fail is named, with what to do, and is recovered from."""

import errno
import os
from contextlib import ExitStack
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from overhand.hardware import adalight, ports
from overhand.hardware.device import Device, Kind, Plug
from overhand.hardware.errors import DeviceError, Trouble
from overhand.hardware.link import Link
from overhand.hardware.ports import Address, identify, list_ports, locate
from tests.hardware.standins import AdalightStrip, Babbler, Painter, Pty, WledStrip
from tests.hardware.uno import be_patient, until


def refusal(path):
    with pytest.raises(DeviceError) as caught:
        Link(str(path))
    assert str(path) in str(caught.value)
    return caught.value


def test_a_path_that_is_no_port_is_refused_untouched(tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert refusal(tmp_path / "gone").trouble == Trouble.MISSING
    assert refusal(tmp_path / "notes").trouble == refusal(tmp_path).trouble == Trouble.UNSUITABLE
    assert refusal(f"spy://{tmp_path}/notes?file={tmp_path}/notes").trouble == Trouble.MISSING
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_busy_port(tmp_path):
    with Pty(tmp_path / "port") as pty:
        first = Link(pty.port)
        assert refusal(pty.port).trouble == Trouble.BUSY
        first.close()
        Link(pty.port, dtr=False).close()


def test_a_forbidden_port(tmp_path, monkeypatch):
    # File modes do not stop root, who often runs the tests.
    def forbid(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patched:
        patched.setattr(os, "open", forbid)
        error = refusal(tmp_path / "port")
    assert error.trouble == Trouble.FORBIDDEN and "dialout" in str(error)


def test_silent_and_babbling_devices(tmp_path, monkeypatch):
    cases = [(Pty, Kind.WLED), (Pty, Kind.OVERHAND), *((Babbler, kind) for kind in Kind)]
    with ExitStack() as stack:
        # Side by side, since each takes the whole of its greeting time.
        peers = [stack.enter_context(peer(tmp_path / str(at))) for at, (peer, _) in enumerate(cases)]
        # Adalight takes silence for consent, so its time passes only as the babbler babbles.
        babbler = peers[cases.index((Babbler, Kind.ADALIGHT))]
        monkeypatch.setattr(adalight, "time", SimpleNamespace(monotonic=lambda: babbler.bursts / 100))
        devices = [
            stack.enter_context(Device(Plug(Address(peer.port), kind), Painter()))
            for peer, (_, kind) in zip(peers, cases, strict=True)
        ]
        until(lambda: [it.status.trouble for it in devices] == [Trouble.SILENT] * 2 + [Trouble.BABBLING] * 3)


def test_a_port_that_stops_taking_data(tmp_path):
    with Pty(tmp_path / "port") as pty:
        link = Link(pty.port)
        with pytest.raises(DeviceError, match="stopped taking data") as caught:
            link.write(bytes(1_000_000))
        link.close()
    assert caught.value.trouble == Trouble.SLOW


@pytest.mark.parametrize(("peer", "kind"), [(AdalightStrip, Kind.ADALIGHT), (WledStrip, Kind.WLED)])
def test_a_device_that_returns_gets_the_lights_of_now(tmp_path, peer, kind):
    path, painter = tmp_path / "port", Painter([(255, 0, 0)] * 3)
    with Device(Plug(Address(str(path)), kind, 3), painter) as device:
        until(lambda: device.status.trouble == Trouble.MISSING)
        with peer(path, 3) as strip:
            until(lambda: strip.pixels[2][0] > 100 and device.status.connected)
        until(lambda: device.status.trouble in (Trouble.UNPLUGGED, Trouble.MISSING))
        assert "Plug" in device.status.message
        painter.frame = [(0, 0, 255)] * 3
        with peer(path, 3) as strip:
            until(lambda: strip.pixels[2][2] > 100 and device.status.connected)


def test_wled_that_stalls_and_comes_back_is_still_restored_to_its_owners_brightness(tmp_path, monkeypatch):
    be_patient(monkeypatch)
    with WledStrip(tmp_path / "port", 3) as strip:
        with Device(Plug(Address(strip.port), Kind.WLED), Painter()) as device:
            until(lambda: device.status.connected)
            strip.reading = False
            until(lambda: device.status.trouble == Trouble.SILENT)
            strip.reading = True
            until(lambda: device.status.connected)
        assert strip.bri == 200


def test_a_remembered_device_is_followed_and_a_stranger_on_its_path_is_left_alone(tmp_path, monkeypatch):
    def plug_in(**devices):
        found = [
            SimpleNamespace(
                device=str(tmp_path / name), vid=vid, pid=0x43, serial_number=number, description=""
            )
            for name, (vid, number) in devices.items()
        ]
        monkeypatch.setattr(ports, "comports", lambda: found)

    plug_in(a=(0x2341, "7563830333"), b=(0x10C4, "0001"))
    assert list_ports()[0].description == "Arduino Uno"
    uno, clone = identify(str(tmp_path / "a")), identify(str(tmp_path / "b"))
    assert (locate(uno), locate(clone)) == (uno.path, clone.path)

    plug_in(a=(0x10C4, "0001"), b=(0x2341, "7563830333"))
    assert locate(uno) == clone.path
    with pytest.raises(DeviceError, match="choose its port again"):
        locate(clone)

    plug_in(a=(0x2341, "5555555555"))
    with pytest.raises(DeviceError):
        locate(uno)


def test_a_device_is_still_found_when_a_port_is_pulled_out_in_mid_listing(tmp_path, monkeypatch):
    port = SimpleNamespace(device=str(tmp_path / "a"), vid=1, pid=2, serial_number=None, description="")
    # This is how pyserial fails on a port whose files have just gone.
    listings = Mock(side_effect=[TypeError("int() can't convert non-string with explicit base"), [port]])
    monkeypatch.setattr(ports, "comports", listings)
    assert locate(Address(port.device, "0001:0002")) == port.device
