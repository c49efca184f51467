"""What the live table makes of a model that misses or imagines things."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from overhand.engine.laid import Status
from overhand.vision.sighting import SeenToken, Sighting
from overhand.vision.tracking.report import PictureStatus
from tests.vision.tracking.film import Film, faces, with_arm
from tests.vision.tracking.test_watcher import (
    AREAS,
    LEFT,
    RIGHT,
    SIZE,
    TABLE,
    SeesRedDiscs,
    draw,
    ids,
    lying,
    readings,
)

RED = (30, 30, 220)


class Altered:
    def __init__(self, recogniser, alter):
        self.recogniser, self.alter = recogniser, alter

    def recognise(self, picture, card_height=None):
        return self.alter(self.recogniser.recognise(picture, card_height))


def box(left, top, right, bottom):
    return tuple(
        (x * SIZE[0], y * SIZE[1]) for x, y in ((left, top), (right, top), (right, bottom), (left, bottom))
    )


def filmed(recogniser, alter, first=TABLE):
    film = Film(Altered(recogniser, alter), AREAS, fps=5)
    film.hold(first)
    return film


@pytest.mark.parametrize("hands", [(), (box(0.68, 0.75, 0.8, 1),)], ids=["all of it", "all but its sleeve"])
def test_an_arm_that_the_model_misses_still_removes_no_card(recogniser, hands):
    film = filmed(recogniser, lambda sighting: replace(sighting, hands=hands))
    before = ids(film.last)
    resting = film.hold(with_arm(TABLE, (0.685, 0.1), seed=0, width=0.5), 14)
    assert {report.laid["right"].status for report in resting[:45]} == {Status.COVERED}
    assert readings(resting, "right") <= {("7C",)}
    film.hold(TABLE)
    assert ids(film.last) == before


def test_a_hand_imagined_on_bare_cloth_holds_nothing_up_for_long(recogniser):
    film = filmed(
        recogniser, lambda sighting: replace(sighting, hands=(box(0.55, 0.2, 0.85, 1),)), draw(LEFT)
    )
    film.hold(draw(LEFT), 10)
    assert film.last.status == PictureStatus.STEADY
    for table, right in ((draw(LEFT, RIGHT), ["7C"]), (draw(), [])):
        film.hold(table, 0.8)
        assert film.last.status == PictureStatus.STEADY
        assert lying(film.last, "right") == right


def test_a_hand_imagined_on_a_card_does_not_hold_it_up(recogniser):
    film = filmed(recogniser, lambda sighting: replace(sighting, hands=(box(0.6, 0.2, 0.85, 0.8),)))
    assert lying(film.last, "right") == ["7C"]


def test_a_fingernail_beyond_the_edge_of_the_mask_is_no_token():
    hand = (box(0.26, 0.62, 0.34, 1),)
    film = filmed(SeesRedDiscs(), lambda sighting: replace(sighting, hands=hand), draw())
    finger = cv2.line(draw(), (336, 630), (336, 300), (120, 150, 200), 44)
    film.hold(cv2.circle(finger, (336, 295), 15, RED, -1), 14)
    assert not any(report.pieces for report in film.reports)


def test_a_hand_on_an_empty_table_may_have_a_card_under_it():
    hand = (box(0.55, 0.3, 0.8, 1),)
    film = filmed(SeesRedDiscs(), lambda sighting: replace(sighting, hands=hand), draw())
    film.hold(draw(), 10)
    resting = film.hold(cv2.rectangle(draw(), (616, 189), (896, 630), (120, 150, 200), -1), 14)
    assert {(it.status, it.laid["right"].status, it.laid["left"].status) for it in resting} == {
        (PictureStatus.MOVING, Status.COVERED, Status.STEADY)
    }


def test_a_piece_that_the_model_loses_sight_of_stays_while_it_is_there(recogniser):
    film = filmed(recogniser, lambda sighting: sighting)
    before = ids(film.last)
    film.recogniser.recogniser.alter = lambda _: Sighting()
    film.hold(draw(LEFT))
    assert ids(film.last) == {face: before[face] for face in LEFT}


def test_a_pip_that_was_once_taken_for_a_token_does_not_stay_one(recogniser):
    pip = SeenToken((0.15 * SIZE[0], 0.4 * SIZE[1]), 12, "red", (50, 70, 50))
    film = filmed(recogniser, lambda sighting: replace(sighting, tokens=(pip,)))
    film.recogniser.recogniser.alter = lambda sighting: replace(sighting, tokens=())
    for table in (draw(LEFT), draw(LEFT, {"BACK": (0.7, 0.4)}), draw(LEFT)):
        film.hold(table)
    assert [len(report.sighting.tokens) for report in (film.reports[4], film.last)] == [1, 0]


def test_print_on_the_cloth_that_was_once_taken_for_a_token_does_not_stay_one():
    printed = cv2.circle(draw(), (200, 300), 15, RED, -1)
    film = filmed(SeesRedDiscs(), lambda sighting: sighting, printed)
    laid = cv2.circle(printed.copy(), (400, 300), 15, RED, -1)
    film.hold(laid)
    film.recogniser.recogniser.alter = lambda _: Sighting()
    for x in (600, 700, 800, 900):
        film.hold(cv2.circle(laid.copy(), (x, 100), 10, (200, 200, 200), -1))
    assert [token.centre for token in film.last.sighting.tokens] == [(400, 300)]


def test_an_arm_that_the_model_misses_holds_its_area_up_briefly(recogniser):
    film = filmed(recogniser, lambda sighting: replace(sighting, hands=()))
    resting = film.hold(with_arm(TABLE, (0.55, 0.5), seed=0), 3)
    assert [resting[n].laid["right"].status for n in (9, -1)] == [Status.COVERED, Status.STEADY]


def test_a_worse_reading_of_an_unchanged_card_is_not_believed(recogniser):
    film = filmed(recogniser, lambda sighting: sighting)
    before = film.last.laid["left"]
    film.recogniser.recogniser.alter = lambda it: Sighting(
        tuple(replace(c, card="2H", sure=False) for c in it.cards)
    )
    film.hold(draw(LEFT))
    assert film.last.laid["left"] == before


def test_a_token_that_is_renamed_is_the_same_piece():
    one = cv2.circle(draw(), (200, 300), 15, RED, -1)
    film = filmed(SeesRedDiscs(), lambda sighting: sighting, one)
    [before] = film.last.laid["left"].pieces
    film.recogniser.recogniser.alter = lambda it: Sighting(
        tokens=tuple(SeenToken(token.centre, 15, "orange", token.tint) for token in it.tokens)
    )
    film.hold(cv2.circle(one.copy(), (400, 300), 15, RED, -1))
    after, _ = film.last.laid["left"].pieces
    assert (after.id, before.face, after.face) == (before.id, "red", "orange")


def with_shape(table, centre, size=(84, 118), degrees=20, oval=False):
    picture, shape = table.copy(), (centre, size, degrees)
    if oval:
        cv2.ellipse(picture, shape, (150, 60, 170), -1)
    else:
        cv2.fillPoly(picture, [cv2.boxPoints(shape).astype(np.int32)], (150, 60, 170))
    return cv2.circle(picture, centre, 20, (20, 200, 230), 5)


def sure_cards_only(sighting):
    return Sighting(tuple(card for card in sighting.cards if card.sure))


@pytest.mark.parametrize("others", [(LEFT, RIGHT), ()], ids=["among cards", "on its own"])
def test_anything_card_shaped_is_shown_as_a_question_until_it_leaves(recogniser, others):
    table = draw(*others)
    film = filmed(recogniser, sure_cards_only, table)
    known, seen = faces(film.last), set()
    for x in (700, 725):
        film.hold(with_shape(table, (x, 460)))
        [strange] = [card for card in film.last.laid["right"].cards if not card.sure]
        assert (strange.face, faces(film.last)) == (None, [*known, "None"])
        seen.add(strange.id)
    assert len(seen) == 1
    film.hold(table)
    assert (film.last.status, faces(film.last)) == (PictureStatus.STEADY, known)


def test_strange_cards_that_are_laid_against_one_another_are_each_shown(recogniser):
    film, table = filmed(recogniser, sure_cards_only), TABLE
    for x in (620, 704, 788):
        table = with_shape(table, (x, 460), degrees=0)
        film.hold(table)
    assert lying(film.last, "right").count(None) == 3


@pytest.mark.parametrize(
    "shape", [{"oval": True}, {"size": (110, 110)}, {"size": (45, 63)}, {"size": (170, 240)}]
)
def test_a_thing_of_another_shape_or_size_is_no_card(recogniser, shape):
    film = filmed(recogniser, sure_cards_only)
    film.hold(with_shape(TABLE, (650, 460), **shape), 3)
    assert (film.last.status, faces(film.last)) == (PictureStatus.STEADY, ["4S", "7C", "9D"])


def test_a_card_shaped_thing_that_was_always_there_leaves_no_card_behind(recogniser):
    film = filmed(recogniser, sure_cards_only, with_shape(TABLE, (700, 460)))
    film.hold(TABLE)
    assert film.steady_tables() == [["4S", "7C", "9D"]]


def test_a_token_that_is_missed_at_the_cards_scale_is_looked_for_again(recogniser):
    token = SeenToken((0.85 * SIZE[0], 0.8 * SIZE[1]), 18, "red", (50, 70, 50))

    laid = False

    class AtOtherScales:
        def recognise(self, picture, card_height=None):
            tokens = (token,) if card_height is None and laid else ()
            return replace(recogniser.recognise(picture, card_height), tokens=tokens)

    film = Film(AtOtherScales(), AREAS, fps=5)
    assert film.hold(TABLE)[-1].sighting.tokens == ()
    with_token = cv2.circle(TABLE.copy(), np.int32(token.centre), token.radius, RED, cv2.FILLED)
    laid = True
    film.hold(with_token)
    assert len(film.last.sighting.tokens) == 1
    film.hold(TABLE)
    assert film.last.sighting.tokens == ()


def test_a_card_that_is_slid_stays_sure_where_it_is_read_poorly(recogniser):
    def alter(sighting):
        cards = (replace(it, sure=it.centre[1] < 0.6 * SIZE[1]) for it in sighting.cards)
        return replace(sighting, cards=tuple(cards))

    film = filmed(recogniser, alter, draw(RIGHT))
    film.hold(draw({"7C": (0.62, 0.78)}))
    assert [(it.face, it.sure) for it in film.last.laid["right"].cards] == [("7C", True)]


def test_a_card_stays_sure_when_its_corner_shows_under_one_that_fingers_brought(recogniser):
    def alter(sighting):
        if [it.card for it in sighting.cards if str(it.card) == "2H"]:
            return replace(sighting, cards=(*sighting.cards, replace(seven, sure=False, confidence=0.3)))
        return sighting

    [seven], dealt = recogniser.recognise(draw(RIGHT)).cards, draw(RIGHT, {"2H": (0.703, 0.41)})
    film = filmed(recogniser, alter, draw(RIGHT))
    film.hold(with_arm(dealt, (0.7, 0.46), width=0.2), 0.6)
    film.hold(dealt)
    assert [(it.face, it.sure) for it in film.last.laid["right"].cards] == [("7C", True), ("2H", True)]
