"""Every scene here is simulated. Only the twelve Nordic faces are cut from real photos."""

from collections import Counter

import cv2
import numpy as np
import pytest

from overhand.engine.cards import JOKER, parse_card
from overhand.models.scenes.paint import rotation
from overhand.vision.crops import Pyramid
from overhand.vision.geometry import card_height
from overhand.vision.photos import open_photo
from overhand.vision.sighting import Outlined, SeenCard, SeenToken, Sighting
from overhand.vision.taught.faces import BACK, Deck, TaughtFace
from overhand.vision.taught.recogniser import TaughtRecogniser
from overhand.vision.taught.rereading import corners, reread
from overhand.vision.taught.teachable import card_samples
from tests.pictures import DrawnTable, two_rows
from tests.vision.taught import decks


def astray(rng, outline):
    """As a detector gives it: a few percent off, and starting from either end."""
    moved = outline + rng.normal(0, 0.02 * card_height(outline), (4, 2))
    return corners(np.roll(moved, rng.choice([0, 2]), axis=0))


def deck_of(names, called=None, drawn=decks.rankless):
    picture, outlines = decks.lesson([drawn(name) for name in names])
    rng = np.random.default_rng(0)
    samples = card_samples(picture, Sighting(backs=tuple(Outlined(astray(rng, it)) for it in outlines)))
    return Deck(
        [TaughtFace(str(name), it.picture) for name, it in zip(called or names, samples, strict=True)]
    )


def one_card(name, seed=0):
    rng = np.random.default_rng(seed)
    picture, (outline,) = decks.scene(rng, [decks.rankless(name)])
    return picture, astray(rng, outline)


def unread(outline):
    return Sighting((SeenCard(outline, None, False, 0),))


def read(sighting):
    return [(card.card, card.sure) for card in sighting.cards]


@pytest.fixture(scope="module")
def deck():
    return deck_of(["hero-0", "hero-3", "villain-3", "mind-2", "body-2"])


@pytest.mark.parametrize(
    "mistake",
    [
        unread,
        lambda outline: Sighting((SeenCard(outline, parse_card("3S"), True, 0.99),)),
        lambda outline: Sighting((SeenCard(outline, JOKER, True, 0.99),)),
        lambda outline: Sighting(backs=(Outlined(outline),)),
        lambda outline: Sighting(unread(outline).cards * 2),
    ],
    ids=["unread", "wrong card", "joker", "back", "seen twice"],
)
def test_a_taught_face_is_named_whatever_it_was_taken_for(deck, mistake):
    picture, outline = one_card("hero-3")
    sighting = reread(deck, Pyramid(picture), mistake(outline))
    assert read(sighting) == [("hero-3", True)]
    assert not sighting.backs


@pytest.mark.parametrize("seed", range(4))
def test_a_face_that_the_model_missed_is_found(deck, seed):
    picture, outlines = decks.scene(
        np.random.default_rng(seed), [decks.rankless(it) for it in ("body-2", "hands-3")]
    )
    (card,) = (card for card in reread(deck, Pyramid(picture), Sighting()).cards if card.card)
    assert (card.card, card.sure) == ("body-2", True)
    assert np.hypot(*(card.centre - outlines[0].mean(axis=0))) < 0.03 * card_height(outlines[0])


def test_a_poor_outline_gives_way_to_the_true_one(deck):
    picture, outline = one_card("hero-3")
    middle = np.mean(outline, axis=0)
    poor = corners(middle + (outline - middle) @ rotation(0.6) * 0.8)
    assert read(reread(deck, Pyramid(picture), unread(poor))) == [("hero-3", True)]


def test_pictures_in_a_fan_are_known_by_the_strips_that_show():
    deck, rng, sure = deck_of(range(6), drawn=decks.painting), np.random.default_rng(1), []
    for _ in range(6):
        names = rng.permutation(6)[:4].tolist()
        picture, _ = decks.scene(rng, [decks.painting(name) for name in names], layout=decks.fanned)
        cards = reread(deck, Pyramid(picture), Sighting()).cards
        assert Counter(card.card for card in cards) <= Counter(map(str, names))
        sure += [card.sure for card in cards]
    assert len(sure) == 24
    assert sum(sure) >= 18


