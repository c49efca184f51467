"""`overhand play` and `overhand demo` as real processes."""

import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import cv2
import httpx
import pytest

from overhand.app.cli.main import main
from overhand.app.demo.routes import demonstration
from overhand.app.demo.table import SimulatedTable
from tests.app.server.running import PATIENCE, action, events, until
from tests.engine.tables import SHAPERS


@contextmanager
def running(*arguments):
    program = [sys.executable, "-c", "from overhand.app.cli.main import run; run()"]
    # A shell's background job inherits an ignored Ctrl-C.
    program[2] = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {program[2]}"
    command = [*program, *map(str, arguments), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())
            assert address, process.stderr.read()
            with httpx.Client(base_url=address[0], timeout=PATIENCE, trust_env=False) as client:
                assert client.get("/api/health").status_code == 200
                yield process, client
        finally:
            process.kill()


def screen(client):
    with client.stream("GET", "/api/screens") as response:
        return next(events(response))[1]


def test_a_killed_server_loses_nothing_and_ctrl_c_ends_it_with_a_stream_open(tmp_path, capsys):
    with running("play", "--data-dir", tmp_path) as (_, client):
        client.post("/api/setup/start", json={"game": "sex-magic", "seats": SHAPERS, "rules": {}})
        game = screen(client)["game"]
        sheet = next(offer for offer in game["view"]["offers"] if offer["id"] == "edit_sheet:0")
        edit = action(game["id"], do="submit", command=sheet["command"] | {"mind": 3}, token=sheet["token"])
        assert client.post("/api/act", json=edit).json()["problem"] == ""
        assert main(["play", "--data-dir", str(tmp_path), "--port", "0", "--no-browser"]) == 2
        assert "already playing" in capsys.readouterr().err

    with running("play", "--data-dir", tmp_path) as (process, client):
        assert client.post("/api/act", json=edit).json()["problem"] == ""
        with client.stream("GET", "/api/screens") as response:
            stream = events(response)
            game = next(stream)[1]["game"]
            assert game["view"]["board"]["shapers"][0]["sheet"]["mind"] == 3
            assert len(game["history"]) == 1
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE) == 0
        assert process.stderr.read() == ""


def test_a_video_is_read_with_no_set_up_and_no_page(tmp_path):
    table, video = SimulatedTable(), tmp_path / "a table é.avi"
    table.lay(("9D", (0.3, 0.4)), ("KS", (0.6, 0.4)))
    until(lambda: not table.busy)
    picture = table.picture()
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"MJPG"), 10, picture.shape[1::-1])
    for _ in range(3):
        writer.write(picture)
    writer.release()
    with running("play", "--camera", video, "--data-dir", tmp_path / "data") as (_, client):
        until(lambda: client.get("/api/table").json()["status"] == "steady")
        assert sorted(card["card"] for card in client.get("/api/table").json()["cards"]) == ["9D", "KS"]


@pytest.mark.parametrize("command", ["play", "demo"])
def test_a_busy_port_gets_a_clear_message(tmp_path, capsys, command):
    folder = ["--data-dir", str(tmp_path)] if command == "play" else []
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main([command, "--port", str(taken.getsockname()[1]), "--no-browser", *folder]) == 1
    assert "is in use by another program: choose another with --port" in capsys.readouterr().err


def test_the_demo_starts_at_once_and_saves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with running("demo") as (process, client):
        until(lambda: len(client.get("/api/table").json()["cards"]) >= 8)
        assert client.get("/api/setup/games").status_code == 404
        process.terminate()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, "")
    assert list(tmp_path.iterdir()) == []


def test_the_demo_plays_a_whole_round_unwatched(recogniser):
    with demonstration(recogniser, pace=0) as app:
        session = app.state.session
        for scene in range(4):
            until(lambda scene=scene: session.view.board.scene_index == scene, f"scene {scene + 1}")
        until(lambda: session.view.board.round == 2, "the next round")
        story = " ".join(session.referee.history())
    assert session.game_id == "demo-1"
    for moment in ("wins", "trump", "loses", "tie", "thank you", "tries for"):
        assert moment in story
