import shutil

import httpx
import numpy as np
import pytest

from overhand.engine.errors import BadInputError
from overhand.models.scenes.staged import DrawnTable
from tests.app.server.running import PATIENCE, Overhand, until
from tests.app.teaching.laying import BLUE, RED, StillTable, start_arc
from tests.vision.taught import decks
from tests.vision.taught.test_lessons import GOLDEN

TEACHING = "api/setup/teaching"


def ask(overhand, path="", **body):
    method, url = "POST" if body else "GET", overhand.url + TEACHING + path
    return httpx.request(method, url, json=body or None, timeout=PATIENCE, trust_env=False)


def look_at(overhand, picture):
    overhand.source.picture = picture
    until(lambda: np.array_equal(overhand.session.camera.picture(), picture), "the camera")
    return ask(overhand, "/look").json()


@pytest.fixture
def overhand(tmp_path, recogniser):
    table = StillTable()
    table.show([("hero-3", 0.3, 0.5, 0)], [(RED, 0.6, 0.5)])
    with Overhand(tmp_path, recogniser, table) as overhand:
        start_arc(overhand)
        until(lambda: overhand.session.camera.report.size)
        yield overhand


def test_a_lesson_that_makes_no_sense_is_refused_and_nothing_is_saved(overhand, tmp_path):
    looked = ask(overhand, "/look").json()
    card, chip = looked["cards"][0]["id"], looked["tokens"][0]["id"]
    for sample, name, cause in [
        (card, "hero-9", "no card called 'hero-9'"),
        (card, "vajra", "no card called"),
        (chip, "magic", "no token called 'magic'"),
        ("gone", "hero-3", "look again"),
    ]:
        assert cause in ask(overhand, "/teach", sample=sample, name=name).json()["problem"]
    assert not (tmp_path / "taught.json").exists()


def test_a_lesson_that_cannot_be_saved_is_not_taken(overhand, tmp_path):
    (tmp_path / "taught.draft").mkdir()
    card = ask(overhand, "/look").json()["cards"][0]["id"]
    assert "Could not save" in ask(overhand, "/teach", sample=card, name="hero-3").json()["detail"]
    assert ask(overhand).json()["faces"] == []


def test_kinds_count_only_in_the_game_that_has_them(overhand):
    def kinds():
        return [token.kind for token in overhand.session.camera.report.sighting.tokens]

    ask(overhand, "/teach", sample=ask(overhand, "/look").json()["tokens"][0]["id"], name="vajra")
    until(lambda: kinds() == ["vajra"])
    overhand.setup.start("mortal-coil", [{"name": name} for name in ("Ana", "Bo", "Cy")], {})
    until(lambda: kinds() == [None])


def test_one_tap_teaches_a_group_and_two_groups_may_be_one_kind(overhand):
    overhand.setup.start("mortal-coil", [{"name": name} for name in ("Ana", "Bo", "Cy")], {})
    colours = [RED, BLUE, RED, (40, 205, 235), BLUE, (35, 32, 32)]
    overhand.source.show(chips=[(colour, 0.2 + 0.12 * n, 0.5) for n, colour in enumerate(colours)])
    groups = look_at(overhand, overhand.source.picture)["tokens"]
    assert [group["count"] for group in groups] == [2, 2, 1, 1]
    for group, name in zip(groups, ["power", "magic", "power"], strict=False):
        assert not ask(overhand, "/teach", sample=group["id"], name=name).json()["problem"]
    assert [kind["name"] for kind in ask(overhand).json()["kinds"]] == ["magic", "power"]
    assert [group["name"] for group in ask(overhand, "/look").json()["tokens"]] == [
        "power",
        "magic",
        "power",
        None,
    ]


def paintings(*places):
    table = DrawnTable(1280, 720)
    for seed, (x, y, degrees) in enumerate(places):
        decks.lay(table.canvas, decks.painting(seed), (x, y), 190, np.radians(degrees))
    return table.picture


def test_picture_cards_are_read_when_laid_again_and_forgetting_one_leaves_the_others(overhand):
    def sure():
        cards = httpx.get(overhand.url + "api/table", trust_env=False).json()["cards"]
        return sorted(card["card"] for card in cards if card["sure"])

    names = ["hero-2", "hero-3", "villain-3"]
    cards = look_at(overhand, paintings((300, 360, 0), (640, 360, 3), (980, 360, -4)))["cards"]
    for card, name in zip(cards, names, strict=True):
        assert not ask(overhand, "/teach", sample=card["id"], name=name).json()["problem"]
    look_at(overhand, paintings((900, 250, 15), (350, 450, 178), (620, 300, -30)))
    until(lambda: sure() == names, "the taught faces")
    ask(overhand, "/forget", ids=[cards[1]["id"]])
    until(lambda: sure() == ["hero-2", "villain-3"], "the other two")


def test_a_card_that_is_not_wholly_in_view_is_refused(overhand):
    (card,) = look_at(overhand, paintings((640, 85, 0)))["cards"]
    assert card["fault"]
    assert ask(overhand, "/teach", sample=card["id"], name="hero-3").json()["problem"] == card["fault"]
    assert ask(overhand).json()["faces"] == []


def test_nothing_is_shown_during_a_secret_step_or_with_no_camera(overhand, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(type(overhand.session), "secret", True)
        assert ask(overhand, "/look").json() == {
            "cards": [],
            "tokens": [],
            "absent": "The picture is withheld until the reveal.",
        }
    overhand.setup.choose_camera(None)
    assert "choose a camera" in ask(overhand, "/look").json()["absent"]


def test_the_file_is_read_at_start_and_a_damaged_one_is_named_and_left_alone(tmp_path, recogniser):
    path = shutil.copy(GOLDEN, tmp_path / "taught.json")
    with Overhand(tmp_path, recogniser) as overhand:
        assert [face["name"] for face in ask(overhand).json()["faces"]] == ["hero-3"]
    path.write_text("{")
    with pytest.raises(BadInputError, match=r"taught\.json is damaged"), Overhand(tmp_path, recogniser):
        pass
    assert path.read_text() == "{"
