"""Naming, recapping, exporting, importing, recovering and deleting saved games, as the page does."""

import pytest

from overhand.app.server.web import LARGEST_REQUEST
from tests.engine.tables import SHAPERS


@pytest.fixture
def file(overhand):
    return overhand.data_dir / "games" / "sex-magic-1.overhand"


def listed(host):
    return {it["id"]: it for it in host.get("setup/games")["saved"]}


def take_in(client, data, name):
    return client.post("/api/setup/import", params={"name": name}, content=data).json()["problem"]


def test_a_game_is_named_when_it_starts_and_renamed_while_it_is_played(host):
    host.post("setup/start", game="sex-magic", seats=SHAPERS, rules={}, name="Tuesdays")
    assert listed(host)["sex-magic-2"]["name"] == "Tuesdays"
    assert host.post("setup/rename", id="sex-magic-2", name="Fridays")["problem"] == ""
    host.tap("edit_sheet:0", mind=3)
    assert host.post("setup/rename", id="sex-magic-2", name="x" * 501)["field"] == ["name"]
    assert listed(host)["sex-magic-2"]["name"] == "Fridays"


@pytest.mark.parametrize(
    ("mistake", "field"),
    [
        ({"seats": [SHAPERS[0], SHAPERS[1] | {"name": " "}, SHAPERS[2]]}, ["seats", 1, "name"]),
        ({"rules": {"jokers": "wild"}}, ["rules", "jokers"]),
        ({"name": "x" * 501}, ["name"]),
    ],
)
def test_a_mistake_in_a_new_game_says_where_it_is(host, mistake, field):
    reply = host.post("setup/start", **{"game": "sex-magic", "seats": SHAPERS, "rules": {}} | mistake)
    assert (reply["field"], len(listed(host))) == (field, 1)


def test_the_recap_of_the_game_on_the_table(host):
    host.tap("rename_player:0", name="Annie")
    told = host.get("setup/recap", id="sex-magic-1")
    assert "Ana is now called Annie." in told["markdown"] and told["recap"]["evenings"] == 1
    missing = host.get("setup/recap", id="sex-magic-1", evening=2)
    assert missing["recap"] is None and "no evening 2" in missing["problem"]


def test_an_export_comes_back_as_another_game_though_larger_than_any_other_request(client, host):
    host.tap("rename_player:0", name="Annie")
    download = client.get("/api/setup/export", params={"id": "sex-magic-1"})
    assert download.headers["content-disposition"].endswith("sex-magic-1.overhand")
    assert take_in(client, download.content + bytes(2 * LARGEST_REQUEST), "ours.overhand") == ""
    host.post("setup/resume", id="sex-magic-2")
    assert (host.game["id"], host.game["names"][0]) == ("sex-magic-2", "Annie")
    assert client.get("/api/setup/export", params={"id": "gone"}).status_code == 404


def test_a_file_that_is_not_ours_is_refused_by_name(client, host):
    before = listed(host)
    assert "shopping.txt" in take_in(client, b"milk, eggs", "shopping.txt")
    assert listed(host) == before


def test_deleting_from_an_old_list_spares_the_game_that_was_started_since(overhand, host):
    overhand.setup.start("sex-magic", SHAPERS, {})
    assert host.post("setup/delete", id="sex-magic-2")["problem"] == ""
    assert host.game is None
    overhand.setup.start("sex-magic", SHAPERS, {})
    for path in ("setup/delete", "setup/resume"):
        assert "already deleted" in host.post(path, id="sex-magic-2")["problem"]
    assert (host.game["id"], len(listed(host))) == ("sex-magic-3", 2)


@pytest.mark.parametrize("by_rename", [False, True])
def test_a_save_that_is_copied_back_refuses_taps_until_it_is_opened_again(
    overhand, host, phone, file, by_rename
):
    ana, aside = phone(0), file.read_bytes()
    for number in range(5):
        ana.tap("rename_player:0", name=f"Ana {number}")
    target = file.with_suffix(".aside") if by_rename else file
    target.write_bytes(aside)
    target.replace(file)
    refusal = host.post("act", **host.filled_in("edit_sheet:1", mind=3))
    assert "since it was opened" in refusal["detail"] and file.read_bytes() == aside
    assert "Open it again" in host.screen["trouble"]

    assert host.post("setup/resume", id="sex-magic-1")["problem"] == ""
    host.tap("edit_sheet:1", mind=3)
    assert host.screen["trouble"] == ""
    overhand.restart()
    assert (host.game["names"][0], len(host.lines)) == ("Ana", 1)


def test_opening_the_game_on_the_table_otherwise_leaves_it_alone(overhand, host):
    referee = overhand.session.referee
    host.post("setup/resume", id="sex-magic-1")
    assert overhand.session.referee is referee


def test_a_save_that_is_cut_short_is_recovered_into_a_copy(overhand, host, file):
    host.tap("rename_player:0", name="Annie")
    overhand.__exit__()
    file.write_bytes(cut := file.read_bytes()[:-1])
    overhand.__enter__()
    assert listed(host)["sex-magic-1"]["recoverable"]
    assert host.post("setup/recover", id="sex-magic-1")["problem"] == ""
    host.post("setup/resume", id="sex-magic-2")
    assert (host.game["id"], file.read_bytes()) == ("sex-magic-2", cut)
