"""What is cut out as a lesson. Every scene is simulated."""

import numpy as np
import pytest

from overhand.models.scenes.canvas import Canvas
from overhand.models.scenes.paint import sheet
from overhand.vision.sighting import Outlined, Sighting
from overhand.vision.taught import teachable
from overhand.vision.taught.covers import apart
from overhand.vision.taught.rereading import corners
from overhand.vision.taught.teachable import card_samples
from tests.pictures import DrawnTable
from tests.vision.taught import decks


def offered(picture, *outlines):
    return card_samples(picture, Sighting(backs=tuple(Outlined(corners(it)) for it in outlines)))


@pytest.mark.parametrize(
    "face", [decks.painting(0), decks.rankless("hero-3"), decks.rankless("scoundrel-2")], ids=range(3)
)
@pytest.mark.parametrize(("size", "shift"), [(1.2, 0), (0.87, 0), (1, 18)])
def test_a_poor_outline_is_moved_onto_the_edges_and_not_onto_a_frame(face, size, shift):
    picture, (outline,) = decks.lesson([face])
    middle = outline.mean(axis=0)
    (sample,) = offered(picture, middle + (outline - middle) * size + shift)
    assert not sample.fault
    assert apart(outline, np.array(sample.seen.outline)) < 0.015


def test_a_shadow_is_not_part_of_the_card():
    canvas = Canvas(sheet(500, 400, (195, 200, 200)), shadow=(-9, 2), shadow_depth=0.85)
    outline = decks.lay(canvas, decks.rankless("mind-2"), (250, 200), 220, 0.05)
    (sample,) = offered(canvas.picture, outline + np.array([-5, 3]))
    assert apart(outline, np.array(sample.seen.outline)) < 0.015


def test_cards_that_the_model_missed_are_offered_row_by_row():
    picture, outlines = decks.lesson([decks.painting(seed) for seed in range(6)])
    for sample, outline in zip(offered(picture), outlines, strict=True):
        assert not sample.fault
        assert apart(outline, np.array(sample.seen.outline)) < 0.015


def test_a_card_seen_twice_is_offered_once():
    picture, (outline,) = decks.lesson([decks.painting(0)])
    assert [it.fault for it in offered(picture, outline, outline + 6)] == [""]


def test_an_outline_on_the_cloth_is_refused():
    table = DrawnTable()
    assert [it.fault for it in offered(table.picture, table.outline(300, 300))] == [teachable.NO_EDGES]


@pytest.mark.parametrize(
    ("centre", "height", "fault"),
    [((300, 300), 70, teachable.TOO_SMALL), ((300, 60), 190, teachable.CUT_OFF)],
)
def test_a_card_that_shows_too_little_is_refused(centre, height, fault):
    table = DrawnTable()
    outline = decks.lay(table.canvas, decks.painting(0), centre, height)
    assert [it.fault for it in offered(table.picture, outline)] == [fault]


@pytest.mark.parametrize("place", [(360, 300), (400, 430), (410, 310)])
def test_a_card_under_another_is_never_offered_as_a_lesson(place):
    table = DrawnTable()
    under = decks.lay(table.canvas, decks.painting(0), (300, 300), 190)
    top = decks.lay(table.canvas, decks.painting(1), place, 190, 0.2)
    samples = offered(table.picture, under, top)
    assert samples
    assert all(it.fault or apart(top, np.array(it.seen.outline)) < 0.015 for it in samples)


def test_a_card_is_shown_the_way_up_that_it_lies():
    picture, (outline,) = decks.lesson([decks.rankless("hero-3")])
    (sample,) = offered(picture, np.roll(outline, 2, axis=0))
    assert np.abs(sample.seen.outline - outline).max() < 4
