"""The ARC Cycle as it is played on the table, and the faults that its forms had."""

import pytest

from overhand.engine.errors import RefusedError
from overhand.engine.referee import Referee
from tests.engine.tables import Camera, Kept, offered, settle, tap

PEOPLE = ["Sam", "Ana", "Bo", "Cy"]
SAM, ANA, BO, CY = range(4)


def table(**settings):
    game = Referee.start("arc", PEOPLE, settings)
    return game, Camera(game)


def drawn(hidden="back", active="8H 6C #blue", **settings):
    """Ana has 6 down, and the Storyteller's card adds 2."""
    game, camera = table(**settings)
    camera.see(difficulty=hidden)
    camera.see(seat_1=active)
    camera.see(storyteller="5S")
    return game, camera


def call(game):
    verdict = game.view().verdict
    return verdict and (verdict.outcome, verdict.margin, *verdict.who)


def results(game):
    return [(it.outcome, it.margin, *it.who) for it in game.results]


def test_a_plain_action_takes_no_tap():
    game, camera = drawn()
    assert (game.view().tally.headline, call(game)) == ("Total 6", None)
    camera.see(difficulty="2D")
    assert (call(game), results(game)) == (("normal", 2, "Ana"), [])
    assert "Ahead by 2: Normal Success." in camera.sweep()[0]
    ana = game.state.at(ANA)
    assert (results(game), call(game), ana.vajra, ana.hand) == ([("normal", 2, "Ana")], None, 4, 5)
    assert game.view().title == "The Bazaar, scene 1, phase 2"


def test_everything_may_land_at_once_and_the_next_action_may_take_its_place():
    game, camera = table()
    camera.see(difficulty="2D", storyteller="5S", seat_1="8H 6C")
    camera.see(difficulty="AS", storyteller="QS", seat_1="", seat_2="10H")
    assert (results(game), call(game)) == ([("normal", 1, "Ana")], ("normal", 3, "Bo"))


@pytest.mark.parametrize(("cards", "margin"), [("AS", 3), ("KS", -9), ("JD 2C", -9), ("7H?7D", -3)])
def test_the_difficulty_is_read_at_face_value(cards, margin):
    game, camera = drawn()
    camera.see(difficulty=cards)
    assert call(game)[1] == margin


def test_a_pile_is_not_read_while_a_back_is_left_and_a_doubt_is_asked_about():
    game, camera = drawn()
    camera.see(difficulty="2D back")
    assert call(game) is None
    camera.see(difficulty="2D 7H?9H")
    camera.sweep()
    assert (results(game), [it.margin for it in game.unsettled[0].choices]) == ([], [-5, -7])
    settle(game, 1)
    assert results(game) == [("failure", -7, "Ana")]


def test_a_difficulty_on_paper_is_one_tap_and_one_on_a_phone_stays_secret():
    game, camera = drawn(hidden="")
    tap(game, "show_difficulty:4")
    camera.sweep()
    tap(game, "announce", SAM, difficulty=13, consequence=2)
    camera.see(seat_2="10H")
    camera.see(storyteller="AS")
    assert (game.view(SAM).board.secret.total, game.view().board.secret) == (14, None)
    tap(game, "show_difficulty", SAM)
    assert (results(game), call(game)) == ([("problematic", 0, "Ana")], ("failure", -10, "Bo"))


def test_a_failure_with_doubling_support_and_absorbing_takes_one_tap():
    game, camera = drawn(hidden="back #red #red")
    tap(game, "accept_type:0:scoundrel:accepted")
    camera.see(seat_2="AD")
    camera.see(seat_3="#blue")
    camera.see(difficulty="10D #red #red")
    camera.see(seat_1="8H 6C #blue #blue")
    assert call(game) == ("failure", -1, "Ana")
    camera.sweep()
    assert [(it.aura, it.vajra, it.hand) for it in game.state.psychonauts] == [
        ("weakened", 3, 3),
        ("stable", 5, 4),
        ("stable", 4, 5),
    ]


def test_what_an_active_player_adds_after_the_draw_is_late_and_holds_nothing_up():
    game, camera = drawn()
    camera.see(seat_1="8H 6C #blue 10S #blue back")
    camera.see(difficulty="9D #red")
    assert (call(game)[1], len(game.view().board.late), game.view().board.charges[0].absorbs) == (
        -5,
        3,
        0,
    )
    camera.see(seat_2="10H")
    assert call(game)[1] == -5


def test_the_storyteller_can_let_a_late_card_count():
    game, camera = drawn()
    camera.see(seat_1="8H 6C #blue 10S")
    assert "count_all" not in offered(game, ANA)
    tap(game, "count_all", SAM)
    assert game.view().tally.headline == "Total 10"


@pytest.mark.parametrize(
    "steps", [["back AS", "AS 10H"], ["10H", "10H AS"]], ids=["late first", "turned first"]
)
def test_turning_a_committed_card_over_is_not_adding(steps):
    game, camera = drawn(active="back")
    for cards in steps:
        camera.see(seat_1=cards)
    camera.see(difficulty="2D")
    assert call(game)[1] == 0


