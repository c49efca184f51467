"""What the letters on aces and court cards mean, which depends on the deck."""

from collections.abc import Iterable
from dataclasses import replace

from overhand.engine.cards import Card, parse_card
from overhand.engine.model import Word
from overhand.vision.sighting import SeenCard, Sighting


class Deck(Word):
    AUTO = "auto"
    ENGLISH = "english"
    FRENCH = "french"
    GERMAN = "german"
    DUTCH = "dutch"
    SWEDISH = "swedish"
    RUSSIAN = "russian"


# The Cyrillic Ka, Ve and Te are printed just as K, B and T are.
MEANINGS: dict[Deck, dict[str, str]] = {
    Deck.ENGLISH: {"K": "K", "Q": "Q", "J": "J", "A": "A"},
    Deck.FRENCH: {"R": "K", "D": "Q", "V": "J", "1": "A", "A": "A"},
    Deck.GERMAN: {"K": "K", "D": "Q", "B": "J", "A": "A"},
    Deck.DUTCH: {"H": "K", "V": "Q", "B": "J", "A": "A"},
    Deck.SWEDISH: {"K": "K", "D": "Q", "Kn": "J", "E": "A", "A": "A"},
    Deck.RUSSIAN: {"K": "K", "Д": "Q", "B": "J", "T": "A"},
}


def decks_with(letter: str) -> list[Deck]:
    return [deck for deck, meanings in MEANINGS.items() if letter in meanings]


def ranks_of(letter: str, deck: Deck = Deck.AUTO, beside: Iterable[str] = ()) -> list[str]:
    """What a letter may stand for. Unless the deck is given, the letters `beside` it tell which it is."""
    decks = [deck] if deck in decks_with(letter) else decks_with(letter)
    shared = {it: len(MEANINGS[it].keys() & set(beside) - {"A"}) for it in decks}
    # A table may have two decks on it, so a deck that the other letters speak for at all stays possible.
    least = min(max(shared.values()), 2)
    return list(dict.fromkeys(MEANINGS[it][letter] for it in decks if shared[it] >= least))


def in_deck(sighting: Sighting, deck: Deck = Deck.AUTO, seen_before: Iterable[str] = ()) -> Sighting:
    """The sighting with each letter given its meaning. `seen_before` are the table's earlier letters."""
    letters = {*seen_before, *(seen.letter for seen in sighting.cards if seen.letter)}

    def meant(seen: SeenCard) -> SeenCard:
        if seen.letter is None or not isinstance(seen.card, Card):
            return seen
        suit = str(seen.card)[-1]
        best, *others = (parse_card(rank + suit) for rank in ranks_of(seen.letter, deck, letters))
        return replace(seen, card=best, sure=not others, others=tuple(others))

    return replace(sighting, cards=tuple(map(meant, sighting.cards)))
