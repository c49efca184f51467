import numpy as np
import pytest

from overhand.models.scenes.canvas import Canvas
from overhand.models.scenes.dealer import deal
from overhand.models.scenes.labelled_crops import labelled_crops
from overhand.models.scenes.sprites import CardSprite
from overhand.models.scenes.stock import Sources, gather
from overhand.models.scenes.tiles import SIDE, keypoints, tile
from overhand.vision.geometry import halve_angle, outline_of, shared_area
from overhand.vision.recognition.labels import CARD_POINTS, Found, Shown
from tests.pictures import DrawnTable


@pytest.fixture(scope="module")
def stock():
    return gather(np.random.default_rng(0), Sources(), 400)


def test_the_seed_decides_the_scene(stock):
    first, again, other = (deal(np.random.default_rng(seed), stock, SIDE, 100).picture for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_what_is_covered_is_not_labelled():
    table = DrawnTable(SIDE, SIDE, 140).card("2S", 110, 128).card("3S", 140, 128)
    under, over = table.canvas.scene().cards
    assert [index.visible for index in under.indices + over.indices] == [1, 0, 1, 1]
    assert sorted(target.found for target in tile(table.canvas.scene()).targets) == [0, 0, 0, Found.FACE]


@pytest.mark.parametrize("quarters", range(4))
def test_labels_turn_with_the_picture_and_keypoints_give_the_outline_back(quarters):
    table, canvas = DrawnTable(card_height=90), Canvas(np.zeros((SIDE, SIDE, 3), np.uint8))
    canvas.lay_card(CardSprite(table.print_of("2H")), table.outline(70, 80, 25))
    turned = tile(canvas.scene()).turned(quarters)
    card = next(target for target in turned.targets if target.found is Found.FACE)
    paper = np.argwhere(turned.picture[..., 2] > 128)[:, ::-1]
    assert card.points.mean(axis=0) == pytest.approx(paper.mean(axis=0), abs=1)
    centre, across, down = keypoints(card)[CARD_POINTS, :2]
    decoded = outline_of(centre, halve_angle(across - centre), halve_angle(down - centre))
    assert min(shared_area(decoded, card.points)) > 0.99


def test_the_reader_is_shown_every_sort_of_thing(stock, recogniser):
    rng = np.random.default_rng(0)
    cut = [c for _ in range(60) for c in labelled_crops(rng, deal(rng, stock, SIDE, 80), recogniser.detector)]
    assert {crop.answers[0] for crop in cut} >= set(Shown)