def test_a_tap_on_a_name_makes_a_supporter_and_an_empty_column_active():
    game, camera = table()
    camera.see(seat_1="8H", seat_2="10H")
    tap(game, "take_part:2:support")
    tap(game, "take_part:3:active")
    camera.see(storyteller="QS", difficulty="5D")
    assert call(game) == ("normal", 2, "Ana", "Cy")


def test_an_opposed_action_uses_the_same_columns():
    game, camera = table()
    before = [(it.id, it.box) for it in game.view().areas]
    tap(game, "oppose:opposed")
    camera.see(seat_2="10H")
    camera.see(seat_1="8H", difficulty="#red")
    assert (call(game), [(it.id, it.box) for it in game.view().areas]) == (("normal", 1, "Bo"), before)
    camera.see(seat_1="8H 6C")
    camera.sweep()
    assert (results(game), game.state.at(BO).aura) == ([("failure", -1, "Bo")], "weakened")


def test_a_choice_that_is_owed_waits_while_play_goes_on():
    game, camera = drawn(active="10H 10S")
    camera.see(difficulty="AD")
    camera.sweep()
    camera.see(seat_2="AS", storyteller="QS", difficulty="4D")
    camera.sweep()
    assert [it.outcome for it in game.results] == ["amazing", "failure"]
    camera.see(seat_2="2S", storyteller="QH", difficulty="AD")
    assert (game.view().step, call(game)) == ("bolster", None)
    assert game.view().prompt == "Say first what Bo's last failure cost."
    tap(game, "name_consequence:1")
    assert (game.state.at(BO).aura, call(game)) == ("cracked", ("failure", -2, "Bo"))
    tap(game, "gain_element:0", ANA, name="A friend")
    assert not game.state.owed


def test_a_skip_chosen_after_the_sweep_passes_the_phase_that_just_opened():
    game, camera = drawn(active="10H 10S")
    camera.see(difficulty="AD")
    camera.sweep()
    tap(game, "skip_next:0")
    assert (game.view().step, game.state.passed) == ("sequel", (2,))


def shattered():
    game, camera = drawn(hidden="back #red #red #red")
    camera.see(difficulty="5D #red #red #red")
    camera.sweep()
    return game


def test_sharing_the_cost_of_a_rescue_needs_somebody_to_pay():
    game = shattered()
    with pytest.raises(RefusedError, match="who pays"):
        tap(game, "rescue:1:shared", payments=[])
    tap(game, "rescue:1:2")
    assert (game.state.at(ANA).aura, game.state.at(BO).vajra, game.state.owed) == ("cracked", 3, ())


def test_pieces_of_someone_who_is_out_are_not_ignored_in_silence():
    game = shattered()
    Camera(game).see(seat_1="8H", seat_2="AS")
    assert game.view().board.warnings == ("Ana is out of play, so those pieces are not counted.",)


def test_each_players_vajra_is_their_own():
    game, _ = table()
    for seat, count in ((ANA, 3), (BO, 1), (ANA, -2)):
        game.count_tokens(f"seat-{seat}", "vajra", count, actor=seat)
    with pytest.raises(RefusedError, match="another player's"):
        game.count_tokens("seat-2", "vajra", -1, actor=ANA)
    game.lay("storyteller", "QS")
    tap(game, "show_difficulty:1")
    tap(game, "resolve")
    assert [it.vajra for it in game.state.psychonauts] == [4, 4, 5]


def test_a_supporter_cannot_call_the_action_off():
    game, _ = drawn()
    assert ["back_out" in offered(game, seat) for seat in (ANA, BO)] == [True, False]


def test_more_cards_than_a_hand_holds_are_remarked_on():
    game, _ = drawn(active="AH 2H 3H 4H 5H 6H 7H")
    assert game.view().board.warnings == ("Ana has 5 cards in hand, not 7.",)


@pytest.mark.parametrize(
    ("cards", "remarks"),
    [("8H 8H", ("8♥ lies there more than once, and the pack has only one.",)), ("hero-3 hero-3", ())],
)
def test_a_stand_in_card_that_lies_there_twice_is_remarked_on(cards, remarks):
    assert drawn(active=cards)[0].view().board.warnings == remarks


def test_a_sacrifice_play_replaces_a_bad_decision():
    game, camera = drawn(hidden="back #red")
    camera.see(difficulty="9D #red")
    taps = ["turn_round:1:bad_decision:declared", "turn_round:1:sacrifice_play:declared", "resolve"]
    for name in taps:
        tap(game, name)
    assert (game.results[0].outcome, game.state.elements, game.state.at(ANA).aura) == ("amazing", (), "lost")


