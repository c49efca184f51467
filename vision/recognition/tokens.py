"""Lay out, for the judge, all that speaks for and against each token."""

from collections.abc import Iterable, Sequence

import numpy as np

from overhand.vision.crops import TOKEN_ROOM
from overhand.vision.geometry import card_height, depth_in, frames_of, points_at
from overhand.vision.recognition import labels
from overhand.vision.recognition.judges import evidence, odds
from overhand.vision.recognition.labels import Shown
from overhand.vision.recognition.naming import Group
from overhand.vision.recognition.proposals import Rows
from overhand.vision.recognition.reader import Witnesses
from overhand.vision.sighting import Outlined

WIDEST = 0.3  # a large chip's radius, in card heights
PLAINLY_STACKED = 0.75  # the reader's log odds
ONE_SET = 0.1  # how far its chips differ in size, as a logarithm


def radii(read: Witnesses) -> Rows:
    return np.asarray(abs(read.downs) / 2 / TOKEN_ROOM + 1e-3)


def token_cases(read: Witnesses, cards: Sequence[Group], size: tuple[int, int]) -> Rows:
    """`read` is in order of strength. Tokens come in sets, so a plain one vouches for its like."""
    radius, merit = radii(read), read.beliefs * read.scores
    apart = abs(read.places[:, None] - read.places)
    sizes = np.log(radius[:, None] / radius)
    colours = np.sqrt(read.colours)
    unlike = np.linalg.norm(colours[:, None] - colours, axis=2) / 3
    others = merit * (apart > 0.8 * np.maximum.outer(radius, radius))
    same_size = others * np.exp(-((sizes / 0.22) ** 2))
    kin = same_size * np.exp(-(unlike**2))
    overlap = np.where(np.tri(len(read), k=-1, dtype=bool), apart / np.maximum.outer(radius, radius), 3)
    usual = np.average(np.log(radius), weights=merit**4 + 1e-9)
    return evidence(
        read.scores * 2,
        odds(read.beliefs),
        odds(read.shown[:, Shown.NOTHING]),
        odds(1 / (1 + np.exp(-read.logits[:, labels.STACKED]))),
        np.log(radius * 2 / read.heights) * 3,
        np.log(np.minimum(radius, 45) / 15),
        (np.log(radius) - usual) * 2,
        kin.max(axis=1) * 2,
        np.log1p(kin.sum(axis=1)),
        same_size.max(axis=1) * 2,
        others.max(axis=1) * 2,
        overlap.min(axis=1),
        sizes[np.arange(len(read)), overlap.argmin(axis=1)] * (overlap.min(axis=1) < 1.5),
        # From afar, a ring of touching tokens looks like one large one.
        np.log1p((merit * (apart < radius[:, None]) * (sizes > 0.4)).sum(axis=1)),
        np.minimum(_room(read, size), 1.5),
        _by_the_cards(read, radius, cards),
    )


def in_view(read: Witnesses, size: tuple[int, int]) -> Rows:
    """Half of a round thing at the picture's edge may be half of anything."""
    return np.asarray(_room(read, size) > 0.5)


def _room(read: Witnesses, size: tuple[int, int]) -> Rows:
    at = points_at(read.places)
    return np.asarray(np.minimum(at, size - at).min(axis=1) / radii(read))


def widest(cards: Iterable[Outlined]) -> float:
    """The largest radius that one token has among these cards."""
    return WIDEST * max((card_height(np.array(card.outline)) for card in cards), default=np.inf)


def rings(read: Witnesses) -> Rows:
    """Of those that the judge counts, one with several others inside it is only their outline."""
    inside = abs(read.places[:, None] - read.places) < radii(read)[:, None]
    return np.asarray((inside & (radii(read)[:, None] > 2 * radii(read))).sum(axis=1) >= 3)


def stacks(read: Witnesses) -> Rows:
    """A lone chip can look a little like a stack, but seldom two of one set."""
    says, sizes = read.logits[:, labels.STACKED], np.log(radii(read))
    likely_kin = ((abs(sizes[:, None] - sizes) < ONE_SET) & (says > 0)).sum(axis=1)
    return np.asarray(says > np.where(likely_kin > 1, 0, PLAINLY_STACKED))


def _by_the_cards(read: Witnesses, radius: Rows, cards: Sequence[Group]) -> Rows:
    """Its size against theirs, and how far it is on one."""
    if not cards:
        return np.zeros((len(read), 3))
    frames = frames_of(np.array([card.seen.outline for card in cards]))
    indexed = any(len(card.stems) for card in cards)
    depth = depth_in(frames, read.places[:, None])
    scale = np.log(radius / (np.median(abs(frames[2])) + 1e-3) / 0.3)
    return np.column_stack(
        [np.full(len(read), 1 + indexed) / 2, scale * 2, np.maximum(1.5 - depth.min(axis=1), 0)]
    )
