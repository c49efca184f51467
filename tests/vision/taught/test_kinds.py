import json
from collections import Counter

import numpy as np
import pytest

from overhand.models.scenes import props
from overhand.vision.crops import Pyramid
from overhand.vision.photos import open_photo
from overhand.vision.sighting import SeenToken, Sighting
from overhand.vision.taught.heaps import heaped, with_crowding
from overhand.vision.taught.kinds import Kinds, TaughtKind, alike_sets
from overhand.vision.taught.recogniser import TaughtRecogniser, taught_kind
from overhand.vision.taught.token_pictures import token_picture
from tests.pictures import DrawnTable
from tests.vision.taught import decks

COLOURS = {
    "red": (40, 35, 200),
    "yellow": (40, 205, 235),
    "green": (70, 150, 40),
    "blue": (190, 90, 30),
    "black": (35, 32, 32),
    "white": (235, 238, 240),
}
# Model-labelled: the middle of one chip of each kind in blackjack_tracker's c_07.
MARKS = {"red": (399, 42), "yellow": (505, 64), "blue": (101, 94), "purple": (794, 99), "green": (780, 212)}
FAR_MARKS = {
    "red": (376, 109),
    "yellow": (588, 122),
    "blue": (240, 252),
    "purple": (448, 175),
    "green": (556, 208),
}
NEAR_MARKS = {
    "red": (386, 276),
    "yellow": (610, 458),
    "blue": (359, 395),
    "purple": (703, 262),
    "green": (524, 346),
}


def token(x, y, radius=20):
    return SeenToken((x, y), radius, "red", (0, 0, 0))


def pictured(colour, shape=decks.counter, light=(1, 1, 1), cloth=(70, 105, 40), turn=0):
    table = DrawnTable(120, 120)
    table.canvas.picture[:] = cloth
    table.canvas.lay_token(shape(table.rng, colour), table.outline(60, 60, turn, (0.42, 0.42)))
    picture = np.uint8(np.minimum(table.picture * light, 255))
    return token_picture(Pyramid(picture), token(62, 59, 34))


@pytest.mark.parametrize("shape", [decks.counter, props.chip], ids=["plain", "striped"])
@pytest.mark.parametrize("light", [(0.7, 0.7, 0.7), (1.3, 1.3, 1.3), (0.8, 0.95, 1.1), (1.05, 0.95, 0.85)])
def test_kinds_are_told_apart_in_other_light_and_on_another_cloth(shape, light):
    kinds = Kinds([TaughtKind(name, pictured(colour, shape)) for name, colour in COLOURS.items()])
    seen = kinds.named([pictured(colour, shape, light, (90, 130, 170), 50) for colour in COLOURS.values()])
    assert [name for name, _ in seen] == list(COLOURS)
    assert kinds.too_alike() == []


def test_two_kinds_of_nearly_one_colour_are_too_alike():
    colours = {"action": COLOURS["red"], "magic": COLOURS["blue"], "passion": (45, 50, 175)}
    kinds = Kinds([TaughtKind(name, pictured(colour)) for name, colour in colours.items()])
    assert kinds.too_alike() == [("action", "passion")]


def test_a_token_like_no_taught_kind_keeps_its_colour():
    assert Kinds([TaughtKind("magic", pictured(COLOURS["blue"]))]).named([pictured(COLOURS["red"])]) == [
        (None, False)
    ]
    assert taught_kind(token(0, 0)) == "red"


@pytest.mark.parametrize("untaught", COLOURS)
def test_an_untaught_colour_takes_no_kind_in_silence(untaught):
    kinds = Kinds([TaughtKind(name, pictured(it)) for name, it in COLOURS.items() if name != untaught])
    seen = kinds.named([pictured(colour, light=(0.8, 0.9, 1)) for colour in COLOURS.values()])
    assert [None if doubt else name for name, doubt in seen] == [
        None if it == untaught else it for it in COLOURS
    ]


def test_a_token_between_two_kinds_is_in_doubt():
    kinds = Kinds(
        [TaughtKind("power", pictured((30, 120, 225))), TaughtKind("magic", pictured((30, 200, 225)))]
    )
    assert [doubt for _, doubt in kinds.named([pictured((30, green, 225)) for green in (120, 160, 200)])] == [
        False,
        True,
        False,
    ]


