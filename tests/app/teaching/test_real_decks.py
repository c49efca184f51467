"""Each card is taught from its one real photo. The scenes in which it is laid again are simulated."""

from collections import Counter

import numpy as np
import pytest

from overhand.app.teaching.stored import with_lessons
from overhand.vision.photos import open_photo
from tests.app.server.running import Overhand
from tests.app.teaching.laying import StillTable
from tests.app.teaching.test_teaching import ask, look_at
from tests.vision.taught import decks

ROUNDS = {"hard/jass": 8, "cards/train/solitaireml-nordic": 2}


@pytest.fixture(scope="module", params=ROUNDS)
def taught(request, photos, recogniser, tmp_path_factory):
    """The recogniser with the saved lessons, the faces, and how often to deal them."""
    deck, folder = decks.real_deck(photos, request.param), tmp_path_factory.mktemp("lessons")
    with Overhand(folder, recogniser, StillTable()) as overhand:
        for name, (path, _) in deck.items():
            (card,) = (it for it in look_at(overhand, open_photo(path))["cards"] if not it["fault"])
            assert not ask(overhand, "/teach", sample=card["id"], name=name).json()["problem"]
        assert [face["name"] for face in ask(overhand).json()["faces"]] == list(deck)
    return (
        with_lessons(recogniser, folder),
        {name: face for name, (_, face) in deck.items()},
        ROUNDS[request.param],
    )


def dealt(taught, photos, hands, **layout):
    """How many cards were laid, and how many of them were read, sure, and sure but wrong."""
    (reader, faces, _), rng, counts = taught, np.random.default_rng(12), Counter()
    surfaces = sorted((photos.parent / "art/surfaces").glob("*.jpg"))
    if not surfaces:
        pytest.skip("there are no photos of surfaces")
    for names in hands:
        picture, _ = decks.scene(rng, [faces[it] for it in names], open_photo(rng.choice(surfaces)), **layout)
        cards, laid = reader.recognise(picture).cards, Counter(names)
        read, sure = Counter(str(it.card) for it in cards), Counter(str(it.card) for it in cards if it.sure)
        counts.update(
            laid=len(names),
            read=(read & laid).total(),
            sure=(sure & laid).total(),
            wrong=(sure - laid).total(),
        )
    print(dict(counts))
    return counts


def hands(names, size, rounds):
    rng = np.random.default_rng(3)
    packs = (rng.permutation(list(names)).tolist() for _ in range(rounds))
    return [pack[n : n + size] for pack in packs for n in range(0, len(pack), size)]


def test_laid_again_at_any_angle_on_other_surfaces_in_other_light(taught, photos):
    counts = dealt(taught, photos, hands(taught[1], 6, taught[2]))
    assert counts["wrong"] == 0
    assert counts["sure"] >= 0.98 * counts["laid"]


def test_in_fans(taught, photos):
    counts = dealt(taught, photos, hands(taught[1], 4, taught[2] // 2), layout=decks.fanned)
    assert counts["wrong"] == 0
    assert counts["read"] >= 0.93 * counts["laid"]
    assert counts["sure"] >= 0.75 * counts["laid"]
