"""The reader's lessons: crops of indices, whole cards and decoys, cut as sloppily as the detector cuts."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from overhand.models.scenes.canvas import CardTruth, Scene
from overhand.models.scenes.paint import Rng, log_uniform, pick, rotation
from overhand.vision.crops import NUDGE, OUTLINE, STEM, Pyramid, outline_view, stem_view
from overhand.vision.geometry import (
    Picture,
    Points,
    axes,
    card_height,
    cosine,
    length,
    outline_of,
    project,
    shared_area,
)
from overhand.vision.labels import RANKS, SUITS, Shown

UNMARKED = -100  # PyTorch's cross entropy skips this answer


@dataclass(frozen=True)
class Clipping:
    picture: Picture
    answers: tuple[int, int, int]  # what it shows, the rank and the suit
    nudges: Points  # four for a stem and eight for an outline; NaN where there is none


def clippings(rng: Rng, scene: Scene) -> list[Clipping]:
    pyramid = Pyramid(scene.picture)
    cut = [clipping for card in scene.cards for clipping in _of_card(rng, pyramid, card)]
    rng.shuffle(cut)  # type: ignore[arg-type]
    del cut[44:]
    decoys = [*_stem_decoys(rng, scene, 2 + len(cut) // 4), *_outline_decoys(rng, scene)]
    nothing = (Shown.NOTHING, UNMARKED, UNMARKED)
    return cut + [Clipping(pyramid.crop(view), nothing, np.full(12, np.nan)) for view in decoys]


def _of_card(rng: Rng, pyramid: Pyramid, card: CardTruth) -> Iterator[Clipping]:
    print_ = card.print
    rank = RANKS.index(print_.rank) if print_.rank else UNMARKED
    suit = SUITS.index(print_.suit) if print_.suit else UNMARKED
    for index in card.indices * (2 if print_.indices == 2 else 1):
        view = stem_view(_sloppy_stem(rng, index.stem))
        nudges = np.full(12, np.nan)
        if index.visible > 0.55:
            # A half-covered index still has a name: that is how the reader learns to doubt it.
            shown = Shown.STRANGE_INDEX if print_.strange else Shown.INDEX
            nudges[:4] = (project(np.linalg.inv(view), index.stem) - STEM).ravel() / NUDGE
            yield Clipping(
                pyramid.crop(view), (shown if index.visible > 0.72 else UNMARKED, rank, suit), nudges
            )
        elif 0.1 < index.visible < 0.5 and rng.random() < 0.5:
            yield Clipping(pyramid.crop(view), (Shown.NOTHING, UNMARKED, UNMARKED), nudges)
    for _ in range(0 if card.visible < 0.35 else 1 + (card.visible > 0.8)):
        outline = np.roll(card.outline, pick(rng, (0, 2)), axis=0)
        view = outline_view(_sloppy_outline(rng, outline))
        nudges = np.full(12, np.nan)
        nudges[4:] = (project(np.linalg.inv(view), outline) - OUTLINE).ravel() / NUDGE
        named = card.visible > 0.55
        yield Clipping(
            pyramid.crop(view), (print_.shown, *((rank, suit) if named else (UNMARKED,) * 2)), nudges
        )


def _sloppy_stem(rng: Rng, stem: Points) -> Points:
    slop = pick(rng, (0.4, 0.7, 1, 1.3))
    half = rotation(rng.normal(0, 0.13 * slop)) @ (stem[1] - stem[0]) / 2 * np.exp(rng.normal(0, 0.11 * slop))
    return np.asarray(
        stem.mean(axis=0) + rng.normal(0, 0.12 * slop * length(half), 2) + np.array([-half, half])
    )


def _sloppy_outline(rng: Rng, outline: Points) -> Points:
    slop, height = pick(rng, (0.3, 0.6, 1, 1.5)), card_height(outline)
    turn = rotation(rng.normal(0, 0.05 * slop))
    across, down = (turn @ axis + rng.normal(0, 0.022 * slop * height, 2) for axis in axes(outline))
    return outline_of(outline.mean(axis=0) + rng.normal(0, 0.03 * slop * height, 2), across, down)


def _stem_decoys(rng: Rng, scene: Scene, count: int) -> Iterator[Points]:
    """Pips, court art, chips, lettering, and indices the wrong way up."""
    stems = [index.stem for card in scene.cards for index in card.indices if index.visible > 0.5]
    cards = [card for card in scene.cards if len(card.in_view)]
    for _ in range(count):
        choice, size = rng.random(), log_uniform(rng, 5, 28)
        centre, half = rng.uniform(0, len(scene.picture), 2), rotation(rng.uniform(0, 7))[0] * size
        if choice < 0.15 and stems:
            top, bottom = pick(rng, stems)
            turn = rotation(pick(rng, (np.pi, np.pi, np.pi / 2, -np.pi / 2)))
            centre, half = (top + bottom) / 2, turn @ (bottom - top) / 2
        elif choice < 0.7 and cards:
            card = pick(rng, cards)
            centre = card.in_view[rng.integers(len(card.in_view))]
            if rng.random() < 0.75:
                half = axes(card.outline)[1] * pick(rng, (-1, 1)) * log_uniform(rng, 0.1, 0.45)
        elif choice < 0.85 and (things := scene.tokens + scene.clutter):
            thing = pick(rng, things)
            centre = rng.dirichlet(np.ones(len(thing)) * 2) @ thing
        decoy = _sloppy_stem(rng, np.array([centre - half, centre + half]))
        on_picture = (centre > 0).all() and (centre < len(scene.picture)).all()
        if on_picture and not any(_nearly(decoy, stem) for stem in stems):
            yield stem_view(decoy)


def _nearly(decoy: Points, stem: Points) -> bool:
    apart = length(decoy.mean(axis=0) - stem.mean(axis=0)) / length(stem[1] - stem[0])
    return apart < 0.42 and cosine(decoy[1] - decoy[0], stem[1] - stem[0]) > 0.6


def _outline_decoys(rng: Rng, scene: Scene) -> Iterator[Points]:
    """Notes, phones, bare table and the gaps between cards."""
    decoys = [_sloppy_outline(rng, outline) for outline in scene.clutter]
    for _ in range(2):
        down, across = rotation(rng.uniform(0, 7)) * log_uniform(rng, 20, 110)
        centre = (
            pick(rng, scene.tokens).mean(axis=0) if scene.tokens else rng.uniform(0, len(scene.picture), 2)
        )
        decoys.append(outline_of(centre, across * rng.uniform(0.55, 0.9), down))
    for decoy in decoys:
        if all(min(shared_area(decoy, card.outline)) < 0.4 for card in scene.cards):
            yield outline_view(decoy)
