"""The firmware's own rules, through the driver's lower layers, which can say what the driver never would."""

import random

import pytest

from overhand.hardware.link import Link
from overhand.hardware.protocol import Reply, Wire, decode, encode
from tests.hardware.fuzz import mangled
from tests.hardware.uno import until

OK = ("OK",)


@pytest.fixture
def wire(uno):
    link = Link(uno.port)
    wire = Wire(link)
    assert ask(wire, "HELLO") == ("OK", "OVERHAND", "1", "300", "8000")
    yield wire
    link.close()


def answer(wire, request_id):
    """Wait for an answer without ever sending again, so that a lost command fails the test."""
    for reply in map(decode, wire.link.lines(20)):
        if reply and reply.id == request_id:
            return reply.words
    pytest.fail(f"request {request_id} was lost")


def ask(wire, command, request_id=None):
    request_id = request_id or wire.next_id()
    wire.link.write(encode(request_id, command))
    return answer(wire, request_id)


def keep_alive(uno, wire, ms):
    end = uno.now + ms
    while uno.now < end:
        assert ask(wire, "PING") == OK
        uno.wait(100)


def test_lines_are_as_documented():
    assert encode(7, "LED 0 10 00C040") == b">7 LED 0 10 00C040*0125\n"
    assert decode(b"\xff<12 <7 OK*1F5F") == Reply(7, OK)
    assert decode(b"<8 OK*1F5F") is None


def test_every_bit_of_the_longest_strip_arrives(uno, wire):
    colours = [tuple(random.Random(n).randbytes(3)) for n in range(30)]
    for n, colour in enumerate(colours):
        assert ask(wire, f"LED {n * 10} 10 {bytes(colour).hex().upper()}") == OK
    assert ask(wire, "SHOW 300") == OK
    until(lambda: uno.pixels == [colour for colour in colours for _ in range(10)])


def test_a_repeated_id_runs_once(uno, wire):
    job = wire.next_id()
    assert [ask(wire, "SHUFFLE 600", job) for _ in range(3)] == [OK] * 3
    keep_alive(uno, wire, 700)
    assert ask(wire, "SHUFFLE 600", job) == OK
    refused = wire.next_id()
    assert ask(wire, "SHUFFLE 600", refused) == ("ERR", "COOLING")
    keep_alive(uno, wire, 2100)
    assert ask(wire, "SHUFFLE 600", refused) == ("ERR", "COOLING")
    assert ask(wire, "SHUFFLE 600", job) == ("ERR", "STALE")
    assert ask(wire, "STATUS") == ("OK", str(job), "FINISHED", "0")
    [(start, end)] = uno.runs
    assert end - start == pytest.approx(600, abs=10)
    assert uno.values("motors") == ["left", "right", "left", "off"]


def test_stop_works_at_once_even_behind_half_a_line(uno, wire):
    job = wire.next_id()
    assert ask(wire, "SHUFFLE 8000", job) == OK
    assert ask(wire, "SHUFFLE 8000") == ("ERR", "BUSY")
    wire.link.write(b">99 LED 0" + encode(wire.next_id(), "STOP"))
    assert decode(next(wire.link.lines(20))) == (0, ("DONE", str(job), "STOPPED"))
    until(lambda: uno.runs and not uno.running)
    assert 0 < uno.runs[0][1] - uno.times("line")[-1] < 3


def test_the_run_limit_holds_however_busy_the_strip_is(uno, wire):
    for ms in (0, 8001, 65536 + 100, 999_999_999):
        assert ask(wire, f"SHUFFLE {ms}") == ("ERR", "RANGE")
    assert ask(wire, f"SHUFFLE {2**32 + 100}") == ("ERR", "SYNTAX")
    assert ask(wire, "SHUFFLE 8000") == OK
    until(lambda: uno.running)
    while uno.running:
        assert ask(wire, "SHOW 300") == OK
        uno.wait(50)
    [(start, end)] = uno.runs
    assert end - start == pytest.approx(8000, abs=20)


