import html
import json
import multiprocessing
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import pytest
from markdown_it import MarkdownIt

from overhand.app.cli.main import main
from overhand.app.saves.log import SaveFailedError, UnreadableSaveError
from overhand.app.saves.shelf import Shelf
from overhand.engine.registry import GAMES
from tests.app.writer import write_for_ever
from tests.engine import stories
from tests.engine.high_card import HighCard
from tests.engine.players import move_on
from tests.engine.tables import Camera, tap

GOLDEN = Path(__file__).with_name("format_1")


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path / "Zoë's #1 data?")


@pytest.fixture
def golden(shelf):
    shutil.copytree(GOLDEN, shelf.folder)
    return shelf


@pytest.fixture
def saves(shelf, capsys):
    def run(*arguments):
        status = main(["saves", *arguments, "--data-dir", str(shelf.folder.parent)])
        return status, *capsys.readouterr()

    return run


def test_a_campaign_carries_over_from_one_evening_to_the_next(shelf):
    with shelf.start("mortal-coil", stories.COIL_PLAYERS) as first:
        stories.mortal_coil_first_evening(first.referee)
    with shelf.open(first.id) as second:
        assert second.referee.state == first.referee.state
        stories.mortal_coil_second_evening(second.referee)
    assert shelf.summary(first.id).over


def test_undo_and_retries_reach_across_a_restart(shelf):
    with shelf.start("arc", ["Sam", "Ivy"]) as saved:
        start = saved.referee.state
        saved.referee.submit({"type": "pass_phase"}, command_id="once")
    with shelf.open(saved.id) as saved:
        assert saved.referee.submit({"type": "pass_phase"}, command_id="once") == ()
        saved.referee.undo()
    with shelf.open(saved.id) as saved:
        assert (saved.referee.state, len(saved.log)) == (start, 3)


def test_killing_the_process_while_it_writes_loses_no_acknowledged_command(shelf):
    with shelf.start("arc", ["Sam", "Ivy"]) as saved:
        save_id = saved.id
    processes, rng, kept = multiprocessing.get_context("forkserver"), Random(1), []
    processes.set_forkserver_preload(["overhand.app.saves.shelf", "pytest"])
    for attempt in range(20):
        ours, theirs = processes.Pipe(duplex=False)
        writer = processes.Process(
            target=write_for_ever, args=(shelf.folder.parent, save_id, attempt, theirs)
        )
        writer.start()
        theirs.close()
        try:
            acknowledged = [ours.recv() for _ in range(rng.randint(1, 6))]
            time.sleep(rng.uniform(0, 0.01))
        finally:
            writer.kill()
            writer.join()
        with ours, suppress(EOFError):
            while True:
                acknowledged.append(ours.recv())
        with shelf.open(save_id) as saved:
            written = [record.id for record in saved.log.records()][1:]
        in_flight = f"{attempt}-{len(acknowledged)}"
        assert written in (kept + acknowledged, [*kept, *acknowledged, in_flight])
        kept = written


@pytest.mark.parametrize(
    ("save_id", "position"),
    [
        ("sex-magic-1", "Stage 4: Threat · Round 4 · Scene 2"),
        ("arc-1", "The Showdown, scene 2, phase 2"),
        ("mortal-coil-1", "Session 2 · Conflict, round 2"),
    ],
)
def test_a_game_saved_in_format_1_opens_and_can_be_finished(golden, save_id, position):
    with golden.open(save_id) as saved:
        assert saved.referee.view().title == position
        for _ in range(40):
            if not saved.referee.view().over:
                move_on(saved.referee)
    assert golden.summary(save_id).over


def test_format_1_keeps_its_meaning(golden):
    with (
        golden.open("sex-magic-1") as shapers,
        golden.open("arc-1") as arc,
        golden.open("mortal-coil-1") as coil,
    ):
        assert [(sheet.psyche, sheet.abilities[-1]) for sheet in shapers.referee.state.sheets] == [
            (2, "sense"),
            (2, "rewire"),
            (2, "block"),
        ]
        assert [(who.vajra, who.aura) for who in arc.referee.state.psychonauts] == [
            (0, "stable"),
            (4, "cracked"),
            (3, "stable"),
        ]
        assert arc.referee.view(0).board.secret.written == 20
        assert [magic.pool.available for magic in coil.referee.state.magic] == [17, 11, 12]
        assert coil.referee.view(1).board.own_allocations[0].choices[0].tokens == 2


