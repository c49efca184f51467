"""The same print on other stock: black with metal inks, gold foil, or grey with age."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from overhand.models.scenes.paint import Rng, any_colour, clouds, hsv, multiply, pick
from overhand.models.scenes.sprites import Print
from overhand.models.scenes.surfaces import pattern
from overhand.vision.geometry import Picture

Finish = Callable[[Print], Print]


def _embossing(rng: Rng, picture: Picture) -> Picture:
    height, width = picture.shape[:2]
    weave = pattern(rng, width, height, (255, 255, 255), (0, 0, 0), rng.uniform(3, 14))[..., 0] / 255
    shine = clouds(rng, width, height, 3) * rng.uniform(0, 0.2)
    return np.asarray(1 + weave * pick(rng, (0, 0, 0.1, 0.3)) + shine, np.float32)


def dark(rng: Rng) -> Finish:
    """Light ink on dark stock. Which ink the red suits get varies, so only their shapes tell."""
    paper = np.array(hsv(rng.random(), rng.random() ** 2, rng.uniform(0.03, 0.24)))
    silver = hsv(rng.random(), rng.uniform(0, 0.12), rng.uniform(0.55, 1))
    gold = hsv(rng.uniform(0.09, 0.15), rng.uniform(0.35, 0.8), rng.uniform(0.6, 1))
    red = hsv(rng.uniform(-0.04, 0.03), rng.uniform(0.6, 1), rng.uniform(0.65, 1))
    bright = hsv(rng.random(), rng.uniform(0.4, 1), rng.uniform(0.75, 1))
    inks = [(silver, gold), (silver, gold), (silver, red), (gold, red), (gold, silver), (silver, bright)]
    for_black, for_red = np.array(pick(rng, [*inks, (gold, gold), (silver, silver), (bright, red)]))

    def finish(print_: Print) -> Print:
        levels = print_.picture / np.percentile(print_.picture[::5, ::5], 85, axis=(0, 1)).clip(1)
        inked = np.clip((0.92 - levels.min(axis=2, keepdims=True)) * 1.5, 0, 1)
        redness = np.clip((levels[..., 2:] - levels[..., 1:2]) / (inked + 0.05) * 2.5, 0, 1)
        picture = paper + (for_black + (for_red - for_black) * redness - paper) * inked
        return replace(print_, picture=multiply(picture.astype(np.uint8), _embossing(rng, picture)))

    return finish


def tinted(rng: Rng) -> Finish:
    """Foil, coloured stock, or the dirt of many games."""
    foil = hsv(rng.uniform(0.09, 0.15), rng.uniform(0.3, 0.7), rng.uniform(0.75, 1))
    worn = hsv(rng.uniform(0.06, 0.15), rng.uniform(0, 0.25), rng.uniform(0.65, 0.9))
    stock = np.array(pick(rng, (foil, worn, worn, np.add(any_colour(rng), 500) / 3))) / 255

    def finish(print_: Print) -> Print:
        height, width = print_.picture.shape[:2]
        # Rubbed ink lets the paper through.
        rubbed = np.clip(clouds(rng, width, height, 40) * rng.uniform(0, 0.15) + rng.uniform(0, 0.2), 0, 1)
        picture = (print_.picture + (245 - print_.picture.astype(np.float32)) * rubbed[..., None]) * stock
        picture = cv2.convertScaleAbs(picture)
        return replace(print_, picture=multiply(picture, _embossing(rng, picture) ** 0.5))

    return finish
