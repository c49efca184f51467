"""An installed Overhand, run as a program: a verdict from a camera, and the saved game."""

import json
import re
import subprocess
from contextlib import contextmanager

import httpx
import psutil

from tests.app.server.running import until
from tests.pictures import two_rows


@contextmanager
def served(*command, cwd):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*command, "--port", "0", "--no-browser"], cwd=cwd, **pipes) as program:
        try:
            addresses = (re.search(r"http://127\S+", line.decode()) for line in program.stdout)
            address = next(filter(None, addresses))[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=30) as client:
                yield client
        finally:
            for process in (*psutil.Process(program.pid).children(recursive=True), program):
                process.terminate()


def play_and_save(overhand, folder):
    frame = two_rows().save(folder / "frame.jpg").read_bytes()
    new = "--new", "target", "--players", "Ana,Bo", "--camera", "browser", "--data-dir", "data"
    with served(*overhand, "play", *new, cwd=folder) as client:

        def verdict():
            assert client.post("api/frame", content=frame).status_code == 204
            return client.get("api/game").json()["verdict"]

        assert until(verdict, "a verdict")["margin"] == 3
    listed = subprocess.run(
        [*overhand, "saves", "list", "--json", "--data-dir", "data"],
        cwd=folder,
        input=b"",
        capture_output=True,
    )
    assert [it["players"] for it in json.loads(listed.stdout)["games"]] == [["Ana", "Bo"]]
