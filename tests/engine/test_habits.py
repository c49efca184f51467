"""What people do at a table, as timed readings. `benchmarks/evenings` plays the same through pixels."""

import pytest

from overhand.engine.laid import Area, Kind, Laid, Piece, Status
from overhand.engine.plain_table.rules import preset
from overhand.engine.referee import Referee
from tests.engine.evening import DEALT, LOOK, NEXT, PAUSE, Evening
from tests.engine.tables import Kept, faces, offered, settle, tap


@pytest.mark.parametrize(
    "clearing",
    [
        [],
        ["2H 5D | 10S", "2H 5D |", "5D |"],
        ["5D | 10S 8C", "| 10S 8C", "| 8C"],
        ["2H 5D 10S | 8C", "2H 10S 8C |", "8C |"],
        ["2H 5D 10S | 8C", "back | 8C", "back |"],
        ["2H 5D | back", "? back |", "back |"],
        ["2H 5D 10S 8C |"],
    ],
    ids=[
        "at once",
        "last first",
        "first first",
        "piled",
        "piled face down",
        "piled askew",
        "pushed together",
    ],
)
def test_however_the_cards_are_cleared_the_round_is_recorded_once(clearing):
    evening = Evening("twenty-one").play(DEALT, *clearing, "", NEXT, "")
    assert (evening.winners, evening.asked) == (["Bo", "Ana"], [])


@pytest.mark.parametrize("pause", [0.5, PAUSE])
@pytest.mark.parametrize(
    "moves",
    [
        ["9D | KS", "9D | 2C"],
        ["| KS", "9D | KS", "9D |", "9D | 2C"],
        ["| KS", "9D | KS", "9D | KS 2C", "9D | 2C"],
        ["5H | 2C", "9D | 2C"],
        ["9D | 2C"],
    ],
    ids=["swapped", "lifted and dealt", "one left behind", "the other first", "all at once"],
)
def test_a_table_that_is_never_empty_still_has_two_rounds(moves, pause):
    evening = Evening("initiative").play("5H | KS", pause=PAUSE if "KS 2C" in " ".join(moves) else pause)
    evening.play(*moves, pause=pause).play(moves[-1], "")
    assert (evening.winners, evening.asked) == (["Bo", "Ana"], [])


def test_a_card_that_is_left_behind_beside_the_first_of_the_next_deal_counts_in_its_own_round():
    evening = Evening("initiative").play("KS | 5H", "| 5H", "| 5H AC", "9D | 5H AC", "9D | AC", "")
    assert (evening.winners, evening.asked) == (["Ana", "Bo"], [])


def test_so_it_does_if_it_goes_only_after_the_whole_of_a_quick_deal():
    evening = Evening("initiative").play("5S | 6C", pause=1).play("5S |", "5S 8H |", "5S 8H | 8C", pause=1)
    assert (evening.play("8H | 8C", "").winners, evening.asked) == (["Bo", "Ana"], [])


def test_a_card_beside_a_whole_hand_just_before_the_next_deal_is_asked_about():
    evening = Evening("twenty-one").play("KH 9D | 10S 3C", "| 10S 3C", "| 10S 3C 7H", "2D | 10S 3C 7H")
    assert (evening.winners, evening.asked) == ([], [["Ana wins", "Bo wins"]])


def test_a_quick_swap_is_a_correction_and_shows_at_once():
    evening = Evening("initiative").play("5H | KS", pause=0.5).play("AD | KS")
    assert evening.verdict == "Ana"
    assert (evening.play("").winners, evening.asked) == (["Ana"], [])


def test_a_slow_swap_that_no_deal_follows_is_asked_about():
    evening = Evening("initiative").play("5H | KS", "AD | KS", "")
    assert (evening.winners, len(evening.asked[0])) == ([], 2)
    settle(evening.game, 1)
    assert evening.winners == ["Ana"]


def test_a_slow_swap_is_a_correction_at_one_tap():
    evening = Evening("initiative").play("5H | KS", "AD | KS")
    assert evening.verdict is None
    tap(evening.game, "read_again")
    assert (evening.verdict, evening.winners) == ("Ana", [])
    assert (evening.play("").winners, evening.asked) == (["Ana"], [])


