import pytest

from overhand.engine.cards import parse_card
from overhand.vision.letters import Deck, in_deck
from overhand.vision.sighting import SeenCard, Sighting


def read(letters, deck=Deck.AUTO):
    cards = tuple(SeenCard((), parse_card("2H"), False, 1, letter=letter) for letter in letters.split())
    seen = in_deck(Sighting(cards), deck).cards
    assert all(it.sure != bool(it.others) for it in seen)
    return " ".join("/".join(str(card).removesuffix("H") for card in (it.card, *it.others)) for it in seen)


@pytest.mark.parametrize("letters", ["K Q J A", "R D V 1", "K D B A", "H V B A", "K D Kn E", "K Д B T"])
def test_each_deck_is_known_by_its_own_letters(letters):
    assert read(letters) == "K Q J A"


@pytest.mark.parametrize(
    ("beside", "meaning"),
    [
        ("", "J/Q"),
        ("V A K Q", "J/Q"),
        ("R", "J"),
        ("D", "J"),
        ("1", "J"),
        ("H", "Q"),
        ("B", "Q"),
        ("R H", "J/Q"),
        ("R D 1 B", "J/Q"),
        ("K D", "J/Q"),
        ("K B", "J/Q"),
        ("K D B R", "J"),
        ("K D B H", "Q"),
    ],
)
def test_a_v_is_sure_only_when_the_other_letters_leave_one_deck(beside, meaning):
    assert read(f"V {beside}").split()[0] == meaning


def test_a_deck_that_is_given_settles_its_own_letters_and_no_others():
    assert (read("V H", Deck.FRENCH), read("V R", Deck.DUTCH)) == ("J K", "Q K")
    assert read("V", Deck.ENGLISH) == "J/Q"


def test_cards_without_a_letter_are_left_alone():
    sighting = Sighting(
        (SeenCard((), parse_card("JH"), False, 0.5), SeenCard((), "hero-3", True, 1, letter="V"))
    )
    assert in_deck(sighting, Deck.DUTCH) == sighting
