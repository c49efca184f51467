"""Rules of the ARC Cycle that the vectors and the scripted game leave out."""

import pytest

from overhand.engine.errors import OverrulableError, RefusedError
from overhand.engine.referee import Referee
from tests.engine.stories import PSYCHONAUTS, attempt
from tests.engine.tables import Camera, offered, tap

SAM, IVY, JON, KIT = range(4)


def action(active=(IVY,), difficulty=4, consequence=2, seats=PSYCHONAUTS, **settings):
    game = Referee.start("arc", seats, settings)
    tap(game, "set_action", SAM, active=list(active), difficulty=difficulty, consequence=consequence)
    return game


def test_only_the_storyteller_sees_the_difficulty_its_running_total_and_the_hint():
    game = action(difficulty=13)
    tap(game, "foolish_optimism:0:declared")
    tap(game, "close_commitment")
    game.lay("storyteller", "5S")
    assert dict(game.view(SAM).board.secret) == {"written": 13, "total": 14, "advised": 4}
    assert [game.view(viewer).board.secret for viewer in (None, IVY, JON)] == [None] * 3


def test_the_shared_screen_asks_for_a_band_and_preselects_no_consequence():
    fields = Referee.start("arc", PSYCHONAUTS).view().offer("set_action").fields
    assert [(field.name, field.default) for field in fields[1:]] == [("band", None), ("consequence", None)]


def test_a_number_outside_the_announced_band_warns():
    game = Referee.start("arc", PSYCHONAUTS)
    tap(game, "set_action", active=[IVY], band="possible", consequence=1)
    with pytest.raises(OverrulableError, match="9 is not possible"):
        attempt(game, "5S", difficulty=9)


def test_totals_follow_cards_and_counters_and_a_sweep_records_nothing():
    game = action()
    camera = Camera(game)
    camera.see(active="8H 6C #vajra #blue")
    assert game.view().tally.headline == "Total 7"
    tap(game, "close_commitment")
    camera.see(storyteller="5S")
    assert camera.sweep() == ()
    camera.see(active="8H 6C", storyteller="5S")
    tap(game, "reveal")
    assert (game.view().tally.outcome, game.state.at(IVY).vajra) == ("normal", 6)


@pytest.mark.parametrize("how", ["typed", "seen", "swept"])
def test_minus_corrects_vajra_that_was_committed(how):
    game = action()
    camera = Camera(game)
    game.count_tokens("active", "vajra", 2) if how == "typed" else camera.see(active="#blue #blue")
    tap(game, "close_commitment")
    if how == "swept":
        camera.sweep()
    if how == "seen":
        game.correct(game.view().areas[0].pieces[0].id, None)
    else:
        game.count_tokens("active", "vajra", -1)
    assert (game.view().tally.headline, game.view().board.late) == ("Total 1", ())
    game.lay("storyteller", "5S")
    tap(game, "reveal")
    assert game.state.at(IVY).vajra == 7


def test_plus_and_minus_go_on_from_what_was_declared():
    game = action()
    tap(game, "commit:1", vajra=2)
    totals = []
    for change in (1, -1, -2):
        game.count_tokens("active", "vajra", change)
        totals.append(game.view().tally.headline)
    assert totals == ["Total 3", "Total 2", "Total 0"]


def test_counters_in_a_shared_area_must_be_claimed():
    game = action()
    tap(game, "close_commitment")
    Camera(game).see(storyteller="5S", support="#vajra #vajra")
    assert "reveal" not in offered(game)
    tap(game, "commit:3:2", KIT)
    tap(game, "reveal")
    assert [who.vajra for who in game.state.psychonauts] == [8, 5, 3]


def test_a_late_card_is_flagged_and_counts_only_if_the_table_lets_it():
    game = action()
    camera = Camera(game)
    camera.see(active="8H")
    tap(game, "close_commitment")
    camera.see(active="10S 8H", storyteller="5S")
    assert (game.view().tally.headline, len(game.view().board.late)) == ("Total 3", 1)
    with pytest.raises(OverrulableError, match="added something late"):
        tap(game, "reveal")
    tap(game, "close_commitment", overrule=True)
    assert (game.view().tally.headline, game.view().board.late) == ("Total 7", ())


