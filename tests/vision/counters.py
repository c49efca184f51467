"""Simulated tables of tokens in sets, with uneven and coloured light, glare and a slanted view."""

from functools import partial

import cv2
import numpy as np

from overhand.models.scenes import props
from overhand.models.scenes.camera import add_noise, jpeg
from overhand.models.scenes.canvas import Canvas
from overhand.models.scenes.layouts import SQUARE
from overhand.models.scenes.paint import clouds, ellipse, fill, hsv, multiply, pick, rotation, shade, sheet
from overhand.models.scenes.sprites import Sprite
from overhand.models.scenes.surfaces import board, drawn_surface
from overhand.vision.recognition.naming import corners
from overhand.vision.sighting import SeenCard

# The ranges of hue in degrees, saturation and value, and how common the colour is.
PAINTS = {
    "red": ((-10, 8), (0.65, 0.9), (0.55, 0.9), 5),
    "orange": ((19, 30), (0.7, 0.9), (0.85, 0.98), 1.2),
    "yellow": ((44, 58), (0.45, 0.9), (0.8, 0.95), 3),
    "green": ((90, 168), (0.5, 0.85), (0.35, 0.75), 4),
    "blue": ((198, 230), (0.55, 0.9), (0.4, 0.85), 4),
    "purple": ((258, 295), (0.4, 0.7), (0.35, 0.7), 1.5),
    "pink": ((325, 342), (0.3, 0.55), (0.88, 0.98), 0.7),
    "brown": ((18, 30), (0.5, 0.7), (0.3, 0.45), 0.4),
    "black": ((0, 360), (0, 0.15), (0.08, 0.22), 4),
    "grey": ((0, 360), (0, 0.05), (0.45, 0.55), 0.4),
    "white": ((35, 60), (0, 0.12), (0.86, 0.96), 4),
}
DISC = cv2.circle(np.zeros((96, 96), np.uint8), (48, 48), 46, 255, -1, cv2.LINE_AA)
_Y, _X = (np.mgrid[:96, :96].astype(np.float32) - 47.5) / 46


def paint(rng, name):
    hue, saturation, value = (rng.uniform(*bounds) for bounds in PAINTS[name][:3])
    return hsv(hue / 360, saturation * pick(rng, (1, 1, 1, 0.65)), value)


def chip(rng, make, colour):
    top = props.chip(np.random.default_rng(make), colour).pixels.level(0)[..., :3]
    return cv2.warpAffine(top, cv2.getRotationMatrix2D((47.5, 47.5), rng.uniform(0, 360), 1), (96, 96))


def foil_chip(rng, make, colour):
    """Mostly a pale label, whose foil takes another colour wherever it lies."""
    design, top = np.random.default_rng(make), chip(rng, make, colour)
    label, pale = design.uniform(28, 37), design.uniform(0.3, 0.9)
    fill(top, ellipse((47.5, 47.5), label + 2), props.WHITE)
    for radius, sheen in ((label, 10), (label * 0.7, 22)):
        foil = np.add(np.multiply(colour, 1 - pale), 225 * pale) + rng.normal(0, sheen, 3)
        fill(top, ellipse((47.5, 47.5), radius), tuple(np.clip(foil, 0, 255).tolist()))
    fill(top, ellipse((47.5, 47.5), design.uniform(4, 16)), props.BLACK)
    return top


def dome(rng, make, colour):
    design = np.random.default_rng(make)
    top = multiply(sheet(96, 96, colour), 1 - design.uniform(0.1, 0.45) * ((_X + 0.3) ** 2 + _Y**2))
    shine = np.exp(-((_X - rng.uniform(-0.5, 0.2)) ** 2 + _Y**2) / design.uniform(0.02, 0.2))
    return np.uint8(top + (255 - top) * (shine * rng.uniform(0.2, 1))[..., None])


