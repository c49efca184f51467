"""A poker chip, and the clutter on a table that is neither card nor token."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from overhand.models.scenes.drawn import PIP_PLACES
from overhand.models.scenes.glyphs import WORDS, drawn_pips, lettering
from overhand.models.scenes.paint import (
    Colour,
    Rng,
    any_colour,
    clouds,
    ellipse,
    fill,
    log_uniform,
    multiply,
    pick,
    rotation,
    rounded_mask,
    shade,
    sheet,
    stamp,
)
from overhand.models.scenes.sprites import Sprite
from overhand.models.scenes.surfaces import painting, patch
from overhand.vision.geometry import Picture

SIDE = 96
MIDDLE = (47.5, 47.5)
WHITE, BLACK = (236, 240, 242), (30, 28, 28)


def disc(rx: float = 46, ry: float = 46) -> Picture:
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
    return Sprite(top, disc())


def _die(rng: Rng) -> Sprite:
    colour = pick(rng, (WHITE, WHITE, any_colour(rng)))
    top = sheet(SIDE, SIDE, colour)
    for x, y in PIP_PLACES.get(str(rng.integers(1, 7)), [(0, 0)]):
        fill(top, ellipse((47.5 + x * 24, 47.5 + y * 24), 8.5), BLACK if colour == WHITE else WHITE)
    return Sprite(top, rounded_mask(SIDE, SIDE, 16))


def _note(rng: Rng, fonts: Sequence[Path]) -> Sprite:
    """A character sheet, receipt or label."""
    width, height = rng.integers(120, (300, 500)).tolist()[:: pick(rng, (1, -1))]
    paper, ink = pick(
        rng,
        ((WHITE, BLACK), (WHITE, BLACK), (WHITE, any_colour(rng)), (BLACK, WHITE), (any_colour(rng), BLACK)),
    )
    top, size, font = sheet(width, height, paper), rng.uniform(6, 24), pick(rng, fonts) if fonts else None
    for y in np.arange(size * 1.5, height * rng.uniform(0.4, 1.4), size * rng.uniform(1.4, 2.5)):
        mask = lettering(font, pick(rng, WORDS))
        stamp(top, mask, (rng.uniform(0.2, 0.8) * width, y, size * mask.shape[1] / mask.shape[0], size), ink)
        if rng.random() < 0.3:
            cv2.line(top, (8, int(y + size * 0.7)), (width - 8, int(y + size * 0.7)), ink, 1)
    return Sprite(top, rounded_mask(width, height, rng.uniform(0.5, 2)))


def _marker(rng: Rng) -> Sprite:
    """A printed grid of black squares, such as a QR code."""
    cells = int(log_uniform(rng, 3, 14))
    dark = (
        np.indices((cells, cells)).sum(axis=0) % 2
        if rng.random() < 0.5
        else rng.integers(2, size=(cells, cells))
    )
    framed = np.pad(dark, int(rng.integers(3)), constant_values=1)
    top = np.array([WHITE, BLACK], np.uint8)[np.pad(framed, int(rng.integers(1, 4)))]
    square = cv2.resize(top, (160, 160), interpolation=cv2.INTER_NEAREST)
    margin = int(rng.integers(0, 30))
    paper = cv2.copyMakeBorder(square, margin, margin, 0, 0, cv2.BORDER_REPLICATE)
    return Sprite(paper, rounded_mask(160, len(paper), 2))


def _cover(rng: Rng, fonts: Sequence[Path], surfaces: Sequence[Picture]) -> Sprite:
    """Of a book or a game's box, with panels on it that are no cards."""
    top = cv2.resize(painting(rng, surfaces), (int(rng.integers(200, 380)), 300))
    for _ in range(int(rng.integers(4))):
        left, upper, width, height = rng.integers((0, 0, 40, 20), (200, 250, 300, 160)).tolist()
        panel = top[upper : upper + height, left : left + width]
        panel[:] = patch(rng, surfaces, 300)[: panel.shape[0], : panel.shape[1]]
    for _ in range(int(rng.integers(1, 5))):
        mask, size = lettering(pick(rng, fonts) if fonts else None, pick(rng, WORDS)), log_uniform(rng, 8, 45)
        box = (*rng.uniform(40, 260, 2), size * mask.shape[1] / mask.shape[0], size)
        stamp(top, mask, box, pick(rng, (WHITE, BLACK, any_colour(rng))))
    return Sprite(top, rounded_mask(top.shape[1], len(top), 1))


