"""Name colours. Each is blue, green and red from 0 to 1, where white is all ones."""

import colorsys
import math
from collections.abc import Sequence

# Where each hue ends, in degrees.
HUES = (
    (14, "red"),
    (33, "orange"),
    (68, "yellow"),
    (178, "green"),
    (245, "blue"),
    (318, "purple"),
    (334, "pink"),
)
# The least spread between a colour's parts. Black and white take on more from daylight, lamps and wood.
COLOURED, TINGED = 0.09, {"blue": 0.13, "orange": 0.18, "yellow": 0.18}
SLATE = 0.45  # the saturation up to which a dark blue is black with a sheen
BLACK, WHITE = 0.46, 0.56  # values, with grey between them
DISTINCT = 0.09  # colours closer than this may share a name


def colour_name(blue: float, green: float, red: float) -> str:
    turn, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    name = next((name for end, name in HUES if turn * 360 < end), "red")
    if saturation * value < TINGED.get(name, COLOURED):
        return "black" if value < BLACK else "grey" if value < WHITE else "white"
    if name == "blue" and saturation < SLATE and value < WHITE:
        return "black"
    if name == "orange" and value < WHITE:
        return "brown"
    if name == "pink" and value < 0.7:
        return "red"
    # Pink paint leans to blue. A red that is washed out, or blurred with its stripes, does not.
    if name == "red" and turn > 0.5 and saturation < 0.42 and value > 0.85:
        return "pink"
    return name


def named_apart(paints: Sequence[Sequence[float]]) -> list[str]:
    """Names for the colours of one table's kinds, which differ wherever the colours allow."""
    names = [colour_name(*paint) for paint in paints]
    # Two that share a name are pushed apart, and the first to reach a free name takes it.
    for push in (0.15, 0.3, 0.6):
        for n, paint in enumerate(paints):
            for m, rival in enumerate(paints):
                if names[m] == names[n] and math.dist(paint, rival) > DISTINCT:
                    away = (max(0, own + push * (own - its)) for own, its in zip(paint, rival, strict=True))
                    if (further := colour_name(*away)) not in names:
                        names[n] = further
    # Grey is rare: opposite white or black alone, it is the other one in poor light.
    for one, other in (("white", "black"), ("black", "white")):
        if one in names and other not in names:
            return [other if name == "grey" else name for name in names]
    return names
