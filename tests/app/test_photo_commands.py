import json
from dataclasses import replace

import cv2
import pytest
from PIL import ImageOps

from overhand.app.cli.main import main
from overhand.app.photo_rows import difficulty_and_played
from overhand.engine.cards import JOKER
from overhand.engine.errors import BadInputError
from overhand.engine.sex_magic.ranking import Doubt
from overhand.vision.photos import open_photo
from overhand.vision.recogniser import Recogniser
from overhand.vision.sighting import SeenToken, Sighting
from tests.app.server.marked import STACK, TOKEN, MarkedTable, row
from tests.app.server.running import Overhand, until
from tests.app.teaching.laying import StillTable
from tests.app.teaching.test_teaching import ask
from tests.pictures import DrawnTable, two_rows


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: (main([str(word) for word in words]), *capsys.readouterr())


@pytest.fixture
def photo(tmp_path):
    return two_rows().card("BACK", 850, 300).save(tmp_path / "table.jpg").name


def test_read_gives_a_line_for_each_photo_and_carries_on_past_a_bad_one(run, photo):
    status, out, err = run("read", "gone.jpg", photo, ".", "--json")
    missing, table, folder = map(json.loads, out.splitlines())
    assert status == 2
    assert missing == {"image": "gone.jpg", "error": "no such file or directory"}
    assert set(folder) == {"image", "error"}
    assert len(err.splitlines()) == 2
    assert (table["image"], table["face_down"], table["tokens"]) == (photo, 1, [])
    assert sorted(entry["card"] for entry in table["cards"]) == ["10C", "10S", "7S", "8H", "9D", "JD"]
    seven = next(entry for entry in table["cards"] if entry["card"] == "7S")
    assert set(seven) == {"card", "sure", "confidence", "alternatives", "centre"}
    assert seven["centre"] == pytest.approx([170, 170], abs=20)


def test_read_prints_a_table_and_a_file_name_stays_text(run, tmp_path):
    two_rows().save(tmp_path / "[red]:smile:.png")
    status, out, _ = run("read", "[red]:smile:.png")
    assert status == 0
    assert out.startswith("[red]:smile:.png: 6 cards\n")
    assert "10C" in out


def test_a_large_photo_is_reported_and_marked_in_its_own_pixels(run, tmp_path, monkeypatch):
    monkeypatch.setattr("overhand.vision.photos.READ_MEGAPIXELS", 1)
    picture = cv2.resize(two_rows().picture, (2001, 1281))
    cv2.imwrite("large.jpg", picture)
    cards = json.loads(run("read", "large.jpg", "--json", "--annotate", "marked")[1])["cards"]
    assert next(it["centre"] for it in cards if it["card"] == "7S") == pytest.approx([340, 340], abs=40)
    assert open_photo(tmp_path / "marked/large.jpg").shape == picture.shape


@pytest.mark.parametrize(("owner", "step"), [(ImageOps, "exif_transpose"), (Recogniser, "recognise")])
def test_running_out_of_memory_costs_that_photo_alone(run, photo, monkeypatch, owner, step):
    real, faults = getattr(owner, step), [MemoryError()]

    def fail_once(*arguments, **options):
        if faults:
            raise faults.pop()
        return real(*arguments, **options)

    monkeypatch.setattr(owner, step, fail_once)
    status, out, err = run("read", photo, photo, "--json")
    failed, read = map(json.loads, out.splitlines())
    assert (status, err) == (1, "overhand: table.jpg: there is not enough memory\n")
    assert (failed, len(read["cards"])) == ({"image": photo, "error": "there is not enough memory"}, 6)


@pytest.fixture
def marked(monkeypatch, tmp_path):
    """Saves a photo of marked cards, for a recogniser that knows them."""
    table = MarkedTable()
    monkeypatch.setattr(Recogniser, "recognise", lambda _, picture: table.recognise(picture))

    def save(*pieces):
        table.show(*pieces)
        cv2.imwrite(str(tmp_path / "marked.png"), table.picture)
        return "marked.png"

    return save