def _pen(rng: Rng) -> Sprite:
    top = sheet(20, 300, any_colour(rng))
    top[: int(rng.integers(20, 90))] = any_colour(rng)
    top[:, 5:8] = WHITE
    return Sprite(top, rounded_mask(20, 300, 8))


def _phone(rng: Rng) -> Sprite:
    top = sheet(120, 250, pick(rng, (WHITE, BLACK, any_colour(rng))))
    top[12:-12, 5:-5] = pick(rng, (BLACK, BLACK, any_colour(rng)))
    return Sprite(top, rounded_mask(120, 250, 16))


def _gadget(rng: Rng) -> Sprite:
    """A remote control, a calculator or a gamepad, whose buttons are no tokens."""
    width, height = int(rng.integers(70, 190)), 260
    case = pick(rng, (BLACK, BLACK, shade(WHITE, rng.uniform(0.3, 1))))
    top = multiply(sheet(width, height, case), 1 + clouds(rng, width, height, 4) * rng.uniform(0, 0.3))
    y = 14.0
    while y < height - 30:
        across = pick(rng, (1, 1, 2, 3, 4, 5))
        radius = min(width / (across + 0.5) / 2 * rng.uniform(0.55, 0.9), 30)
        keys, flat = np.add(case, rng.uniform(-25, 70)).clip(0, 255).tolist(), pick(rng, (1, 1, 0.6))
        for x in (np.arange(across) + 0.75) * width / (across + 0.5):
            ink = any_colour(rng) if across > 2 and rng.random() < 0.15 else keys
            for ring in range(1 + 2 * (across < 3)):
                reach = radius * (1 - ring * 0.25)
                fill(top, ellipse((x, y + radius), reach, reach * flat), (ink, shade(case, 0.6))[ring % 2])
            stamp(top, lettering(None, pick(rng, "123456789+")), (x, y + radius, 4, 6), shade(WHITE, 0.8))
        y += 2 * radius + rng.uniform(4, 16)
    return Sprite(top, rounded_mask(width, height, rng.uniform(8, width / 2.2)))


def _mug(rng: Rng) -> Sprite:
    top = sheet(SIDE, SIDE, pick(rng, (WHITE, any_colour(rng))))
    mask = disc(34, 34)
    cv2.rectangle(mask, (70, 43), (94, 52), (255,), cv2.FILLED)
    fill(top, ellipse(MIDDLE, rng.uniform(26, 31)), pick(rng, ((25, 45, 80), (200, 205, 208))))
    return Sprite(top, mask)


def _lump(rng: Rng, surfaces: Sequence[Picture]) -> Sprite:
    mask: Picture = np.zeros((160, 160), np.uint8)
    fill(mask, cv2.convexHull(rng.uniform(2, 158, (7, 2)).astype(np.float32))[:, 0], 255)
    mask = cv2.inRange(cv2.GaussianBlur(mask, (0, 0), rng.uniform(0.5, 14)), np.array(128), np.array(255))
    # Not everything that is rounded and shaded is an arm.
    bulge = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3) / 25, 1) ** 0.5 * pick(rng, (0, 0.5))
    return Sprite(multiply(patch(rng, surfaces, 160), 1 - bulge.max() + bulge), mask)


def _keyboard(rng: Rng) -> Sprite:
    case = pick(rng, (BLACK, BLACK, shade(WHITE, rng.uniform(0.25, 1))))
    top, keys = sheet(480, 170, case), pick(rng, (shade(case, 1.5), shade(case, 0.7), BLACK, WHITE))
    for y in range(10, 150, 26):
        for x in range(int(rng.integers(6, 20)), 450, 26):
            if not 330 < x < 365:
                cv2.rectangle(top, (x, y), (x + 21, y + 21), keys, cv2.FILLED)
                letter = lettering(None, pick(rng, "AKQJ23456789WERTS"))
                stamp(top, letter, (x + 8, y + 8, 6, 8), BLACK if sum(keys) > 380 else WHITE)
    return Sprite(top, rounded_mask(480, 170, 8))


