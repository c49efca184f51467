"""What the slant and the size of the sure cards rule out."""

import cv2
import numpy as np
import pytest

from overhand.engine.cards import parse_card
from overhand.vision.crops import ASPECT, TOKEN_ROOM, Pyramid
from overhand.vision.geometry import outlines_of, points_at
from overhand.vision.recognition.false_cards import slant_of, without_doubles, without_misfits, without_stacks
from overhand.vision.recognition.false_tokens import out_of_scale, printed
from overhand.vision.recognition.labels import Found
from overhand.vision.recognition.naming import Group, corners
from overhand.vision.recognition.proposals import Proposals
from overhand.vision.sighting import Outlined, SeenCard, SeenToken
from tests.pictures import DrawnTable, names, two_rows


def outline(centre, width=100 * ASPECT, height=100):
    return corners(outlines_of(np.array([[centre], [width / 2], [height / 2 * 1j]]))[0])


def card(name, centre, *indices, sure=True, **size):
    stems = points_at(np.reshape([[it - 10j, it + 10j] for it in indices], (-1, 2)))
    return Group(SeenCard(outline(centre, **size), parse_card(name), sure, 0.9), stems, True, True)


def back(centre, convincing=False, **size):
    return Group(Outlined(outline(centre, **size)), np.zeros((0, 2, 2)), True, convincing)


def tokens(*circles):
    stems = points_at(np.array([[at - 1j * r * TOKEN_ROOM, at + 1j * r * TOKEN_ROOM] for at, r in circles]))
    return Proposals(
        np.full(len(stems), Found.TOKEN), np.ones(len(stems)), stems, np.zeros((len(stems), 4, 2))
    )


def test_lengths_are_measured_by_the_nearest_card_and_in_each_direction():
    slant = slant_of([card("2S", 0, height=50), card("3S", 2000, width=200 * ASPECT, height=200)])
    across, down = slant.lengths(np.array([50, 1950 + 0j]), np.array([[100, 100], [100j, 100j]]))
    assert [*across, *down] == pytest.approx([1, 0.5, 2, 0.5], rel=0.02)
    assert slant.narrowing(np.zeros(2, complex), np.array([1, 1j])) == pytest.approx([0.5, 2], rel=0.02)


def test_unsure_cards_are_no_ruler():
    assert slant_of([card("2S", 0, sure=False), back(200)]) is None


@pytest.mark.parametrize(
    ("second", "count"),
    [
        (card("KS", 8, 28 - 35j, sure=False), 1),
        (card("KS", 20 - 25j, 28 - 35j, 60 - 35j, sure=False, width=20, height=30), 1),
        (card("KS", 8, 28 - 35j), 2),
        (card("KC", 8, 28 - 35j, sure=False), 2),
        (card("KS", -14, -42 - 35j, sure=False), 2),
        (card("KS", 56, 28 - 35j, sure=False), 2),
    ],
    ids=[
        "its free corner",
        "poorly placed",
        "a sure copy",
        "another card",
        "a copy fanned under it",
        "a copy beside it",
    ],
)
def test_only_an_unsure_namesake_in_a_free_corner_is_a_double(second, count):
    assert len(without_doubles([card("KS", 0, -28 - 35j, 28 + 35j), second])) == count


@pytest.mark.parametrize(
    ("thing", "stays"),
    [
        (back(150), True),
        (back(150, width=100, height=70), True),
        (back(150, width=40, height=58), False),
        (back(150, width=110, height=160), False),
        (back(150, width=40, height=130), False),
        (back(900, width=110, height=160), True),
        (back(150, True, width=110, height=160), True),
    ],
    ids=["a back", "crosswise", "small", "large", "a strip", "far from any card", "a game's own"],
)
def test_a_doubtful_back_has_a_cards_size(thing, stays):
    groups = [card("2S", 0), thing]
    assert len(without_misfits(groups, slant_of(groups))) == 1 + stays


@pytest.mark.parametrize(("radius", "stays"), [(22, True), (44, False)], ids=["a chip on it", "a stack"])
def test_a_doubtful_back_that_one_token_fills_is_that_token(radius, stays):
    token = SeenToken((152, 3), radius, "red", (50, 70, 50))
    assert len(without_stacks([back(150), back(150, True), card("2S", 150)], [token])) == 2 + stays


def test_a_token_is_no_speck_and_no_plate_though_it_may_be_a_bead_or_a_heap():
    found = tokens(*((150, radius) for radius in (3, 5, 22, 50, 80)))
    assert out_of_scale(found, slant_of([card("2S", 0)])).tolist() == [True, False, False, False, True]
    assert not out_of_scale(found, None).any()


def test_a_cards_own_picture_is_no_token_though_a_chip_on_it_is():
    picture, centre = np.full((400, 400, 3), 230, np.uint8), 200 + 200j
    for at in ((210, 140), (190, 260), (200, 200)):
        cv2.circle(picture, at, 24, (60, 60, 160), 5)
    cv2.circle(picture, (155, 160), 24, (160, 60, 20), cv2.FILLED)
    groups = [card("QS", centre, width=140, height=200)]

    def is_print(at, chance):
        return printed(Pyramid(picture), tokens((at, 26)), np.array([chance]), groups)[0]

    head, chip = 210 + 140j, 155 + 160j
    assert [is_print(head, 0.9), is_print(centre, 0.6)] == [True, True]
    assert [is_print(chip, 0.6), is_print(centre, 0.9), is_print(head, 0.99)] == [False, False, False]


@pytest.mark.parametrize("narrowed", [0.55, 0.5, 0.45])
def test_cards_with_four_indices_are_listed_once_from_the_side(recogniser, narrowed):
    picture = DrawnTable(1500, 400, 240, indices=4).row("5C 6D 7H 8S 9C", 200).picture
    seen = recogniser.recognise(cv2.resize(picture, None, fx=narrowed, fy=1, interpolation=cv2.INTER_AREA))
    assert sorted(names(seen).elements()) == ["5C", "6D", "7H", "8S", "9C"]


def test_cards_too_small_to_trust_are_named_but_unsure(recogniser):
    picture = cv2.resize(two_rows().picture, None, fx=0.28, fy=0.28, interpolation=cv2.INTER_AREA)
    seen = recogniser.recognise(picture).cards
    assert [(it.card is not None, it.sure) for it in seen] == [(True, False)] * 6
