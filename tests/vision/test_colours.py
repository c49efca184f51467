import pytest

from overhand.vision.recognition.colours import colour_name, named_apart

PAINTS = {
    "red": "c8202a",
    "orange": "f08020",
    "yellow": "e8cc30",
    "green": "208040",
    "blue": "2050b0",
    "purple": "703090",
    "pink": "f878b8",
    "brown": "70421c",
    "black": "202024",
    "grey": "808284",
    "white": "f0ece0",
}


@pytest.mark.parametrize("name", PAINTS)
def test_each_untaught_colour_has_its_name(name):
    red, green, blue = (part / 255 for part in bytes.fromhex(PAINTS[name]))
    assert colour_name(blue, green, red) == name


@pytest.mark.parametrize(
    ("paint", "name"), [("f8a098", "red"), ("ffc0cb", "pink"), ("c070b0", "purple"), ("981850", "red")]
)
def test_pale_and_dark_colours(paint, name):
    red, green, blue = (part / 255 for part in bytes.fromhex(paint))
    assert colour_name(blue, green, red) == name


def paints(*written):
    return [[part / 255 for part in bytes.fromhex(paint)][::-1] for paint in written]


@pytest.mark.parametrize(
    ("written", "names"),
    [
        (("2050b0", "1fa0a8"), ["blue", "green"]),
        (("2050b0", "b0c8e0"), ["blue", "white"]),
        (("c8202a", "e8481c"), ["red", "orange"]),
        (("c8202a", "c4242c"), ["red", "red"]),
        (("f0f0f0", "808284"), ["white", "black"]),
        (("f0f0f0", "808284", "202024"), ["white", "grey", "black"]),
    ],
)
def test_kinds_are_named_against_one_another(written, names):
    assert named_apart(paints(*written)) == names
