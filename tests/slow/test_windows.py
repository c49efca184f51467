"""The main path with Windows' own Python and wheels, under Wine."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.app.server.running import until
from tests.pictures import two_rows
from tests.slow.main_path import play_and_save, served
from tests.slow.test_install import ROOT, UV, run

# Wine 8 lacks functions that Python 3.12, NumPy 2, Rust's random numbers and pyserial's list of ports call.
PYTHON, NUMPY = "3.11", "numpy<2"
RANDOM = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
LINKER = "x86_64-w64-mingw32-ld"
START = """
import sys, types
sys.modules['serial.tools.list_ports_windows'] = types.SimpleNamespace(comports=lambda *_, **__: [])
from overhand.app.cli.main import run
run()
"""


@pytest.fixture(scope="module")
def overhand(tmp_path_factory):
    if missing := [it for it in ("wine", "micromamba", LINKER) if not shutil.which(it)]:
        pytest.skip(f"no {missing[0]}")
    folder = tmp_path_factory.mktemp("windows")
    python = folder / "python"
    windows = "--platform", "win-64", "--channel", "conda-forge", f"python={PYTHON}"
    run("micromamba", "create", "--yes", "--prefix", python, *windows, cwd=folder)
    run("git", "clone", ROOT, "clone", cwd=folder)
    wheels = "--python", sys.executable, "--python-platform", "windows", "--python-version", PYTHON
    run(UV, "pip", "install", *wheels, "--target", python / "Lib/site-packages", "./clone", NUMPY, cwd=folder)
    (folder / "random.def").write_text(RANDOM)
    run(LINKER, "--shared", "--entry=0", "random.def", "-o", python / "bcryptprimitives.dll", cwd=folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WINEPREFIX", str(folder / "wine"))
        patch.setenv("WINEDEBUG", "-all")
        patch.setenv("WINEPATH", str(python / "Library/bin"))
        patch.delenv("PYTHONPATH", raising=False)
        run("wine", "winecfg", "-v", "win10", cwd=folder)
        yield ["wine", python / "python.exe", "-c", START]
        subprocess.run(["wineserver", "--kill"])


def test_a_photo_is_read_and_scored(overhand, tmp_path):
    two_rows().save(tmp_path / "table.jpg")
    assert len(json.loads(run(*overhand, "read", "table.jpg", "--json", cwd=tmp_path))["cards"]) == 6
    assert "Win" in run(*overhand, "score", "sex-magic", "--photo", "table.jpg", cwd=tmp_path)


def test_the_demo_sees_cards(overhand, tmp_path):
    with served(*overhand, "demo", cwd=tmp_path) as client:
        until(lambda: client.get("api/table").json()["cards"])


def test_a_game_is_played_from_posted_frames_and_saved(overhand, tmp_path):
    play_and_save(overhand, tmp_path)
