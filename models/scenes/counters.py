"""What people count with: chips, stones, beads, sweets, draughts, coins and cubes."""

from dataclasses import dataclass

import cv2
import numpy as np

from overhand.models.scenes.glyphs import drawn_pips, lettering
from overhand.models.scenes.paint import (
    Colour,
    Rng,
    any_colour,
    clouds,
    ellipse,
    fill,
    hsv,
    multiply,
    pick,
    rotation,
    shade,
    sheet,
    stamp,
)
from overhand.models.scenes.props import BLACK, MIDDLE, SIDE, WHITE, chip, disc
from overhand.models.scenes.sprites import Sprite
from overhand.vision.geometry import Picture

PAINTS = (0.96, 0.05, 0.12, 0.27, 0.36, 0.58, 0.75)  # the hues that game pieces come in
_Y, _X = (np.mgrid[:SIDE, :SIDE].astype(np.float32) - 47.5) / 46
_FROM_MIDDLE = np.hypot(_X, _Y)


@dataclass(frozen=True)
class Counter:
    top: Sprite
    thickness: float = 0  # of a disc, as a share of its width; only discs are stacked
    ball: bool = False  # it looks round from any side
    widths: tuple[float, float] = (0.18, 0.5)  # in card heights

    @property
    def stackable(self) -> bool:
        return 0 < self.thickness < 0.2

    @property
    def colour(self) -> Colour:
        pixels = self.top.pixels.level(2).reshape(-1, 4)
        blue, green, red = np.median(pixels[pixels[:, 3] >= pixels[:, 3].max() / 2, :3], axis=0).tolist()
        return int(blue), int(green), int(red)


def _colour(rng: Rng) -> Colour:
    faded = hsv(rng.random(), rng.uniform(0.3, 1), rng.uniform(0.25, 1))
    painted = hsv(pick(rng, PAINTS) + rng.uniform(0, 0.04), rng.uniform(0.65, 1), rng.uniform(0.55, 1))
    return pick(rng, (WHITE, BLACK, faded, faded, painted, painted, painted))


def _chip(rng: Rng, colour: Colour) -> Counter:
    return Counter(chip(rng, colour), 0.085, widths=(0.28, 0.55))


def _casino_chip(rng: Rng, colour: Colour) -> Counter:
    """Busy rings of several inks round a printed label."""
    top, inks = sheet(SIDE, SIDE, colour), (WHITE, WHITE, any_colour(rng), any_colour(rng))
    fill(top, ellipse(MIDDLE, rng.uniform(20, 33)), pick(rng, (WHITE, WHITE, any_colour(rng))))
    if rng.random() < 0.5:
        # Bands broken into wide blocks, which look much the same on a stack's side as on its top.
        blocks, turn = pick(rng, (4, 6, 8)), np.arctan2(_Y, _X)
        for inner, outer in (
            (rng.uniform(0.75, 0.88), 1.1),
            (rng.uniform(0.3, 0.45), rng.uniform(0.52, 0.68)),
        ):
            band = (inner < _FROM_MIDDLE) & (outer > _FROM_MIDDLE)
            top[band] = colour
            top[band & (np.sin(turn * blocks + rng.uniform(0, 7)) > rng.uniform(0, 0.8))] = pick(rng, inks)
    for radius, size in (
        (44, rng.uniform(4, 8)),
        (rng.uniform(28, 38), rng.uniform(2, 5)),
        (rng.uniform(14, 24), 3),
    ):
        spots, ink = pick(rng, (4, 6, 8, 12, 16)), pick(rng, (*inks, colour)[radius < 25 :])
        for spot in range(spots):
            fill(top, ellipse((radius, 0), size) @ rotation(spot * 2 * np.pi / spots) + MIDDLE, ink)
    mark = pick(rng, (lettering(None, str(pick(rng, (5, 25, 100, 500)))), drawn_pips(rng)[pick(rng, "SHDC")]))
    stamp(top, mark, (*MIDDLE, 26, 20), pick(rng, (BLACK, colour)))
    return Counter(Sprite(top, disc()), 0.085, widths=(0.28, 0.55))


def _glossy(rng: Rng, colour: Colour, depth: float) -> Picture:
    """A dome with highlights, whose far side is `depth` darker."""
    dome = 1 - depth * ((_X + rng.uniform(0.1, 0.5)) ** 2 + _Y**2) / 1.4
    top = multiply(sheet(SIDE, SIDE, colour), dome + clouds(rng, SIDE, SIDE, 5) * rng.uniform(0, 0.15))
    for _ in range(int(rng.integers(0, 3))):
        fill(top, ellipse(rng.uniform((18, 26), 60), *rng.uniform(3, 11, 2)), (255, 255, 255))
    return cv2.GaussianBlur(top, (0, 0), rng.uniform(0.7, 4))


def _stone(rng: Rng, colour: Colour) -> Counter:
    top = _glossy(rng, colour, rng.uniform(0.1, 0.6))
    return Counter(Sprite(top, disc(46, rng.uniform(41, 46))), ball=rng.random() < 0.3, widths=(0.15, 0.4))


def _haze(rng: Rng) -> Picture:
    spread = ((_X + rng.uniform(0.3, 0.7)) / rng.uniform(0.15, 0.4)) ** 2 + (_Y / rng.uniform(0.3, 0.6)) ** 2
    haze: Picture = (np.exp(-spread) * rng.uniform(20, 150)).astype(np.uint8)
    return cv2.cvtColor(haze, cv2.COLOR_GRAY2BGR)


