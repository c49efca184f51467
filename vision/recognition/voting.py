"""Let the witnesses of each card vote on its name."""

from dataclasses import dataclass

import numpy as np

from overhand.vision import letters
from overhand.vision.recognition.labels import GLYPHS, RANKS, SUITS, Found, Shown
from overhand.vision.recognition.proposals import Rows
from overhand.vision.recognition.reader import Witnesses, softmax


def meaning_of(glyph: str) -> tuple[str, ...]:
    """The ranks that it may stand for. A letter that differs from deck to deck is an answer of its own."""
    return tuple(sorted({deck[glyph] for deck in letters.MEANINGS.values() if glyph in deck})) or (glyph,)


_MEANT = [meaning_of(glyph) for glyph in GLYPHS]
MEANINGS = list(dict.fromkeys(_MEANT))
_BY_INDEX = np.array([[meant == meaning for meaning in MEANINGS] for meant in _MEANT], float)
# Every maker draws the courts differently, so a card's body says only that it is one.
_COURT = np.array([meaning[0] in RANKS[-3:] for meaning in MEANINGS], float)
_BY_BODY = np.where((_BY_INDEX @ _COURT)[:, None], _COURT / _COURT.sum(), _BY_INDEX)
# Nor are its pips large enough in a crop to say much more than their colour.
_BY_PIPS = 0.6 * np.eye(4) + 0.2 * np.array([[(a in "HD") == (b in "HD") for a in SUITS] for b in SUITS])
DISPUTED = 1e-3  # the chance that a body gives a rank which it rules out


def suit_chances(read: Witnesses) -> Rows:
    return np.where((read.sorts == Found.INDEX)[:, None], read.suits, read.suits @ _BY_PIPS)


def rank_chances(read: Witnesses) -> Rows:
    """Each witness's probability of each of the `MEANINGS`."""
    return np.where((read.sorts == Found.INDEX)[:, None], read.glyphs @ _BY_INDEX, read.glyphs @ _BY_BODY)


@dataclass(frozen=True)
class Votes:
    """For each card, the probability of each answer."""

    ranks: Rows
    suits: Rows
    glyphs: Rows
    surety: Rows  # the most that a judge may believe in the winning name
    disputed: Rows  # whether the body shows another number of pips than the winning rank has


def vote(read: Witnesses, members: Rows) -> Votes:
    """No witness can rule a name out alone."""
    indices, bodies = (members * read.beliefs * (read.sorts == sort) for sort in (Found.INDEX, Found.FACE))
    # Corners of one card share a typeface and a light, so they are not independent.
    corners = np.maximum(indices.sum(axis=1, keepdims=True), 1)
    indices /= corners**0.4
    bodies *= 0.6 / np.maximum(bodies.sum(axis=1, keepdims=True), 1)

    def counted(says: Rows, chances: Rows) -> Rows:
        return softmax(says @ np.log(chances + 1e-5) + bodies @ np.log(chances + 1e-3))

    ranks, suits = counted(indices, rank_chances(read)), suit_chances(read)
    # A blur turns all of a card's spades into clubs alike.
    surety = ranks.max(axis=1) * counted(indices / corners**0.45, suits).max(axis=1)
    glyphs = softmax(indices @ np.log(read.glyphs + 1e-5))
    backing = rank_chances(read).T[ranks.argmax(axis=1)]
    disputed = ((bodies > 0) & (read.shown[:, Shown.FACE] > 0.9) & (backing < DISPUTED)).any(axis=1)
    return Votes(ranks, counted(indices, suits), glyphs, surety, disputed)
