"""A piece stays until its place is seen bare: under cards, things and hands, and through a moving camera."""

from dataclasses import replace
from unittest.mock import patch as patched

import cv2
import numpy as np
import pytest

from overhand.engine.laid import Status
from overhand.vision.sighting import Outlined, SeenToken, Sighting
from overhand.vision.tracking import notices
from overhand.vision.tracking.areas import in_tray
from overhand.vision.tracking.homography import WHOLE_PICTURE, Plane
from overhand.vision.tracking.occlusion import bared
from overhand.vision.tracking.viewpoint import Viewpoint
from tests.pictures import DrawnTable
from tests.vision.tracking.film import Film, dev_table, faces, with_arm
from tests.vision.tracking.test_watcher import AREAS, LEFT, RIGHT, SIZE, TABLE, draw, ids, lying, readings

ON_7C = {"2H": (0.702, 0.403)}


@pytest.fixture
def film(recogniser):
    film = Film(recogniser, AREAS, fps=5)
    film.hold(draw())
    film.hold(TABLE)
    return film


def with_phone(table, centre):
    x, y = np.int32(np.multiply(centre, SIZE))
    return cv2.rectangle(table.copy(), (x - 52, y - 100), (x + 52, y + 100), (28, 26, 24), cv2.FILLED)


def test_a_buried_card_counts_is_not_listed_and_comes_back_as_itself(film):
    before = ids(film.last)
    film.hold(draw(LEFT, RIGHT, ON_7C))
    buried, top = film.last.laid["right"].cards
    assert (buried.face, buried.under, buried.may_be_gone) == ("7C", top.id, False)
    assert faces(film.last) == ["2H", "4S", "9D"]
    film.hold(TABLE)
    assert (ids(film.last), faces(film.last)) == (before, ["4S", "7C", "9D"])


def test_a_pile_takes_its_buried_cards_along_when_it_is_slid_and_when_it_leaves(film):
    film.hold(draw(LEFT, RIGHT, ON_7C))
    film.hold(draw(LEFT, {"2H": (0.6, 0.7)}))
    assert lying(film.last, "right") == ["7C", "2H"]
    film.hold(draw(LEFT))
    assert lying(film.last, "right") == []


def test_a_card_that_a_hand_hid_for_long_may_have_been_swapped(film):
    film.hold(with_arm(TABLE, (0.685, 0.1), width=0.5), 2)
    film.hold(draw(LEFT, ON_7C))
    assert [(it.face, it.may_be_gone) for it in film.last.laid["right"].cards] == [
        ("7C", True),
        ("2H", False),
    ]


def test_one_glimpse_of_the_bare_place_shows_a_swap(film):
    film.play([draw(LEFT)])
    film.hold(draw(LEFT, ON_7C))
    assert lying(film.last, "right") == ["2H"]


def test_a_card_under_a_phone_counts_for_as_long_as_that_lies_there(film):
    before, film.fps = film.last.laid, 2
    reports = film.hold(with_phone(TABLE, RIGHT["7C"]), 30)
    assert readings(reports, "right") == {("7C",)}
    assert (film.last.laid, faces(film.last)) == (before, ["4S", "9D"])
    film.hold(draw(LEFT), 2)
    assert (film.last.laid["right"].status, lying(film.last, "right")) == (Status.STEADY, [])


def test_a_deep_shadow_in_which_a_card_is_read_hides_nothing(film):
    light = np.ones((*SIZE[::-1], 1))
    light[:, 600:960] = 0.3
    for table in (TABLE, draw(LEFT)):
        film.hold(np.uint8(table * light), 1.6)
    assert (film.last.laid["right"].status, lying(film.last, "right")) == (Status.STEADY, [])


def test_a_card_that_lay_on_a_printed_box_from_the_start_can_leave(recogniser):
    box = np.multiply(RIGHT["7C"], SIZE) + np.array([(-38, -58), (46, -58), (46, 62), (-38, 62)])

    class SeesABack:
        def recognise(self, picture, card_height=None):
            seen = recogniser.recognise(picture, card_height)
            return seen if len(seen.cards) == 3 else replace(seen, backs=(Outlined(tuple(map(tuple, box))),))

    film = Film(SeesABack(), AREAS, fps=5)
    film.hold(TABLE)
    film.hold(cv2.polylines(draw(LEFT).copy(), [np.int32(box)], True, (230, 230, 230), 2), 2)
    assert (film.last.laid["right"].status, film.last.laid["right"].pieces) == (Status.STEADY, ())


