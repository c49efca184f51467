"""Name colours."""

import colorsys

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


def colour_name(blue: float, green: float, red: float) -> str:
    """Each part runs from 0 to 1, where white is all ones."""
    turn, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    hue = turn * 360
    if saturation * value < 0.09 or (value < 0.25 and saturation < 0.6):
        return "black" if value < 0.36 else "grey" if value < 0.62 else "white"
    name = next((name for end, name in HUES if hue < end), "red")
    if name in ("orange", "yellow") and saturation < 0.24:
        return "white" if value > 0.62 else "grey"
    if name == "orange" and value < 0.55:
        return "brown"
    # Pink paint leans to blue. A red that is washed out, or blurred with its stripes, does not.
    if name == "red" and hue > 180 and saturation < 0.42 and value > 0.85:
        return "pink"
    return name