def test_the_draws_leave_with_their_scene_and_the_next_action_ends_a_sequel():
    game, camera = table()
    for _ in range(2):
        camera.see(seat_1="10H", storyteller="QS", difficulty="2D")
        camera.sweep()
    assert (game.view().step, game.view().board.upkeep[1]) == ("sequel", "Ana draws 1 card.")
    tap(game, "end_sequel")
    assert game.view().board.upkeep == ()
    game.undo()
    camera.see(difficulty="back")
    assert (game.view().title, game.view().board.upkeep) == ("The Pursuit, scene 1, phase 1", ())


@pytest.mark.parametrize(("hinders", "out"), [(True, (ANA,)), (False, ())])
def test_a_cracked_aura_loses_its_action_only_where_that_rule_is_on(hinders, out):
    game, camera = drawn(hidden="back #red #red", aura_penalties=hinders)
    camera.see(difficulty="5D #red #red")
    camera.sweep()
    assert game.view().board.sitting_out == out


def test_an_element_that_raises_the_difficulty_says_so_on_its_button():
    game, camera = drawn(hidden="back #red")
    camera.see(difficulty="5D #red")
    tap(game, "resolve:form", damage=False, form="higher_difficulty", drawback="Jammed")
    camera.sweep()
    camera.see(seat_2="10H")
    assert game.view().offer("apply_element:0:1:false").label == "Jammed (difficulty +1)"


def test_an_action_that_is_swept_before_the_reveal_waits_for_its_difficulty():
    game, camera = drawn()
    camera.sweep()
    assert (game.unsettled[0].question, game.state.at(ANA).vajra) == ("What was the difficulty?", 5)
    settle(game, "3: Ana: Normal")
    assert (results(game), game.state.at(ANA).vajra) == ([("normal", 1, "Ana")], 4)


def test_the_next_action_may_begin_beside_a_half_swept_one():
    game, camera = drawn()
    camera.see(difficulty="2D")
    camera.see(seat_1="", difficulty="", seat_2="10H")
    camera.see(storyteller="")
    assert (results(game), game.view().tally.headline) == ([("normal", 2, "Ana")], "Total 4")


def test_an_undone_action_comes_back_whole_and_waits_for_a_tap():
    game, camera = drawn()
    camera.see(difficulty="2D")
    camera.sweep()
    game.undo()
    assert (camera.sweep(), results(game), call(game)) == ((), [], ("normal", 2, "Ana"))
    tap(game, "resolve")
    assert results(game) == [("normal", 2, "Ana")]


def test_a_card_can_be_amended_after_the_sweep():
    game, camera = drawn()
    camera.see(difficulty="2D")
    camera.sweep()
    move = game.amendable(game.past()[0].number)
    eight = next(it for area in move.areas for it in area.cards if it.face == "8H")
    game.submit({"type": "amend", "number": move.number, "area": "seat-1", "piece": eight.id, "face": "10H"})
    assert results(game) == [("normal", 3, "Ana")]


def test_an_action_goes_on_after_a_restart_and_still_knows_who_supports():
    kept = Kept("arc", PEOPLE)
    camera = Camera(kept.referee)
    camera.see(difficulty="back", seat_1="8H")
    camera.see(storyteller="5S")
    camera.referee = game = kept.restart()
    camera.see(difficulty="back", seat_1="8H", storyteller="5S", bumped=True)
    camera.see(seat_2="10H")
    camera.see(difficulty="2D")
    camera.sweep()
    assert (results(game), game.unsettled) == ([("normal", 3, "Ana")], ())


def test_a_late_count_that_finds_nothing_hidden_keeps_what_absorbs_apart_from_what_was_committed():
    game, camera = drawn(active="8H 6C #blue?")
    camera.see(difficulty="7D")
    camera.see(seat_1="8H 6C #blue? #blue")
    game.recount("seat-1", "vajra", 2)
    assert call(game) == ("failure", -3, "Ana")


def test_vajra_that_was_under_a_hand_at_the_draw_counts_though_the_drawn_card_is_then_held():
    game, camera = table()
    camera.see(difficulty="back", seat_1="8H 6C")
    camera.see(storyteller="5S", covered=["seat-1"])
    camera.see(seat_1="8H 6C #blue", covered=["storyteller"])
    camera.see()
    camera.see(difficulty="2D")
    assert (call(game), game.view().board.late) == (("normal", 2, "Ana"), ())


def test_a_back_that_is_noticed_late_and_cannot_be_read_is_revealed_only_when_it_is_turned():
    game, camera = drawn(hidden="")
    camera.see(difficulty="?")
    camera.see(seat_2="AS")
    camera.see(difficulty="2D")
    assert (call(game), game.view().board.late) == (("normal", 3, "Ana"), ())


def test_a_back_that_passes_for_an_unread_card_reveals_nothing():
    game, camera = drawn(hidden="?")
    camera.see(seat_2="AS")
    camera.see(difficulty="2D")
    assert (call(game), game.view().board.late) == (("normal", 3, "Ana"), ())
