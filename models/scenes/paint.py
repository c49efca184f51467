"""Small drawing and dice-rolling helpers that every painter shares."""

import colorsys
from collections.abc import Sequence
from typing import TypeAlias, TypeVar

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points

Rng: TypeAlias = np.random.Generator
Colour: TypeAlias = tuple[int, int, int]  # blue, green, red
T = TypeVar("T")


def pick(rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return int(blue * 255), int(green * 255), int(red * 255)


def any_colour(rng: Rng) -> Colour:
    return hsv(rng.random(), rng.random() ** 0.6, rng.uniform(0.1, 1))


def shade(colour: Colour, factor: float) -> Colour:
    blue, green, red = (int(min(255, part * factor)) for part in colour)
    return blue, green, red


def sheet(width: int, height: int, colour: Colour) -> Picture:
    return np.tile(np.array(colour, np.uint8), (height, width, 1))


def rotation(angle: float) -> Points:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def fill(picture: Picture, polygon: Points, colour: Colour | int) -> None:
    ink = (colour,) if isinstance(colour, int) else colour
    cv2.fillPoly(picture, [np.round(polygon * 8).astype(np.int32)], ink, cv2.LINE_AA, shift=3)


def ellipse(centre: Sequence[float] | Points, rx: float, ry: float | None = None) -> Points:
    turn = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    return np.column_stack(
        [centre[0] + np.cos(turn) * rx, centre[1] + np.sin(turn) * (rx if ry is None else ry)]
    )


def rounded_mask(width: int, height: int, radius: float) -> Picture:
    """A rounded rectangle that leaves one clear pixel all round, so that its edge warps smoothly."""
    x = np.abs(np.arange(width) - (width - 1) / 2) - (width / 2 - 1 - radius)
    y = np.abs(np.arange(height) - (height - 1) / 2) - (height / 2 - 1 - radius)
    outside = np.hypot(np.maximum(x, 0)[None], np.maximum(y, 0)[:, None]) - radius
    return np.asarray(np.clip(0.5 - outside, 0, 1) * 255, np.uint8)


def stamp(picture: Picture, mask: Picture, box: Sequence[float], colour: Colour) -> None:
    """Ink `mask` into the box (centre x, centre y, width, height), as far as it is on the picture."""
    width, height = max(1, round(box[2])), max(1, round(box[3]))
    left, top = round(box[0] - width / 2), round(box[1] - height / 2)
    area = picture[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    if area.size:
        scaled = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA)
        ink = scaled[max(-top, 0) :, max(-left, 0) :][: area.shape[0], : area.shape[1], None] / np.float32(
            255
        )
        area[:] = area + (np.array(colour, np.float32) - area) * ink


def clouds(rng: Rng, width: int, height: int, cells: int) -> Picture:
    """Smooth noise with a deviation of about 1."""
    coarse = rng.standard_normal((cells, cells), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def multiply(picture: Picture, gain: Picture) -> Picture:
    return cv2.multiply(picture, cv2.merge([gain] * 3) if gain.ndim == 2 else gain, dtype=cv2.CV_8U)