def test_a_corrected_card_and_a_card_from_an_empty_hand_are_not_late():
    game = action()
    camera = Camera(game)
    camera.see(active="8H back")
    tap(game, "close_commitment")
    camera.see(storyteller="5S")
    with pytest.raises(OverrulableError, match="still face down"):
        tap(game, "reveal")
    camera.see(active="8H 10S")
    game.correct(game.view().areas[0].cards[0].id, "AH")
    assert (game.view().tally.headline, game.view().board.late) == ("Total 5", ())


@pytest.mark.parametrize(("card", "asks"), [("KS", True), ("8H?5H", True), ("8H?9H", False)])
def test_a_king_or_a_doubt_about_the_number_stops_the_reveal(card, asks):
    game = action()
    camera = Camera(game)
    camera.see(active=card)
    tap(game, "close_commitment")
    camera.see(storyteller="5S")
    assert bool(game.view().tally.to_confirm) == asks == ("reveal" not in offered(game))


def test_one_virtue_replaces_another_and_the_storyteller_may_refuse_a_card():
    game = action()
    game.lay("active", "10H 8H 2D")
    tap(game, "accept_type:0:hero:accepted")
    tap(game, "accept_type:0:scoundrel:accepted")
    assert game.view().tally.headline == "Total 12"
    tap(game, "rule:0", refused=["8H"], penalty=2)
    assert game.view().tally.headline == "Total 7"


@pytest.mark.parametrize("allowed", [True, False])
def test_who_may_add_what_after_the_commitment(allowed):
    game = action(support_magick=allowed)
    tap(game, "close_commitment")
    with pytest.raises(OverrulableError, match="may add nothing"):
        game.submit({"type": "commit", "seat": IVY, "vajra": 1})
    game.submit({"type": "commit", "seat": JON, "bonus": 2}, overrule=True)
    assert bool(game.moves[-1].overruled) != allowed


def test_every_active_player_takes_the_damage_and_the_worst_aura_counts_once():
    game = action(active=(IVY, JON), difficulty=1)
    attempt(game, "QS")
    tap(game, "absorb:1:1")
    tap(game, "resolve")
    assert [who.aura for who in game.state.psychonauts] == ["weakened", "cracked", "stable"]
    with pytest.raises(OverrulableError, match="Jon's cracked Aura"):
        tap(game, "set_action", SAM, active=[IVY, JON], difficulty=1, consequence=1)
    tap(game, "set_action", SAM, active=[IVY, JON], difficulty=1, consequence=1, overrule=True)
    assert game.view().tally.headline == "Total -2"


@pytest.mark.parametrize(
    ("seats", "settings", "total"), [(["Sam", "Ivy"], {}, -2), (PSYCHONAUTS, {"aura_penalties": False}, 0)]
)
def test_a_cracked_aura_keeps_its_action_when_alone_or_when_penalties_are_off(seats, settings, total):
    game = action(difficulty=1, seats=seats, **settings)
    attempt(game, "QS")
    tap(game, "resolve")
    tap(game, "set_action", SAM, active=[IVY], difficulty=1, consequence=1)
    assert game.view().tally.headline == f"Total {total}"


def test_a_rescue_can_be_shared_and_without_one_the_psychonaut_is_out():
    game = action(rescue_cost=3, starting_vajra=2)
    attempt(game, "QS")
    tap(game, "resolve")
    tap(game, "rescue:1:shared", JON, payments=[{"seat": JON, "vajra": 2}, {"seat": KIT, "vajra": 1}])
    assert [(who.aura, who.vajra) for who in game.state.psychonauts] == [
        ("cracked", 8),
        ("stable", 0),
        ("stable", 1),
    ]
    game.undo()
    assert tap(game, "leave_shattered")[0] == "Ivy is out for the Incursion."
    with pytest.raises(RefusedError, match="Ivy is out of play"):
        tap(game, "set_action", SAM, active=[IVY], difficulty=1, consequence=1)