def fan_of(*names):
    """On a cloth, each upright with its left side showing."""
    table = DrawnTable(700, 400)
    outlines = [
        decks.lay(table.canvas, decks.rankless(it), (250 + 65 * n, 200), 200, 0.1 * n)
        for n, it in enumerate(names)
    ]
    return Pyramid(table.picture), Sighting(tuple(SeenCard(corners(it), None, False, 0) for it in outlines))


@pytest.mark.parametrize("name", ["hero-3", "villain-3", "mind-3"])
def test_a_covered_card_is_not_sure_while_the_emblem_that_tells_it_is_hidden(deck, name):
    under, top = sorted(reread(deck, *fan_of(name, "body-2")).cards, key=lambda card: card.centre)
    assert (top.card, top.sure, under.sure) == ("body-2", True, False)
    assert under.card is None or name == "mind-3" or name in (under.card, *under.others)


def test_an_untaught_card_between_two_taught_ones_stays_on_the_table(deck):
    cards = sorted(
        reread(deck, *fan_of("hero-0", "scoundrel-2", "body-2")).cards, key=lambda card: card.centre
    )
    assert [card.card for card in cards[1:]] == [None, "body-2"]
    assert len(cards) == 3


def test_a_strip_that_the_model_surely_reads_as_another_card_is_asked_about():
    table = DrawnTable(700, 400, 200).card("7S", 250, 200).card("2D", 315, 200)
    deck = deck_of(["7S", "2D"], drawn=lambda name: table.print_of(name).picture)

    def under(name):
        seen = SeenCard(corners(table.outline(250, 200)), parse_card(name), True, 0.99)
        card = min(reread(deck, Pyramid(table.picture), Sighting((seen,))).cards, key=lambda it: it.centre)
        return card.sure, {str(it) for it in (card.card, *card.others)}

    assert under("7S") == (True, {"7S"})
    assert under("7C") == (False, {"7S", "7C"})


def test_a_token_on_a_taught_card_hides_neither():
    picture, (outline,) = decks.lesson([decks.painting(0)], seed=3)
    middle = outline.mean(axis=0)
    cv2.circle(picture, np.int32(middle), 28, (40, 40, 200), -1)
    chip = SeenToken(tuple(middle), 28, "red", (0, 0, 0))
    sighting = reread(deck_of([0], drawn=decks.painting), Pyramid(picture), Sighting(tokens=(chip,)))
    assert (read(sighting), sighting.tokens) == ([("0", True)], (chip,))


def test_a_lesson_overrules_a_letter_and_leaves_the_hands(deck):
    picture, outline = one_card("hero-3")
    hands = (((0, 0), (9, 0), (0, 9)),)
    seen = Sighting((SeenCard(outline, parse_card("JS"), False, 0.5, letter="V"),), hands=hands)
    sighting = reread(deck, Pyramid(picture), seen)
    assert ([(card.card, card.letter) for card in sighting.cards], sighting.hands) == (
        [("hero-3", None)],
        hands,
    )


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (300, 300)])
def test_a_bare_picture_of_any_size_has_no_cards(deck, size):
    bare = np.zeros((*size, 3), np.uint8)
    assert reread(deck, Pyramid(bare), Sighting()) == Sighting()
    assert card_samples(bare, Sighting()) == []


@pytest.mark.parametrize("name", ["hero-8", "villain-0", "mind-3"])
def test_an_untaught_twin_of_a_taught_face_is_unread(deck, name):
    picture, outline = one_card(name, seed=2)
    wrong = Sighting((SeenCard(outline, parse_card("8S"), True, 0.99),))
    assert read(reread(deck, Pyramid(picture), wrong)) == [(None, False)]


def test_a_face_whose_number_is_covered_is_unread(deck):
    picture, (outline,) = decks.lesson([decks.rankless("hero-3")], seed=5)
    cv2.circle(picture, np.int32(outline[0] * 0.82 + outline[2] * 0.18), 24, (40, 40, 200), -1)
    assert read(reread(deck, Pyramid(picture), unread(corners(outline)))) == [(None, False)]


def test_one_face_under_two_names_is_either():
    picture, outline = one_card("hero-3")
    (card,) = reread(deck_of(["hero-3"] * 2, ["one", "other"]), Pyramid(picture), unread(outline)).cards
    assert not card.sure
    assert {card.card, *card.others} == {"one", "other"}


