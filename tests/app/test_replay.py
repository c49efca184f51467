import json
from itertools import pairwise
from math import dist

import cv2
import numpy as np
import pytest

from overhand.app.cli.main import main
from overhand.app.replay import FOUND, MOVED, replay
from overhand.app.settings import SettingsFile
from overhand.app.wiring import wired
from overhand.engine.laid import Status
from overhand.engine.plain_table.rules import preset
from overhand.engine.referee import Referee, opening
from overhand.vision.sources.posted import Posted
from tests.app.server.marked import MarkedTable
from tests.pictures import DrawnTable

FPS = 10
GAME = "plain-table", [{"name": "Ana"}, {"name": "Bo"}], preset("high-card").model_dump(mode="json")
HANDS = ("KH", 0.2, 0.5), ("9S", 0.7, 0.5)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(video, *flags):
        words = "replay", video, "--game", "twenty-one", "--players", "Ana,Bo", *flags
        return main([str(word) for word in words]), *capsys.readouterr()

    return run


def drawn(*cards):
    table = DrawnTable(800, 400, 120)
    for name, x in cards:
        table.card(name, x, 200)
    return table.picture


def write(path, *shots):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FPS, (800, 400))
    for picture, seconds in shots:
        for _ in range(round(seconds * FPS)):
            writer.write(picture)
    writer.release()
    return path


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    first = drawn(("9H", 70), ("3D", 190), ("10S", 500), ("8C", 680))
    second = drawn(("KD", 70), ("7C", 190), ("4S", 500), ("2H", 680))
    shots = (drawn(), 1), (first, 3), (drawn(), 3), (second, 3)
    return write(tmp_path_factory.mktemp("video") / "rounds.avi", *shots)


def filmed(table, *shots):
    """Each shot is its seconds, and then its pieces."""
    number = 0
    for seconds, *pieces in shots:
        table.show(*pieces)
        for _ in range(round(seconds * FPS)):
            yield number / FPS, table.picture
            number += 1


def test_a_camera_that_is_knocked_off_the_tray_is_mentioned(run, tmp_path):
    table = drawn(("9H", 70), ("3D", 190), ("10S", 430), ("8C", 550))
    knocked = write(tmp_path / "knocked.avi", (table, 2), (np.roll(table, 160, axis=1), 2))
    status, out, err = run(knocked, "--json")
    assert (status, json.loads(out)["results"], err) == (0, [], f"0:02  {MOVED}\n")
    righted = write(tmp_path / "righted.avi", (table, 2), (np.roll(table, 160, axis=1), 2), (table, 2))
    assert run(righted, "--json")[2] == f"0:02  {MOVED}\n0:04  {FOUND}\n"


def test_a_video_gives_its_results_and_the_verdict_at_its_end_and_nothing_is_saved(run, video, tmp_path):
    status, out, err = run(video, "--json", "--data-dir", ".")
    assert (status, err) == (0, "")
    replayed = json.loads(out)
    (result,), verdict = replayed["results"], replayed["verdict"]
    assert (result["outcome"], result["margin"], result["who"]) == ("win", None, ["Bo"])
    assert 4 < result["at"] < 9
    assert "= 18" in " ".join(result["reasons"])
    assert (verdict["outcome"], verdict["who"], replayed["unsettled"]) == ("win", ["Ana"], [])
    assert list(tmp_path.iterdir()) == []
    assert run(video, "--json")[1] == out


def test_the_tray_is_given_in_pixels_and_plain_output_has_the_cards(run, video):
    # The second seat's cards lie on either side of this tray's middle.
    _, out, _ = run(video, "--game", "high-card", "--tray", "400,0", "800,0", "800,400", "400,400")
    assert out.startswith("0:0")
    assert "Ana wins" in out and "Ana: 10♠" in out and "Bo: 8♣" in out


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gone.mp4", "no such file"),
        (".", "not a video file"),
        ("empty.mp4", "not a video that can be played"),
        ("noise.mp4", "not a video that can be played"),
        ("notes.txt", "not a video that can be played"),
        ("frameless.avi", "not a video that can be played"),
        ("photo.png", "a single picture"),
    ],
)
def test_a_bad_video_is_refused_in_one_line(run, tmp_path, name, cause):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "noise.mp4").write_bytes(bytes(range(256)) * 50)
    (tmp_path / "notes.txt").write_text("Bo won the first round.\n" * 500)
    write(tmp_path / "frameless.avi")
    cv2.imwrite("photo.png", drawn())
    status, out, err = run(name, "--json")
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        ("0,0 800,0 800,400", "4 arguments"),
        ("0,0 800 800,400 0,400", "not a corner"),
        ("0,0 nan,0 800,400 0,400", "outside the picture"),
        ("0,0 900,0 800,400 0,400", "800 by 400"),
        ("0,0 0,400 800,400 800,0", "clockwise"),
        ("5,5 5,5 5,5 5,5", "enclose"),
    ],
)
def test_a_bad_tray_is_refused_in_one_line(run, video, corners, cause):
    status, out, err = run(video, "--tray", *corners.split())
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err