@pytest.mark.parametrize("lifted_first", [True, False])
def test_a_kept_difficulty_counts_again_and_a_quick_swap_is_a_correction(lifted_first):
    evening = Evening("target")
    for card, pause in (("9H", 2), ("AD", 0.5), ("3D", 2), ("KC", 2)):
        evening.play(f"7S | {card}", pause=pause).play(*["7S |"] * lifted_first, pause=1.25)
    assert (evening.play("").margins, evening.asked) == ([2, -4, 6], [])


@pytest.mark.parametrize("thinks", [PAUSE, 20])
def test_a_bust_hand_that_is_thrown_in_still_counts(thinks):
    evening = Evening("twenty-one").play("KH QD 5S | 10S 3C").play("| 10S 3C", pause=thinks)
    evening.play("| 10S 3C 5H", "", NEXT, "")
    assert (evening.winners, evening.asked) == (["Bo", "Ana"], [])
    assert "Ana: K♥ Q♦ 5♠ = 25, over; Bo: 10♠ 3♣ 5♥ = 18" in evening.game.history()[0]


def test_a_card_that_was_dealt_by_mistake_is_taken_back():
    evening = Evening("twenty-one").play("KH 9D | 10S 8C", "KH 9D 7S | 10S 8C")
    assert evening.play("KH 9D | 10S 8C", pause=LOOK).verdict == "Ana"
    assert (evening.play("").winners, evening.asked) == (["Ana"], [])


@pytest.mark.parametrize(
    ("then", "winners", "asked"),
    [([], [], [["Bo wins", "Ana wins"]]), (["KH 9D 7S | 10S 8C"], ["Bo"], [])],
    ids=["swept", "put back"],
)
def test_a_pause_that_may_follow_a_take_back_or_begin_a_sweep_is_asked_about(then, winners, asked):
    evening = Evening("twenty-one").play("KH 9D | 10S 8C", "KH 9D 7S | 10S 8C")
    evening.play("KH 9D | 10S 8C", pause=3.5).play(*then, "")
    assert (evening.winners, evening.asked) == (winners, asked)


def test_another_card_that_is_taken_long_before_the_sweep_is_asked_about_if_it_matters():
    evening = Evening("twenty-one").play("KH 7S 9D | 10S 8C").play("KH 9D | 10S 8C", pause=LOOK).play("")
    assert (evening.winners, evening.asked) == ([], [["Ana wins", "Bo wins"]])
    evening.play("2D 3S 4D | 10H 8H").play("2D 4D | 10H 8H", pause=LOOK).play("")
    assert (evening.winners, len(evening.asked)) == (["Bo"], 1)


@pytest.mark.parametrize("held", [0.5, 9])
@pytest.mark.parametrize("back", [["9H 2D |", "9H 2D | 10S 3S"], ["9H 2D 4C |", "9H 2D 4C | 3S 10S"]])
def test_cards_that_are_picked_up_and_put_back_are_one_round(held, back):
    evening = Evening("twenty-one").play("9H 2D | 10S 3S").play("", pause=held).play(*back, pause=1)
    evening.play("9H 2D 4C 5C | 10S 3S", "")
    assert (evening.winners, evening.asked, len(evening.game.history())) == (["Ana"], [], 1)
    assert "redo" not in offered(evening.game)


def test_the_same_cards_much_later_are_another_round():
    assert Evening("twenty-one").play(DEALT).play("", pause=20).play(DEALT, "").winners == ["Bo", "Bo"]


def test_a_pile_that_is_spread_again_for_a_moment_is_no_round():
    evening = Evening("initiative").play("5H | KS", "").play("KS | 5H", pause=1).play("")
    assert (evening.winners, evening.asked) == (["Bo"], [])


@pytest.mark.parametrize("held", [PAUSE, LOOK])
def test_a_card_that_is_lifted_and_put_back_keeps_its_place_in_the_order(held):
    evening = Evening("high-card").play("KS | KH", "KS 3C | KH 4C").play("3C | KH 4C", pause=held)
    assert faces(evening.play("3C KS | KH 4C").game)["seat-0"] == "KS 3C"
    assert (evening.play("").winners, evening.asked) == (["Bo"], [])


