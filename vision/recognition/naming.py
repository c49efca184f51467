"""Let a card's witnesses vote on its name, and say whether that can be trusted."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from overhand.engine.cards import JOKER, Face, parse_card
from overhand.vision.geometry import Points
from overhand.vision.recognition.joining import Group
from overhand.vision.recognition.labels import RANKS, SUITS, Shown
from overhand.vision.sighting import Point, SeenCard

NAMES = tuple(parse_card(rank + suit) for rank in RANKS for suit in SUITS)
RULED_OUT = 2e-4
UNREADABLE, CONVINCED = 0.3, 0.96
BLACK = [SUITS.index("S"), SUITS.index("C")]
MISTAKEN = 0.1  # the least odds that one black suit is really the other, where the print is not legible


def corners(outline: Points) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in outline.tolist())


def _vote(group: Group) -> NDArray[Any]:
    """The probability of each name. No witness can rule a name out alone."""
    # Corners of one card share a typeface and a light, so they are not independent.
    weight = max(len(group.indices), 1) ** -0.4
    evidence = sum((weight * np.log(index.names + 1e-5) for index in group.indices), np.zeros((13, 4)))
    if group.whole is not None:
        evidence += 0.6 * np.log(group.whole.names + 1e-3)
    odds = np.exp(evidence - evidence.max())
    if not group.legible:
        odds[:, BLACK] += MISTAKEN * odds[:, BLACK[::-1]]
    return np.asarray(odds.ravel() / odds.sum())


def _disputed(group: Group, best: int) -> bool:
    """Whether a witness reads otherwise, or none is convinced: several guesses make no certainty."""
    if not any(it.names.flat[best] > CONVINCED for it in (*group.indices, group.whole) if it):
        return True
    if any(index.names.flat[best] < 0.02 for index in group.indices if index.belief > 0.9):
        return True
    body_objects = group.whole is not None and group.firmly_outlined and group.whole.names.flat[best] < 0.1
    return body_objects and any(index.names.flat[best] < 0.99 for index in group.indices)


def name(group: Group, sure_from: float) -> SeenCard:
    outline, whole = corners(group.outline), group.whole
    joker = 0.0 if whole is None else float(whole.shown[Shown.JOKER])
    plain = max((float(index.shown[Shown.INDEX]) for index in group.indices), default=0.0)
    chances = _vote(group)
    ranked = np.argsort(-chances)
    readings: tuple[Face, ...] = tuple(NAMES[n] for n in ranked if chances[n] > RULED_OUT)
    if joker > max(0.5, plain):
        sure = joker > sure_from and not group.indices
        return SeenCard(outline, JOKER, sure, joker, () if sure else readings)
    best = int(ranked[0])
    if chances[best] < UNREADABLE or (
        whole is not None and whole.shown[Shown.STRANGE_FACE] > max(0.5, plain)
    ):
        return SeenCard(outline, None, False, 0.0)
    confidence = float(chances[best]) * (plain if group.indices and not group.suspect else 0.5)
    disputed = _disputed(group, best)
    sure = confidence >= sure_from and not disputed
    if plain < sure_from or disputed or group.suspect:
        # The doubt is about the witnesses themselves, so the vote rules nothing out.
        readings = tuple(NAMES[n] for n in ranked)
    return SeenCard(
        outline,
        readings[0],
        sure,
        confidence,
        readings[1:] if sure else tuple(NAMES[n] for n in ranked[1 : max(len(readings), 2)]),
    )