def test_a_doubt_that_cannot_change_the_count_is_not_raised():
    taught, seen = (
        [TaughtKind("vajra", pictured(COLOURS["red"]))],
        [pictured(it) for it in (COLOURS["red"], (30, 115, 215))],
    )
    assert Kinds(taught).named(seen) == [("vajra", False), (None, True)]
    assert Kinds(taught, usual="vajra").named(seen) == [("vajra", False), (None, False)]


def test_like_tokens_are_one_set():
    assert alike_sets([pictured(COLOURS[name], turn=n) for n, name in enumerate(["red", "blue", "red"])]) == [
        [0, 2],
        [1],
    ]


@pytest.mark.parametrize("lesson", ["c_07", "d_08 far", "d_08 near"])
def test_cream_chips_that_were_not_taught_take_no_kind_in_silence(recogniser, photos, lesson):
    def chips(name, marks):
        picture = open_photo(photos / f"tokens/dev/blackjack_tracker/{name}.jpg")
        tokens = recogniser.recognise(picture).tokens
        found = (
            min(tokens, key=lambda it: np.hypot(*np.subtract(it.centre, mark))) for mark in marks.values()
        )
        return dict(zip(marks, (token_picture(Pyramid(picture), it) for it in found), strict=True))

    taught = chips(lesson[:4], {"c_07": MARKS, "d_08 far": FAR_MARKS, "d_08 near": NEAR_MARKS}[lesson])
    kinds = Kinds([TaughtKind(name, picture) for name, picture in taught.items() if name != "yellow"])
    colours, pictures = zip(
        *chips("d_08", FAR_MARKS).items(), *chips("d_08", NEAR_MARKS).items(), strict=True
    )
    for colour, (name, doubt) in zip(colours, kinds.named(pictures), strict=True):
        assert doubt or name == (None if colour == "yellow" else colour)
        assert name == "red" or colour != "red"


def test_kinds_taught_from_one_real_photo_are_counted_in_the_other_layouts(recogniser, photos):
    folder, reader = photos / "tokens/dev/blackjack_tracker", TaughtRecogniser(recogniser)
    picture = open_photo(folder / "c_07.jpg")
    found, kinds = reader.recognise(picture).tokens, []
    for name, mark in MARKS.items():
        (chip,) = (chip for chip in found if np.hypot(*np.subtract(chip.centre, mark)) < 15)
        kinds.append(TaughtKind(name, token_picture(Pyramid(picture), chip)))
    reader.learn((), kinds)
    assert reader.kinds.too_alike() == []

    right = either = 0
    for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        if label["scene"] != "c":
            tokens = reader.recognise(open_photo(folder / label["image"])).tokens
            counted, labelled = Counter(chip.kind for chip in tokens), Counter(label["tokens"])
            right, either = right + (counted & labelled).total(), either + (counted | labelled).total()
            assert heaped(tokens) == []
    # A miss and a phantom each count against it once, and a wrong kind twice.
    print(f"{right} of {either}")
    assert right >= 0.9 * either > 0


@pytest.mark.parametrize(("others", "counted", "crowded"), [(0, 0, False), (3, 0, True), (3, 3, False)])
def test_a_token_is_crowded_by_uncounted_ones_under_it(others, counted, crowded):
    table = DrawnTable(400, 400)
    places = [(200, 200), (250, 215), (165, 240), (195, 148)][: others + 1]
    for place in reversed(places):
        table.canvas.lay_token(decks.counter(None, COLOURS["red"]), table.outline(*place, size=(0.42, 0.42)))
    sighting = Sighting(tokens=tuple(token(*place, 34) for place in places[: counted + 1]))
    assert with_crowding(Pyramid(table.picture), sighting).tokens[0].crowded == crowded


@pytest.mark.parametrize(
    ("places", "count"),
    [
        ([], 0),
        ([(0, 0), (40, 0), (20, 35)], 0),
        ([(0, 0), (32, 0), (64, 0)], 0),
        ([(0, 0), (18, 0), (200, 0)], 2),
        ([(0, 0), (26, 0), (13, 22)], 3),
        ([(0, 0), (100, 0), (200, 0, 30)], 1),
    ],
    ids=["none", "touching", "slightly overlapping", "half covered", "pile", "pile seen as one"],
)
def test_only_tokens_that_lie_on_one_another_are_a_heap(places, count):
    assert len(heaped([token(*place) for place in places])) == count
