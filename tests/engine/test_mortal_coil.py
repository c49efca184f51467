"""Rules of Mortal Coil that the vectors and the scripted game leave out."""

import pytest

from overhand.engine.errors import OverrulableError, RefusedError
from overhand.engine.referee import Referee
from tests.engine.stories import COIL_PLAYERS, character
from tests.engine.tables import Camera, offered, tap

GIL, PIA, QUINN = range(3)
NELL, OTTO = range(2)


def session(**settings):
    game = Referee.start("mortal-coil", COIL_PLAYERS, settings)
    tap(game, "add_character:1", **character("Nell"))
    tap(game, "add_character:2", **character("Otto"))
    tap(game, "begin_session")
    return game


def allocating(**settings):
    game = session(**settings)
    tap(game, "start_conflict", goals=[{"character": NELL}, {"character": OTTO}])
    return game


def reveal(game, nell, otto=(1,)):
    for index, tokens in enumerate((nell, otto)):
        tap(game, f"allocate:{index}", index + 1, actions=[{"faculty": "will", "tokens": n} for n in tokens])
    tap(game, "reveal")
    return game


def action_pool(game):
    return tuple(count for _, count in game.state.characters[NELL].action)


def totals(game):
    return [score.verdict.total for score in game.view().board.conflict.scores if score.verdict]


def test_set_up_warns_of_a_wrong_budget_a_missing_sheet_and_someone_named_in_a_passion():
    game = Referee.start("mortal-coil", COIL_PLAYERS)
    with pytest.raises(OverrulableError, match="veteran character has 11 faculty points, not 10"):
        tap(game, "add_character:1", **character("Nell", "veteran"))
    love = {"kind": "love", "description": "My brother", "rating": 5, "about": "Rafe"}
    tap(game, "add_character:1", **character("Nell", passions=[love]))
    with pytest.raises(OverrulableError, match=r"no character yet for Quinn.*needs a sheet: Rafe"):
        tap(game, "begin_session")


def test_an_opposition_and_an_item_can_be_taken_back_in_their_forms():
    view = reveal(allocating(), (1,)).view()
    fields = {field.name: field for name in ("oppose:0", "modify:0") for field in view.offer(name).fields}
    assert fields["against"].default == 1
    assert {name for name in fields if fields[name].nullable} == {"against", "number", "helps", "item"}


def test_only_ancient_player_characters_feed_the_gm():
    game = session()
    for name, values in (
        ("add_character:0", character("Ghost", "ageless")),
        ("correct_sheet:0", character("Nell", "ancient")),
    ):
        tap(game, name, overrule=True, **values)
    tap(game, "end_session")
    tap(game, "begin_session")
    assert (game.state.gm_power, game.state.main_power) == (8, 6)


def test_no_count_is_shown_while_allocating_not_even_to_the_gm():
    game = allocating()
    tap(game, "allocate:0", PIA, actions=[{"faculty": "will", "tokens": 6}])
    Camera(game).see(forward_1_0="#action #action")
    for view in map(game.view, (None, GIL, QUINN)):
        assert view.secret
        assert (view.board.characters[NELL].pools, view.board.magic[PIA], view.board.own_allocations) == (
            None,
            None,
            (),
        )
        assert not any(area.pieces for area in view.areas)
        assert [(it.ready, it.all_in) for it in view.board.standings] == [(True, False), (False, False)]
        assert view.cue.seats == ("idle", "active", "waiting")


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ({"tokens": 7}, "7 action tokens, with 6 available"),
        ({"tokens": 0}, "at least one token"),
        ({"tokens": 1, "power": 4}, "4 power tokens, and Nell has 3"),
        ({"tokens": 1, "aptitude": "Sailor"}, "no aptitude called 'Sailor'"),
    ],
)
def test_an_allocation_is_checked_when_it_is_made(action, cause):
    with pytest.raises(RefusedError, match=cause):
        tap(allocating(), "allocate:0", PIA, actions=[{"faculty": "will"} | action])


def test_the_gms_characters_cannot_promise_the_same_power_tokens():
    game = session()
    tap(game, "add_character:0", **character("Ghost"))
    tap(game, "add_character:0", **character("Hound"))
    tap(game, "start_conflict", goals=[{"character": 2}, {"character": 3}])
    tap(game, "allocate:2", GIL, actions=[{"faculty": "will", "tokens": 1, "power": 8}])
    with pytest.raises(RefusedError, match="Hound has 4"):
        tap(game, "allocate:3", GIL, actions=[{"faculty": "will", "tokens": 1, "power": 5}])


def test_a_counted_spot_is_a_proposal_that_plus_and_minus_correct():
    game = allocating()
    Camera(game).see(forward_0_0="#action #action #power")
    tap(game, "reveal")
    game.count_tokens("forward-0-0", "action", 2)
    game.count_tokens("forward-0-0", "Power", -1)
    assert game.view().offer("allocate:0").fields[0].default == [{"tokens": 4, "power": 0}]
    assert action_pool(game) == (6, 0, 0)


def test_reallocating_twice_and_going_all_in_cost_one_token_each():
    game = reveal(allocating(), nell=(4, 2))
    tap(game, "oppose:0", against=2)
    tap(game, "reallocate:1", tokens=1, target=0)
    tap(game, "reallocate:1", tokens=1, target=0)
    tap(game, "score")
    assert (totals(game), action_pool(game)) == ([9, 4], (0, 5, 1))
    tap(game, "next_round")
    reveal(game, nell=(5,))
    tap(game, "end_conflict")
    assert action_pool(game) == (4, 0, 2)