def test_a_face_can_be_taught_as_a_standard_card_or_a_back():
    deck = deck_of(["hero-3", "scoundrel-0"], ["JH", BACK])
    picture, outline = one_card("hero-3")
    assert read(reread(deck, Pyramid(picture), unread(outline))) == [(parse_card("JH"), True)]
    picture, outline = one_card("scoundrel-0")
    sighting = reread(deck, Pyramid(picture), unread(outline))
    assert (sighting.cards, sighting.face_down) == ((), 1)


def test_a_taught_emblem_is_no_token(deck):
    picture, outline = one_card("hero-3")
    emblem, chip = (SeenToken(at, 20, "blue", (0, 0, 0)) for at in (Outlined(outline).centre, (500, 300)))
    assert reread(deck, Pyramid(picture), Sighting(unread(outline).cards, (), (emblem, chip))).tokens == (
        chip,
    )


@pytest.mark.parametrize("outline", [((5, 5),) * 4, ((-900, -900), (-800, -900), (-800, -760), (-900, -760))])
def test_an_outline_round_nothing_is_left_alone(deck, outline):
    assert reread(deck, Pyramid(decks.lesson([])[0]), unread(outline)) == unread(outline)


def test_ordinary_cards_are_read_as_before(deck, recogniser):
    reader, picture = TaughtRecogniser(recogniser), two_rows().picture
    reader.learn(deck.faces, ())
    assert reader.recognise(picture) == recogniser.recognise(picture)


def test_with_nothing_taught_the_picture_is_not_looked_at_again():
    class Blind:
        def recognise(self, picture, card_height):
            return sighting

    sighting = unread(((0, 0), (5, 0), (5, 7), (0, 7)))
    assert TaughtRecogniser(Blind()).recognise(None) is sighting


def at(sighting, outline):
    middle, reach = outline.mean(axis=0), card_height(outline) / 2
    return [c for c in (*sighting.cards, *sighting.backs) if np.hypot(*(c.centre - middle)) < reach]


def dealt(reader, faces, rounds, rng):
    """Each face once in each round: its name, and the names that it was surely read as."""
    for _ in range(rounds):
        for names in rng.permutation(list(faces)).reshape(-1, 6).tolist():
            picture, outlines = decks.scene(rng, [faces[name] for name in names])
            sighting = reader.recognise(picture)
            for name, outline in zip(names, outlines, strict=True):
                yield name, [str(c.card) for c in at(sighting, outline) if isinstance(c, SeenCard) and c.sure]


def test_thirty_faces_taught_from_one_picture_each_are_known_in_new_scenes(recogniser, photos):
    faces = {name: decks.rankless(name) for name in decks.RANKLESS}
    faces |= {name: decks.nordic(photos, name) for name in decks.NORDIC}
    reader, taught, rng = TaughtRecogniser(recogniser), [], np.random.default_rng(7)
    for seed, names in enumerate(np.reshape(list(faces), (-1, 6)).tolist()):
        picture, outlines = decks.lesson([faces[name] for name in names], seed=seed)
        offered = card_samples(picture, reader.recognise(picture))
        for name, outline in zip(names, outlines, strict=True):
            sample = min(offered, key=lambda it: np.hypot(*(it.seen.centre - outline.mean(axis=0))))
            assert not sample.fault
            taught.append(TaughtFace(name, sample.picture))
    reader.learn(taught, ())

    results = list(dealt(reader, faces, 10, rng))
    missed = Counter(name for name, sure in results if sure != [name])
    print(f"{len(results) - missed.total()} of {len(results)} known; missed {dict(missed)}")
    assert [(name, sure) for name, sure in results if set(sure) - {name}] == []
    assert missed.total() <= 0.02 * len(results)

    strangers = {name: decks.rankless(name) for name in decks.UNTAUGHT}
    assert [(name, sure) for name, sure in dealt(reader, strangers, 2, rng) if sure] == []


@pytest.mark.parametrize("name", decks.NORDIC)
def test_a_real_face_with_another_letter_is_not_sure_and_wrong_before_it_is_taught(recogniser, photos, name):
    photo = open_photo(photos / "cards/train/solitaireml-nordic" / f"{name}.jpg")
    (card,) = recogniser.recognise(photo).cards
    assert not card.sure or str(card.card) == name