def test_a_card_that_is_moved_to_the_right_seat_counts_there_once_play_goes_on():
    evening = Evening("twenty-one").play("KH 5D | 10S 8C 4H", "KH 5D 4H | 10S 8C", "KH 5D 4H 2S | 10S 8C", "")
    assert (evening.winners, evening.asked) == (["Ana"], [])
    evening = Evening("initiative").play("KH | 2S", "| 2S KH", "9D | 2S KH", "")
    assert (evening.winners, evening.asked) == (["Bo"], [])


def test_a_card_that_only_rests_at_another_seat_is_asked_about():
    evening = Evening("twenty-one").play("KH 6D | 10S 7C 4H").play("KH 6D 4H | 10S 7C", pause=LOOK).play("")
    assert (evening.winners, evening.asked) == ([], [["Ana wins", "Bo wins"]])


@pytest.mark.parametrize("third", ["", "back back"])
def test_a_seat_that_sits_out_costs_one_tap_before_or_after_the_sweep(third):
    evening = Evening("twenty-one", 3).play(f"{DEALT} | {third}")
    tap(evening.game, "pass_round")
    evening.play("", f"{NEXT} | {third}", "")
    settle(evening.game, 0)
    assert (evening.winners, evening.asked) == (["Bo", "Ana"], [])


def test_a_hand_that_is_turned_face_down_has_folded():
    evening = Evening("twenty-one", 3).play(f"{DEALT} | AS KS").play(f"{DEALT} | back back", pause=LOOK)
    tap(evening.game, "pass_round")
    assert (evening.play("").winners, evening.asked) == (["Bo"], [])


def test_a_draw_deck_in_view_is_not_scored():
    evening = Evening("twenty-one").play("back |", f"back {DEALT}").play("back |", pause=LOOK)
    assert evening.play(f"back {NEXT}").verdict == "Ana"
    assert (evening.play("back |").winners, evening.asked) == (["Bo", "Ana"], [])


@pytest.mark.parametrize("rests", [PAUSE, LOOK])
def test_a_trick_that_the_winner_draws_into_their_own_area_ends_the_round(rests):
    evening = Evening("high-card").play("KH | 5S").play("KH 5S |", pause=rests)
    assert (evening.play("KH 5S 2H |", "KH 5S 2H | 9S", "").winners, evening.asked) == (["Ana", "Bo"], [])


@pytest.mark.parametrize("rests", [PAUSE, LOOK])
def test_so_it_does_if_the_loser_leads_to_the_next(rests):
    evening = Evening("high-card").play("KH | 5S").play("KH 5S |", pause=rests)
    assert (evening.play("KH 5S | 9S", "KH 5S 2H | 9S", "").winners, evening.asked) == (["Ana", "Bo"], [])


def test_a_card_that_is_moved_to_the_winner_and_replaced_is_asked_about_if_no_deal_follows():
    evening = Evening("high-card").play("KH | 5S", "KH 5S |", "KH 5S | AS", "")
    assert (evening.winners, evening.asked) == ([], [["Ana wins", "Bo wins"]])


@pytest.mark.parametrize("rests", [PAUSE, LOOK])
def test_a_verdict_on_the_last_rounds_cards_is_asked_about_once_people_have_seen_it(rests):
    evening = Evening("high-card").play("KH | 5S", "").play("5S | KH", pause=rests).play("")
    assert "laid out again" in evening.game.unsettled[0].question


def test_a_doubtful_card_that_appears_as_one_is_slid_onto_another_is_part_of_the_sweep():
    evening = Evening("twenty-one").play(DEALT).play("2H 5D 10S ? | 8C", "")
    assert (evening.winners, evening.asked) == (["Bo"], [])


