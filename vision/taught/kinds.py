"""Tell a table's own kinds of token apart, from a few pictures of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product

import numpy as np

from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Picture, Points
from overhand.vision.sighting import Sighting
from overhand.vision.taught.token_pictures import described, token_picture

# Other light than at teaching, as logarithms of exposure and warmth. The first is the same light.
_LIGHTS = np.array(list(product((0, -0.6, -0.3, 0.3, 0.6), (0, -0.26, -0.13, 0.13, 0.26))))
_GAINS = np.exp(_LIGHTS[:, :1] + _LIGHTS[:, 1:] * [-1, 0, 1])
_COSTS = np.array([0.5, 1.3])
_UNLIKELY = np.linalg.norm(_LIGHTS * _COSTS, axis=1)
# Distances between descriptions, where opposite colours are about 3 apart.
TOO_ALIKE, SURE, PERHAPS, UNLIKE = 0.6, 0.75, 1.0, 1.4
CLEARLY = 1.2  # how much further the next kind must be
RIVAL = 0.55  # how much further from a kind than its best token in the picture another may be
STRAYING = 2.5  # how much less likely a change of light is between two tokens than between two pictures


@dataclass(frozen=True, eq=False)
class TaughtKind:
    """One picture of a kind, which may have several."""

    name: str
    picture: Picture

    @cached_property
    def looks(self) -> Points:
        return described(self.picture, _GAINS)


def _as_seen(pictures: Sequence[Picture]) -> Points:
    return np.vstack([described(picture, _GAINS[:1]) for picture in pictures])


def alike_sets(pictures: Sequence[Picture]) -> list[list[int]]:
    """The places of these pictures, in sets that could not be taught as different kinds."""
    seen = _as_seen(pictures)
    sets: list[list[int]] = []
    for n, look in enumerate(seen):
        near = (it for it in sets if np.linalg.norm(seen[it] - look, axis=1).min() < TOO_ALIKE)
        if (found := next(near, None)) is None:
            sets.append([n])
        else:
            found.append(n)
    return sets


class Kinds:
    """The kinds of token that are in play."""

    def __init__(self, kinds: Sequence[TaughtKind], usual: str | None = None) -> None:
        """An untaught token counts as the `usual` kind, so a doubt between those two does not matter."""
        self.kinds, self._usual = tuple(kinds), usual
        self._names = list(dict.fromkeys(kind.name for kind in kinds))

    def too_alike(self) -> list[tuple[str, str]]:
        pairs = (
            (a.name, b.name)
            for a, b in combinations(self.kinds, 2)
            if a.name != b.name
            and np.hypot(np.linalg.norm(a.looks - b.looks[0], axis=1), _UNLIKELY).min() < TOO_ALIKE
        )
        return list(dict.fromkeys(pairs))

    def _distances(self, pictures: Sequence[Picture]) -> Points:
        """From each token to each kind. They lie in one light, so each may stray only a little from it."""
        looks, names = (
            np.array([kind.looks for kind in self.kinds]),
            np.array([kind.name for kind in self.kinds]),
        )
        each = np.linalg.norm(looks - _as_seen(pictures)[:, None, None], axis=3)
        lit = np.stack([each[:, names == name].min(axis=1) for name in self._names], axis=1)
        light = (np.minimum(lit.min(axis=1), UNLIKE).sum(axis=0) + _UNLIKELY).argmin()
        straying = STRAYING * np.linalg.norm((_LIGHTS - _LIGHTS[light]) * _COSTS, axis=1)
        return np.asarray(np.hypot(lit, straying).min(axis=2))

    def named(self, pictures: Sequence[Picture]) -> list[tuple[str | None, bool]]:
        """The kind of each of one picture's tokens, if it has one, and whether that is in doubt."""
        distances = self._distances(pictures)
        kinds = distances.argmin(axis=1)
        first, second = np.sort(np.column_stack([distances, np.full(len(kinds), np.inf)]), axis=1)[:, :2].T
        # Where the real thing lies beside it, a token that is much less like the lesson is something else.
        behind = first - np.where(kinds[:, None] == kinds, first, np.inf).min(axis=1)
        untaught = (first > UNLIKE) | (behind > RIVAL)
        marginal = np.where(untaught, first < PERHAPS, first > SURE)
        doubtful = marginal & (np.array(self._names)[kinds] != self._usual)
        doubtful |= ~untaught & (second <= CLEARLY * first)
        return [
            (None if none else self._names[kind], doubt)
            for kind, none, doubt in zip(kinds.tolist(), untaught.tolist(), doubtful.tolist(), strict=True)
        ]

    def reread(self, pyramid: Pyramid, sighting: Sighting) -> Sighting:
        named = self.named([token_picture(pyramid, token) for token in sighting.tokens])
        pairs = zip(sighting.tokens, named, strict=True)
        return replace(
            sighting, tokens=tuple(replace(it, kind=kind, doubtful=doubt) for it, (kind, doubt) in pairs)
        )
