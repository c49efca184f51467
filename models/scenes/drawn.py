"""The faces of our own playing cards, in any maker's style."""

import cv2
import numpy as np

from overhand.models.scenes.glyphs import bolder, lettering, rank_mask, trim
from overhand.models.scenes.paint import Rng, ellipse, fill, pick, sheet, stamp
from overhand.models.scenes.sprites import Box, Print
from overhand.models.scenes.squared import squared
from overhand.models.scenes.styles import HEIGHT, WIDTH, Style
from overhand.vision.geometry import Picture
from overhand.vision.recognition.labels import RANKS, Shown

GOLD, BLUE, SKIN = (60, 190, 235), (150, 80, 35), (205, 225, 248)

_CORNERS = [(x, y) for x in (-1.0, 1.0) for y in (-1.0, 1.0)]
_SIX = [*_CORNERS, (-1.0, 0.0), (1.0, 0.0)]
_EIGHT = [*_CORNERS, *((x, y / 3) for x, y in _CORNERS)]
PIP_PLACES: dict[str, list[tuple[float, float]]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": _CORNERS,
    "5": [*_CORNERS, (0, 0)],
    "6": _SIX,
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "10": [*_EIGHT, (0, -0.67), (0, 0.67)],
}


def face(rng: Rng, style: Style, rank: str, suit: str, art: Picture | None = None, letter: str = "") -> Print:
    """A card face. `art` fills a court card or an ace, and `letter` replaces the rank in the index."""
    card = sheet(WIDTH, HEIGHT, style.paper)
    inner = round(style.margin[0] + style.rank_size[0] + 4)
    top = round(min(HEIGHT / 2 - style.pip_reach - style.pip_height / 2 - 3, 60))
    if style.beside:
        inner, top = min(inner, 44), round(style.margin[1] + style.rank_size[1] + 4)
    body = card[top:-top, inner:-inner]
    if style.panel:
        body[:] = style.panel
    if style.middle != "pips":
        _emblem(rng, card, style, letter or rank, suit)
    elif art is not None:
        body[:] = cv2.resize(art, body.shape[1::-1], interpolation=cv2.INTER_AREA)
    elif rank in "JQK":
        _court(rng, body, style, rank, suit)
    elif rank == "A":
        draw_pip(card, style, suit, (WIDTH / 2, HEIGHT / 2), style.pip_height * rng.uniform(1, 2.3))
    else:
        reach = max(WIDTH / 2 - inner - style.pip_height * 0.42, style.pip_height * 0.6)
        for x, y in PIP_PLACES[rank]:
            place = (WIDTH / 2 + x * reach, HEIGHT / 2 + y * style.pip_reach)
            draw_pip(card, style, suit, place, style.pip_height, upside_down=y > 0)
    if style.panel or (rank in "JQK" and style.middle == "pips" and rng.random() < 0.75):
        cv2.rectangle(card, (inner, top), (WIDTH - inner, HEIGHT - top), pick(rng, (style.black, BLUE)), 1)
    _trimmings(rng, card, style)
    box = _indices(rng, card, style, letter or rank, suit)
    return Print(card, Shown.FACE, rank, suit, box, style.indices, letter or None)


def _trimmings(rng: Rng, card: Picture, style: Style) -> None:
    for x in range(70, 130, 4) if style.bar_code else ():
        card[np.r_[:12, -12:0], x : x + int(rng.integers(0, 4))] = style.black
    for inset in range(12, int(rng.integers(13, 26)), 4) if style.brackets and style.indices == 2 else ():
        bracket = np.array([[inset, HEIGHT - 110], [inset, HEIGHT - inset], [100, HEIGHT - inset]])
        cv2.polylines(card, [bracket, (WIDTH, HEIGHT) - bracket], False, style.black)


def _emblem(rng: Rng, card: Picture, style: Style, text: str, suit: str) -> None:
    """What a card with no pips has between its indices."""
    alone = style.indices == 1
    room = HEIGHT - 2 * (style.margin[1] + style.rank_size[1]) - 8 if style.beside else 64
    size, y = (rng.uniform(80, 120), 205.0) if alone else (room * rng.uniform(0.6, 1), HEIGHT / 2)
    x = WIDTH / 2 + 24 * (alone and not style.beside)
    if style.middle == "suit" or alone:
        draw_pip(card, style, suit, (x, y), size)
    elif style.middle == "rank":
        stamp(
            card, bolder(lettering(style.font, text), style.weight), (x, y, size * 0.7, size), style.ink(suit)
        )
    elif style.middle == "bars":
        bars = np.repeat(rng.integers(2, size=(1, 30)) * 255, 2, axis=0).astype(np.uint8)
        stamp(card, pick(rng, (bars, bars.T.copy())), (x, y, rng.uniform(35, 60), min(size, 65)), style.black)