def test_the_incursion_ends_when_everyone_is_out():
    game = action(active=(IVY, JON, KIT), consequence=4)
    attempt(game, "QS")
    assert tap(game, "resolve")[-1] == "Every psychonaut is out. The Incursion is over."


@pytest.mark.parametrize("size", [4, 1])
def test_an_apocalyptic_penalty_lasts_until_it_is_cleared(size):
    game = action(consequence=4, apocalyptic_penalty=size)
    attempt(game, "QS")
    tap(game, "resolve:form", damage=False, form="penalty_on_further_attempts")
    tap(game, "set_action", SAM, active=[IVY], difficulty=1, consequence=1)
    attempt(game, "QS")
    assert (game.state.action.sides[0].verdict.player_total, len(game.state.elements)) == (-size, 1)


def test_a_skip_in_a_first_phase_keeps_the_sequel():
    game = action(difficulty=1)
    tap(game, "commit:1", vajra=5)
    attempt(game, "QS")
    tap(game, "skip_next:0")
    tap(game, "resolve")
    assert (game.view().title, game.view().board.passed) == ("The Bazaar, scene 1, Sequel", (2,))


def test_hands_that_share_an_area_are_not_guessed():
    game = action(active=(IVY, JON), difficulty=1)
    game.lay("active", "8H")
    attempt(game, "QS")
    tap(game, "resolve")
    assert [who.hand for who in game.state.psychonauts] == [None, None, 5]
    assert "Ivy draws 2 cards, but never beyond 5 in hand." in game.view().board.upkeep


def test_backing_out_costs_nothing():
    game = action()
    tap(game, "commit:1", vajra=3)
    tap(game, "back_out", IVY)
    assert game.state == Referee.start("arc", PSYCHONAUTS).state


@pytest.mark.parametrize("declared", [0, 1])
def test_stacked_vajra_cannot_be_committed_until_it_is_counted(declared):
    game = action()
    if declared:
        tap(game, "commit:1", vajra=declared)
    Camera(game).see(active="#blue?")
    assert "close_commitment" not in offered(game)
    with pytest.raises(RefusedError, match="Spread the Vajra"):
        game.submit({"type": "close_commitment"})
    game.recount("active", "vajra", 4)
    tap(game, "close_commitment")
    game.lay("storyteller", "5S")
    tap(game, "reveal")
    assert game.state.at(IVY).vajra == 4


def test_a_supporters_stack_stops_the_reveal():
    game = action()
    tap(game, "close_commitment")
    Camera(game).see(storyteller="5S", support="#blue?")
    assert "reveal" not in offered(game)


@pytest.mark.parametrize(
    ("count", "total"),
    [
        (lambda game: game.recount("active", "vajra", 5), 5),
        (lambda game: game.recount("active", "vajra", 1), 1),
        (lambda game: game.count_tokens("active", "vajra", 1), 3),
        (lambda game: game.correct(game.view().areas[0].pieces[1].id, None), 1),
    ],
    ids=["more", "fewer", "plus", "minus"],
)
def test_a_count_holds_only_until_the_tokens_change(count, total):
    game = action()
    camera = Camera(game)
    camera.see(active="#blue? #blue")
    count(game)
    camera.see(covered=["active"])
    camera.see()
    assert game.view().tally.headline == f"Total {total}"
    camera.see(active="#blue? #blue #blue")
    assert game.view().tally.outcome == "unsure"
    camera.see(active="#blue #blue #blue #blue")
    assert game.view().tally.headline == "Total 4"


@pytest.mark.parametrize(("area", "total"), [("active", -1), ("active", 10**9), ("support", 2)])
def test_a_count_that_makes_no_sense_is_refused(area, total):
    game = action()
    Camera(game).see(active="#blue?")
    with pytest.raises(RefusedError):
        game.recount(area, "vajra", total)
    assert game.view().tally.outcome == "unsure"