def _jar(rng: Rng, surfaces: Sequence[Picture]) -> Sprite:
    """A jar, bottle or tin from above and aside. Its lid is no chip, nor its side a stack."""
    squash, tall, neck = rng.uniform(0.55, 1), rng.uniform(30, 190), pick(rng, (1, 1, rng.uniform(0.6, 1)))
    height, lid = int(tall + 94 * squash) + 2, pick(rng, (WHITE, WHITE, BLACK, any_colour(rng)))
    top, mask = sheet(SIDE, height, any_colour(rng)), np.zeros((height, SIDE), np.uint8)
    # Seen from above, its foot is further away than its lid.
    taper = rng.uniform(0, 0.0022) * squash

    def band(upper: float, lower: float, radius: float) -> Picture:
        radii = {y: radius * (1 - y * taper) for y in (upper, lower)}
        ends = [ellipse((47.5, 47 * squash + y), it, it * squash) for y, it in radii.items()]
        return np.asarray(cv2.convexHull(np.vstack(ends).astype(np.float32))[:, 0])

    cap = rng.uniform(6, 22) * pick(rng, (0.2, 1, 1))
    if rng.random() < 0.65:
        label = np.zeros_like(mask)
        fill(label, band(0, tall * rng.uniform(0.6, 0.95), 46), 255)
        paper = pick(rng, (sheet(SIDE, height, WHITE), cv2.resize(painting(rng, surfaces), (SIDE, height))))
        cv2.copyTo(paper, label, top)
        fill(top, band(cap, cap + tall * rng.uniform(0, 0.3), 46), any_colour(rng))
    fill(top, band(0, cap, 46 * neck), shade(lid, 0.8))
    falloff = np.linspace(-0.4, 0.7, SIDE, dtype=np.float32) ** 2 * pick(rng, (0.2, 1, 1))
    top = multiply(top, np.tile(1 - falloff, (height, 1)))
    fill(top, band(0, 0, 46 * neck), lid)
    for ring in np.cumprod(rng.uniform(0.45, 0.97, pick(rng, (1, 1, 2, 3)))):
        fill(top, band(0, 0, 46 * neck * ring), shade(lid, rng.uniform(0.75, 1.05)))
    ink = any_colour(rng)
    for _ in range(pick(rng, (0, 0, 2, 4, 7))):
        mark = lettering(None, pick(rng, WORDS)[: pick(rng, (1, 3, 9))])
        place = np.array([47.5, 47 * squash]) + rng.uniform(-20, 20, 2) * (neck, neck * squash)
        stamp(
            top, mark, (*place, rng.uniform(12, 40) * neck, rng.uniform(5, 16)), pick(rng, (ink, ink, BLACK))
        )
    fill(mask, band(0, cap, 46 * neck), 255)
    fill(mask, band(cap, tall, 46), 255)
    return Sprite(top, mask)


def _key(rng: Rng) -> Sprite:
    mask = np.zeros((SIDE, 48), np.uint8)
    fill(mask, ellipse((24, 22), 21, rng.uniform(15, 20)), 255)
    fill(mask, ellipse((24, 12), 5), 0)
    fill(mask, np.array([(18, 30), *((rng.uniform(25, 32), y) for y in range(30, 95, 8)), (18, 94)]), 255)
    metal = sheet(48, SIDE, pick(rng, ((180, 180, 180), (80, 160, 190))))
    return Sprite(multiply(metal, 1 + clouds(rng, 48, SIDE, 5) * 0.15), mask)


def clutter(rng: Rng, fonts: Sequence[Path], surfaces: Sequence[Picture]) -> tuple[Sprite, float]:
    """Something that is neither card nor token, and its height in card heights."""
    if rng.random() < 0.35:
        jar = _jar(rng, surfaces)
        upright = jar, log_uniform(rng, 0.25, 0.9) * jar.height / jar.width
        key, keyboard = (_key(rng), rng.uniform(0.5, 0.7)), (_keyboard(rng), rng.uniform(1.1, 1.9))
        return pick(rng, (*[upright] * 6, key, keyboard, keyboard))
    choice = rng.random()
    if choice < 0.14:
        return _cover(rng, fonts, surfaces), rng.uniform(1.8, 3.2)
    if choice < 0.26:
        return _die(rng), rng.uniform(0.16, 0.26)
    if choice < 0.48:
        return _note(rng, fonts), rng.uniform(0.7, 2.8)
    if choice < 0.58:
        return _gadget(rng), rng.uniform(1.4, 2.6)
    if choice < 0.8:
        return pick(rng, (_pen, _phone, _marker, _marker))(rng), rng.uniform(0.9, 1.9)
    return (
        (_mug(rng), rng.uniform(0.9, 1.5)) if choice < 0.86 else (_lump(rng, surfaces), rng.uniform(1, 2.5))
    )
