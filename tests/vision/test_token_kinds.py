import json
from collections import Counter

import cv2
import numpy as np
import pytest

from overhand.models.scenes.paint import sheet
from overhand.vision.crops import Pyramid
from overhand.vision.photos import open_photo
from overhand.vision.recognition.kinds import regrouped, sorted_into_kinds
from overhand.vision.recognition.naming import corners
from overhand.vision.sighting import SeenCard, SeenToken
from tests.vision import counters

RED, TEAL, BLACK, WHITE = (40, 35, 200), (160, 165, 40), (38, 34, 32), (235, 238, 240)


def sorted_right(tokens, colours):
    """The share in the right group, where a group stands for one colour and a colour has one group."""
    taken, right = set(), 0
    for pair, count in Counter(zip((token.group for token in tokens), colours, strict=True)).most_common():
        if taken.isdisjoint(pair):
            taken.update(pair)
            right += count
    return right / len(colours)


def row(colours, cloth=(70, 105, 40)):
    picture = sheet(60 * len(colours) + 120, 160, cloth)
    centres = np.array([(60.0 * n + 60, 80) for n in range(len(colours))])
    for centre, colour in zip(centres, colours, strict=True):
        cv2.circle(picture, np.int32(centre), 20, colour, -1, cv2.LINE_AA)
    return picture, centres


def seen(picture, centres, light=1.0, cards=()):
    lit = np.uint8(np.minimum(picture * np.array(light), 255))
    return sorted_into_kinds(Pyramid(lit), centres, np.full(len(centres), 20.0), cards)


def kinds(tokens):
    return [(token.group, token.colour) for token in tokens]


def test_no_tokens():
    assert seen(sheet(9, 9, RED), np.zeros((0, 2))) == regrouped([]) == []


@pytest.mark.parametrize("level", [0, 255])
def test_a_picture_of_one_level_and_a_token_over_its_edge(level):
    tokens = seen(sheet(50, 50, (level,) * 3), np.array([[25.0, 25], [-5, 49]]))
    assert kinds(tokens) == [(0, "white" if level else "black")] * 2


@pytest.mark.parametrize("light", [(1, 1, 1), (1.05, 0.92, 0.75), (0.6, 0.75, 0.95)])
def test_teal_black_and_white_are_three_kinds_in_cool_and_warm_light(light):
    tokens = seen(*row([TEAL, BLACK, WHITE] * 2), light)
    assert [token.group for token in tokens] == [0, 1, 2] * 2
    assert [token.colour for token in tokens[1:3]] == ["black", "white"]


def test_stones_that_reach_from_light_into_shade_stay_two_kinds():
    picture, centres = row([BLACK, WHITE] * 8, cloth=(90, 160, 210))
    light = np.linspace(1, 0.4, picture.shape[1])[:, None]
    assert kinds(seen(picture, centres, light)) == [(0, "black"), (1, "white")] * 8


def test_a_black_card_is_not_taken_for_white_paper():
    picture, centres = row([RED, (60, 60, 60)], cloth=(150, 170, 190))
    picture[:, -50:] = (45, 40, 40)
    card = SeenCard(corners(np.array([[195, 10], [235, 10], [235, 150], [195, 150]])), "dark", True, 1)
    assert kinds(seen(picture, centres, cards=[card])) == [(0, "red"), (1, "black")]


def test_the_readings_of_several_windows_are_regrouped_as_one():
    merged = seen(*row([RED, WHITE])) + seen(*row([WHITE, BLACK, RED]))
    assert kinds(regrouped(merged)) == [(0, "red"), (1, "white"), (1, "white"), (2, "black"), (0, "red")]
    unmeasured = SeenToken((0, 0), 5, "pink", (0, 0, 0))
    assert regrouped([unmeasured, *merged])[0] is unmeasured


def test_simulated_sets_in_uneven_and_coloured_light():
    rng, shares = np.random.default_rng(12), []
    for _ in range(150):
        picture, colours, *places = counters.table(rng, counters.token_set(rng))
        shares.append(sorted_right(sorted_into_kinds(Pyramid(picture), *places), colours))
    print(f"{np.mean(shares):.1%} sorted")
    assert np.mean(shares) >= 0.95


def test_real_go_stones_are_black_and_white(photos):
    folder, shares = photos / "tokens/train/go_stones", []
    for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        boxes, colours = (
            np.array([it["xyxy"] for it in label["boxes"]]),
            [it["colour"] for it in label["boxes"]],
        )
        places = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]).sum(axis=1) / 4
        tokens = sorted_into_kinds(Pyramid(open_photo(folder / label["image"])), *places, ())
        named = np.mean([token.colour == colour for token, colour in zip(tokens, colours, strict=True)])
        shares.append((sorted_right(tokens, colours), named))
    print("{:.1%} sorted, {:.1%} named".format(*np.mean(shares, axis=0)))
    assert min(np.mean(shares, axis=0)) >= 0.95
