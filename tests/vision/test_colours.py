import pytest

from overhand.vision.recognition.colours import colour_name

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


@pytest.mark.parametrize(("paint", "name"), [("f8a098", "red"), ("ffc0cb", "pink"), ("c070b0", "purple")])
def test_pale_colours(paint, name):
    red, green, blue = (part / 255 for part in bytes.fromhex(paint))
    assert colour_name(blue, green, red) == name
