"""What the detector thinks may be there, before the reader has checked it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from overhand.vision.geometry import Points, card_height, cosine, length, middle

T = TypeVar("T")
MOST_PROPOSALS = 600  # of each sort: two whole decks with four indices fit
# Proposals nearer than this are one thing: as a share of a stem, a card's height and a token's radius.
STEM_REACH, CARD_REACH, TOKEN_REACH = 0.45, 0.16, 0.7


@dataclass(frozen=True)
class Proposal:
    """A whole card, or an index together with a guess at the card that it is printed on."""

    score: float
    outline: Points
    stem: Points | None = None

    @cached_property
    def height(self) -> float:
        return card_height(self.outline)


@dataclass(frozen=True)
class TokenProposal:
    score: float
    centre: Points
    radius: float


@dataclass(frozen=True)
class Proposals:
    indices: list[Proposal]
    cards: list[Proposal]
    tokens: list[TokenProposal]


def unrepeated(places: Points, reach: Points) -> list[int]:
    """Of things ranked best first, those that are not within reach of a better one of about their size."""
    kept: list[int] = []
    waiting, rows = np.ones(len(places), bool), np.ascontiguousarray(places.T, np.float32)
    while len(kept) < MOST_PROPOSALS and len(places) and waiting[best := int(waiting.argmax())]:
        kept.append(best)
        apart, limit = rows - rows[:, best, None], reach[best]
        waiting &= (np.einsum("ij,ij->j", apart, apart) >= limit**2) | (abs(reach - limit) >= 0.4 * limit)
        waiting[best] = False
    return kept


def merged(looks: Sequence[Proposals]) -> Proposals:
    """One proposal for each thing that several looks saw."""
    indices = sorted((p for look in looks for p in look.indices), key=lambda p: -p.score)
    cards = sorted((p for look in looks for p in look.cards), key=lambda p: -p.score)
    tokens = sorted((p for look in looks for p in look.tokens), key=lambda p: -p.score)
    stems = np.reshape([np.asarray(p.stem) for p in indices], (-1, 4))
    centres, heights = np.array([middle(p.outline) for p in cards]), np.array([p.height for p in cards])
    places, radii = np.array([p.centre for p in tokens]), np.array([p.radius for p in tokens])
    return Proposals(
        [indices[n] for n in unrepeated(stems, np.hypot(*(stems[:, 2:] - stems[:, :2]).T) * STEM_REACH)],
        [cards[n] for n in unrepeated(centres, heights * CARD_REACH)],
        [tokens[n] for n in unrepeated(places, radii * TOKEN_REACH)],
    )


def within(places: Points, others: Points, reach: Points) -> list[list[int]]:
    """For each place, the others that are within its reach. It spares comparing every pair in Python."""
    near = (
        np.square(places.reshape(-1, 1, 2) - others.reshape(1, -1, 2)).sum(axis=2) < reach.reshape(-1, 1) ** 2
    )
    return [row.nonzero()[0].tolist() for row in near]


def distinct(
    candidates: Sequence[T], place: Callable[[T], tuple[Points, float]], same: Callable[[T, T], bool]
) -> list[T]:
    """The first of each group that are one thing. `place` says where it is and how far a twin may be."""
    places = [place(candidate) for candidate in candidates]
    centres, reach = (np.array([it[part] for it in places]) for part in (0, 1))
    kept: dict[int, T] = {}
    for n, near in enumerate(within(centres, centres, reach)):
        if not any(same(candidates[n], kept[other]) for other in near if other in kept):
            kept[n] = candidates[n]
    return list(kept.values())


def same_stem(a: Points, b: Points) -> bool:
    size = max(length(a[1] - a[0]), length(b[1] - b[0]))
    return length(a[0] + a[1] - b[0] - b[1]) / 2 < 0.3 * size and cosine(a[1] - a[0], b[1] - b[0]) > 0.5
