"""Every scene here is simulated. Only the twelve Nordic faces are cut from real photos."""

from collections import Counter

import cv2
import numpy as np
import pytest

from overhand.engine.cards import JOKER, parse_card
from overhand.vision.geometry import card_height
from overhand.vision.photos import open_photo
from overhand.vision.recognition.crops import Pyramid
from overhand.vision.recognition.naming import corners
from overhand.vision.sighting import Outlined, SeenCard, SeenToken, Sighting
from overhand.vision.taught.faces import BACK, Deck, TaughtFace, face_picture
from overhand.vision.taught.recogniser import TaughtRecogniser
from tests.pictures import two_rows
from tests.vision.taught import decks


def astray(rng, outline):
    """As a detector gives it: a few percent off, and starting from either end."""
    moved = outline + rng.normal(0, 0.02 * card_height(outline), (4, 2))
    return corners(np.roll(moved, rng.choice([0, 2]), axis=0))


def deck_of(names, called=None):
    picture, outlines = decks.lesson([decks.rankless(name) for name in names])
    rng, pyramid = np.random.default_rng(0), Pyramid(picture)
    pictures = [face_picture(pyramid, Outlined(astray(rng, outline))) for outline in outlines]
    return Deck([TaughtFace(*pair) for pair in zip(called or names, pictures, strict=True)])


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
    sighting = deck.reread(Pyramid(picture), mistake(outline))
    assert read(sighting) == [("hero-3", True)]
    assert not sighting.backs


def test_an_outline_that_was_passed_over_counts_only_if_it_is_like_a_taught_face(deck):
    picture, outline = one_card("body-2")
    cloth = corners(np.array(outline) + np.array([picture.shape[1] / 2, 0]))
    sighting = deck.reread(Pyramid(picture), Sighting(), [Outlined(outline), Outlined(cloth)])
    assert read(sighting) == [("body-2", True)]


@pytest.mark.parametrize("name", ["hero-8", "villain-0", "mind-3"])
def test_an_untaught_twin_of_a_taught_face_is_unread(deck, name):
    picture, outline = one_card(name, seed=2)
    wrong = Sighting((SeenCard(outline, parse_card("8S"), True, 0.99),))
    assert read(deck.reread(Pyramid(picture), wrong)) == [(None, False)]


def test_a_face_whose_number_is_covered_is_unread(deck):
    picture, (outline,) = decks.lesson([decks.rankless("hero-3")], seed=5)
    cv2.circle(picture, np.int32(outline[0] * 0.82 + outline[2] * 0.18), 24, (40, 40, 200), -1)
    assert read(deck.reread(Pyramid(picture), unread(corners(outline)))) == [(None, False)]


def test_one_face_under_two_names_is_either():
    picture, outline = one_card("hero-3")
    (card,) = deck_of(["hero-3"] * 2, ["one", "other"]).reread(Pyramid(picture), unread(outline)).cards
    assert not card.sure
    assert {card.card, *card.others} == {"one", "other"}


def test_a_face_can_be_taught_as_a_standard_card_or_a_back():
    deck = deck_of(["hero-3", "scoundrel-0"], ["JH", BACK])
    picture, outline = one_card("hero-3")
    assert read(deck.reread(Pyramid(picture), unread(outline))) == [(parse_card("JH"), True)]
    picture, outline = one_card("scoundrel-0")
    sighting = deck.reread(Pyramid(picture), unread(outline))
    assert (sighting.cards, sighting.face_down) == ((), 1)


def test_a_taught_emblem_is_no_token(deck):
    picture, outline = one_card("hero-3")
    emblem, chip = (SeenToken(at, 20, "blue", (0, 0, 0)) for at in (Outlined(outline).centre, (500, 300)))
    assert deck.reread(Pyramid(picture), Sighting(unread(outline).cards, (), (emblem, chip))).tokens == (
        chip,
    )


@pytest.mark.parametrize("outline", [((5, 5),) * 4, ((-900, -900), (-800, -900), (-800, -760), (-900, -760))])
def test_an_outline_round_nothing_is_left_alone(deck, outline):
    assert deck.reread(Pyramid(one_card("hero-3")[0]), unread(outline)) == unread(outline)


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
        offered = reader.teachable(picture)
        for name, outline in zip(names, outlines, strict=True):
            card = min(at(offered, outline), key=lambda card: np.hypot(*(card.centre - outline.mean(axis=0))))
            taught.append(TaughtFace(name, face_picture(Pyramid(picture), card)))
    reader.learn(taught, ())

    results = list(dealt(reader, faces, 10, rng))
    missed = Counter(name for name, sure in results if sure != [name])
    print(f"{len(results) - missed.total()} of {len(results)} known; missed {dict(missed)}")
    assert [(name, sure) for name, sure in results if set(sure) - {name}] == []
    assert missed.total() <= 0.02 * len(results)

    strangers = {name: decks.rankless(name) for name in decks.UNTAUGHT}
    assert [(name, sure) for name, sure in dealt(reader, strangers, 2, rng) if sure] == []


@pytest.mark.parametrize("name", decks.NORDIC)
def test_a_real_face_with_another_letter_is_never_sure_until_it_is_taught(recogniser, photos, name):
    photo = open_photo(photos / "cards/train/solitaireml-nordic" / f"{name}.jpg")
    assert [card.sure for card in recogniser.recognise(photo).cards] == [False]
