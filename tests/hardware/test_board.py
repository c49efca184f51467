"""The real driver, on its thread, with the shipped firmware."""

import time

import pytest

from overhand.hardware import protocol
from overhand.hardware.device import Device, Kind, Plug
from overhand.hardware.ports import Address
from overhand.hardware.protocol import Wire
from overhand.hardware.shuffle import Run, Shuffle
from tests.hardware.standins import BLACK, Painter
from tests.hardware.uno import until

RETRY_SECONDS = protocol._RETRY_SECONDS
LIT = [(128, 0, 0), (0, 0, 128)] * 5


def connected(uno, painter=None):
    painter = painter or Painter([(255, 0, 0), (0, 0, 255)] * 5)
    return Device(Plug(Address(uno.port), Kind.OVERHAND, 10), painter)


def start(device, seconds):
    until(lambda: device.shuffle.ready)
    assert device.shuffle.start(seconds)


def expect_losses(monkeypatch):
    """On a line that loses bytes, the driver must send again as soon as it really would."""
    monkeypatch.setattr(protocol, "_RETRY_SECONDS", RETRY_SECONDS)


def ended(device):
    until(lambda: not device.shuffle.run.under_way)
    return device.shuffle.run


def test_a_run_outlasts_the_heartbeat_a_stop_ends_one_and_so_does_closing(uno):
    with connected(uno) as device:
        start(device, 1.5)
        assert not device.shuffle.start(1.5)
        assert ended(device) == Run.FINISHED
        assert not device.shuffle.start(1.5)
        start(device, 8)
        until(lambda: uno.running)
        device.shuffle.stop()
        assert ended(device) == Run.STOPPED
        start(device, 8)
        until(lambda: len(uno.runs) == 3)
    assert device.shuffle.run == Run.STOPPED
    until(lambda: not uno.running and uno.pixels == [BLACK] * 10)
    assert uno.runs[0][1] - uno.runs[0][0] == pytest.approx(1500, abs=10)


def test_after_a_reset_the_outcome_is_unknown_the_lights_return_and_nothing_runs(uno):
    with connected(uno) as device:
        start(device, 8)
        until(lambda: uno.running and uno.pixels == LIT)
        reset_at = uno.do("reset")
        assert ended(device) == Run.UNKNOWN
        until(lambda: uno.times("pixels")[-1] > reset_at and uno.pixels == LIT and device.shuffle.ready)
        uno.wait(500)
        assert len(uno.runs) == 1 and not uno.running


def test_a_shuffle_whose_answer_is_lost_in_a_reset_is_not_sent_again(uno, monkeypatch):
    attempt = Wire.attempt

    def unlucky(wire, request_id, command):
        words = attempt(wire, request_id, command)
        if command.startswith("SHUFFLE"):
            until(lambda: uno.running)
            uno.do("reset")
            # The banner is lost as well, so only the firmware stands between the retry and the motors.
            next(line for line in wire.link.lines(20) if b"BOOT" in line)
            return None
        return words

    monkeypatch.setattr(Wire, "attempt", unlucky)
    with connected(uno) as device:
        start(device, 8)
        assert ended(device) == Run.UNKNOWN
        uno.wait(500)
    assert len(uno.runs) == 1


def test_a_host_that_freezes_learns_that_the_run_was_cut_short(uno):
    def freezing(leds):
        if uno.running:
            uno.wait(1100)
        return Painter()(leds)

    with connected(uno, freezing) as device:
        start(device, 8)
        assert ended(device) == Run.CUT_SHORT


def test_a_cable_cut_in_mid_run_leaves_the_outcome_unknown_and_a_reconnection_starts_nothing(
    uno, monkeypatch
):
    with connected(uno) as device:
        start(device, 8)
        until(lambda: uno.running)
        expect_losses(monkeypatch)
        heard = len(uno.times("line"))
        until(lambda: len(uno.times("line")) > heard + 4)
        uno.do("noise 500")
        uno.wait(1100)
        assert ended(device) == Run.UNKNOWN
        assert until(lambda: device.status.trouble) and not uno.running
        assert not device.shuffle.start()
        uno.do("noise 0")
        until(lambda: device.shuffle.ready)
        uno.wait(300)
        assert device.shuffle.run == Run.UNKNOWN and len(uno.runs) == 1


def test_on_a_noisy_line_no_motor_runs_unasked(uno, monkeypatch):
    def moving(leds):
        return Painter([(int(uno.now) % 256, 0, 255)] * leds)(leds)

    taps = []
    expect_losses(monkeypatch)
    uno.do("noise 8")
    with connected(uno, moving) as device:
        while len(uno.runs) < 3 or len(uno.times("noise")) < 100:
            uno.wait(300)
            now = uno.now
            assert now < 120_000, "no tap gets through"
            if device.shuffle.start(0.3):
                taps.append([now])
                ended(device)
                uno.wait(100)
                taps[-1].append(uno.now)
    during = [[run for run in uno.runs if begin <= run[0] <= end] for begin, end in taps]
    assert max(map(len, during)) == 1 and sum(map(len, during)) == len(uno.runs)
    assert all(end - begin < 310 for begin, end in uno.runs)


def test_more_leds_than_the_board_has_room_for(uno):
    with Device(Plug(Address(uno.port), Kind.OVERHAND, 301), Painter()) as device:
        assert "at most 300 LEDs" in until(lambda: device.status.message)


@pytest.mark.parametrize("since", ["stop", "lose_touch", "time"])
def test_a_tap_that_was_not_sent_in_time_is_dropped(since, monkeypatch):
    shuffle = Shuffle()
    shuffle.report(rested=True)
    assert shuffle.start()
    if since == "time":
        later = time.monotonic() + 2
        monkeypatch.setattr(time, "monotonic", lambda: later)
    else:
        getattr(shuffle, since)()
    assert shuffle.take_tap() is None
    assert shuffle.run == Run.NOT_STARTED