def test_a_lost_host_stops_the_motors_then_the_lights_and_a_late_shuffle_is_refused(uno, wire):
    assert [ask(wire, line) for line in ("LED 0 5 102030", "SHOW 5", "SHUFFLE 8000")] == [OK] * 3
    uno.wait(5100)
    last_heard = uno.times("line")[-1]
    assert uno.runs[0][1] - last_heard == pytest.approx(1000, abs=10)
    assert set(uno.pixels) == {(0, 0, 0)}
    assert uno.times("pixels")[-1] - last_heard == pytest.approx(5000, abs=30)
    assert ask(wire, "SHUFFLE 500") == ("ERR", "SESSION")
    assert ask(wire, "STOP") == OK
    assert len(uno.runs) == 1


@pytest.mark.parametrize(("fault", "within"), [("hang", 270), ("reset", 1)])
def test_a_hung_loop_or_a_reset_stops_the_motors_and_nothing_runs_after(uno, wire, fault, within):
    job = wire.next_id()
    assert ask(wire, "SHUFFLE 8000", job) == OK
    until(lambda: uno.running)
    began = uno.do(fault)
    until(lambda: not uno.running)
    assert 0 <= uno.runs[0][1] - began < within
    uno.wait(100)
    assert ask(wire, "SHUFFLE 8000", job) == ("ERR", "SESSION")
    assert ask(wire, "SHUFFLE 8000") == ("ERR", "SESSION")
    uno.wait(400)
    assert len(uno.runs) == 1
    assert len(uno.times("boot")) == 2


def test_a_thousand_commands_during_an_animation_lose_none(uno, wire):
    for step in range(250):
        commands = (f"LED 0 60 {step:06X}", f"LED {step % 60} 1 FF0000", "SHOW 60", "PING")
        assert [ask(wire, command) for command in commands] == [OK] * 4
    until(lambda: len(uno.values("pixels")) == 251)
    for step, frame in enumerate(uno.values("pixels")[1:]):
        assert frame == "".join("ff0000" if led == step % 60 else f"{step:06x}" for led in range(60))
    assert not uno.times("overrun")


def test_the_overrun_rule_does_catch_a_host_that_does_not_wait(uno, wire):
    first, second = wire.next_id(), wire.next_id()
    wire.link.write(encode(first, "SHOW 300") + encode(second, "SHUFFLE 500"))
    assert answer(wire, first) == OK
    assert ask(wire, "STATUS") == ("OK", "0", "IDLE", "0")
    assert until(lambda: uno.times("overrun"))


def test_no_damaged_shuffle_runs_a_motor(uno, wire):
    dice = random.Random(1)
    for _ in range(60):
        wire.link.write(b"".join(mangled(encode(wire.next_id(), "SHUFFLE 500"), dice) for _ in range(10)))
        # The session must be open throughout, or the refusals would prove nothing.
        assert ask(wire, "PING") == OK
    assert not uno.runs
    assert ask(wire, "SHUFFLE 500") == OK
    until(lambda: uno.runs)
    assert len(uno.times("boot")) == 1


def test_bad_commands_are_refused_by_name(uno, wire):
    for command, error in {
        "LED 299 2 FFFFFF": "RANGE",
        "LED 65536 1 FFFFFF": "RANGE",
        "LED 999999999 999999999 FFFFFF": "RANGE",
        "LED 0 1 FFFFF": "SYNTAX",
        "LED 0 -1 FFFFFF": "SYNTAX",
        "SHOW 301": "RANGE",
        "SHUFFLE": "SYNTAX",
        "SHUFFLE 500 500": "SYNTAX",
        "SHUFFLED 500": "UNKNOWN",
    }.items():
        assert ask(wire, command) == ("ERR", error)
    assert not uno.runs
