"""Hands with their arms, fingers up: drawn ones, and photographed ones recoloured and given an arm."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from overhand.models.scenes.camera import streak
from overhand.models.scenes.paint import (
    Colour,
    Rng,
    any_colour,
    clouds,
    ellipse,
    fill,
    hsv,
    pick,
    rotation,
    shade,
    sheet,
)
from overhand.models.scenes.sprites import Sprite
from overhand.models.scenes.surfaces import patch
from overhand.vision.geometry import Picture, Points

WIDTH, HEIGHT = 240, 560  # a card is 100 of these pixels long
SIZE = (WIDTH / 100, HEIGHT / 100)
WRIST = np.array([120.0, 205.0])
_Y, _X = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)


def _skin(rng: Rng) -> Colour:
    """From the palest to the darkest, and now and then under a coloured lamp or in a glove."""
    depth = rng.random() ** 1.3
    tone = hsv(rng.uniform(0, 0.085), 0.16 + 0.38 * depth**0.5 * rng.uniform(0.5, 1.2), 0.97 - 0.74 * depth)
    if rng.random() < 0.03:
        return any_colour(rng)
    warmth = rng.normal(-0.12, 0.25) if rng.random() < 0.35 else 0
    blue, green, red = np.clip(tone * np.exp([-warmth * 1.3, 0, warmth * 0.6]), 0, 255).astype(int).tolist()
    return blue, green, red


def _limb(relief: Picture, joints: Sequence[Points], radii: Sequence[float], lift: float = 0) -> None:
    """Raise a chain of rounded bones in a map of heights."""
    for (start, end), (thick, thin) in zip(pairwise(joints), pairwise(radii), strict=True):
        reach = max(thick, thin) + 1
        left, top = np.maximum(np.minimum(start, end) - reach, 0).astype(int).tolist()
        right, bottom = np.maximum(np.maximum(start, end) + reach, 0).astype(int).tolist()
        part = np.s_[top:bottom, left:right]
        x, y, (dx, dy) = _X[part] - float(start[0]), _Y[part] - float(start[1]), (end - start).tolist()
        along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy + 1e-6), 0, 1)
        inside = (thick + (thin - thick) * along) ** 2 - (x - along * dx) ** 2 - (y - along * dy) ** 2
        relief[part] = np.maximum(relief[part], (np.sqrt(np.abs(inside)) * 0.8 + lift) * (inside > 0))


def _lit(rng: Rng, colours: Picture, relief: Picture) -> Picture:
    """Shade a map of heights by a lamp, with dark creases and a sheen."""
    smooth: Picture = cv2.GaussianBlur(relief, (0, 0), rng.uniform(1.2, 3))
    smooth += clouds(rng, WIDTH, HEIGHT, int(rng.integers(14, 60))) * rng.uniform(0, 0.7)
    dx, dy = np.gradient(smooth)[::-1]
    x, y = rng.normal(0, 0.5, 2).tolist()
    facing = np.clip((1 + x * dx + y * dy) / np.sqrt((1 + dx * dx + dy * dy) * (1 + x * x + y * y)), 0, 1)
    creases = np.clip((cv2.blur(relief, (9, 9)) - relief) / 5, 0, 1)
    ambient = rng.uniform(0.25, 0.8)
    light = (ambient + (1 - ambient) * facing) * (1 - creases * rng.uniform(0.2, 0.7))
    light *= 1 + clouds(rng, WIDTH, HEIGHT, 6) * rng.uniform(0.02, 0.13)
    # Skin reddens in shade.
    gain = np.dstack([light**1.2, light**1.1, light]) * (1 + 0.02 * clouds(rng, WIDTH, HEIGHT, 20)[..., None])
    sheen = facing[..., None] ** 14 * rng.uniform(0, 34)
    return np.asarray(np.clip(colours * gain + sheen, 0, 255), np.uint8)


def _forearm(rng: Rng, relief: Picture, lean: float) -> None:
    wrist = rng.uniform(26, 34)
    joints = [WRIST + np.array([lean * y, y]) for y in (-25, 20, 200, 380)]
    _limb(relief, joints, [wrist + 3, wrist, wrist * rng.uniform(1.3, 1.55), wrist * rng.uniform(1.3, 1.7)])


def _digit(rng: Rng, root: Points, lean: float, reach: float, bend: float) -> list[Points]:
    joints = [root]
    for share in (0.45, 0.3, 0.25):
        joints.append(joints[-1] + np.array([np.sin(lean), -np.cos(lean)]) * reach * share)
        lean += bend + rng.normal(0, 0.03)
    return joints


def _dressed(rng: Rng, picture: Picture, mask: Picture, lean: float, cloths: Sequence[Picture]) -> Sprite:
    """Perhaps with a watch and a sleeve, and perhaps on the move."""
    if rng.random() < 0.2:
        band = WRIST + np.array([lean, 1]) * rng.uniform(10, 40)
        picture[int(band[1]) - int(rng.integers(2, 12)) : int(band[1]) + 5] = any_colour(rng)
        for radius in pick(rng, ((), (20, 16))):
            fill(picture, ellipse(band, radius), any_colour(rng))
    if rng.random() < 0.45:
        cuff, relief = rng.uniform(0, 220), np.zeros((HEIGHT, WIDTH), np.float32)
        joints = [WRIST + np.array([lean * y + rng.normal(0, 4), y]) for y in np.linspace(cuff - 20, 400, 6)]
        _limb(relief, joints, (rng.uniform(38, 52) + np.arange(6) * 3 + rng.normal(0, 3, 6)).tolist())
        relief[WRIST[1] + cuff + (_X - 120) * rng.normal(0, 0.2) > _Y] = 0
        folds = cv2.resize(rng.standard_normal((22, 4), np.float32), (WIDTH, HEIGHT), None, 0, 0, 2)
        cloth = sheet(WIDTH, HEIGHT, pick(rng, (any_colour(rng), (30, 28, 28), (225, 225, 225))))
        if cloths and rng.random() < 0.4:
            cloth = patch(rng, cloths, HEIGHT)[:, :WIDTH]
        sleeve = relief > 0
        picture[sleeve] = _lit(rng, cloth, relief + folds * np.float32(rng.uniform(1, 5)) * sleeve)[sleeve]
        mask[sleeve] = 255
    hand = Sprite(picture, cv2.GaussianBlur(mask, (0, 0), rng.uniform(0.5, 1.5)))
    if rng.random() < 0.25:
        hand.pixels = type(hand.pixels)(streak(hand.pixels.level(0), rng.uniform(2, 14), rng.uniform(0, 7)))
    return hand


def drawn_hand(rng: Rng, cloths: Sequence[Picture] = ()) -> Sprite:
    """Flat, clenched, pointing or pinching."""
    skin, lean = _skin(rng), rng.normal(0, 0.08)
    relief, colours = np.zeros((HEIGHT, WIDTH), np.float32), sheet(WIDTH, HEIGHT, skin)
    _forearm(rng, relief, lean)
    # A hand on its side is narrower.
    breadth, spread, bend = rng.uniform(15, 23), rng.uniform(-0.04, 0.3) ** 2 * 3 - 0.04, rng.normal(0, 0.12)
    stretch = pick(
        rng, ((1, 1, 1, 1), (1, 1, 1, 1), (0.3,) * 4, (0.6,) * 4, (1, 0.3, 0.25, 0.2), (0.9, 0.8, 0.5, 0.4))
    )
    finger = rng.uniform(9, 11.5)
    digits = []
    for n, (drop, reach) in enumerate(((4, 88), (0, 98), (4, 90), (15, 72))):
        knuckle = np.array([120 + (n - 1.5) * breadth, 108 + drop])
        _limb(relief, [WRIST + np.array([(n - 1.5) * 9, -10]), knuckle], [22, finger + 4], 7)
        long = reach * stretch[n] * rng.uniform(0.88, 1.05)
        digits.append(_digit(rng, knuckle, (n - 1.5) * spread + rng.normal(0, 0.03), long, bend))
    thumb = _digit(rng, WRIST - (16, 18), -rng.uniform(0.3, 1.05), rng.uniform(85, 115), rng.uniform(0, 0.4))
    _limb(relief, [thumb[1], digits[0][0] + (4, 22)], [15, 14])
    _limb(relief, thumb, [24, 16, finger + 2, finger], 2)
    nail = pick(rng, (shade(skin, 1.2), shade(skin, 1.1), (235, 235, 240), any_colour(rng), (40, 20, 190)))
    for joints in digits:
        _limb(relief, joints, [finger + 1.5, finger + 0.5, finger - 0.7, finger - 1.7], 5)
        if rng.random() < 0.1:
            band = (joints[0] + joints[1]) / 2
            fill(colours, ellipse(band, finger + 1, 3.5), pick(rng, ((70, 190, 235), (215, 215, 215))))
    for (*_, joint, tip), out in zip([*digits, thumb], (*stretch, 1), strict=True):
        if out > 0.55:
            turn = rotation(np.arctan2(*(tip - joint)[::-1]))
            fill(colours, ellipse((0, 0), rng.uniform(7, 9), finger * 0.62) @ turn.T + tip, nail)
    return _dressed(rng, _lit(rng, colours, relief), (relief > 0) * np.uint8(255), lean, cloths)


def photographed_hand(rng: Rng, cut_out: Picture, wrist_at: float, cloths: Sequence[Picture] = ()) -> Sprite:
    """`cut_out` has an alpha channel, and its wrist points to the hour `wrist_at` of a clock."""
    turn = rotation((6 - wrist_at) * np.pi / 6 + rng.normal(0, 0.15))
    points = np.argwhere(cut_out[..., 3] > 127)[:, ::-1]
    turn *= min(rng.uniform(105, 135) / len(points) ** 0.5, 215 / np.ptp(points @ turn.T, axis=0).max())
    turned = points @ turn.T
    end = turned[turned[:, 1] > np.quantile(turned[:, 1], 0.85)].mean(axis=0)
    laid = cv2.warpAffine(cut_out, np.column_stack([turn, WRIST - end]), (WIDTH, HEIGHT))
    opacity, skin, lean = cv2.erode(laid[..., 3], np.ones((3, 3))), _skin(rng), rng.normal(0, 0.08)
    own = np.median(laid[opacity > 200, :3], axis=0) + 1
    if rng.random() < 0.25:
        skin = (int(own[0]), int(own[1]), int(own[2]))
    hand = (laid[..., :3] / own) ** rng.uniform(0.7, 1.3) * shade(skin, 0.88)
    relief = np.zeros((HEIGHT, WIDTH), np.float32)
    _forearm(rng, relief, lean)
    arm = _lit(rng, sheet(WIDTH, HEIGHT, skin), relief)
    blend = np.where(relief > 0, np.clip(cv2.blur(opacity, (21, 21)) / 127 - 1, 0, 1), 1)[..., None]
    picture = np.asarray(np.clip(arm + (hand - arm) * blend, 0, 255), np.uint8)
    return _dressed(rng, picture, np.maximum(opacity, (relief > 0) * np.uint8(255)), lean, cloths)
