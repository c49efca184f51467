"""Gathering witnesses into cards, and their vote."""

import numpy as np
import pytest

from overhand.vision.crops import Pyramid
from overhand.vision.geometry import points_at
from overhand.vision.recognition import labels
from overhand.vision.recognition.joining import NEVER, join
from overhand.vision.recognition.labels import GLYPHS, SUITS, Found, Shown
from overhand.vision.recognition.printing import placings
from overhand.vision.recognition.proposals import Proposals
from overhand.vision.recognition.reader import Witnesses
from overhand.vision.recognition.voting import MEANINGS, vote
from tests.pictures import DrawnTable


def joined(count, odds):
    affinity = np.full((count, count), NEVER)
    for (a, b), value in odds.items():
        affinity[a, b] = affinity[b, a] = value
    return [np.flatnonzero(row).tolist() for row in join(affinity)]


def test_witnesses_that_all_agree_are_one_card():
    assert joined(4, {(0, 1): 3, (1, 2): 2, (0, 2): -1}) == [[0, 1, 2], [3]]


def test_a_corner_that_two_cards_claim_goes_to_the_surer_and_does_not_join_them():
    assert joined(3, {(0, 2): 1, (1, 2): 4}) == [[0], [1, 2]]


def test_one_likely_pair_does_not_outvote_the_rest_of_two_cards():
    odds = {(0, 1): 6, (2, 3): 6, (1, 2): 2, (0, 2): -1, (0, 3): -3, (1, 3): -1}
    assert joined(4, odds) == [[0, 1], [2, 3]]


@pytest.mark.parametrize("indices", [2, 4])
def test_every_corner_goes_to_the_card_that_it_is_printed_on(recogniser, indices):
    table = DrawnTable(700, 500, indices=indices)
    for x in (200, 325, 450):
        table.card("9C", x, 250)
    groups, _ = recogniser.find(Pyramid(table.picture))
    assert [len(group.stems) for group in groups] == [indices] * 3
    for group in groups:
        assert np.abs(group.stems[..., 0] - group.seen.centre[0]).max() < 61


@pytest.mark.parametrize(
    ("place", "down", "misplaced", "adjacent"),
    [
        (96, 37j, False, True),
        (96 + 40j, 37j, False, True),
        (125j, -37j, False, True),
        (96 + 125j, -37j, False, True),
        (100 + 40j, -20j, False, True),
        (50, 37j, True, False),
        (60j, 37j, True, False),
        (-50j, -37j, False, False),
        (9, 37j, False, False),
    ],
    ids=[
        "abreast",
        "slanted",
        "facing",
        "across",
        "from low",
        "too near",
        "in file",
        "back to back",
        "found twice",
    ],
)
def test_where_a_second_index_can_stand_on_a_card(place, down, misplaced, adjacent):
    stems = points_at(np.array([[-0.5j * abs(down), 0.5j * abs(down)], [place - down / 2, place + down / 2]]))
    outlines = points_at(np.array([[0, 120, 120 + 170j, 170j]] * 2))
    read = Proposals(np.full(2, Found.INDEX), np.ones(2), stems, outlines)
    assert np.ravel(placings(read, np.array([0]), np.array([1]), np.ones(2))).tolist() == [
        misplaced,
        adjacent,
    ]


@pytest.mark.parametrize(
    ("narrowed", "opposite", "misplaced"),
    [(0.6, 45 + 125j, False), (1, 45 + 125j, True), (0.6, 100 + 125j, True)],
    ids=["one card from the side", "two from above", "two from the side"],
)
def test_the_slant_brings_the_corners_of_a_card_together(narrowed, opposite, misplaced):
    stems = points_at(np.array([[-18j, 18j], [45 - 18j, 45 + 18j], [opposite + 18j, opposite - 18j]]))
    outlines = points_at(np.array([[0, 120, 120 + 170j, 170j]] * 3))
    read = Proposals(np.full(3, Found.INDEX), np.ones(3), stems, outlines)
    assert placings(read, *np.triu_indices(3, 1), np.full(3, narrowed))[0][0] == misplaced


def vote_of(*readings):
    """Each witness is a sort, and its logit for some glyphs and suits."""
    logits = np.zeros((len(readings), labels.READER_OUTPUTS))
    for row, (sort, glyphs, suit) in zip(logits, readings, strict=True):
        row[Shown.INDEX if sort == Found.INDEX else Shown.FACE] = 20
        row[labels.SUIT.start + SUITS.index(suit)] = 10
        for glyph in glyphs:
            row[labels.GLYPH.start + GLYPHS.index(glyph)] = 12
    count, sorts = len(readings), np.array([sort for sort, *_ in readings])
    places = np.zeros((count, 2, 2)), np.zeros((count, 4, 2))
    read = Witnesses(sorts, np.ones(count), *places, logits, logits[:, :3], np.ones(count))
    return vote(read, np.ones((1, count), bool))


def votes(*readings):
    voted = vote_of(*readings)
    return dict(zip(MEANINGS, voted.ranks[0], strict=True)), dict(zip(SUITS, voted.suits[0], strict=True))


def test_doubt_between_two_letters_for_one_rank_is_no_doubt():
    assert votes((Found.INDEX, "KR", "S"))[0]["K",] > 0.999


def test_a_v_is_neither_jack_nor_queen_until_its_deck_is_known():
    assert votes((Found.INDEX, "V", "S"))[0]["J", "Q"] > 0.999


def test_corners_that_disagree_leave_it_open():
    ranks, suits = votes((Found.INDEX, "6", "S"), (Found.INDEX, "9", "C"))
    assert [ranks["6",], ranks["9",], suits["S"], suits["C"]] == pytest.approx([0.5] * 4, abs=0.01)


def test_the_pips_settle_a_number_but_a_picture_does_not_settle_a_court():
    assert votes((Found.INDEX, "69", "S"), (Found.FACE, "9", "S"))[0]["9",] > 0.97
    assert votes((Found.INDEX, "JQ", "S"), (Found.FACE, "Q", "S"))[0]["Q",] == pytest.approx(0.5, abs=0.01)


def test_pips_that_rule_the_index_out_dispute_it():
    disputed = [
        vote_of((Found.INDEX, "1", "D"), (Found.FACE, pips, "D")).disputed[0] for pips in ("7", "A", "7A")
    ]
    assert disputed == [True, False, False]
