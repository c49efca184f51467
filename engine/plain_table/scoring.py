"""What the cards in each area come to, under a table's rules."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from overhand.engine.cards import Card, Face, Rank, Suit
from overhand.engine.model import Model, listed, spelt
from overhand.engine.plain_table.rules import SUITS, Ace, Jokers, Measure, Points, Result, Rules

_COUNTED = {Measure.RED: (Suit.HEARTS, Suit.DIAMONDS), Measure.BLACK: (Suit.SPADES, Suit.CLUBS)}
_COUNTED_SUITS = {**_COUNTED, **{Measure(word): (suit,) for word, suit in SUITS.items()}}


class Hand(NamedTuple):
    cards: Sequence[Face]
    tokens: int = 0


class Verdict(Model):
    """Areas go by their ids."""

    outcome: str
    # Winners, or whoever is first or came off best. `order` has everyone, best first.
    who: tuple[str, ...]
    order: tuple[str, ...] = ()
    margin: int | None = None
    bands: dict[str, str] = {}  # noqa: RUF012 - pydantic copies defaults
    highest_card: tuple[str, ...] = ()
    points: dict[str, int] = {}  # noqa: RUF012
    shuffle: bool = False


def strength(rules: Rules, card: Face) -> tuple[int, ...]:
    if not isinstance(card, Card):
        return (99 if rules.jokers == Jokers.HIGH else -99, 0)
    ranks, suits = rules.rank_order.split(), rules.suit_order.split()
    usual = 14 if card.rank == Rank.ACE and rules.ace != Ace.LOW else int(card.rank)
    return -ranks.index(str(card.rank)) if ranks else usual, -suits.index(card.suit.word) if suits else 0


def worth(rules: Rules, card: Face) -> int:
    given = {it.rank: it.worth for it in rules.values}
    if not isinstance(card, Card):
        return given.get(str(card), 0)
    aces = {Ace.HIGH: 14, Ace.LOW: 1, Ace.EITHER: 11}
    return given.get(str(card.rank), aces[rules.ace] if card.rank == Rank.ACE else int(card.rank))


def amount(rules: Rules, hand: Hand, measure: Measure) -> int:
    """The measure as a number."""
    cards, total = [it for it in hand.cards if isinstance(it, Card)], hand.tokens * rules.token_value
    if measure == Measure.COUNT:
        return total + len(hand.cards)
    if measure == Measure.HIGHEST:
        return total + sum(
            worth(rules, it) for it in sorted(hand.cards, key=lambda it: strength(rules, it))[-1:]
        )
    if measure != Measure.SUM:
        return total + sum(it.suit in _COUNTED_SUITS[measure] for it in cards)
    total += sum(worth(rules, it) for it in hand.cards)
    for ace in (it for it in cards if it.rank == Rank.ACE and rules.ace == Ace.EITHER):
        total -= worth(rules, ace) - 1 if total > rules.limit > 0 or rules.lowest_wins else 0
    return total


def is_out(rules: Rules, hand: Hand) -> bool:
    return amount(rules, hand, rules.measure) > rules.limit > 0


def _standing(rules: Rules, hand: Hand) -> tuple[int, ...]:
    """The greater comes first."""
    parts: list[int] = []
    for measure in (rules.measure, *(Measure(it) for it in rules.ties.split() if it != "draw")):
        rank, suit = max(strength(rules, it) for it in hand.cards) if hand.cards else (-999, 0)
        by_card = measure == Measure.HIGHEST
        parts += (
            (rank + hand.tokens * rules.token_value, suit) if by_card else (amount(rules, hand, measure),)
        )
    return (not is_out(rules, hand), *(-it if rules.lowest_wins else it for it in parts))


def _standings(rules: Rules, hands: Mapping[str, Hand]) -> dict[str, tuple[int, ...]]:
    """Further cards break a tie one by one, if only those who tied have any, and all of them do."""
    dealt = {
        it: _standing(rules, hand._replace(cards=hand.cards[: rules.cards])) for it, hand in hands.items()
    }
    draws = {it: hand.cards[rules.cards :] for it, hand in hands.items()}
    rivals = {it: [other for other in hands if dealt[other] == dealt[it]] for it in hands}
    if "draw" not in rules.ties.split() or any(draws[it] and len(rivals[it]) == 1 for it in hands):
        return {it: _standing(rules, hand) for it, hand in hands.items()}
    for _ in range(max(map(len, draws.values()))):
        ready = {it for it in hands if all(draws[other] for other in hands if dealt[other] == dealt[it])}
        dealt |= {it: (*dealt[it], *_standing(rules, Hand(draws[it][:1]))) for it in ready}
        draws |= {it: draws[it][1:] for it in ready}
    return dealt


def _banded(rules: Rules, hands: Mapping[str, Hand], target: int) -> Verdict:
    """The lowest band also takes whatever is below it, and whoever is over the limit."""
    sign, bands = -1 if rules.lowest_wins else 1, sorted(rules.bands, key=lambda band: -band.margin)
    margins = {it: sign * (amount(rules, hand, rules.measure) - target) for it, hand in hands.items()}
    fine = {it: margin for it, margin in margins.items() if not is_out(rules, hands[it])}
    named = {
        it: next((b for b in bands if it in fine and fine[it] >= b.margin), bands[-1]).name for it in hands
    }
    who = tuple(it for it in fine or margins if margins[it] == max((fine or margins).values()))
    wins = {it: 1 for it in fine if fine[it] >= 0}
    return Verdict(outcome=spelt(named[who[0]]), who=who, margin=margins[who[0]], bands=named, points=wins)


def judge(rules: Rules, hands: Mapping[str, Hand], target: int = 0) -> Verdict:
    """`hands` has the area that they are measured against too, if there is one."""
    own = {it: hand for it, hand in hands.items() if it != rules.against}
    if rules.result == Result.BANDS:
        against = amount(rules, hands[rules.against], rules.measure) if rules.against in hands else target
        verdict = _banded(rules, own, against)
    else:
        standings = _standings(rules, own)
        order = tuple(sorted(own, key=standings.__getitem__, reverse=True))
        who = tuple(it for it in order if standings[it] == standings[order[0]] and not is_out(rules, own[it]))
        verdict = Verdict(outcome=("bust", "win", "tie")[min(len(who), 2)], who=who)
        if rules.result == Result.ORDER:
            tied = [it for it in order if list(standings.values()).count(standings[it]) > 1]
            drawing = bool(tied) and "draw" in rules.ties.split()
            verdict = (
                Verdict(outcome="tie", who=tuple(tied))
                if drawing
                else Verdict(outcome="ordered", who=order[:1], order=order)
            )
        verdict = verdict.but(points=dict.fromkeys(verdict.who, 1) if verdict.outcome != "tie" else {})
    best = {it: max(strength(rules, card) for card in hand.cards) for it, hand in own.items() if hand.cards}
    amounts = {it: amount(rules, hand, rules.measure) for it, hand in own.items() if not is_out(rules, hand)}
    return verdict.but(
        highest_card=tuple(it for it in best if best[it] == max(best.values()) and rules.highest_card),
        points={Points.NONE: {}, Points.WIN: verdict.points, Points.MEASURE: amounts}[rules.points],
        shuffle=rules.joker_shuffles
        and any(not isinstance(it, Card) for hand in hands.values() for it in hand.cards),
    )


def headline(verdict: Verdict, names: Mapping[str, str]) -> str:
    who = listed(names[it] for it in verdict.who)
    if verdict.bands:
        best = verdict.bands[verdict.who[0]]
        sharing = listed(names[it] for it, band in verdict.bands.items() if band == best)
        return f"{sharing}: {best}" if len(verdict.bands) > 1 else best
    said = {
        "win": f"{who} wins",
        "tie": f"{who} tie",
        "ordered": f"{who} goes first",
        "bust": "Everyone is over",
    }
    return said[verdict.outcome]
