"""Everything on a table that is not a card: tokens, hands and clutter."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from overhand.models.scenes.drawn import PIP_PLACES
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
    rounded_mask,
    shade,
    sheet,
    stamp,
)
from overhand.models.scenes.sprites import Sprite
from overhand.models.scenes.surfaces import WORDS, patch
from overhand.vision.geometry import Picture

SIDE = 96
MIDDLE = (47.5, 47.5)
WHITE, BLACK = (236, 240, 242), (30, 28, 28)
PAINTS = (0.96, 0.05, 0.12, 0.27, 0.36, 0.58, 0.75)  # the hues that game pieces come in


def _token_colour(rng: Rng) -> Colour:
    faded = hsv(rng.random(), rng.uniform(0.3, 1), rng.uniform(0.4, 1))
    painted = hsv(pick(rng, PAINTS) + rng.uniform(0, 0.04), rng.uniform(0.65, 1), rng.uniform(0.55, 1))
    return pick(rng, (WHITE, BLACK, faded, faded, painted, painted, painted))


def _disc(rx: float = 46, ry: float = 46) -> Picture:
    mask = np.zeros((SIDE, SIDE), np.uint8)
    fill(mask, ellipse(MIDDLE, rx, ry), 255)
    return mask


def chip(rng: Rng, colour: Colour) -> Sprite:
    top = sheet(SIDE, SIDE, colour)
    trim = WHITE if colour != WHITE and rng.random() < 0.8 else any_colour(rng)
    stripes, wide, deep = pick(rng, (0, 3, 4, 6, 6, 6, 8, 8)), rng.uniform(3, 9), rng.uniform(32, 39)
    for stripe in range(stripes):
        turn = rotation(stripe * 2 * np.pi / stripes)
        fill(top, np.array([[deep, -wide], [50, -wide], [50, wide], [deep, wide]]) @ turn + MIDDLE, trim)
        if wide < 6:
            fill(top, ellipse((39, 0), 2.5) @ turn @ rotation(np.pi / stripes) + MIDDLE, trim)
    if rng.random() < 0.4:
        for spot in range(12):
            fill(top, ellipse((rng.uniform(33, 36), 0), 2.5, 4) @ rotation(spot * np.pi / 6) + MIDDLE, trim)
    inlay = pick(rng, (colour, WHITE))
    radius = rng.uniform(22, 31)
    fill(top, ellipse(MIDDLE, radius), pick(rng, (trim, shade(colour, 0.7))))
    fill(top, ellipse(MIDDLE, radius - 2), inlay)
    if rng.random() < 0.6:
        value = pick(rng, ("1", "5", "10", "25", "50", "100", "A", "2"))
        ink = BLACK if inlay == WHITE else trim
        stamp(top, lettering(None, value), (*MIDDLE, 8 + 9 * len(value), rng.uniform(14, 24)), ink)
    elif rng.random() < 0.4:
        stamp(top, drawn_pips(rng)[pick(rng, "SHDC")], (*MIDDLE, 24, 26), BLACK if inlay == WHITE else trim)
    return Sprite(top, _disc())


def _stone(rng: Rng, colour: Colour) -> Sprite:
    """A go stone or a glass bead: a dome with a highlight."""
    y, x = (np.mgrid[:SIDE, :SIDE].astype(np.float32) - 47.5) / 46
    dome = 1 - rng.uniform(0.1, 0.55) * ((x + 0.2) ** 2 + y**2)
    top = multiply(sheet(SIDE, SIDE, colour), dome + clouds(rng, SIDE, SIDE, 5) * rng.uniform(0, 0.15))
    for _ in range(int(rng.integers(0, 3))):
        fill(top, ellipse(rng.uniform(26, 60, 2), *rng.uniform(3, 10, 2)), (255, 255, 255))
    opacity = cv2.convertScaleAbs(_disc(46, rng.uniform(39, 46)), alpha=pick(rng, (1, 1, 0.8)))
    return Sprite(cv2.GaussianBlur(top, (0, 0), rng.uniform(0.7, 3)), opacity)


def _draught(rng: Rng, colour: Colour) -> Sprite:
    top = multiply(sheet(SIDE, SIDE, colour), 1 + clouds(rng, SIDE, SIDE, 14) * rng.uniform(0, 0.14))
    for radius in rng.integers(8, 44, rng.integers(0, 5)).tolist():
        cv2.circle(top, (48, 48), radius, shade(colour, rng.uniform(0.6, 1.4)), 2, cv2.LINE_AA)
    # Its side shows as a darker crescent.
    top[np.roll(_disc(), int(rng.integers(0, 12)), axis=0) < 128] = shade(colour, rng.uniform(0.5, 1))
    return Sprite(top, _disc())


def _coin(rng: Rng, _colour: Colour) -> Sprite:
    metal = hsv(rng.uniform(0.04, 0.14), pick(rng, (0.04, 0.45, 0.6)), rng.uniform(0.45, 0.85))
    top = multiply(sheet(SIDE, SIDE, metal), 1 + clouds(rng, SIDE, SIDE, 18) * 0.13)
    cv2.circle(top, (48, 48), 42, shade(metal, 0.7), 2, cv2.LINE_AA)
    stamp(top, lettering(None, pick(rng, ("2", "5", "10", "20"))), (*MIDDLE, 32, 36), shade(metal, 1.25))
    return Sprite(top, _disc())


def _cube(rng: Rng, colour: Colour) -> Sprite:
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
    return Sprite(cv2.GaussianBlur(top, (0, 0), wear), rounded)


def counter(rng: Rng) -> Sprite:
    """A plain black disc, which on a dark board is little more than an outline."""
    return Sprite(sheet(SIDE, SIDE, shade(BLACK, rng.uniform(0.3, 1.4))), _disc())


def token(rng: Rng) -> Sprite:
    return pick(rng, (chip, chip, chip, _stone, _stone, _draught, _draught, _coin, _cube, _cube))(
        rng, _token_colour(rng)
    )


def hand(rng: Rng) -> Sprite:
    """A hand and forearm from above, fingers up. It is about five cards long."""
    skin = hsv(rng.uniform(0.02, 0.08), rng.uniform(0.22, 0.6), rng.uniform(0.3, 0.98))
    mask = np.zeros((520, 220), np.uint8)
    fill(mask, np.array([[78, 190], [142, 190], [156, 518], [64, 518]]), 255)
    fill(mask, ellipse((110, 160), 48, 62), 255)
    top, spread = sheet(220, 520, skin), rng.uniform(0.03, 0.22)
    digits = [((77 + 22 * n, 122), (n - 1.5) * spread, rng.uniform(45, 105)) for n in range(4)]
    for (x, y), lean, reach in [*digits, ((76, 185), -rng.uniform(0.4, 0.9), 75)]:
        tip = (round(x + reach * np.sin(lean)), round(y - reach * np.cos(lean)))
        cv2.line(mask, (x, y), tip, (255,), 20, cv2.LINE_AA)
        fill(top, ellipse((tip[0], tip[1] + 2), 6, 8), shade(skin, 1.15))
    if rng.random() < 0.5:
        top[int(rng.integers(240, 400)) :] = any_colour(rng)
    roundness = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3) / 9, 1) * 0.35 + 0.65
    return Sprite(multiply(top, roundness + clouds(rng, 220, 520, 12) * 0.04), mask)


def _die(rng: Rng) -> Sprite:
    colour = pick(rng, (WHITE, WHITE, any_colour(rng)))
    top = sheet(SIDE, SIDE, colour)
    for x, y in PIP_PLACES.get(str(rng.integers(1, 7)), [(0, 0)]):
        fill(top, ellipse((47.5 + x * 24, 47.5 + y * 24), 8.5), BLACK if colour == WHITE else WHITE)
    return Sprite(top, rounded_mask(SIDE, SIDE, 16))


def _note(rng: Rng, fonts: Sequence[Path]) -> Sprite:
    """A character sheet, receipt, label or keyboard."""
    width, height = rng.integers(120, 300, 2).tolist()
    paper, ink = pick(rng, ((WHITE, BLACK), (WHITE, (140, 50, 30)), (BLACK, WHITE), (any_colour(rng), BLACK)))
    top, size, font = sheet(width, height, paper), rng.uniform(6, 24), pick(rng, fonts) if fonts else None
    for y in np.arange(size * 1.5, height * rng.uniform(0, 1.4), size * rng.uniform(1.4, 2.5)):
        mask = lettering(font, pick(rng, WORDS))
        stamp(top, mask, (rng.uniform(0.2, 0.8) * width, y, size * mask.shape[1] / mask.shape[0], size), ink)
        if rng.random() < 0.3:
            cv2.line(top, (8, int(y + size * 0.7)), (width - 8, int(y + size * 0.7)), ink, 1)
    return Sprite(top, rounded_mask(width, height, rng.uniform(0.5, 2)))


def _marker(rng: Rng) -> Sprite:
    """A printed grid of black squares, such as a QR code."""
    cells = int(rng.integers(4, 12))
    dark = (
        np.indices((cells, cells)).sum(axis=0) % 2
        if rng.random() < 0.5
        else rng.integers(2, size=(cells, cells))
    )
    top = np.array([WHITE, BLACK], np.uint8)[np.pad(dark, 1)]
    return Sprite(cv2.resize(top, (160, 160), interpolation=cv2.INTER_NEAREST), rounded_mask(160, 160, 2))


def _pen(rng: Rng) -> Sprite:
    top = sheet(20, 300, any_colour(rng))
    top[: int(rng.integers(20, 90))] = any_colour(rng)
    top[:, 5:8] = WHITE
    return Sprite(top, rounded_mask(20, 300, 8))


def _phone(rng: Rng) -> Sprite:
    top = sheet(120, 250, pick(rng, (WHITE, BLACK, any_colour(rng))))
    top[12:-12, 5:-5] = pick(rng, (BLACK, BLACK, any_colour(rng)))
    return Sprite(top, rounded_mask(120, 250, 16))


def _mug(rng: Rng) -> Sprite:
    top = sheet(SIDE, SIDE, pick(rng, (WHITE, any_colour(rng))))
    mask = _disc(34, 34)
    cv2.rectangle(mask, (70, 43), (94, 52), (255,), cv2.FILLED)
    fill(top, ellipse(MIDDLE, rng.uniform(26, 31)), pick(rng, ((25, 45, 80), (200, 205, 208))))
    return Sprite(top, mask)


def _lump(rng: Rng, surfaces: Sequence[Picture]) -> Sprite:
    mask = np.zeros((160, 160), np.uint8)
    fill(mask, cv2.convexHull(rng.uniform(2, 158, (7, 2)).astype(np.float32))[:, 0], 255)
    return Sprite(patch(rng, surfaces, 160), mask)


def clutter(rng: Rng, fonts: Sequence[Path], surfaces: Sequence[Picture]) -> tuple[Sprite, float]:
    """Something that is neither card nor token, and its height in card heights."""
    choice = rng.random()
    if choice < 0.22:
        return _die(rng), rng.uniform(0.16, 0.26)
    if choice < 0.55:
        return _note(rng, fonts), rng.uniform(0.7, 2.8)
    if choice < 0.8:
        return pick(rng, (_pen, _pen, _phone, _marker))(rng), rng.uniform(1.4, 1.9)
    return (
        (_mug(rng), rng.uniform(0.9, 1.5)) if choice < 0.88 else (_lump(rng, surfaces), rng.uniform(1, 2.5))
    )
