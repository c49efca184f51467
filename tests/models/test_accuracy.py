"""Accuracy on real photos that were never trained on."""

from collections import Counter

import numpy as np
import pytest

from overhand.models.conditions import Condition
from overhand.models.evaluation import Tally, mark
from overhand.models.labelled import find_folders, read_folder
from overhand.models.samples import samples
from overhand.vision.photos import open_photo
from tests.pictures import names


def measure(recogniser, folder, condition=Condition.AS_THEY_ARE):
    made = samples(read_folder(folder), condition, recogniser)
    return sum((mark(sample, recogniser.recognise(sample.picture)).tally for sample in made), Tally())


@pytest.fixture(scope="module")
def card_folders(photos):
    return [*find_folders(photos / "cards/dev"), photos / "tokens/dev/blackjack_tracker"]


@pytest.fixture(scope="module")
def tallies(recogniser, photos):
    folders = find_folders(photos / "cards/dev") + find_folders(photos / "tokens/dev")
    return {folder: measure(recogniser, folder) for folder in folders}


def test_cards_as_they_are(tallies, card_folders):
    total = sum((tallies[folder] for folder in card_folders), Tally())
    assert (total.photos, total.labelled) == (206, 800)
    measures = total.measures()
    assert measures["cards_read"] >= 0.997
    assert measures["photos_exact"] >= 0.99
    assert measures["sure_right"] == 1
    assert measures["unasked"] >= 0.99


def test_cards_through_the_cheap_camera(recogniser, card_folders):
    measures = sum((measure(recogniser, f, Condition.CHEAP_CAMERA) for f in card_folders), Tally()).measures()
    assert measures["cards_read"] >= 0.99
    assert measures["photos_exact"] >= 0.95
    assert measures["sure_right"] >= 0.999


@pytest.mark.parametrize("condition", [Condition.CARDS_70, Condition.MOTION_BLUR])
def test_readings_of_a_bad_picture_turn_unsure_not_wrong(recogniser, card_folders, condition):
    total = sum((measure(recogniser, folder, condition) for folder in card_folders), Tally())
    assert total.measures()["sure_right"] >= 0.999


def test_a_block_of_fans_is_not_taken_for_one_large_card(recogniser, photos):
    folders = sorted((photos / "cards/train").glob("vannee-*"))
    total = sum((measure(recogniser, folder, Condition.CROWDED) for folder in folders), Tally())
    assert total.measures()["cards_read"] >= 0.97


def test_tokens(tallies):
    folders = [tally for tally in tallies.values() if tally.tokens]
    assert len(folders) == 5
    assert min(tally.measures()["token_count"] for tally in folders) >= 0.85
    measures = sum(folders, Tally()).measures()
    assert measures["token_count"] >= 0.98
    assert measures["token_colour"] >= 0.95
    assert measures["token_kinds"] >= 0.95


@pytest.mark.parametrize(
    ("folder", "floors"),
    [
        ("french-bridge", {"cards_read": 0.98, "sure_right": 1, "unasked": 0.98}),
        ("french-worn", {"cards_read": 1, "sure_right": 1, "unasked": 0.8}),
        ("four-index-slant", {"photos_exact": 0.95, "sure_right": 1, "unasked": 0.98}),
        ("kitchen", {"cards_read": 0.99, "photos_exact": 0.8, "sure_right": 1}),
        ("printed-felt", {"photos_exact": 0.95, "unasked": 1, "sure_right": 1}),
        ("plain-backs", {"unasked": 1, "backs": 0.8}),
        ("sweets", {"token_count": 0.95, "token_kinds": 0.85}),
        ("coins", {"token_count": 0.9}),
        ("chips-slant", {"stacks_seen": 0.95, "token_count": 1}),
        ("stacks", {"stacks_noticed": 0.8}),
    ],
)
def test_other_decks_and_counters(recogniser, photos, folder, floors):
    measures = measure(recogniser, photos / "hard" / folder).measures()
    assert {name: measures[name] for name, floor in floors.items() if measures[name] < floor} == {}


def test_real_cards_as_silver_and_gold_on_black(recogniser, card_folders):
    total = sum((measure(recogniser, folder, Condition.BLACK_DECK) for folder in card_folders), Tally())
    assert total.measures()["sure_right"] == 1
    assert total.measures()["unasked"] >= 0.95


def test_photos_without_tokens_seldom_get_one(tallies):
    total = sum((tally for tally in tallies.values() if not tally.tokens), Tally())
    assert total.with_phantom_tokens <= 0.02 * total.photos


@pytest.mark.parametrize("folder", ["edje", "foltys", "njegovanovic"])
def test_a_photo_beside_its_half_turned_copy_reads_every_card_twice(recogniser, photos, folder):
    labelled = read_folder(photos / "cards/dev" / folder)
    for photo in labelled[:: len(labelled) // 7]:
        picture = open_photo(photo.image)
        doubled = recogniser.recognise(np.hstack([picture, picture[::-1, ::-1]]))
        assert names(doubled) == Counter(photo.cards * 2), photo.image.name