@pytest.mark.parametrize(
    ("deck", "card", "outcome"), [("auto", "JH", "unsure"), ("French", "JH", "loss"), ("dutch", "QH", "tie")]
)
def test_the_deck_says_what_a_v_is(run, marked, deck, card, outcome):
    photo = marked(*row("QS", 0.25), *row("VH", 0.75))
    lower = json.loads(run("read", photo, "--json", "--deck", deck)[1])["cards"][1]
    assert (lower["card"], lower["sure"]) == (card, deck != "auto")
    assert ("--deck" in run("read", photo, "--deck", deck)[1]) == (deck == "auto")
    scored = run("score", "sex-magic", "--photo", photo, "--json", "--deck", deck, "--gender", "male")
    assert json.loads(scored[1])["outcome"] == outcome


def test_read_says_when_it_meets_a_stack_or_a_deck_that_needs_teaching(run, marked):
    out = run("read", marked(("?", 0.2, 0.5), (STACK, 0.5, 0.5), (TOKEN, 0.7, 0.5)))[1]
    assert all(words in out for words in ("at least 2 tokens", "1 stack (at 480, 270)", "needs teaching"))
    out = run("read", marked(("9D", 0.2, 0.5), (TOKEN, 0.7, 0.5)))[1]
    assert not any(words in out for words in ("at least", "stack", "teaching"))


def test_read_says_which_tokens_may_be_something_else(run, photo, monkeypatch):
    tokens = [SeenToken((x, 50), 20, "red", (50, 70, 50), confidence=it) for x, it in ((50, 1), (150, 0.6))]
    monkeypatch.setattr(Recogniser, "recognise", lambda *_: Sighting(tokens=tuple(tokens)))
    assert "1 token (at 150, 50) may be something else." in run("read", photo)[1]


def test_taught_faces_are_known_only_with_their_data_folder(run, tmp_path, recogniser):
    table = StillTable()
    table.show([("hero-3", 0.5, 0.5, 0)])
    with Overhand(tmp_path / "data", recogniser, table) as overhand:
        until(lambda: overhand.session.camera.report.size)
        sample = ask(overhand, "/look").json()["cards"][0]["id"]
        assert ask(overhand, "/teach", sample=sample, name="KS").json()["problem"] == ""
    table.show([("hero-3", 0.4, 0.25, 3), ("hero-3", 0.4, 0.75, 0.2)])
    cv2.imwrite("odd.png", table.picture)
    for flags, known in (((), 0), (("--data-dir", "data"), 2)):
        cards = json.loads(run("read", "odd.png", "--json", *flags)[1])["cards"]
        assert sum(it["card"] == "KS" and it["sure"] for it in cards) == known
    scored = run("score", "sex-magic", "--photo", "odd.png", "--data-dir", "data", "--json")
    assert json.loads(scored[1])["outcome"] == "tie"


def test_annotating_into_the_photos_own_folder_overwrites_nothing(run, photo, tmp_path):
    before = (tmp_path / photo).read_bytes()
    assert run("read", photo, photo, "--annotate", ".")[0] == 0
    assert (tmp_path / photo).read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["table-2.jpg", "table-3.jpg", "table.jpg"]
    assert abs(open_photo(tmp_path / "table-2.jpg").astype(int) - open_photo(tmp_path / photo)).max() > 100


@pytest.mark.parametrize(
    ("flags", "outcome"),
    [((), "win"), (("--trump", "C"), "loss"), (("--tie-rule", "all_pairs_equal"), "win")],
)
def test_a_photo_scores_as_its_typed_cards_do(run, photo, flags, outcome):
    status, out, _ = run("score", "sex-magic", "--photo", photo, "--json", *flags)
    typed = run("score", "sex-magic", "--difficulty", "7S 9D 10C", "--played", "8H 10S JD", "--json", *flags)
    assert (status, json.loads(out)["outcome"]) == (0, outcome)
    assert out == typed[1]


