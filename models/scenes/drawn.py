"""Our own playing cards: faces in many makers' styles, backs and jokers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from overhand.models.scenes.glyphs import bolder, drawn_pips, lettering
from overhand.models.scenes.paint import Colour, Rng, any_colour, ellipse, fill, hsv, pick, sheet, stamp
from overhand.models.scenes.sprites import Print
from overhand.models.scenes.surfaces import pattern
from overhand.vision.geometry import Picture
from overhand.vision.recognition.labels import Shown

WIDTH, HEIGHT = 200, 280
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


@dataclass(frozen=True)
class Style:
    """One maker's choices. Lengths are in pixels of a card 200 by 280."""

    pips: dict[str, Picture]
    font: Path | None = None
    weight: int = 2
    paper: Colour = (246, 250, 251)
    red: Colour = (45, 35, 200)
    black: Colour = (32, 28, 28)
    four_colour: bool = False
    indices: int = 2
    margin: tuple[float, float] = (9, 13)
    rank_size: tuple[float, float] = (24, 34)
    suit_height: float = 22
    gap: float = 5
    pip_height: float = 44
    pip_reach: float = 88
    panel: Colour | None = None
    bar_code: bool = False  # as on decks for dealing machines

    def ink(self, suit: str) -> Colour:
        if self.four_colour and suit in "DC":
            return (190, 90, 20) if suit == "D" else (40, 135, 20)
        return self.red if suit in "HD" else self.black


def any_style(rng: Rng, fonts: Sequence[Path], pip_sets: Sequence[dict[str, Picture]]) -> Style:
    jumbo = rng.random() < 0.22
    rank_height = rng.uniform(42, 62) if jumbo else rng.uniform(21, 39)
    rank_width = min(rank_height * rng.uniform(0.48, 0.85), 40 if jumbo else 27)
    framed = rng.random() < (0.7 if jumbo else 0.06)
    return Style(
        pips=pick(rng, pip_sets) if pip_sets and rng.random() < 0.7 else drawn_pips(rng),
        font=pick(rng, fonts) if fonts and rng.random() < 0.96 else None,
        weight=pick(rng, (0, 0, 1, 1, 2, 3)),
        paper=hsv(rng.uniform(0.08, 0.17), rng.uniform(0, 0.4) ** 2, rng.uniform(0.92, 1)),
        red=hsv(rng.uniform(-0.04, 0.035), rng.uniform(0.7, 1), rng.uniform(0.6, 0.98)),
        black=hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.02, 0.25)),
        four_colour=rng.random() < 0.03,
        indices=4 if rng.random() < (0.15 if jumbo else 0.4) else 2,
        margin=(rng.uniform(5, 15), rng.uniform(8, 19)),
        rank_size=(rank_width, rank_height),
        suit_height=min(rank_height * rng.uniform(0.52, 0.85), rank_width * 1.25),
        gap=rng.uniform(2, 8),
        pip_height=rng.uniform(22, 34) if jumbo else rng.uniform(36, 54),
        pip_reach=rng.uniform(48, 72) if jumbo else rng.uniform(74, 94),
        panel=hsv(rng.uniform(0.1, 0.17), rng.uniform(0, 0.35), 0.98) if framed else None,
        bar_code=rng.random() < 0.04,
    )


def face(rng: Rng, style: Style, rank: str, suit: str, art: Picture | None = None, letter: str = "") -> Print:
    """A card face. `art` fills a court card or an ace, and `letter` replaces the rank in the index."""
    card = sheet(WIDTH, HEIGHT, style.paper)
    inner = round(style.margin[0] + style.rank_size[0] + 4)
    top = round(min(HEIGHT / 2 - style.pip_reach - style.pip_height / 2 - 3, 60))
    body = card[top:-top, inner:-inner]
    if style.panel:
        body[:] = style.panel
    if art is not None:
        body[:] = cv2.resize(art, body.shape[1::-1], interpolation=cv2.INTER_AREA)
    elif rank in "JQK":
        _court(rng, body, style, rank, suit)
    elif rank == "A":
        _pip(card, style, suit, (WIDTH / 2, HEIGHT / 2), style.pip_height * rng.uniform(1, 2.3))
    else:
        reach = max(WIDTH / 2 - inner - style.pip_height * 0.42, style.pip_height * 0.6)
        for x, y in PIP_PLACES[rank]:
            place = (WIDTH / 2 + x * reach, HEIGHT / 2 + y * style.pip_reach)
            _pip(card, style, suit, place, style.pip_height, upside_down=y > 0)
    if style.panel or (rank in "JQK" and rng.random() < 0.75):
        cv2.rectangle(card, (inner, top), (WIDTH - inner, HEIGHT - top), pick(rng, (style.black, BLUE)), 1)
    if style.bar_code:
        for x in range(70, 130, 4):
            card[:12, x : x + int(rng.integers(0, 4))] = card[-12:, x : x + int(rng.integers(0, 4))] = (
                style.black
            )
    box = _indices(rng, card, style, letter or rank, suit)
    return Print(card, Shown.FACE, rank, suit, box, style.indices, bool(letter))


def _pip(
    card: Picture, style: Style, suit: str, at: tuple[float, float], height: float, upside_down: bool = False
) -> None:
    mask = style.pips[suit][::-1] if upside_down else style.pips[suit]
    stamp(card, mask, (*at, height * (0.76 if suit == "D" else 0.88), height), style.ink(suit))