def test_tokens_can_be_reallocated_to_a_new_action():
    game = reveal(allocating(), nell=(3,))
    tap(game, "reallocate:0", tokens=1, what="Duck", faculty="grace")
    with pytest.raises(OverrulableError, match=r"no result for Nell: Duck \(Grace\)"):
        tap(game, "score")
    tap(game, "oppose:2", number=3)
    assert totals(game) == [5, 4, 3]


def test_a_power_token_adds_one_or_pays_fatigue_but_does_not_make_an_all_in():
    game = reveal(allocating(), nell=(6,), otto=(5,))
    tap(game, "add_power:1")
    tap(game, "score")
    assert {name for name in offered(game) if name.startswith("pay")} == {"pay_fatigue:0"}
    tap(game, "pay_fatigue:0")
    assert (totals(game), game.view().cue.seats) == ([9, 9], ("idle", "tie", "tie"))
    tap(game, "end_conflict")
    assert [(who.action.available, who.power) for who in game.state.characters] == [(6, 2), (6, 2)]


@pytest.mark.parametrize(("bonus", "total"), [("rating", 7), (1, 5)])
def test_a_passion_counts_once_and_returns_between_sessions_but_not_with_rest(bonus, total):
    game = reveal(allocating(passion_bonus=bonus), nell=(1,))
    tap(game, "call_on_passion:0", passion=0)
    assert totals(game)[0] == total
    assert "call_on_passion:0" not in offered(game)
    tap(game, "end_conflict")
    tap(game, "harm", character=NELL, note="Winded", spend=3)
    tap(game, "rest", tokens=2)
    assert (action_pool(game), game.state.characters[NELL].passion.spent) == ((5, 0, 1), 1)
    tap(game, "end_session")
    assert (action_pool(game), game.state.characters[NELL].passion.spent) == ((6, 0, 0), 0)


def test_owners_of_the_book_can_replace_the_bands_without_rewriting_a_result():
    game = reveal(allocating(), nell=(4,))
    tap(game, "score")
    tap(game, "change_stand_ins", complete_margin=4, spectacular_margin=7)
    assert game.view().tally.outcome == "complete_success"
    assert "Overhand's stand-ins" in game.view().tally.reasons[-1]
    tap(game, "next_round")
    tap(reveal(game, nell=(4,)), "score")
    assert game.view().tally.outcome == "narrow_success"


def test_only_one_of_two_opposed_aptitudes_is_narrower():
    game = reveal(allocating(), nell=(1,))
    tap(game, "modify:0", narrower=True, item="improvised", overrule=True)
    assert totals(game) == [7, 4]
    with pytest.raises(OverrulableError, match="Only one of two"):
        tap(game, "modify:1", narrower=True)


def test_harm_can_take_committed_tokens_and_its_modifier_follows_the_character():
    game = reveal(allocating(), nell=(6,))
    tap(game, "score")
    tap(
        game,
        "harm",
        character=NELL,
        note="Maimed",
        sacrifice=1,
        spend=1,
        faculty="force",
        points=5,
        modifier=-1,
    )
    tap(game, "next_round")
    assert action_pool(game) == (0, 5, 0)
    assert (totals(reveal(game, nell=(5,)))[0], game.state.characters[NELL].faculty("force")) == (7, 0)


def test_a_power_token_pays_for_magic_but_never_for_a_fact():
    game = session()
    tap(game, "correct_magic:1", available=0, spent=12)
    tap(game, "activate:1", with_power=True)
    assert game.state.characters[NELL].power == 2
    with pytest.raises(RefusedError, match="1 magic token, with 0 available"):
        game.submit(
            {"type": "establish_fact", "seat": PIA, "text": "Bells", "price": "Sleep", "priced_by": GIL}
        )


def test_a_fact_is_priced_by_someone_else_and_may_start_a_conflict():
    game = session()
    fact = {"text": "Bells call the drowned", "price": "Sleep", "stakes": "They stay ashore"}
    with pytest.raises(OverrulableError, match="someone other than its author"):
        tap(game, "establish_fact:1", priced_by=PIA, **fact)
    tap(game, "establish_fact:1", priced_by=QUINN, **fact)
    tap(game, "activate:2", fact=0)
    assert game.view().prompt == "The magic starts a conflict: They stay ashore"


def test_a_new_aptitude_starts_at_one_and_each_step_costs_its_rating():
    game = session()
    tap(game, "raise_aptitude:0", aptitude="Sailor")
    tap(game, "raise_aptitude:0:sailor")
    nell = game.state.characters[NELL]
    assert (nell.sheet.aptitude("sailor").rating, nell.power) == (2, 0)
    with pytest.raises(RefusedError, match="3 power tokens, and Nell has 0"):
        game.submit({"type": "raise_aptitude", "character": NELL, "aptitude": "Sailor"})


def test_a_stack_is_secret_until_the_reveal_and_then_is_not_taken_for_one_token():
    game = allocating()
    Camera(game).see(forward_0_0="#red? #power?")
    assert not any(area.uncounted for area in game.view().areas)
    tap(game, "reveal")
    with pytest.raises(OverrulableError, match="lie on one another"):
        tap(game, "allocate:0", actions=[{"faculty": "will", "tokens": 1, "power": 1}])
    game.recount("forward-0-0", "action", 3)
    assert [piece.face for piece in game.view().areas[0].uncounted] == ["power"]
    game.recount("forward-0-0", "power", 1)
    assert game.view().offer("allocate:0").fields[0].default == [{"tokens": 3, "power": 1}]
    tap(game, "allocate:0", actions=[{"faculty": "will", "tokens": 3, "power": 1}])