def test_a_back_that_leaves_is_not_the_printed_box_beside_it():
    box, back = np.array([(600, 200), (684, 200), (684, 320), (600, 320)]), np.array([(-50, 0)] * 4)
    felt = cv2.polylines(draw().copy(), [box], True, (230, 230, 230), 2)
    covered = cv2.fillConvexPoly(felt.copy(), box + back, (40, 40, 200))

    class SeesBacks:
        def recognise(self, picture, card_height=None):
            at = box + back * (picture[260, 570, 2] > 150)
            return Sighting(backs=(Outlined(tuple(map(tuple, at))),))

    film = Film(SeesBacks(), AREAS, fps=5)
    assert [len(film.hold(it, 2)[-1].pieces) for it in (felt, covered, felt)] == [0, 1, 0]


def test_a_printed_box_whose_lines_a_knock_has_blurred_is_no_back():
    class SeesABack:
        def recognise(self, picture, card_height=None):
            return Sighting(backs=(Outlined(((694, 194), (796, 194), (796, 336), (694, 336))),))

    sharp = cv2.rectangle(draw().copy(), (700, 200), (790, 330), (240, 240, 240), 6)
    film = Film(SeesABack(), AREAS, fps=5)
    film.hold(cv2.GaussianBlur(sharp, (0, 0), 4))
    assert not film.hold(sharp, 2)[-1].sighting.backs


def test_a_card_that_is_held_keeps_its_turn_before_one_that_is_laid_a_moment_later(film):
    film.fps = 10
    film.hold(draw(), 2)
    film.reports.clear()
    for cards, seconds in (([RIGHT], 0.2), ([RIGHT, {"9D": LEFT["9D"]}], 2)):
        film.hold(with_arm(draw(*cards), (0.7, 0.42)), seconds)
    listed = dict.fromkeys(face for report in film.reports for face in faces(report))
    assert next(faces(it) for it in film.reports if faces(it)) == ["7C"]
    assert list(listed) == ["7C", "9D"]


def test_a_card_that_is_dealt_onto_while_it_is_still_held_counts(film):
    film.fps = 10
    film.hold(draw(), 2)
    for cards, seconds in (([RIGHT], 0.7), ([RIGHT, ON_7C], 1)):
        film.hold(with_arm(draw(*cards), (0.7, 0.42)), seconds)
    film.hold(draw(RIGHT, ON_7C))
    assert lying(film.last, "right") == ["7C", "2H"]


def test_a_card_leaves_a_checked_cloth_whose_pattern_is_out_of_step_under_it(recogniser):
    y, x = np.indices(SIZE[::-1]) // 28 % 2
    cloth = np.uint8((230, 230, 230) - (x + y)[..., None] * np.array([10, 90, 90]))
    card, slipped = np.s_[195:310, 742:826], cloth.copy()
    slipped[170:340, 720:850] = np.roll(cloth, 28, axis=1)[170:340, 720:850]
    laid = slipped.copy()
    laid[card] = TABLE[card]
    film = Film(recogniser, AREAS, fps=5)
    assert [faces(film.hold(it, 2)[-1]) for it in (slipped, laid)] == [[], ["7C"]]
    film.hold(cloth, 2)
    assert (film.last.laid["right"].status, lying(film.last, "right")) == (Status.STEADY, [])


def test_a_card_under_a_sheet_counts_on_a_cloth_whose_checks_are_bolder_than_the_sheets_edge(recogniser):
    rows, columns = np.indices(SIZE[::-1]) // 18 % 2
    cloth = np.uint8(250 - (rows ^ columns)[..., None] * np.array([5, 240, 240]))
    card, laid = np.s_[195:310, 742:826], cloth.copy()
    laid[card] = TABLE[card]
    film = Film(recogniser, AREAS, fps=5)
    assert [faces(film.hold(it, 2)[-1]) for it in (cloth, laid)] == [[], ["7C"]]
    reports = film.hold(cv2.rectangle(laid, (680, 120), (890, 400), (200, 200, 200), cv2.FILLED), 4)
    assert readings(reports, "right") == {("7C",)}


def test_a_chip_that_the_model_misses_is_listed_in_doubt(recogniser):
    class SeesNoTokens:
        def recognise(self, picture, card_height=None):
            return replace(recogniser.recognise(picture, card_height), tokens=())

    film = Film(SeesNoTokens(), AREAS, fps=5)
    film.hold(TABLE)
    film.hold(cv2.circle(TABLE.copy(), (700, 480), 24, (30, 30, 220), cv2.FILLED), 2)
    assert [(it.colour, it.sure) for it in film.last.sighting.tokens] == [("red", False)]


