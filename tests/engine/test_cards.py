import pytest

from overhand.engine.arc.deck import FACES, parse_void_cards
from overhand.engine.cards import DECK, JOKER, parse_card, parse_cards, parse_face, parse_suit
from overhand.engine.errors import UnknownCardError


def test_every_card_reads_back_from_its_name_and_its_label():
    assert len(set(DECK)) == 52
    assert [parse_card(str(card)) for card in DECK] == [parse_card(card.label) for card in DECK] == list(DECK)


@pytest.mark.parametrize(
    "typed",
    [
        "10H AS",
        "th,as",
        " 10h ,  a♠\n",
        "10♥\ufe0f A♤",
        "10H\u00a0AS,",
        "\uff11\uff10H\uff0cAS",
        "10 H a ♠",
        "\ufeff10H AS",
        "10 \t h; A  ♤",
        "10 ❤\ufe0f\nA ♠",
        "10♥A♠",
        "thas",
    ],
)
def test_cards_as_people_type_them(typed):
    assert list(map(str, parse_cards(typed))) == ["10H", "AS"]


@pytest.mark.parametrize("typed", ["1H", "11S", "H10", "10", "7X", "7S9", "joker", "\x1b[31m", "x" * 100_000])
def test_what_is_not_a_card_gets_one_short_line(typed):
    with pytest.raises(UnknownCardError) as refusal:
        parse_cards(typed)
    assert str(refusal.value).isprintable()
    assert len(str(refusal.value)) < 160


def test_suits_and_the_joker():
    assert {parse_suit(typed) for typed in ("S", "s", "♠", "Spades", " spade ")} == {"S"}
    assert parse_face("joker") is JOKER


def test_the_stand_in_pack_keeps_the_proportions_of_the_deck_of_void():
    pack = [card for card in FACES.values() if card.stand_in]
    values, types = [card.value for card in pack], [card.type for card in pack]
    assert [values.count(value) * 72 / 48 for value in range(5)] == [12, 24, 18, 12, 6]
    assert {types.count(kind) for kind in types} == {8}


def test_void_cards_as_people_type_them():
    typed = "Hero 3, mind-1 2hands 8h villain:0"
    assert list(map(str, parse_void_cards(typed))) == ["hero-3", "mind-1", "hands-2", "8H", "villain-0"]
    typed = "3 hero, mind – 1, HANDS_2, 0 villain"
    assert list(map(str, parse_void_cards(typed))) == ["hero-3", "mind-1", "hands-2", "villain-0"]
    with pytest.raises(UnknownCardError, match="0 to 4"):
        parse_void_cards("hero 5")