@pytest.mark.slow
def test_every_result_is_given_however_many_and_however_alike():
    table = MarkedTable()
    rounds = [[(2.5, (f"{2 + n % 4}H", 0.2, 0.5), (f"{6 + n % 4}S", 0.7, 0.5)), (3,)] for n in range(23)]
    frames = filmed(table, (1,), *(shot for shots in rounds for shot in shots))
    results = replay(frames, Referee.start(*GAME), table).results
    assert [it.who for it in results] == [("Bo",)] * 23
    assert all(before.at < after.at for before, after in pairwise(results))


def test_a_round_that_has_two_readings_is_unsettled_with_both_results():
    table, low = MarkedTable(), ("4D", 0.35, 0.5)
    shots = (1,), (3, ("2H", 0.1, 0.5), low, ("9S", 0.7, 0.5), ("KC", 0.9, 0.5))
    moved = 6, ("2H", 0.1, 0.5), low, ("9S", 0.7, 0.5), ("KC", 0.22, 0.5)
    replayed = replay(filmed(table, *shots, moved, (3,)), Referee.start(*GAME), table)
    (waiting,) = replayed.unsettled
    assert (replayed.results, {it.who for it in waiting.choices}) == ((), {("Ana",), ("Bo",)})


def test_readings_bring_time_and_place_and_a_still_table_wakes_nobody(monkeypatch):
    table, readings, woken, log = MarkedTable(), [], [], []
    referee = Referee([opening(*GAME)], lambda records, _draft: log.extend(records), resumed=False)
    see = referee.see
    monkeypatch.setattr(referee, "see", lambda laid: readings.append(laid) or see(laid))
    with wired(SettingsFile(), table, None) as (session, _, _):
        session.camera.use(Posted())
        session.change(session.play, "game", referee)
        session.listeners.append(lambda *_: woken.append(session.camera.time))
        for time, picture in filmed(table, (1,), (6, *HANDS), (2, *HANDS, ("2C", 0.9, 0.5)), (15,)):
            session.camera.take(picture, time)
            assert '"place"' not in session.view.model_dump_json()
    times = [it.at for it in readings if it.at is not None]
    assert times[-1] > 23.6
    assert all(0 <= after - before <= 0.25 for before, after in pairwise(times))
    assert not [time for time in woken if 4 < time < 7]
    steady = (area for it in readings for area in it.areas.values() if area.status == Status.STEADY)
    lying = {(piece.face, piece.place) for area in steady for piece in area.pieces}
    places = dict(lying)
    assert len(lying) == len(places) == 3
    assert dist(places["KH"], places["9S"]) == pytest.approx(4.8, abs=0.1)
    across = {it.face: it.across for laid in readings for area in laid.areas.values() for it in area.pieces}
    assert across == pytest.approx({"KH": 0.4, "9S": 0.4, "2C": 0.8}, abs=0.02)
    stored = "".join(record.model_dump_json() for record in log)
    assert "KH" in stored and '"place"' not in stored


@pytest.mark.parametrize(("name", "totals"), [("baccarat-1", (6, 15)), ("baccarat-2", (23, 13))])
def test_real_footage_gives_the_right_totals_and_winner(run, photos, name, totals):
    if not (video := photos.parent / "videos" / f"{name}.mp4").is_file():
        pytest.skip("no real footage: it belongs in videos, beside the folder of photos")
    replayed = json.loads(run(video, "--json")[1])
    # Both end while the cards are being gathered.
    (call,) = filter(None, [*replayed["results"], replayed["verdict"]])
    assert (call["outcome"], call["who"], replayed["unsettled"]) == ("win", ["Bo"], [])
    for seat, total in zip(("Ana", "Bo"), totals, strict=True):
        assert any(line.startswith(seat) and f"= {total}" in line for line in call["reasons"])