def test_a_thing_that_may_be_an_unread_card_is_mentioned_for_a_while(film):
    messages = [it.message for it in film.hold(with_phone(TABLE, (0.6, 0.75)), 12)]
    assert (messages[20], messages[-1]) == (notices.UNREAD, "")


@pytest.mark.parametrize(
    ("across", "counts", "message"),
    [
        (0.853, True, ""),
        (0.872, False, notices.ON_THE_EDGE),
        (0.92, False, ""),
    ],
)
def test_a_card_across_the_trays_edge_counts_or_is_asked_about(film, across, counts, message):
    film.hold(draw(LEFT, RIGHT, {"2H": (across, 0.7)}))
    assert ("2H" in lying(film.last, "right"), film.last.message) == (counts, message)


def test_cards_too_small_to_be_sure_of_ask_for_a_closer_camera(recogniser):
    film = Film(recogniser, AREAS, fps=5, noise=1)
    film.hold(cv2.resize(TABLE, None, fx=0.42, fy=0.42, interpolation=cv2.INTER_AREA), 2)
    assert film.last.message == notices.TOO_SMALL
    assert {card.sure for card in film.last.sighting.cards} == {False}


class SeesDiscs:
    def recognise(self, picture, card_height=None):
        red = cv2.inRange(picture, (0, 0, 150), (90, 90, 255))
        _, _, boxes, centres = cv2.connectedComponentsWithStats(red)
        discs = zip(centres[1:], boxes[1:, 2] / 2, strict=True)
        return Sighting(
            tokens=tuple(
                SeenToken(tuple(at), wide, "red", (50, 70, 50), confidence=0.7 if wide < 22 else 1)
                for at, wide in discs
            )
        )


@pytest.mark.parametrize(
    ("radius", "sure"), [(40, [[True], [False, True], []]), (23, [[True], [True] * 2, [True]])]
)
def test_a_lid_that_nobody_laid_is_doubted_beside_the_first_chip_and_dropped_after_it(radius, sure):
    stood = cv2.circle(draw().copy(), (200, 300), radius, (30, 30, 220), cv2.FILLED)
    laid = cv2.circle(stood.copy(), (400, 300), 22, (30, 30, 220), cv2.FILLED)
    film = Film(SeesDiscs(), AREAS, fps=5)
    reports = [film.hold(it, 2)[-1] for it in (stood, laid, stood)]
    seen = [{piece.id: piece.thing.sure for piece in it.pieces} for it in reports]
    assert [
        [its[it.id] for it in at.laid["left"].pieces] for at, its in zip(reports, seen, strict=True)
    ] == sure


def test_an_emblem_that_comes_with_its_card_is_never_a_sure_token(recogniser):
    class SeesAnEmblem:
        def recognise(self, picture, card_height=None):
            seen = recogniser.recognise(picture, card_height)
            emblems = (SeenToken(it.centre, 16, "grey", (50, 0, 0)) for it in seen.cards)
            return replace(seen, tokens=tuple(emblems))

    film = Film(SeesAnEmblem(), AREAS, fps=5)
    film.hold(draw())
    film.hold(draw(RIGHT), 2)
    assert faces(film.last) == ["7C"]
    assert not any(it.sure for report in film.reports for it in report.sighting.tokens)


def test_a_token_unlike_those_played_with_is_in_doubt_and_a_faint_twin_is_not():
    film, table = Film(SeesDiscs(), AREAS, fps=5), draw().copy()
    film.hold(table)
    for x, radius in ((100, 22), (200, 21), (300, 11)):
        film.hold(cv2.circle(table, (x, 300), radius, (30, 30, 220), cv2.FILLED))
    assert [it.thing.doubtful for it in film.last.pieces] == [False, False, True]
    assert [it.thing.sure for it in film.last.pieces] == [True, True, False]


def test_cards_near_and_far_are_one_length_on_the_table(recogniser):
    table = draw({"9D": (0.3, 0.2), "4S": (0.7, 0.8)})
    tray = ((0.2, 0.2), (0.8, 0.2), (1, 0.95), (0, 0.95))
    slant = cv2.getPerspectiveTransform(*(np.float32(np.multiply(it, SIZE)) for it in (WHOLE_PICTURE, tray)))
    cards, plane = recogniser.recognise(cv2.warpPerspective(table, slant, SIZE)).cards, Plane(SIZE)
    assert max(map(plane.length, cards)) > 1.5 * min(map(plane.length, cards))
    plane.aim(tray, cards)
    assert [plane.length(card) for card in cards] == pytest.approx([1, 1], abs=0.08)


