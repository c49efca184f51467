"""One thread has the game, and nothing else can keep it waiting."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event, current_thread

import pytest

from overhand.engine.referee import Referee
from tests.app.server.marked import MarkedTable, at_a_scene, lay, lying, playing, row
from tests.app.server.running import PATIENCE, until


@pytest.fixture
def overhand(tmp_path):
    with playing(tmp_path, MarkedTable()) as overhand:
        yield at_a_scene(overhand)


def test_taps_readings_and_screens_all_reach_the_referee_on_one_thread(overhand, host, monkeypatch):
    threads = {}

    def watch(name):
        method = getattr(Referee, name)

        def watched(*given, **named):
            threads.setdefault(name, set()).add(current_thread())
            return method(*given, **named)

        monkeypatch.setattr(Referee, name, watched)

    for name in (names := ("see", "lay", "submit", "view", "offer", "past")):
        watch(name)
    lay(overhand, *row("7S", 0.25))
    host.do(do="lay", area="played", faces="8H")
    host.tap("declare_trump:h")
    host.get("history")
    assert threads == {name: {overhand.session.read(current_thread)} for name in names}


def test_camera_reports_do_not_pile_up_while_the_owner_is_busy(overhand, client):
    session, table, waiting = overhand.session, overhand.source, overhand.session._owner._queue._work_queue
    # The devices' watcher has a job of its own at the start.
    overhand.app.state.devices.rig.close()
    with overhand.holding():
        for faces in ("7S", "7S 9D", "7S 9D 10C"):
            table.show(*row(faces, 0.25))
            until(lambda: session.camera.picture().tobytes() == table.picture.tobytes())
            until(waiting.qsize)
        assert waiting.qsize() == 1
        assert client.post("/api/shuffler/stop").json()["problem"] == ""
    until(lambda: lying(overhand, "difficulty") == ["10C", "7S", "9D"])


@pytest.mark.parametrize(
    ("slow", "path", "body"),
    [
        ("overhand.app.session.setup.try_out", "setup/camera", {"address": "{own}video"}),
        ("overhand.app.devices.rig.Rig.use", "setup/devices/adjust", {"brightness": 1}),
        ("overhand.app.saves.shelf.Shelf.recover", "setup/recover", {"id": "sex-magic-1"}),
    ],
)
def test_a_slow_camera_device_or_file_holds_up_no_tap(overhand, host, monkeypatch, slow, path, body):
    stalled, released = Event(), Event()
    body = {key: it.format(own=overhand.url) if key == "address" else it for key, it in body.items()}
    with monkeypatch.context() as patch, ThreadPoolExecutor(1) as pool:
        patch.setattr(slow, lambda *_: (stalled.set(), released.wait()))
        request = pool.submit(host.post, path, **body)
        try:
            assert stalled.wait(PATIENCE)
            host.tap("declare_trump:h")
        finally:
            released.set()
        assert request.result()["problem"] == ""
