"""Decks, counters and cameras other than the ordinary ones, on drawn tables."""

import math
from collections import Counter

import cv2
import numpy as np
import pytest

from overhand.models.scenes import counters, finishes, oddities
from overhand.models.scenes.hands import SIZE, drawn_hand
from overhand.models.scenes.sprites import CardSprite
from overhand.models.scenes.surfaces import drawn_surface, painting
from overhand.vision.letters import MEANINGS, Deck
from tests.pictures import DrawnTable, names, two_rows

CARDS = ["AS", "2H", "6D", "9C", "10S", "JH", "QD", "KS"]


def lay(table, prints):
    for number, print_ in enumerate(prints):
        place = table.outline(130 + number % 4 * 240, 170 + number // 4 * 290, number * 47)
        table.canvas.lay_card(CardSprite(print_), place)
    return table.picture


def sure(sighting):
    return Counter(str(seen.card) for seen in sighting.cards if seen.sure)


@pytest.mark.parametrize(
    "style",
    [
        {"rank_size": (70, 88), "suit_height": 76, "gap": 40, "beside": True, "middle": "bars"},
        {"rank_size": (50, 62), "suit_height": 52, "gap": 6, "beside": True, "middle": "suit"},
        {"rank_size": (56, 78), "suit_height": 52, "middle": "bare"},
        {"minors": ((190, 90, 20), (40, 135, 20))},
    ],
    ids=["casino", "suit beside", "low vision", "four colours"],
)
def test_other_indices(recogniser, style):
    table = DrawnTable(**style)
    sighting = recogniser.recognise(lay(table, map(table.print_of, CARDS)))
    assert sure(sighting) == names(sighting) == Counter(CARDS)
    assert not sighting.tokens


@pytest.mark.parametrize("seed", range(3))
def test_a_black_deck(recogniser, seed):
    table, finish = DrawnTable(), finishes.dark(np.random.default_rng(seed))
    sighting = recogniser.recognise(lay(table, (finish(table.print_of(card)) for card in CARDS)))
    assert sure(sighting) == Counter(CARDS)
    assert not sighting.tokens
    assert not sighting.backs


@pytest.mark.parametrize("deck", [Deck.FRENCH, Deck.GERMAN, Deck.DUTCH, Deck.SWEDISH])
def test_the_letters_of_other_languages(recogniser, deck):
    table, letters = DrawnTable(), list(MEANINGS[deck].items())
    cards = [rank + suit for (_, rank), suit in zip(letters, "SHDSH", strict=False)]
    prints = [table.print_of(card, letter) for card, (letter, _) in zip(cards, letters, strict=True)]
    assert sure(recogniser.recognise(lay(table, prints))) == Counter(cards)


def test_a_v_alone_is_a_question_with_two_answers(recogniser):
    (seen,) = recogniser.recognise(DrawnTable(600, 400).card("JH", 300, 200, letter="V").picture).cards
    assert (seen.sure, seen.letter, {str(seen.card), *map(str, seen.others)}) == (False, "V", {"JH", "QH"})


def test_most_picture_cards_are_shown_as_unread(recogniser):
    """A live table finds the rest by their shape."""
    seen = Counter()
    for seed in range(8):
        table, rng = DrawnTable(), np.random.default_rng(seed)
        pictures = [painting(rng, [drawn_surface(rng)]) for _ in range(7)]
        prints = [table.print_of("7H"), *(oddities.picture_card(rng, table.style, it) for it in pictures)]
        sighting = recogniser.recognise(lay(table, prints))
        assert sure(sighting) == {"7H": 1}
        seen.update(card.card for card in sighting.cards)
    assert seen[None] >= 0.75 * 56


def test_backs_with_no_border(recogniser):
    table, rng = DrawnTable(), np.random.default_rng(0)
    prints = [table.print_of("7H"), *(oddities.plain_back(rng, table.style) for _ in range(7))]
    sighting = recogniser.recognise(lay(table, prints))
    assert (names(sighting), sighting.face_down) == ({"7H": 1}, 7)


def test_a_mirrored_picture_is_read_rightly_and_placed_as_it_was_given(recogniser):
    picture = two_rows().picture
    plain, flipped = recogniser.recognise(picture), recogniser.recognise(cv2.flip(picture, 1))
    assert sure(flipped) == sure(plain) == names(plain)
    for seen in flipped.cards:
        (x, y), *_ = (it.centre for it in plain.cards if it.card == seen.card)
        assert math.dist(seen.centre, (picture.shape[1] - 1 - x, y)) < 1
    assert all(seen.mirrored for seen in flipped.cards)
    assert not any(seen.mirrored for seen in plain.cards)


def test_a_low_stack_is_mostly_marked_and_single_chips_are_not(recogniser):
    marked = 0
    for make in range(8):
        table = DrawnTable().row("4S 9H", 150).chip((40, 40, 200), 200, 450).chip((40, 150, 30), 320, 450)
        for level in range(4):
            table.rng = np.random.default_rng(make)
            table.chip((190, 90, 30), 600 + level % 2, 470 - 4 * level)
        red, green, stack = sorted(recogniser.recognise(table.picture).tokens, key=lambda it: it.centre)
        assert not red.stacked and not green.stacked
        marked += stack.stacked
    assert marked >= 7


def test_most_counters_of_any_make_are_found(recogniser):
    table, rng = DrawnTable().row("4S 9H", 120), np.random.default_rng(0)
    for number in range(24):
        place = table.outline(90 + number % 8 * 115, 330 + number // 8 * 110, number * 31, (0.27, 0.27))
        table.canvas.lay_token(counters.any_counter(rng).top, place)
    assert 21 <= len(recogniser.recognise(table.picture).tokens) <= 24


@pytest.mark.parametrize("seed", range(6))
def test_a_hand_is_outlined_and_its_nails_are_no_tokens(recogniser, seed):
    table = DrawnTable(1280, 720, 130).row("4S 9H", 130)
    table.canvas.lay_clutter(drawn_hand(np.random.default_rng(seed)), table.outline(850, 560, size=SIZE), 5)
    sighting = recogniser.recognise(table.picture)

    def on_a_hand(point):
        return any(cv2.pointPolygonTest(np.float32(hand), point, False) > 0 for hand in sighting.hands)

    assert on_a_hand((850, 400))
    assert not any(on_a_hand(seen.centre) for seen in sighting.cards)
    assert (names(sighting), sighting.tokens) == ({"4S": 1, "9H": 1}, ())
