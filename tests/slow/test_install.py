"""Each way of installing, into a new environment outside the checkout."""

import json
import re
import subprocess
import sys
import venv
from pathlib import Path

import httpx
import pytest

from tests.app.server.running import until
from tests.pictures import two_rows

ROOT = Path(__file__).parents[2]
# Ends the program, so that no fallback can hide the attempt.
NO_NETWORK = """
import os, sys
def watch(event, arguments):
    where = {"socket.connect": 1, "socket.sendto": 1, "socket.getaddrinfo": 0}.get(event)
    if where is not None and "127.0.0.1" not in repr(arguments[where]):
        os._exit(70)
sys.addaudithook(watch)
"""


def run(*words, cwd):
    done = subprocess.run([str(word) for word in words], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """Built from the last commit, so that a file left out of git is noticed."""
    folder = tmp_path_factory.mktemp("build")
    run("git", "clone", ROOT, "clone", cwd=folder)
    run(sys.executable, "-m", "build", "--outdir", folder, "clone", cwd=folder)
    return {
        "wheel": next(folder.glob("*.whl")),
        "sdist": next(folder.glob("*.tar.gz")),
        "git": f"git+{ROOT.as_uri()}",
    }


@pytest.fixture(scope="module", params=["wheel", "sdist", "git"])
def scripts(sources, request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    venv.create(folder / "env", with_pip=True)
    scripts = folder / "env" / Path(sys.executable).parent.name
    run(scripts / "pip", "install", "--no-compile", sources[request.param], cwd=folder)
    assert "torch" not in run(scripts / "pip", "list", cwd=folder)
    (next(folder.rglob("site-packages")) / "no_network.pth").write_text(
        f"import os; exec({NO_NETWORK!r}, {{}})"
    )
    return scripts


def test_the_network_is_shut_off(scripts):
    attempt = "import sys; sys.audit('socket.getaddrinfo', 'elsewhere', 80, 0, 0, 0)"
    assert subprocess.run([scripts / "python", "-c", attempt]).returncode == 70


def test_a_photo_is_read_and_scored(scripts, tmp_path):
    photo = two_rows().save(tmp_path / "table.jpg")
    assert len(json.loads(run(scripts / "overhand", "read", photo, "--json", cwd=tmp_path))["cards"]) == 6
    verdict = run(scripts / "overhand", "score", "sex-magic", "--photo", photo, "--json", cwd=tmp_path)
    assert json.loads(verdict)["outcome"] == "win"


def test_the_demo_serves_its_pages_and_sees_cards(scripts, tmp_path):
    command = [scripts / "overhand", "demo", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as demo:
        try:
            address = re.search(r"http\S+", demo.stdout.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=30) as client:
                pages = ROOT / "app/pages"
                for file in (path for path in pages.rglob("*") if path.is_file()):
                    assert client.get(file.relative_to(pages).as_posix()).status_code == 200, file
                until(lambda: client.get("api/table").json()["cards"])
        finally:
            demo.terminate()
    assert demo.returncode == 0