def draught(rng, make, colour):
    design, top = np.random.default_rng(make), sheet(96, 96, colour)
    for radius in design.integers(8, 44, 3).tolist():
        cv2.circle(top, (48, 48), radius, shade(colour, rng.uniform(0.6, 1.3)), 2, cv2.LINE_AA)
    top[np.roll(DISC, -int(design.integers(1, 14)), axis=0) < 128] = shade(colour, design.uniform(0.5, 0.9))
    return top


def token_set(rng, kinds=None):
    """For each colour, a function that draws one more token of it."""
    common = np.array([bounds[3] for bounds in PAINTS.values()])
    names = rng.choice(list(PAINTS), kinds or pick(rng, (1, 2, 2, 3, 3, 4, 5)), False, common / common.sum())
    shape, make = pick(rng, (chip, foil_chip, dome, draught)), int(rng.integers(1 << 30))
    return {str(name): partial(shape, make=make, colour=paint(rng, name)) for name in names}


def table(rng, tokens, surface=None, most=6):
    """A picture, its tokens' colours, their centres and radii as a detector gives them, and its cards."""
    ground = cv2.resize(drawn_surface(rng) if surface is None else surface, (640, 640))
    canvas = Canvas((board(rng, ground, 8) if rng.random() < 0.1 else ground)[:480].copy(), (1, 2))
    cards = []
    if rng.random() < 0.4:
        outline = SQUARE * (70, 100) + (595, 60)
        canvas.lay_clutter(
            Sprite(sheet(70, 100, (232, 238, 240)), np.full((100, 70), 255, np.uint8)), outline
        )
        cards.append(SeenCard(corners(outline), "a card", True, 1))
    names = [name for name in tokens for _ in range(rng.integers(1, most + 1))]
    radius, squash = rng.uniform(11, 24), 1 - rng.random() ** 2 * 0.4
    step = pick(rng, (2 * radius, 58, 58))
    places = np.array([(50 + n % 9 * step, 50 + n // 9 * step * squash) for n in range(63)])
    centres = places[rng.permutation(max(len(names), pick(rng, (0, 63, 63))))[: len(names)]]
    for name, centre in zip(names, centres, strict=True):
        sheen = rng.random() ** 3 * 0.15
        top = cv2.convertScaleAbs(
            tokens[name](rng), alpha=rng.normal(1, 0.04) * (1 - sheen), beta=255 * sheen
        )
        outline = (SQUARE * (2.08 * radius, 2.08 * radius * squash)) @ rotation(rng.normal(0, 0.1)) + centre
        canvas.lay_token(Sprite(top, DISC), outline)
    radii = radius * (1 + squash) / 2 * rng.normal(1, 0.05, len(names))
    return (
        _lit(rng, canvas.picture),
        names,
        centres + rng.normal(0, 0.05 * radius, centres.shape),
        radii,
        cards,
    )


def _lit(rng, picture):
    field = np.exp(clouds(rng, 64, 48, 3) * rng.uniform(0, 0.22))
    if rng.random() < 0.3:
        shadow = np.zeros((48, 64), np.uint8)
        fill(shadow, rng.uniform(-20, 80, (4, 2)), 255)
        field *= 1 - cv2.GaussianBlur(shadow, (0, 0), 2) * np.float32(rng.uniform(0.2, 0.5) / 255)
    # Daylight from one side and a lamp from the other differ in warmth.
    warmth = rng.normal(0, 0.11) + clouds(rng, 64, 48, 2)[..., None] * 0.02
    cast = np.exp(warmth * [-1, 0, 1] + rng.normal(0, 0.025, 3))
    gain = np.float32(field[..., None] * cast / cast.max() ** 0.7 * rng.uniform(0.55, 1.4))
    picture = multiply(picture, cv2.resize(gain, (640, 480)))
    veil = rng.uniform(0, 0.3) ** 2
    levels = veil + (1 - veil) * (np.arange(256) / 255) ** rng.uniform(0.8, 1.25)
    picture = cv2.GaussianBlur(cv2.LUT(picture, np.uint8(255 * levels)), (0, 0), rng.uniform(0.4, 1.2))
    return jpeg(add_noise(rng, picture, rng.uniform(1, 5)), int(rng.integers(60, 95)))