def test_a_doubtful_card_that_is_slid_from_under_a_hand_is_not_the_card_that_it_covers():
    game = Evening("target").game
    queen, jack, other = Piece(id="a", face="QS"), Piece(id="b", face="JH"), Piece(id="c", face="QH")
    slid = Piece(id="d", face="QS", sure=False, alternatives=("JH",))
    heap = Area(pieces=(other, jack.but(under="d"), slid))
    tables = [(Area(pieces=(queen,)), Area(pieces=(jack, other)))] * 3
    tables += [(Area(status=Status.COVERED), heap)] * 2 + [(Area(), heap), *[(Area(), Area())] * 3]
    for at, (difficulty, played) in enumerate(tables, 5):
        game.see(Laid(areas={"difficulty": difficulty, "played": played}, at=at))
    assert [it.margin for it in game.results] == [11]


def beside_a_pile():
    """A game, and a way to show it the top of a discard pile in Ana's area, her card and Bo's."""
    kept, at = Kept("plain-table", ["Ana", "Bo"], preset("initiative")), 0

    def see(top, ana=None, bo=None):
        nonlocal at
        pile = Piece(id=top, face=top, place=(0, 5))
        cards = [[Piece(id=it, face=it, place=(x, 1))] if it else [] for x, it in ((0, ana), (4, bo))]
        for at in range(at, at + 6):  # noqa: B020
            areas = {"seat-0": Area(pieces=(pile, *cards[0])), "seat-1": Area(pieces=tuple(cards[1]))}
            kept.referee.see(Laid(areas=areas, at=at))

    return kept, see


def test_a_discard_pile_is_still_one_after_a_round_was_swept_onto_it_out_of_sight():
    kept, see = beside_a_pile()
    for lying in (["AS"], ["AS", "5H", "KS"], ["KS"], ["KS", "2D", "9C"]):
        see(*lying)
    kept.restart()
    for lying in (["2D"], ["2D", "QD", "4D"], ["4D"], ["4D", "3C", "7C"], ["3C"]):
        see(*lying)
    assert [it.who for it in kept.referee.results][-2:] == [("Ana",), ("Bo",)]


def test_a_discard_pile_is_asked_about_once_however_its_top_card_changes():
    kept, see = beside_a_pile()
    for lying in (
        ["AS"],
        ["AS", "5H", "KS"],
        ["AS"],
        ["AH"],
        ["AH", "2D", "9C"],
        ["9C"],
        ["9C", "3D", "4D"],
        ["3D"],
    ):
        see(*lying)
    assert len(kept.referee.unsettled) == 1
    settle(kept.referee, 0)
    assert [it.who for it in kept.referee.results] == [("Bo",)] * 3


def test_a_card_that_comes_out_from_under_a_hand_is_not_counted_twice():
    evening = Evening("twenty-one").play(DEALT)
    evening.camera.see(seat_0="2H 5D 10S", covered=["seat-1"])
    assert (evening.play("2H 5D 10S | 8C", "").winners, evening.asked) == (["Bo"], [])


def test_a_deck_whose_back_passes_for_an_unread_card_is_still_the_deck():
    game = Referee.start("plain-table", ["Ana", "Bo"], preset("initiative"))
    deck = Piece(id="deck", kind=Kind.BACK, place=(0, 5))
    hands = {
        "seat-0": Piece(id="a", face="5H", place=(0, 1)),
        "seat-1": Piece(id="b", face="KS", place=(4, 1)),
    }
    game.see(Laid(areas={"seat-0": Area(pieces=(deck,)), "seat-1": Area()}, at=0))
    areas = {name: Area(pieces=(it,)) for name, it in hands.items()}
    areas["seat-0"] = Area(pieces=(deck.but(kind=Kind.CARD, sure=False), hands["seat-0"]))
    game.see(Laid(areas=areas, at=5))
    assert game.view().verdict.who == ("Bo",)


def test_a_take_back_under_hovering_hands_is_offered_where_the_round_had_no_result():
    evening = Evening("twenty-one").play("KH 9D | 10S 8C", "KH 9D ? | 10S 8C").play("KH 9D | 10S 8C", pause=1)
    for _ in range(16):
        evening.camera.at += 0.25
        evening.camera.see(covered=["seat-0"])
    [choices] = evening.play("").asked
    assert "Ana wins" in choices