def _sweet(rng: Rng, colour: Colour) -> Counter:
    top = _glossy(rng, colour, rng.uniform(0.3, 1))
    if rng.random() < 0.5:
        # Lit from one side, with a haze of reflection there.
        top = cv2.add(multiply(top, 1 - _X * np.float32(rng.uniform(0.2, 0.6))), _haze(rng))
    if rng.random() < 0.3:
        stamp(top, lettering(None, pick(rng, "msS")), (*rng.normal(48, 6, 2), 26, 26), shade(WHITE, 0.9))
    egg = ellipse((0, 0), 45, rng.uniform(27, 45))
    egg[:, 1] *= 1 + egg[:, 0] / 45 * pick(rng, (0, 0.15, 0.3))
    mask = np.zeros((SIDE, SIDE), np.uint8)
    fill(mask, egg @ rotation(rng.uniform(0, 7)) + MIDDLE, 255)
    return Counter(Sprite(top, mask), ball=True, widths=(0.11, 0.3))


def _bead(rng: Rng, colour: Colour) -> Counter:
    """Glass shows the table through its middle, darkens at its rim, and gathers light on its far side."""
    glow = np.exp(-((_X - 0.4) ** 2 + _Y**2 / 2) * 7) * rng.uniform(0.2, 1.2)
    top = multiply(_glossy(rng, colour, 0.2), 1 + glow - _FROM_MIDDLE**4 * np.float32(rng.uniform(0.2, 0.75)))
    clear = rng.uniform(0.05, 0.65) * (1 - _FROM_MIDDLE**3) * (top.min(axis=2) < 235)
    opacity = np.asarray(disc(46, rng.uniform(38, 46)) * np.minimum(1 - clear, 1), np.uint8)
    return Counter(Sprite(top, opacity), ball=rng.random() < 0.4, widths=(0.13, 0.32))


def _draught(rng: Rng, colour: Colour) -> Counter:
    top = multiply(sheet(SIDE, SIDE, colour), 1 + clouds(rng, SIDE, SIDE, 14) * rng.uniform(0, 0.14))
    for radius in rng.integers(8, 44, rng.integers(0, 5)).tolist():
        cv2.circle(top, (48, 48), radius, shade(colour, rng.uniform(0.6, 1.4)), 2, cv2.LINE_AA)
    if rng.random() < 0.15:
        for turn in range(4):  # a button's holes
            fill(top, ellipse((12, 0), 4.5) @ rotation(turn * np.pi / 2) + MIDDLE, shade(colour, 0.3))
    return Counter(Sprite(top, disc()), rng.uniform(0.05, 0.28))


def _coin(rng: Rng, _colour: Colour) -> Counter:
    metals = [
        hsv(hue + rng.normal(0, 0.012), tint * rng.uniform(0.5, 1.3), rng.uniform(0.35, 0.9))
        for hue, tint in ((0.1, 0.06), (0.6, 0.06), (0.12, 0.5), (0.05, 0.55))
    ]
    top = sheet(SIDE, SIDE, pick(rng, metals))
    if rng.random() < 0.3:
        fill(top, ellipse(MIDDLE, rng.uniform(28, 35)), pick(rng, metals))
    struck = np.zeros((SIDE, SIDE, 3), np.uint8)
    cv2.circle(struck, (48, 48), 44, WHITE, 4)
    if rng.random() < 0.5:
        stamp(struck, lettering(None, pick(rng, ("1", "2", "5", "10", "50"))), (*MIDDLE, 34, 40), WHITE)
    else:
        struck[(clouds(rng, SIDE, SIDE, 9) > 1.6 * _FROM_MIDDLE - 0.8) & (_FROM_MIDDLE < 0.65)] = 255
    struck[(clouds(rng, SIDE, SIDE, 40) > 0.3) & (np.abs(_FROM_MIDDLE - 0.78) < 0.07)] = 255
    slope = np.gradient(cv2.GaussianBlur(struck[..., 0] / np.float32(255), (0, 0), 1))[0]
    shine = clouds(rng, SIDE, SIDE, 3) * rng.uniform(0, 0.2) + clouds(rng, SIDE, SIDE, 18) * 0.05
    top = multiply(top, 1 + slope * np.float32(rng.uniform(0.3, 2)) + shine)
    return Counter(Sprite(top, disc()), 0.07, widths=(0.18, 0.42))


def _cube(rng: Rng, colour: Colour) -> Counter:
    """Its top, and the two sides that lean towards the camera."""
    lean = rng.uniform(0, 30, 2)
    face = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (92 - lean.max()) + 2 + (lean.max() - lean) / 2
    top, mask = sheet(SIDE, SIDE, shade(colour, 1 - rng.random() ** 2 / 2)), np.zeros((SIDE, SIDE), np.uint8)
    fill(top, np.vstack([face[2:], face[:1:-1] + lean]), shade(colour, 1 - rng.random() ** 2 / 2))
    fill(top, face, colour)
    fill(mask, cv2.convexHull(np.vstack([face, face + lean]).astype(np.float32))[:, 0], 255)
    # Wooden cubes are tumbled until their edges are round.
    wear = rng.uniform(0.5, 5)
    rounded = cv2.compare(cv2.GaussianBlur(mask, (0, 0), wear), np.full_like(mask, 127), cv2.CMP_GT)
    return Counter(Sprite(cv2.GaussianBlur(top, (0, 0), wear), rounded), widths=(0.13, 0.4))


def black_disc(rng: Rng) -> Counter:
    """On a dark board it is little more than an outline."""
    return Counter(Sprite(sheet(SIDE, SIDE, shade(BLACK, rng.uniform(0.3, 1.4))), disc()), 0.15)


def any_counter(rng: Rng) -> Counter:
    sorts = (_stone, *[_chip, _casino_chip, _bead, _draught] * 2, *[_coin, _cube] * 3, *[_sweet] * 4)
    return pick(rng, sorts)(rng, _colour(rng))
