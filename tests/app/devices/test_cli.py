import json
import re
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import httpx
import pytest

from overhand.app.cli import device
from overhand.app.cli.main import main
from overhand.hardware import ports
from tests.app.server.running import events
from tests.hardware.standins import AdalightStrip, Pty
from tests.hardware.uno import BE_PATIENT, be_patient, until


def test_list_opens_nothing(tmp_path, monkeypatch, capsys):
    with Pty(tmp_path / "port") as pty:
        uno = SimpleNamespace(device=pty.port, vid=0x2341, pid=0x43, serial_number=None, description="[red]")
        monkeypatch.setattr(ports, "comports", lambda: [uno])
        monkeypatch.setattr("serial.Serial.open", lambda _: pytest.fail("a port was opened"))
        assert main(["device", "list"]) == main(["device", "list", "--json"]) == 0
    plain, as_json = capsys.readouterr().out.splitlines()
    assert plain.split(None, 1) == [pty.port, "Arduino Uno, 2341:0043"]
    assert json.loads(as_json) == [{"port": pty.port, "description": "Arduino Uno", "usb_id": "2341:0043"}]


@pytest.fixture
def step_by_step(monkeypatch):
    """Each step of the pattern lasts until the device has shown it, however long that takes."""
    be_patient(monkeypatch)
    painted, paint = [], device._Pattern.__call__
    monkeypatch.setattr(device._Pattern, "__call__", lambda *given: painted.append(1) or paint(*given))

    def sleep(seconds):
        # The frame under way may be the old one, and the next has been shown once a third is asked for.
        wanted = len(painted) + 2 * (seconds == device._STEP_SECONDS)
        time.sleep(0.02)
        until(lambda: len(painted) >= wanted)

    monkeypatch.setattr(device, "time", SimpleNamespace(sleep=sleep))


def test_the_pattern_ends_in_the_dark(tmp_path, step_by_step):
    with AdalightStrip(tmp_path / "port", 86) as strip:
        assert main(["device", "test", "--port", strip.port, "--driver", "Adalight", "--leds", "86"]) == 0
        until(lambda: strip.frames >= 5 and set(strip.pixels) == {(0, 0, 0)})


def test_a_motor_runs_only_with_the_flag(uno, step_by_step):
    command = ["device", "test", "--port", uno.port, "--driver", "overhand", "--leds", "3"]
    assert main(command) == 0
    uno.wait(50)
    assert {"800000" * 3, "008000" * 3, "000080" * 3, "808080000000808080"} <= set(uno.values("pixels"))
    assert not uno.runs
    assert main([*command, "--shuffle"]) == 0
    uno.wait(50)
    [(start, end)] = uno.runs
    assert end - start == pytest.approx(2000, abs=10)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--driver wled", "There is nothing at"),
        ("--driver wled --shuffle", "Only --driver overhand"),
        ("--driver tpm2", "--driver"),
        ("--driver wled --leds 0", "--leds"),
        ("--driver wled --baud 1200", "--baud"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, capsys, flags, cause):
    assert main(["device", "test", "--port", str(tmp_path / "gone"), *flags.split()]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_the_firmware_is_built_by_one_command_or_names_what_is_missing(uno, tmp_path, monkeypatch, capsys):
    command = ["device", "firmware", "--out", str(tmp_path / "a b")]
    assert main(command) == 0
    assert (tmp_path / "a b" / "overhand.hex").read_text().endswith(":00000001FF\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(command) == 1
    assert "gcc-avr" in capsys.readouterr().err


def test_ctrl_c_in_play_stops_the_motors_and_puts_the_lights_out(uno, tmp_path):
    program = [sys.executable, "-c", f"{BE_PATIENT}; from overhand.app.cli.main import run; run()"]
    flags = [
        "--port",
        "0",
        "--no-browser",
        "--data-dir",
        tmp_path,
        "--lights",
        uno.port,
        "--shuffler",
        uno.port,
    ]
    with subprocess.Popen([*program, "play", *flags], stdout=subprocess.PIPE, text=True) as play:
        try:
            url = re.search(r"http://\S+", play.stdout.readline())[0]
            with httpx.Client(base_url=url, timeout=60) as http, http.stream("GET", "api/screens") as stream:
                shufflers = (screen["devices"]["shuffler"] for _, screen in events(stream))
                http.post("api/setup/devices/adjust", json={"shuffle_seconds": 8})
                ticket = next(it["ticket"] for it in shufflers if it["ready"])
                http.post("api/shuffler/start", json={"ticket": ticket})
                until(lambda: uno.running and any(uno.pixels[0]))
                play.send_signal(signal.SIGINT)
                assert play.wait(60) == 0
        finally:
            play.kill()
    until(lambda: not uno.running and not any(uno.pixels[0]))
    uno.wait(50)
    # The motors went off while the host was still talking: by its STOP, and not for want of a heartbeat.
    [(start, end)] = uno.runs
    assert end < uno.times("line")[-1] and end - start < 7900