@pytest.mark.parametrize(("difficulty", "outcome"), [("7S 9D", "unsure"), ("KS KD", "loss")])
def test_an_unreadable_card_makes_it_unsure_only_if_it_matters(run, tmp_path, difficulty, outcome):
    two_rows(difficulty, "JH RANKLESS").save(tmp_path / "odd.png")
    status, out, _ = run("score", "sex-magic", "--photo", "odd.png", "--json", "--gender", "male")
    assert (status, json.loads(out)["outcome"]) == (0, outcome)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (lambda: DrawnTable(), "no face-up card"),
        (lambda: DrawnTable().row("2S 3S 4S 5S", 300), "one row"),
        (lambda: two_rows("9C 9C", "9C 2D"), "9C appears 3 times"),
        (lambda: two_rows("9C", "4C 2D"), "2 cards are played against a difficulty of 1"),
    ],
)
def test_a_photo_that_cannot_be_scored_gets_one_line(run, tmp_path, table, cause):
    status, out, err = run("score", "sex-magic", "--photo", table().save(tmp_path / "t.png"))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_joker_is_refused_if_it_is_sure_and_could_be_any_card_if_not(recogniser):
    cards = recogniser.recognise(two_rows("9C 3H", "JOKER 2D").picture).cards

    def rows(sure):
        return difficulty_and_played(
            Sighting(tuple(replace(c, sure=sure or c.card is not JOKER) for c in cards))
        )

    assert rows(sure=False)[1][0] == Doubt()
    with pytest.raises(BadInputError, match="joker"):
        rows(sure=True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("score", "sex-magic"), "either"),
        (("score", "sex-magic", "--photo", "table.jpg", "--played", "2S"), "either"),
        (("score", "sex-magic", "--photo", "gone.jpg"), "gone.jpg: no such file"),
        (("read", "table.jpg", "--annotate", "table.jpg"), "cannot be used as a folder"),
        (("read", "table.jpg", "--model", "."), "not a model folder"),
        (("read", "table.jpg", "--model", "best.onnx"), "no model at best.onnx"),
        (("train", "--keep", "0.5"), "--keep needs --start-from"),
        (("read", "table.jpg", "--deck", "tarot"), "'tarot' is not auto, english"),
        (("read", "table.jpg", "--data-dir", "gone"), "gone is not a data folder"),
        (("evaluate", "."), "no labels.jsonl"),
    ],
)
def test_wrong_use_gets_one_line(run, photo, words, cause):
    status, out, err = run(*words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_evaluate_measures_each_folder_and_pictures_each_failure(run, tmp_path):
    for folder, cards in (("right", "7s 9d TC 8H 10S JD"), ("wrong", "7S 7S 9D 10C 8H 10S")):
        (tmp_path / folder).mkdir()
        two_rows().save(tmp_path / folder / "a.png")
        label = json.dumps({"image": "a.png", "cards": cards.split()})
        (tmp_path / folder / "labels.jsonl").write_text(f"\ufeff{label}\r\n\r\n", "utf-8")
    report = json.loads(run("evaluate", ".", "--json")[1])
    assert report["folders"]["right"]["photos_exact"] == 1
    wrong = report["folders"]["wrong"]
    assert (wrong["cards_read"], wrong["photos_exact"], wrong["sure_right"]) == (5 / 6, 0, 5 / 6)
    assert [path.name for path in (tmp_path / "failures").iterdir()] == ["as_they_are-wrong-a.jpg"]
    assert "91.7%" in run("evaluate", ".")[1]


def test_evaluate_plays_labelled_clips(run, tmp_path):
    bare, laid = DrawnTable().picture, two_rows().picture
    writer = cv2.VideoWriter("deal.avi", cv2.VideoWriter.fourcc(*"MJPG"), 10, laid.shape[1::-1])
    for picture in [bare] * 10 + [laid] * 10:
        writer.write(picture)
    writer.release()
    stills = [{"from": 0, "to": 0.9}, {"from": 1, "to": 1.9, "cards": ["7s", "9d", "TC", "8H", "10S", "JD"]}]
    (tmp_path / "labels.jsonl").write_text(json.dumps({"video": "deal.avi", "stills": stills}))
    clip = json.loads(run("evaluate", ".", "--json")[1])["clips"]["deal.avi"]
    assert (clip["stills"], clip["stills_read"], clip["slowest"], clip["false_cards"]) == (2, 2, 0.3, 0)
    assert "0.30 s" in run("evaluate", ".")[1]
    assert "--condition is for photos" in run("evaluate", ".", "--condition", "cheap_camera")[2]
    (tmp_path / "deal.avi").unlink()
    assert "deal.avi: no such file" in run("evaluate", ".")[2]


def test_a_bad_label_is_named_by_its_line(run, tmp_path):
    (tmp_path / "labels.jsonl").write_text('{"image": "a.png"}\n{"image": "b.png", "cards": ["1X"]}\n')
    status, _, err = run("evaluate", ".")
    assert status == 2
    assert "line 2" in err
    assert "'1X' is not a card" in err
