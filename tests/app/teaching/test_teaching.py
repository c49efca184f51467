import shutil

import httpx
import pytest

from overhand.engine.errors import BadInputError
from tests.app.server.running import PATIENCE, Overhand, until
from tests.app.teaching.laying import RED, StillTable, start_arc
from tests.vision.taught.test_lessons import GOLDEN

TEACHING = "api/setup/teaching"


def ask(overhand, path="", **body):
    method, url = "POST" if body else "GET", overhand.url + TEACHING + path
    return httpx.request(method, url, json=body or None, timeout=PATIENCE, trust_env=False)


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
