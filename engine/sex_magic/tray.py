"""Reads the tray: the order cards between rounds, and the two rows during a scene."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from overhand.engine.cards import Card
from overhand.engine.laid import Laid, Origin, Piece
from overhand.engine.sex_magic.contest import Outcome, Verdict, resolve
from overhand.engine.sex_magic.order import Deal, Order, scene_order
from overhand.engine.sex_magic.ranking import COPIES, Doubt, Reading
from overhand.engine.sex_magic.state import State, Step

DIFFICULTY = "difficulty"
PLAYED = "played"
ROWS = (DIFFICULTY, PLAYED)
# In the tray one lies above the other, so they go by name alone.
ORDER_CARDS = ("Spotlight", "Challenger")


def order_areas(state: State) -> tuple[str, ...]:
    return tuple(f"{side}-{seat}" for seat in state.present for side in ("left", "right"))


@dataclass(frozen=True, slots=True)
class Cards:
    """The cards of some areas as the rules see them, with those in doubt and why."""

    piles: tuple[tuple[Reading, ...], ...]
    doubtful: tuple[str, ...]
    notes: tuple[str, ...]
    settled: bool


def _suspects(pieces: Sequence[Piece]) -> dict[str, str]:
    """Pieces that cannot be what they seem, each with the reason."""
    suspects = {
        p.id: "A card is not from these packs: replace it." for p in pieces if p.candidates and not p.cards
    }
    sure = [piece for piece in pieces if piece.sure and piece.cards]
    for card, copies in Counter(piece.cards[0] for piece in sure).items():
        if copies > COPIES:
            same = [piece for piece in sure if piece.cards[0] == card]
            # Trust what people said over what the camera saw, unless they named it too often themselves.
            seen = [piece for piece in same if piece.origin == Origin.SEEN]
            for piece in seen if copies - len(seen) <= COPIES else same:
                suspects[piece.id] = f"{card.label} shows {copies} times, but two packs hold only two."
    return suspects


def read_cards(laid: Laid, areas: Sequence[str]) -> Cards:
    pieces = [piece for area in areas for piece in laid[area].cards]
    suspects = _suspects(pieces)

    def reading(piece: Piece) -> Reading:
        if piece.id in suspects:
            return Doubt()
        return piece.cards[0] if piece.sure and piece.cards else Doubt(piece.cards)

    return Cards(
        piles=tuple(tuple(map(reading, laid[area].cards)) for area in areas),
        doubtful=tuple(piece.id for piece in pieces if not isinstance(reading(piece), Card)),
        notes=tuple(dict.fromkeys(suspects.values())),
        settled=all(laid[area].settled for area in areas),
    )


def read_order(state: State, laid: Laid) -> tuple[Cards, Order | None]:
    """The order is None until every card is dealt, and while a doubt could change it."""
    cards = read_cards(laid, order_areas(state))
    if not all(cards.piles):
        return cards, None
    deals = map(Deal, cards.piles[::2], cards.piles[1::2], (state.sheets[it].gender for it in state.present))
    order = scene_order(list(deals), challenger_uses_gender=state.settings.challenger_uses_gender)
    return cards, order and order.among(state.present)


@dataclass(frozen=True, slots=True)
class Rows:
    cards: Cards
    expected: int
    # How the rows score as they lie, complete or not. None without a difficulty, or with too many played.
    verdict: Verdict | None
    # Every card has been taken away, though the reading is still held.
    swept: bool = False

    @property
    def short(self) -> bool:
        return self.difficulty == self.expected > self.played > 0

    @property
    def difficulty(self) -> int:
        return len(self.cards.piles[0])

    @property
    def played(self) -> int:
        return len(self.cards.piles[1])

    @property
    def complete(self) -> bool:
        return self.cards.settled and self.difficulty == self.played == self.expected

    @property
    def in_doubt(self) -> bool:
        """All the cards are there, but one must be confirmed."""
        return bool(self.verdict and self.verdict.outcome == Outcome.UNSURE and self.played == self.expected)

    @property
    def outcome(self) -> Outcome | None:
        return self.verdict.outcome if self.verdict and self.complete else None


def read_rows(state: State, laid: Laid) -> Rows:
    cards = read_cards(laid, ROWS)
    difficulty, played = cards.piles
    verdict = None
    if difficulty and len(played) <= len(difficulty):
        developing = state.step == Step.DEVELOPMENT
        verdict = resolve(
            difficulty,
            played,
            trump=None if developing else state.play.trump,
            gender=state.spotlight.gender,
            challenger_gender=state.settings.promoting(state.challenger.gender),
            tie_rule=None if developing else state.settings.tie_rule,
        )
    lying = [piece for row in ROWS for piece in laid[row].cards]
    return Rows(cards, state.size.lay, verdict, bool(lying) and all(piece.gone for piece in lying))
