import json

import cv2
import numpy as np
import pytest

from overhand.models.scenes.canvas import Canvas
from overhand.models.scenes.dealer import deal
from overhand.models.scenes.labelled_crops import labelled_crops
from overhand.models.scenes.layouts import viewpoint
from overhand.models.scenes.real import real_tables
from overhand.models.scenes.sprites import CardSprite
from overhand.models.scenes.squared import squared
from overhand.models.scenes.stock import Sources, gather
from overhand.models.scenes.tiles import SIDE, tile
from overhand.vision.geometry import outline_of, points_at, shared_area
from overhand.vision.photos import save_photo
from overhand.vision.recognition.labels import CARD_POINTS, RANKS, Found, Shown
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
    assert sorted(tile(table.canvas.scene()).targets.found) == [0, 0, 0, Found.FACE]


@pytest.mark.parametrize("quarters", range(4))
def test_labels_turn_with_the_picture_and_keypoints_give_the_outline_back(quarters):
    table, canvas = DrawnTable(card_height=90), Canvas(np.zeros((SIDE, SIDE, 3), np.uint8))
    canvas.lay_card(CardSprite(table.print_of("2H")), table.outline(70, 80, 25))
    lesson = tile(canvas.scene())
    targets = lesson.targets.turned(np.full(len(lesson.targets.found), quarters))
    [card] = targets.keypoints[targets.found == Found.FACE, CARD_POINTS]
    paper = np.argwhere(np.rot90(lesson.picture, quarters)[..., 2] > 128)[:, ::-1]
    halves = np.sqrt((card[1:] - card[0]) * abs(card[1:] - card[0]))
    decoded = outline_of(*points_at(np.array([card[0], *halves])))
    assert decoded.mean(axis=0) == pytest.approx(paper.mean(axis=0), abs=1)
    assert min(shared_area(decoded, cv2.boxPoints(cv2.minAreaRect(paper)))) > 0.95


def test_the_reader_is_shown_every_sort_of_thing(stock, recogniser):
    rng = np.random.default_rng(0)
    cut = [c for _ in range(60) for c in labelled_crops(rng, deal(rng, stock, SIDE, 80), recogniser.detector)]
    assert {crop.answers[0] for crop in cut} >= set(Shown)


def test_what_lies_behind_a_near_camera_stays_out_of_the_picture():
    rng = np.random.default_rng(0)
    for view in (viewpoint(rng, SIDE, 150, low=True) for _ in range(200)):
        behind = -view.matrix[2, :2] / np.square(view.matrix[2, :2]).sum() * rng.uniform(1, 3)
        corners = view.outline((behind, 0), 0.7, 1) - SIDE / 2
        assert (corners @ view.matrix[2, :2] < 0).all()
        assert np.linalg.norm(corners, axis=1).min() > SIDE / 2


@pytest.mark.parametrize("rank", RANKS)
def test_a_square_rank_is_not_cut_by_the_edge_of_its_mask(rank):
    rng = np.random.default_rng(0)
    for mask in (squared(rng, rank) for _ in range(30)):
        assert mask.any()
        assert not mask[[0, -1]].any()


def test_a_photographed_stack_is_labelled_by_its_top_however_it_is_retaken(tmp_path, stock, recogniser):
    folder, picture = tmp_path / "tokens/train/chip_stacks", np.zeros((400, 400, 3), np.uint8)
    folder.mkdir(parents=True)
    picture[100:300, 150:250, 0] = picture[100:148, 150:250, 2] = 255
    save_photo(folder / "a.png", picture)
    (folder / "labels.jsonl").write_text(
        json.dumps({"image": "a.png", "boxes": [{"xyxy": [140, 90, 260, 310]}]})
    )
    (table,), *_ = real_tables(tmp_path, recogniser)
    rng, checked = np.random.default_rng(0), 0
    for scene in (table.retake(rng, SIDE, 260, 0.1, stock.hands) for _ in range(20)):
        for token in scene.tokens:
            x, y = token.box.mean(axis=0).astype(int)
            red = scene.picture[..., 2]
            assert token.stacked
            assert red[y, x] > red.max() / 3
            checked += 1
    assert checked > 10
