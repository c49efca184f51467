"""The box of cards, tokens, hands and surfaces that scenes are dealt from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from overhand.models.scenes import art, drawn, props
from overhand.models.scenes.glyphs import find_fonts, font_pips, trim
from overhand.models.scenes.paint import Rng, pick
from overhand.models.scenes.sprites import CardSprite, Print, Sprite
from overhand.models.scenes.surfaces import drawn_surface, patch
from overhand.vision.geometry import Picture
from overhand.vision.recognition.labels import RANKS, SUITS

# Letters that decks in other languages print, and others that stand for nothing.
FOREIGN = {"A": ("1", "E"), "J": ("B", "V", "Kn", "Kn", "Kn"), "Q": ("D",), "K": ("R",)}
PER_MAKER = 6  # drawn faces in one style
MEANINGLESS = ("C", "F", "G", "H", "M", "N", "P", "T", "U", "W", "X", "Y", "Kn")


@dataclass(frozen=True)
class Sources:
    """Where the raw material is. Without any, everything is drawn by our own code."""

    art: Path | None = None
    photos: Path | None = None
    fonts: Path | None = None


@dataclass(frozen=True)
class Stock:
    faces: list[CardSprite]
    decks: list[list[CardSprite]]  # the same faces, a maker at a time
    backs: list[CardSprite]
    oddities: list[CardSprite]  # jokers, and faces from other games
    tokens: list[Sprite]
    hands: list[Sprite]
    clutter: list[tuple[Sprite, float]]
    surfaces: list[Picture]


def gather(rng: Rng, sources: Sources, drawn_faces: int) -> Stock:
    """Everything else is drawn in proportion to `drawn_faces`."""
    few = drawn_faces // 10 + 2
    fonts = find_fonts(sources.fonts) if sources.fonts else []
    printed = list(art.art_faces(sources.art)) if sources.art else []
    real = list(art.photographed_faces(sources.photos)) if sources.photos else []
    surfaces = [drawn_surface(rng) for _ in range(few)] + (
        art.art_surfaces(sources.art) if sources.art else []
    )
    jokers = art.art_jokers(sources.art) if sources.art else []
    backs = art.art_backs(sources.art) if sources.art else []
    pip_sets = [pips for font in fonts[::3] if (pips := font_pips(font))] + _pip_sets(printed + real) * 2

    def style() -> drawn.Style:
        return drawn.any_style(rng, fonts, pip_sets)

    def cut(prints: Sequence[Print]) -> list[CardSprite]:
        return [CardSprite(print_, rng.uniform(0.035, 0.085)) for print_ in prints]

    def sometimes(share: float, pictures: Sequence[Picture]) -> Picture | None:
        return pick(rng, pictures) if pictures and rng.random() < share else None

    middles: dict[tuple[str | None, str | None], list[Picture]] = {}
    for print_ in printed + real * 2:
        middles.setdefault((print_.rank, print_.suit), []).append(_middle(print_))
    whole = [_with_margin(rng, print_) for print_ in printed + real * 3] + real
    decks = [cut(whole[first : first + 52]) for first in range(0, len(whole), 52)]
    faces = []
    for number in range(drawn_faces):
        if number % PER_MAKER == 0:
            maker = style()
        rank, suit = pick(rng, RANKS), pick(rng, SUITS)
        middle = sometimes(
            {"A": 0.3, "J": 0.9, "Q": 0.9, "K": 0.9}.get(rank, 0), middles.get((rank, suit), [])
        )
        letter = (
            pick(rng, (*FOREIGN[rank] * 4, *MEANINGLESS)) if rank in FOREIGN and rng.random() < 0.2 else ""
        )
        face = drawn.face(rng, maker, rank, suit, middle, letter)
        faces.append(
            replace(face, rank=None if letter in MEANINGLESS else rank, aspect=rng.uniform(0.63, 0.73))
        )
    decks += [cut(faces[first : first + PER_MAKER]) for first in range(0, drawn_faces, PER_MAKER)]
    jesters = [_middle(joker) for joker in jokers]
    designs = [back.picture[20:-20, 20:-20] for back in backs] + [
        patch(rng, surfaces, 200) for _ in range(20)
    ]
    oddities = jokers * 3 + [drawn.joker(rng, style(), sometimes(0.75, jesters)) for _ in range(few // 2)]
    pictures = [patch(rng, surfaces, 200) for _ in range(few)]
    oddities += [drawn.rankless(rng, style(), sometimes(0.5, pictures)) for _ in range(few // 2)]
    chips = art.photographed_chips(sources.photos) if sources.photos else []
    return Stock(
        faces=[face for deck in decks for face in deck],
        decks=decks,
        backs=cut(backs * 3 + [drawn.back(rng, sometimes(0.35, designs)) for _ in range(few)]),
        oddities=cut(oddities),
        tokens=chips * 3 + [props.token(rng) for _ in range(few * 2)],
        hands=[props.hand(rng) for _ in range(few // 3 + 1)],
        clutter=[props.clutter(rng, fonts, surfaces) for _ in range(few)],
        surfaces=surfaces,
    )


def _middle(print_: Print) -> Picture:
    """A card's artwork without its indices."""
    side = round(drawn.WIDTH * (print_.index_box[2] + 0.015 if print_.index_box else 0.17))
    return print_.picture[26:-26, side:-side]


def _pip_sets(prints: Sequence[Print]) -> list[dict[str, Picture]]:
    """Each deck's suits, lifted from the middle of its threes."""
    pips: list[tuple[str, Picture]] = []
    for three in prints:
        if three.rank == "3" and three.suit:
            darkness = 255 - three.picture[104:176, 66:134].min(axis=2)
            ink = cv2.normalize(darkness, darkness.copy(), -90, 345, cv2.NORM_MINMAX)
            pips.append((three.suit, trim(cv2.resize(ink, None, fx=2, fy=2))))
    sets = [dict(pips[first : first + 4]) for first in range(0, len(pips), 4)]
    # A pip as tall as its window has caught a neighbour or a frame.
    return [found for found in sets if len(found) == 4 and all(len(pip) < 136 for pip in found.values())]


def _with_margin(rng: Rng, print_: Print) -> Print:
    """The same design on a larger card: real decks leave more paper than screen decks do."""
    assert print_.index_box is not None
    x, y = rng.integers(0, (11, 13)).tolist()
    paper = np.percentile(print_.picture[90:190, 4:9].reshape(-1, 3), 70, axis=0).tolist()
    picture = cv2.copyMakeBorder(
        print_.picture[2:-2, 2:-2], y + 2, y + 2, x + 2, x + 2, cv2.BORDER_CONSTANT, value=paper
    )
    size = np.tile([drawn.WIDTH, drawn.HEIGHT], 2)
    left, top, right, bottom = (np.array(print_.index_box) * size + [x, y] * 2) / (size + [2 * x, 2 * y] * 2)
    return replace(print_, picture=picture, index_box=(left, top, right, bottom))