def tamper(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(statement)


def add_event(path, event):
    tamper(path, f"INSERT INTO log SELECT count(*), max(at), NULL, 0, '{json.dumps([event])}', '[]' FROM log")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: tamper(path, "PRAGMA user_version = 3"), "saved by a newer Overhand"),
        (lambda path: tamper(path, "PRAGMA application_id = 1"), "not an Overhand saved game"),
        (lambda path: tamper(path, "DROP TRIGGER never_deleted; DELETE FROM log"), "cannot be read"),
        (
            lambda path: tamper(path, "DROP TRIGGER never_deleted; DELETE FROM log WHERE number = 3"),
            "missing",
        ),
        (lambda path: add_event(path, {"type": "new"}), "no event called 'new'"),
        (lambda path: add_event(path, 7), "cannot be read"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "cannot be read"),
        (lambda path: path.write_text("shopping list"), "cannot be read"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_untouched_and_hides_no_other(golden, saves, spoil, cause):
    path = golden.folder / "arc-1.overhand"
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(UnreadableSaveError, match=cause):
        golden.open("arc-1")
    status, out, _ = saves("list", "--json")
    assert status == 0
    assert [cause in (game["error"] or "") for game in json.loads(out)["games"]] == [False, False, True]
    assert path.read_bytes() == before


def test_the_log_is_append_only(golden):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        tamper(golden.folder / "arc-1.overhand", "UPDATE log SET actor = 1")


def test_two_programs_cannot_fork_one_game(shelf):
    with shelf.start("arc", ["Sam", "Ivy"]) as first, shelf.open("arc-1") as second:
        tap(first.referee, "pass_phase")
        with pytest.raises(SaveFailedError, match="Another Overhand"):
            tap(second.referee, "pass_phase")
        assert not second.referee.moves


def test_a_recap_tells_one_evening_without_what_was_undone(golden, saves):
    assert saves("recap", "mortal-coil-1", "--evening", "1")[1] == (GOLDEN / "evening_1.md").read_text(
        encoding="utf-8"
    )
    recap = json.loads(saves("recap", "mortal-coil-1", "--json")[1])
    assert (recap["evening"], recap["evenings"], recap["events"][0]["text"]) == (2, 2, "Session 2.")
    assert not any("corrected" in event["text"] for event in recap["events"])
    assert saves("recap", "mortal-coil-1", "--evening", "3")[::2] == (
        2,
        "overhand: mortal-coil-1 has 2 evenings, so there is no evening 3.\n",
    )


def test_a_recap_gives_no_secret_away(shelf, saves):
    with shelf.start("arc", ["Sam", "Ivy"]) as saved:
        tap(saved.referee, "set_action", 0, active=[1], difficulty=31337, consequence=1)
    for flags in ([], ["--json"]):
        out = saves("recap", "arc-1", *flags)[1]
        assert "beyond the impossible" in out
        assert "31337" not in out


@pytest.mark.parametrize(
    "name", ["1. <b>*Ivy*", "[red]Al[/]", "=1+1", "a | b", "שרה 🙂", ":smile: &amp;", "[a](b) `c`", "- # d"]
)
def test_names_stay_text(shelf, saves, monkeypatch, name):
    monkeypatch.setenv("COLUMNS", "200")
    with shelf.start("arc", ["Sam", name]) as saved:
        tap(saved.referee, "correct_psychonaut:1", vajra=1)
    assert f"Sam and {name}" in saves("list")[1]
    page = MarkdownIt("js-default", {"html": True}).render(saves("recap", "arc-1")[1])
    assert f"by Sam and {html.escape(name)}.</p>" in page
    assert f"<li>{html.escape(name)}'s record" in page


def test_deleting_takes_one_game_and_only_from_the_shelf(golden, saves, monkeypatch):
    outside = shutil.copy(golden.folder / "arc-1.overhand", golden.folder.parent)
    status, _, err = saves("delete", "../arc-1", "--yes")
    assert (status, Path(outside).exists()) == (2, True)
    assert "no saved game called '../arc-1'" in err
    monkeypatch.setattr("typer.confirm", lambda question: False)
    assert saves("delete", "arc-1")[1] == "Kept arc-1.\n"
    assert saves("delete", "ARC-1", "--yes")[1] == "Deleted arc-1.\n"
    assert {summary.id for summary in golden.summaries()} == {"sex-magic-1", "mortal-coil-1"}


def test_a_fourth_game_needs_only_its_line_in_the_registry(shelf, saves, monkeypatch):
    monkeypatch.setitem(GAMES, HighCard.id, HighCard())
    with shelf.start("high-card", ["Uma"]) as saved:
        camera = Camera(saved.referee)
        camera.see(middle="9H")
        assert camera.sweep() == ("9♥ is played.",)
        saved.referee.lay("middle", "KS")
        tap(saved.referee, "play")
        tap(saved.referee, "undo")
    assert shelf.summary("high-card-1").position == "The best is 9"
    assert saves("recap", "high-card-1")[1].endswith("by Uma.\n\n- 9♥ is played.\n")
