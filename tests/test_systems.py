"""What other systems lack or do differently, made to happen on this one."""

import asyncio
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from fastapi import FastAPI

from overhand.app.cli import recognition
from overhand.app.server.doors import Listener
from overhand.hardware import ports
from overhand.vision.live import Camera, run_loop
from overhand.vision.live.feeds import FRAME_SECONDS
from tests.app.server.running import until

ROOT = Path(__file__).parents[1]


def test_without_a_heic_library_only_heic_is_lost():
    script = "import sys; sys.modules['pi_heif'] = None; from overhand.app.cli.main import run; run()"
    photos = ROOT / "docs/images/table.jpg", ROOT / "tests/vision/two-rows.heic"
    done = subprocess.run([sys.executable, "-c", script, "read", *photos, "--json"], capture_output=True)
    jpeg, heic = done.stdout.decode().splitlines()
    assert ('"7S"' in jpeg, "this system cannot open HEIC" in heic, done.returncode) == (True, True, 2)


@pytest.mark.parametrize("library", ["libxcb.so.1", "libGL.so.1", "libgthread-2.0.so.0"])
def test_a_missing_system_library_gets_our_advice(monkeypatch, library):
    def fail(_):
        raise ImportError(f"{library}: cannot open shared object file: No such file or directory")

    monkeypatch.setattr(recognition, "import_module", fail)
    with pytest.raises(ImportError, match=r"install the packages libgl1, libglib2\.0-0 and libxcb1"):
        recognition.require_opencv()


def test_the_server_runs_on_the_selector_loop():
    assert Listener(FastAPI()).config.get_loop_factory() is asyncio.SelectorEventLoop


def test_on_windows_the_file_system_is_never_asked_about_a_port(monkeypatch):
    listed = SimpleNamespace(device="COM3", description="Uno", vid=None, pid=None, serial_number=None)
    monkeypatch.setattr(ports, "comports", lambda *_, **__: [listed])
    monkeypatch.setattr(ports, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(ports, "os", None)
    monkeypatch.setattr(ports, "Path", None)
    assert [ports.is_there(it) for it in ("com3", r"\\.\COM3", "COM4")] == [True, True, False]
    assert ports.locate(ports.Address("COM3")) == "COM3"


@pytest.mark.parametrize("shape", [(360, 640), (360, 640, 1), (360, 640, 4)])
def test_a_camera_with_one_channel_or_four_is_read(recogniser, shape):
    class Grey:
        label, address, can_freeze = "Grey", "", False
        frame = np.full(shape, 120, np.uint8)

        def open(self):
            return self

        def read(self):
            time.sleep(FRAME_SECONDS)
            return self.frame

        def close(self):
            """It holds nothing."""

    with Camera(recogniser) as camera:
        camera.use(Grey())
        camera.set_areas({"all": ((0, 0), (1, 0), (1, 1), (0, 1))})
        until(lambda: camera.report.status == "steady", "a steady picture")
        assert camera.picture().shape == (360, 640, 3)


def test_on_macos_the_run_loop_is_turned_without_waiting(monkeypatch):
    turns = []
    library = SimpleNamespace(CFRunLoopRunInMode=lambda mode, seconds, _: turns.append((mode, seconds.value)))
    monkeypatch.setattr(run_loop, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(run_loop.ctypes, "CDLL", lambda _: library)
    monkeypatch.setattr(run_loop.ctypes, "c_void_p", SimpleNamespace(in_dll=lambda _, name: name))
    run_loop.run_loop_turner()()
    assert turns == [("kCFRunLoopDefaultMode", 0)]
