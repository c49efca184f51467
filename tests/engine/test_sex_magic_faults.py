"""What a new table ran into."""

import pytest

from overhand.engine.errors import OverrulableError
from overhand.engine.referee import Referee
from tests.engine.stories import rows
from tests.engine.tables import SHAPERS, Camera, deal, first_scene, offered, tap


def test_too_few_cards_swept_are_asked_about():
    game = first_scene()
    camera = Camera(game)
    camera.see(difficulty="7S 9D 10H", played="KS KD")
    camera.see(played="KS")
    assert camera.sweep() == ()
    assert game.view().prompt == "Only 2 of 3 were played. Was that all that Ana had?"
    tap(game, "record:short")
    assert game.results[0].outcome == "loss"


def test_undoing_a_trump_leaves_the_sweep_to_record():
    game = first_scene()
    camera = Camera(game)
    camera.see(difficulty="7S 9D 10H", played="KS KD KH")
    tap(game, "declare_trump:c")
    game.undo()
    assert camera.sweep()[0].startswith("Ana wins")


def test_the_prompt_names_the_gold_button_and_nothing_else_changes_a_verdict():
    game = first_scene()
    rows(game, "7S 9D 10H", "8H 9S 10D")
    tap(game, "record")
    assert "let_tie_stand" in offered(game)
    rows(game, "2S 3S 4S 5S", "6H 7H 8H 9H")
    assert game.view().prompt == "End the scene to record the win."
    assert "let_tie_stand" not in offered(game)


def test_the_order_cannot_be_swapped_over_a_verdict():
    game = first_scene()
    for _ in range(3):
        tap(game, "end_scene")
    deal(game, "2S/9H", "8S/10H", "KS/3H")
    tap(game, "start_round")
    assert "swap_scenes" in offered(game)
    rows(game, "2S 3S 4S", "6H 7H 8H")
    assert "swap_scenes" not in offered(game)


def test_awakening_keeps_the_avatar_and_an_earlier_win_does_not_meet_the_goal():
    game = first_scene()
    tap(game, "edit_sheet:0", avatar="A heron")
    tap(game, "set_stage", stage=2, overrule=True)
    assert game.view().board.new_stage
    rows(game, "2S 3S 4S", "6H 7H 8H")
    tap(game, "record")
    tap(game, "awaken", ability="sense")
    assert (game.state.sheets[0].avatar, "end_scene:sense" in offered(game)) == ("A heron", False)
    with pytest.raises(OverrulableError, match="after the awakening"):
        game.submit({"type": "end_scene", "ability": "sense"})


def test_powering_up_at_psyche_0_is_legal_and_says_what_it_draws():
    assert tap(first_scene(), "power_up") == ("Ana powers up, which at Psyche 0 draws no cards.",)


def test_the_order_says_why_a_jack_beat_a_king():
    game = Referee.start("sex-magic", SHAPERS)
    deal(game, "KS/9H", "JS/10H", "2S/3H")
    assert game.view().order == ("Bo", "Ana", "Cy")
    assert game.view().board.reasons == ("Bo's J♠ beats a King, promoted for “neither”.",)