def test_a_knock_on_gingham_leaves_no_ghost(recogniser):
    rows, columns = np.indices(SIZE[::-1]) // 14 % 2
    cloth = np.uint8(np.array([235, 235, 235]) - (rows + columns)[..., None] * [95, 95, 25])
    table = cv2.copyTo(TABLE, cv2.inRange(cv2.absdiff(TABLE, draw()).max(axis=2), 40, 255), cloth.copy())
    film = Film(recogniser, AREAS, fps=5)
    film.hold(cloth)
    before = ids(film.hold(table)[-1])
    film.hold(np.roll(table, 28, axis=1), 2)
    assert (ids(film.last), len(film.last.pieces), len(before)) == (before, 3, 3)
    assert film.watcher.drift[0, 2] * SIZE[0] == pytest.approx(28, abs=3)


def test_a_place_is_bare_though_a_knock_has_changed_the_moire_of_its_fine_checks():
    checks = np.indices((40, 40)).sum(axis=0)[..., None] % 2 * 2 - 1
    bare, knocked = (np.uint8(np.array([220, 130, 130]) + swing * checks) for swing in (30, -10))
    card, phone = np.full_like(bare, 235), np.full_like(bare, 30)
    assert [bared(bare, card, now).mean() for now in (knocked, card, phone)] == [255, 0, 0]


def test_a_cloth_that_repeats_is_not_shifted_to_explain_a_new_card():
    patch = cv2.resize(np.random.default_rng(0).integers(60, 160, (90, 50, 3), np.uint8), (150, 270))
    cloth = np.tile(patch, (1, 3, 1))
    view = Viewpoint(cloth)
    for left in (10, 380):
        view.see(cv2.rectangle(cloth.copy(), (left, 40), (left + 60, 230), (240, 240, 240), cv2.FILLED))
        for towards in (-150, 150):
            view.was_shaken = True
            with patched("overhand.vision.tracking.viewpoint.search") as search:
                search.return_value = np.array([[1.0, 0, towards], [0, 1, 0], [0, 0, 1]])
                assert not view.search()


def test_areas_stay_on_the_table_when_a_phone_is_turned_on_its_side(recogniser, photos):
    picture, _ = dev_table(photos, "edje/IMG_2558.jpg")
    halves = {name: in_tray(WHOLE_PICTURE, (x, 0, 0.5, 1)) for name, x in (("left", 0), ("right", 0.5))}
    film = Film(recogniser, halves, fps=5)
    before = film.hold(picture)[-1]
    for _ in range(10):
        film.see(cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE))
    assert not film.last.moved
    assert [lying(film.last, it) for it in halves] == [lying(before, it) for it in halves]
    assert ids(film.last) == ids(before)


def test_no_area_is_read_when_a_turned_phone_cannot_be_followed(film):
    for _ in range(10):
        film.see(cv2.rotate(draw(RIGHT), cv2.ROTATE_90_CLOCKWISE))
    assert film.last.moved
    assert {area.status for area in film.last.laid.areas.values()} == {Status.LOST}


def test_a_chip_laid_squarely_on_another_is_in_doubt_and_one_that_a_hand_passes_over_is_not(recogniser):
    def chips(*makes):
        table = DrawnTable(*SIZE, 140)
        for make in makes:
            table.rng = np.random.default_rng(make)
            table.chip((40, 40, 200), 300, 250)
        return table.picture

    film, counts = Film(recogniser, AREAS, fps=5), {}
    film.hold(chips())
    for makes in ([4], [4], [4, 2], [4, 2, 4]):
        film.hold(with_arm(chips(*makes), (0.27, 0.25)), 0.6)
        [token] = film.hold(chips(*makes))[-1].pieces
        counts.setdefault(token.id, []).append(token.thing.count)
    assert list(counts.values()) == [[1, 1], [None], [None]]


def test_a_knock_while_a_hand_passes_does_not_make_a_stack_of_a_chip(recogniser):
    table = DrawnTable(*SIZE, 140).card("9D", 150, 450).card("4S", 900, 120).chip((40, 40, 200), 300, 250)
    film, knocked = Film(recogniser, AREAS, fps=5), np.roll(table.picture, (22, 39), (0, 1))
    film.hold(table.picture, 2)
    film.hold(with_arm(table.picture, (0.27, 0.25)), 0.4)
    film.hold(knocked, 2)
    assert [it.count for it in film.last.sighting.tokens] == [1]