def draw_pip(
    card: Picture, style: Style, suit: str, at: tuple[float, float], height: float, upside_down: bool = False
) -> None:
    mask = style.pips[suit][::-1] if upside_down else style.pips[suit]
    stamp(card, mask, (*at, height * (0.76 if suit == "D" else 0.88), height), style.ink(suit))


def rank_ink(rng: Rng, style: Style, text: str) -> tuple[Picture, float]:
    """The mask of a rank, and how wide it is printed."""
    if style.square and text in RANKS:
        mask = trim(squared(rng, text))
    else:
        mask = bolder(rank_mask(rng, style.font, text), style.weight)
    width = style.rank_size[0]
    widen = rng.uniform(1, 1.3) if len(text) > 1 else min(1.1, mask.shape[1] / mask.shape[0] / 0.7)
    return mask, min(width * widen, width + 9)


def _to_the_suit(style: Style) -> tuple[float, float]:
    """From the middle of the rank."""
    (width, height), size = style.rank_size, style.suit_height
    return (width / 2 + style.gap + size * 0.44, 0) if style.beside else (0, (height + size) / 2 + style.gap)


def index_box(style: Style) -> Box:
    """In pixels."""
    (left, top), (width, height), (aside, lower) = style.margin, style.rank_size, _to_the_suit(style)
    right = left + width / 2 + max(width / 2, aside + style.suit_height * 0.44 * style.beside)
    return left, top, right, top + height / 2 + max(height / 2, lower + style.suit_height / 2)


def draw_index(card: Picture, style: Style, rank: tuple[Picture, float], suit: str, left: float) -> None:
    (width, height), (aside, lower) = style.rank_size, _to_the_suit(style)
    x, y = left + width / 2, style.margin[1] + height / 2
    stamp(card, rank[0], (x, y, rank[1], height), style.ink(suit))
    draw_pip(card, style, suit, (x + aside, y + lower), style.suit_height)


def _indices(rng: Rng, card: Picture, style: Style, text: str, suit: str) -> Box:
    (left, top, right, bottom), rank, size = index_box(style), rank_ink(rng, style, text), style.suit_height
    for end in range(2):
        for x in (left, WIDTH - left - style.rank_size[0])[: (style.indices + 1 - end) // 2]:
            draw_index(card, style, rank, suit, x)
            if style.spare_suit:
                draw_pip(card, style, suit, (WIDTH - left - size / 2, top + size / 2), size)
        cv2.flip(card, -1, card)
    return left / WIDTH, top / HEIGHT, right / WIDTH, bottom / HEIGHT


def _court(rng: Rng, body: Picture, style: Style, rank: str, suit: str) -> None:
    """A double-headed figure in a patchwork robe."""
    height, width = body.shape[:2]
    size = np.array([width, height])
    inks = (style.red, GOLD, BLUE, style.black, style.paper)
    robe = sheet(width, height, style.ink(suit))
    for band in range(-6, 14):
        lean = rng.uniform(0.2, 0.5)
        edges = np.array([[band / 10, 0.2], [2, 0.2], [2, 0.55], [band / 10 + lean, 0.55]])
        fill(robe, edges * size, pick(rng, inks))
    for _ in range(14):
        fill(robe, ellipse(rng.uniform((0, 0.3), (1, 0.5)) * size, width * 0.025), pick(rng, inks))
    shoulders = np.zeros((height, width), np.uint8)
    fill(shoulders, ellipse(size * 0.5, width * 0.5, height * 0.23), 255)
    body[shoulders > 127] = robe[shoulders > 127]
    head = np.array([0.58, 0.2]) * size
    fill(body, ellipse(head, width * 0.2, height * (0.12 if rank == "Q" else 0.085)), pick(rng, inks[1:4]))
    fill(body, ellipse(head, width * 0.135, height * 0.085), SKIN)
    for side in (-1, 1):
        fill(body, ellipse(head + np.array([side * width * 0.055, -2]), 1.5), style.black)
    points = {"J": 2, "Q": 3, "K": 5}[rank] * 2 - 1
    tips = [(0.4 + 0.36 * i / (points - 1), 0.08 if i % 2 else 0.025) for i in range(points)]
    fill(body, np.array([*tips, (0.72, 0.14), (0.44, 0.14)]) * size, style.red if rank == "J" else GOLD)
    draw_pip(body, style, suit, (width * 0.18, height * 0.11), width * 0.25)
    body[height - height // 2 :] = body[: height // 2][::-1, ::-1]