def _indices(
    rng: Rng, card: Picture, style: Style, text: str, suit: str
) -> tuple[float, float, float, float]:
    (left, top), (width, height) = style.margin, style.rank_size
    mask = bolder(lettering(style.font, text), style.weight)
    widen = rng.uniform(1, 1.3) if len(text) > 1 else min(1.1, mask.shape[1] / mask.shape[0] / 0.7)
    bottom = top + height + style.gap + style.suit_height
    for _ in range(2):
        for x in (left + width / 2, WIDTH - left - width / 2)[: style.indices // 2]:
            stamp(card, mask, (x, top + height / 2, width * widen, height), style.ink(suit))
            _pip(card, style, suit, (x, bottom - style.suit_height / 2), style.suit_height)
        card[:] = card[::-1, ::-1]
    return left / WIDTH, top / HEIGHT, (left + width) / WIDTH, bottom / HEIGHT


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
    _pip(body, style, suit, (width * 0.18, height * 0.11), width * 0.25)
    body[height - height // 2 :] = body[: height // 2][::-1, ::-1]


def joker(rng: Rng, style: Style, art: Picture | None = None) -> Print:
    card = sheet(WIDTH, HEIGHT, style.paper)
    ink = pick(rng, (style.red, style.black, style.black))
    if art is None:
        for _ in range(30):
            blob = rng.normal((WIDTH / 2, HEIGHT / 2), (18, 36)) + rng.normal(0, 13, (4, 2))
            fill(card, blob, pick(rng, (ink, ink, GOLD, BLUE, style.paper)))
    else:
        card[35:-35, 36:-36] = cv2.resize(art, (WIDTH - 72, HEIGHT - 70), interpolation=cv2.INTER_AREA)
    step, down = rng.uniform(15, 26), rng.random() < 0.75
    for _ in range(2):
        for place, letter in enumerate("JOKER"):
            at = (20, 24 + place * step) if down else (22 + place * step, 20)
            stamp(
                card, bolder(lettering(style.font, letter), style.weight), (*at, step * 0.7, step * 0.85), ink
            )
        card[:] = card[::-1, ::-1]
    return Print(card, Shown.JOKER)


def rankless(rng: Rng, style: Style, art: Picture | None = None) -> Print:
    """A face from some other game's deck: a picture or an emblem, a title, perhaps a number."""
    ground = pick(rng, (style.paper, style.paper, any_colour(rng), (30, 26, 24)))
    ink = hsv(rng.random(), rng.random(), rng.uniform(0, 0.5) if sum(ground) > 400 else 1)
    card = sheet(WIDTH, HEIGHT, ground)
    if art is None:
        points = int(rng.integers(3, 9)) * 2
        turn = np.arange(points) * 2 * np.pi / points
        reach = rng.uniform(35, 70) * np.where(np.arange(points) % 2, rng.uniform(0.35, 1), 1)
        fill(card, np.column_stack([np.sin(turn), -np.cos(turn)]) * reach[:, None] + (100, 130), ink)
        fill(card, ellipse((100, 130), rng.uniform(0, 22)), pick(rng, (ground, any_colour(rng))))
    else:
        side, top, bottom = rng.integers((8, 10, 150), (30, 60, 230)).tolist()
        card[top:bottom, side:-side] = cv2.resize(art, (WIDTH - 2 * side, bottom - top))
    lines = [(pick(rng, (32, 236)), rng.uniform(14, 26))] + [
        (y, 7.0) for y in (250, 261) if rng.random() < 0.4
    ]
    for y, height in lines:
        word = "".join(rng.choice(list("ABDEHILMNORSTUV"), int(rng.integers(4, int(90 / height) + 4))))
        stamp(card, lettering(style.font, word), (105, y, min(130, len(word) * height * 0.7), height), ink)
    if rng.random() < 0.7:
        stamp(card, lettering(style.font, str(rng.integers(10))), (22, 30, *style.rank_size), ink)
    if rng.random() < 0.5:
        cv2.rectangle(card, (0, 0), (WIDTH, HEIGHT), pick(rng, (style.paper, ink)), int(rng.integers(6, 16)))
    return Print(card, Shown.STRANGE_FACE)


def back(rng: Rng, art: Picture | None = None) -> Print:
    ink = hsv(pick(rng, (0, 0.98, 0.6, 0.64, rng.random())), rng.uniform(0.5, 1), rng.uniform(0.25, 0.85))
    paper = hsv(0.13, rng.uniform(0, 0.1), rng.uniform(0.92, 1))
    light = paper if rng.random() < 0.8 else any_colour(rng)
    if art is None:
        design = pattern(rng, WIDTH, HEIGHT, ink, light, rng.uniform(5, 22))
    else:
        design = cv2.resize(art, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    for y in pick(rng, ((), (140,), (140,), (80, 200))):
        radius = rng.uniform(24, 48)
        for ring in range(4):
            fill(design, ellipse((WIDTH / 2, y), radius * (1 - ring * 0.22)), (light, ink)[ring % 2])
    design[HEIGHT // 2 :] = design[: HEIGHT // 2][::-1, ::-1]
    if rng.random() < 0.15:
        return Print(design, Shown.BACK)
    border = int(rng.integers(7, 19))
    cv2.rectangle(design, (border, border), (WIDTH - border, HEIGHT - border), ink, int(rng.integers(2, 9)))
    card = sheet(WIDTH, HEIGHT, paper)
    card[border:-border, border:-border] = design[border:-border, border:-border]
    return Print(card, Shown.BACK)
