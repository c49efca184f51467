import math
from collections import Counter

import cv2
import numpy as np
import pytest

from overhand.engine.cards import DECK, JOKER
from overhand.models.scenes.hands import drawn_hand
from overhand.vision.geometry import perspective
from tests.pictures import DrawnTable, names, two_rows

SIX = Counter(["7S", "9D", "10C", "8H", "10S", "JD"])


@pytest.mark.parametrize("indices", [2, 4])
def test_a_card_is_one_entry_at_any_rotation(recogniser, indices):
    table = DrawnTable(1320, 680, indices=indices)
    places = {str(DECK[n * 3]): (120 + n % 6 * 215, 120 + n // 6 * 220) for n in range(18)}
    for number, (name, place) in enumerate(places.items()):
        table.card(name, *place, degrees=number * 20)
    sighting = recogniser.recognise(table.picture)
    assert len(sighting.cards) == len(places)
    for name, place in places.items():
        (seen,) = (seen for seen in sighting.cards if math.dist(seen.centre, place) < 12)
        assert (str(seen.card), seen.sure) == (name, True)
    assert not sighting.tokens


@pytest.mark.parametrize("indices", [2, 4])
@pytest.mark.parametrize("offset", [(124, 0), (0, 173), (50, 0), (0, 60), (45, 55)])
def test_two_copies_stay_two_whether_they_touch_or_overlap(recogniser, indices, offset):
    table = (
        DrawnTable(640, 560, indices=indices)
        .card("9C", 250, 180)
        .card("9C", 250 + offset[0], 180 + offset[1])
    )
    assert names(recogniser.recognise(table.picture)) == {"9C": 2}


def test_a_fan_counts_cards_that_show_one_corner(recogniser):
    hand = ["3H", "7S", "7S", "10D", "QC", "AH", "6C"]
    table = DrawnTable(800, 600, card_height=220)
    for number, name in enumerate(hand):
        turn = math.radians(number * 13 - 40)
        table.card(name, 400 + 150 * math.sin(turn), 420 - 150 * math.cos(turn), math.degrees(turn))
    assert names(recogniser.recognise(table.picture)) == Counter(hand)


def test_a_tilted_camera(recogniser):
    corners = np.array([[0, 0], [1000, 0], [1000, 640], [0, 640]])
    slant = perspective(corners, np.array([[170, 0], [830, 0], [1000, 420], [0, 420]]))
    assert names(recogniser.recognise(cv2.warpPerspective(two_rows().picture, slant, (1000, 420)))) == SIX


def test_one_card_filling_the_picture(recogniser):
    assert names(recogniser.recognise(DrawnTable(1100, 1500, 1440).card("8D", 550, 750).picture)) == {"8D": 1}


def test_a_whole_deck_of_small_cards(recogniser):
    table = DrawnTable(1920, 1080, card_height=110)
    for number, card in enumerate(DECK):
        table.card(str(card), 150 + number % 13 * 130, 200 + number // 13 * 210, table.rng.uniform(-15, 15))
    assert names(recogniser.recognise(table.picture)) == Counter(map(str, DECK))


@pytest.mark.parametrize(("count", "columns"), [(6, 3), (52, 13)])
def test_a_tight_block_of_cards_far_from_the_camera(recogniser, count, columns):
    table, cards = DrawnTable(4000, 3000, card_height=160), [str(card) for card in DECK[:count]]
    for number, card in enumerate(cards):
        table.card(card, 1200 + number % columns * 117, 130 + number // columns * 163)
    assert names(recogniser.recognise(table.picture)) == Counter(cards)


def test_backs_jokers_chips_and_hands_are_not_playing_cards(recogniser):
    table = (
        DrawnTable()
        .row("BACK 4S JOKER BACK", 150)
        .chip((40, 40, 200), 200, 420)
        .chip((190, 90, 30), 290, 440)
    )
    table.canvas.lay_clutter(drawn_hand(table.rng), table.outline(700, 690, size=(2, 4.7)))
    sighting = recogniser.recognise(table.picture)
    assert names(sighting) == {"4S": 1, JOKER: 1}
    assert sighting.face_down == 2
    assert sorted(token.colour for token in sighting.tokens) == ["blue", "red"]


def test_a_ring_of_touching_chips_is_not_one_large_token(recogniser):
    table = DrawnTable(1280, 720)
    for turn in np.arange(5) * 2 * np.pi / 5:
        table.rng = np.random.default_rng(3)
        table.chip((40, 35, 200), 640 + 56 * np.cos(turn), 360 + 56 * np.sin(turn))
    assert len(recogniser.recognise(table.picture).tokens) == 5


def test_a_chip_on_a_card_hides_neither(recogniser):
    sighting = recogniser.recognise(
        DrawnTable(600, 400).card("5H", 300, 200).chip((40, 150, 30), 305, 205).picture
    )
    assert names(sighting) == {"5H": 1}
    assert [token.colour for token in sighting.tokens] == ["green"]


def test_a_card_with_both_indices_blotted_out_is_reported_unsure(recogniser):
    table = DrawnTable(800, 400).card("2S", 200, 200).card("KH", 500, 200)
    for x, y in ((452, 142), (548, 258)):
        cv2.rectangle(table.canvas.picture, (x - 10, y - 22), (x + 10, y + 22), table.style.paper, cv2.FILLED)
    cards = sorted(recogniser.recognise(table.picture).cards, key=lambda seen: seen.centre)
    assert [seen.sure for seen in cards] == [True, False]


@pytest.mark.parametrize(("name", "letter"), [("QS", "M"), ("JH", "W"), ("KC", "F"), ("RANKLESS", "")])
def test_a_strange_face_is_never_a_sure_card(recogniser, name, letter):
    (seen,) = recogniser.recognise(DrawnTable(600, 400).card(name, 300, 200, letter=letter).picture).cards
    assert not seen.sure


@pytest.mark.parametrize("blur", [2, 3, 3.5, 4, 6, 9])
def test_as_the_picture_blurs_readings_turn_unsure_not_wrong(recogniser, blur):
    cards = recogniser.recognise(cv2.GaussianBlur(two_rows().picture, (0, 0), blur)).cards
    assert Counter(str(seen.card) for seen in cards if seen.sure) <= SIX
    assert all(seen.alternatives for seen in cards if seen.card and not seen.sure)
    assert blur < 9 or not all(seen.sure for seen in cards) or not cards


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 2), (480, 640)])
@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_picture_of_any_shape_holds_nothing(recogniser, shape, level):
    sighting = recogniser.recognise(np.full((*shape, 3), level, np.uint8))
    assert sighting.as_json() == {"cards": [], "face_down": 0, "tokens": []}


@pytest.mark.parametrize("indices", [2, 4])
def test_a_card_seen_wider_than_it_is_long_is_one_card(recogniser, indices):
    table = DrawnTable(1200, 500, 300, indices=indices).card("2D", 200, 250).card("8C", 500, 250)
    squashed = cv2.resize(
        table.card("6H", 800, 250).picture, None, fx=1, fy=0.62, interpolation=cv2.INTER_AREA
    )
    assert names(recogniser.recognise(squashed)) == {"2D": 1, "8C": 1, "6H": 1}
