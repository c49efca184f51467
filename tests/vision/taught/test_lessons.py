import json
from pathlib import Path

import numpy as np
import pytest

from overhand.engine.errors import RefusedError
from overhand.vision.crops import Pyramid
from overhand.vision.taught import lessons as module
from overhand.vision.taught.faces import Deck
from overhand.vision.taught.kinds import Kinds
from overhand.vision.taught.lessons import Lessons, UnreadableLessonsError, read_lessons
from overhand.vision.taught.rereading import reread
from tests.vision.taught.test_faces import deck_of, one_card, read, unread
from tests.vision.taught.test_kinds import COLOURS, pictured

GOLDEN = Path(__file__).with_name("taught-1.json")


def names(taught):
    return [it.name for it in taught]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_the_first_format_still_knows_its_face_and_its_kind(encoding):
    lessons = read_lessons(GOLDEN.read_text().encode(encoding))
    picture, outline = one_card("hero-3")
    assert read(reread(Deck(lessons.faces), Pyramid(picture), unread(outline))) == [("hero-3", True)]
    assert Kinds(lessons.kinds).named([pictured(COLOURS["red"])]) == [("vajra", False)]


def test_writing_loses_nothing():
    before = read_lessons(GOLDEN.read_bytes())
    after = read_lessons(before.as_text().encode())
    for was, now in zip(before.faces + before.kinds, after.faces + after.kinds, strict=True):
        assert was.name == now.name
        assert np.array_equal(was.picture, now.picture)


def spoilt(**changes):
    return json.dumps(json.loads(GOLDEN.read_text()) | changes).encode()


@pytest.mark.parametrize(
    "written",
    [
        lambda: b"",
        lambda: b"[]",
        lambda: GOLDEN.read_bytes()[:900],
        lambda: spoilt(format="1"),
        lambda: spoilt(faces=[{"name": "AS", "png": "AAAA"}]),
        lambda: spoilt(faces=json.loads(GOLDEN.read_text())["token_kinds"]),
    ],
)
def test_a_damaged_file_is_refused(written):
    with pytest.raises(UnreadableLessonsError, match="damaged"):
        read_lessons(written())


def test_a_newer_file_is_refused():
    with pytest.raises(UnreadableLessonsError, match="newer Overhand"):
        read_lessons(spoilt(format=2))


def test_teaching_a_face_again_renames_it_and_another_face_may_share_a_name(monkeypatch):
    first, again, other, third = (
        it.picture for it in deck_of(["hero-3", "hero-3", "hero-0", "mind-2"]).faces
    )
    lessons = Lessons().with_face("slip", first).with_face("JH", again[::-1, ::-1].copy())
    assert names(lessons.faces) == ["JH"]
    lessons = lessons.with_face("JH", other)
    assert names(lessons.faces) == ["JH", "JH"]
    assert lessons.without(lessons.faces[0]).faces == lessons.faces[1:]
    monkeypatch.setattr(module, "MOST_FACES", 2)
    with pytest.raises(RefusedError, match="At most 2"):
        lessons.with_face("QH", third)


def test_a_blank_card_is_refused():
    paper = np.uint8(np.random.default_rng(0).normal(220, 4, (124, 88, 3)))
    with pytest.raises(RefusedError, match="no print"):
        Lessons().with_face("AS", paper)


def test_teaching_a_kind_again_replaces_it():
    red, blue = pictured(COLOURS["red"]), pictured(COLOURS["blue"])
    (kind,) = Lessons().with_kind("magic", [red]).with_kind("magic", [blue]).kinds
    assert kind.picture is blue


def test_a_group_named_again_takes_the_new_name_and_keeps_only_a_few_pictures():
    reds = [pictured(COLOURS["red"], turn=turn) for turn in range(12)]
    assert names(Lessons().with_kind("magic", reds).with_kind("power", reds).kinds) == ["power"] * 8
