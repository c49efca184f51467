"""The sorted pairing and the handling of doubts, against brute force."""

from collections import Counter
from itertools import combinations, permutations, product

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from overhand.engine.cards import DECK, Suit, parse_card, parse_cards
from overhand.engine.sex_magic.contest import TieRule, best_from_hand, resolve
from overhand.engine.sex_magic.order import pair_up
from overhand.engine.sex_magic.ranking import Doubt, Gender, strength

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)
BEST_FIRST = ["win", "tie", "loss"]

# Few ranks, so that equal cards and promotions are common.
cards = st.sampled_from([card for card in DECK if card.rank in (1, 10, 11, 12, 13)])
doubts = st.lists(cards, min_size=2, max_size=3).map(lambda candidates: Doubt(tuple(candidates)))
rules = st.fixed_dictionaries(
    {
        "trump": st.sampled_from([None, None, Suit.SPADES]),
        "gender": st.sampled_from([None, *Gender]),
        "challenger_gender": st.sampled_from([None, *Gender]),
        "tie_rule": st.sampled_from([*TieRule, None]),
    }
)


def rows(card, longest):
    def of(size):
        return st.tuples(*[st.lists(card, min_size=size, max_size=size)] * 2)

    return st.integers(1, longest).flatmap(of)


def in_two_packs(*piles):
    return max(Counter(card for pile in piles for card in pile if card in DECK).values(), default=0) <= 2


def by_every_pairing(difficulty, played, trump, gender, challenger_gender, tie_rule):
    theirs = [strength(card, challenger_gender, trump) for card in difficulty]
    outcomes = {"loss"}
    for ours in permutations(strength(card, gender, trump) for card in played):
        pairs = list(zip(ours, theirs, strict=True))
        if all(a > b for a, b in pairs):
            outcomes.add("win")
        elif tie_rule and all(a >= b if tie_rule == "no_pair_lost" else a == b for a, b in pairs):
            outcomes.add("tie")
    return min(outcomes, key=BEST_FIRST.index)


@seeded
@given(rows(cards, 5), rules)
def test_sorting_agrees_with_trying_every_pairing(laid, rules):
    assume(in_two_packs(*laid))
    verdict = resolve(*laid, **rules)
    assert verdict.outcome == by_every_pairing(*laid, **rules)
    assert [pair.played for pair in sorted(verdict.pairs, key=lambda pair: pair.played_index)] == laid[1]


@seeded
@given(rows(cards | doubts, 3), rules)
def test_unsure_exactly_when_a_doubt_could_change_the_outcome(laid, rules):
    assume(in_two_packs(*laid))
    size = len(laid[0])
    ways = product(*(card.candidates if isinstance(card, Doubt) else [card] for card in laid[0] + laid[1]))
    outcomes = {by_every_pairing(way[:size], way[size:], **rules) for way in ways}
    assert resolve(*laid, **rules).outcome == (outcomes.pop() if len(outcomes) == 1 else "unsure")


@seeded
@given(st.lists(cards, min_size=1, max_size=3), st.lists(cards, min_size=3, max_size=5), rules)
def test_the_best_of_a_hand_agrees_with_trying_every_choice(difficulty, hand, rules):
    assume(in_two_packs(difficulty, hand))
    outcomes = [
        by_every_pairing(difficulty, played, **rules) for played in combinations(hand, len(difficulty))
    ]
    assert best_from_hand(difficulty, hand, **rules).outcome == min(outcomes, key=BEST_FIRST.index)


def test_an_unread_card_matters_only_if_it_could():
    difficulty = parse_cards("9S 10D")
    assert resolve(difficulty, [Doubt(), parse_card("2C")]).outcome == "loss"
    assert resolve(difficulty, [Doubt(), parse_card("KC")]).outcome == "unsure"


def test_each_pair_says_why():
    verdict = resolve(
        parse_cards("KS KD 2H"), parse_cards("2C QH AD"), trump=Suit.CLUBS, gender=Gender.FEMALE
    )
    assert [pair.reason for pair in verdict.pairs] == [
        "2♣ beats K♠: clubs are trump",
        "Q♥ beats K♦: a female Shaper's Queen is promoted",
        "A♦ loses to 2♥: aces are low",
    ]


def test_every_order_gives_each_player_one_duty_and_never_against_themself():
    for players in (3, 4, 5):
        for challengers in permutations(range(players)):
            scenes = pair_up(range(players), challengers)
            assert sorted(scene.challenger for scene in scenes) == list(range(players))
            assert all(scene.spotlight != scene.challenger for scene in scenes)
