"""What people do with tokens, and with ARC's columns, as timed readings."""

import pytest

from overhand.engine.laid import Area, Kind, Laid, Piece
from overhand.engine.referee import Referee
from tests.engine.evening import DEALT, PAUSE, Evening
from tests.engine.mortal_coil_story import tokens
from tests.engine.tables import Camera
from tests.engine.test_mortal_coil_columns import table


def test_tokens_are_nothing_to_a_game_that_has_none():
    evening = Evening("twenty-one").play(f"#red {DEALT}").play("#red |", pause=1.25)
    assert evening.winners == ["Bo"]
    assert not any(it.kind == Kind.TOKEN for area in evening.game.view().areas for it in area.pieces)


def test_tokens_on_the_same_spots_are_the_next_round():
    game = table()[0]
    camera = Camera(game, timed=True)
    for _ in range(2):
        camera.see(seat_1_will=tokens(4), seat_2_force=tokens(3))
        camera.wait(PAUSE)
        camera.sweep()
    assert [it.who for it in game.results] == [("Nell",), ("Nell",)]


def test_a_count_holds_whichever_of_its_tokens_looks_like_a_stack():
    game = table()[0]

    def see(stack):
        heap = (Piece(id=it, kind=Kind.TOKEN, face="red", sure=it != stack) for it in "ab")
        rival = Piece(id="c", kind=Kind.TOKEN, face="red")
        areas = {"seat-1-will": Area(pieces=tuple(heap)), "seat-2-will": Area(pieces=(rival,))}
        game.see(Laid(areas=areas))

    see("a")
    game.recount("seat-1-will", "action", 4)
    see("b")
    assert game.view().verdict.margin == 3


def test_a_table_that_has_stacked_is_asked_about_a_lone_token_until_its_counts_show_that_it_stopped():
    game = table()[0]
    camera = Camera(game, timed=True)

    def is_asked(lone, total):
        camera.see(seat_1_will=lone, seat_2_force=tokens(2))
        camera.wait(PAUSE)
        asked = [it.id for it in game.view().areas if it.uncounted]
        for area in asked:
            game.recount(area, "action", total)
        camera.sweep()
        return asked == ["seat-1-will"]

    assert not is_asked(tokens(1), 1)
    assert is_asked(tokens(1) + "?", 3)
    assert [is_asked(tokens(1), total) for total in (2, 1, 1, 1, 1, 1)] == [True] * 5 + [False]


def test_cards_that_come_too_late_for_one_action_are_the_first_of_the_next():
    game = Referee.start("arc", ["Sam", "Ana", "Bo"])
    camera = Camera(game, timed=True)
    for move in (
        {"seat_2": "10D", "storyteller": "QH", "difficulty": "2D"},
        {"seat_1": "10H"},
        {"storyteller": "QS"},
        {"seat_2": "", "difficulty": "3D"},
    ):
        camera.see(**move)
        camera.wait(0.5 if "seat_1" in move else PAUSE)
    camera.sweep()
    assert [(it.margin, *it.who) for it in game.results] == [(2, "Bo"), (1, "Ana")]


@pytest.mark.parametrize(
    "going_on",
    [[{"difficulty": "2D"}], [{"seat_2": "10H #red"}, {"difficulty": "2D"}]],
    ids=["turning", "token"],
)
def test_a_turning_or_a_token_confirms_a_move_as_a_card_does(going_on):
    game = Referee.start("arc", ["Sam", "Ana", "Bo"])
    camera = Camera(game, timed=True)
    dealt = [{"difficulty": "back", "seat_1": "8H"}, {"storyteller": "QS"}, {"seat_1": "8H 10H"}]
    for move in (*dealt, {"seat_1": "8H", "seat_2": "10H"}, *going_on):
        camera.wait(PAUSE)
        camera.see(**move)
    camera.sweep()
    assert ([it.margin for it in game.results], game.unsettled) == ([4 + len(going_on)], ())


def auras_after(*between):
    game = Referee.start("arc", ["Sam", "Ana", "Bo"])
    camera = Camera(game, timed=True)
    failure = {"difficulty": "#blue back", "seat_2": "5C"}, {"storyteller": "7H"}, {"difficulty": "#blue 4H"}
    another = {"difficulty": "#blue"}, {"seat_1": "6C"}, {"storyteller": "6D"}, {"seat_2": ""}
    for move in (*failure, {}, {}, *between, *another, {"difficulty": "#blue 5H"}):
        camera.see(**move)
        camera.wait(1)
    camera.sweep()
    return [who.aura for who in game.state.psychonauts]


def test_a_token_that_is_laid_for_the_next_action_before_the_last_is_cleared_counts():
    tidily = auras_after({"difficulty": "", "seat_2": "", "storyteller": ""}, {}, {})
    assert auras_after({"difficulty": ""}) == tidily and "stable" not in tidily
