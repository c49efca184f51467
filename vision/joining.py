"""Gather witnesses into physical cards.

Geometry decides what can be one card, so two copies of a face side by side stay two. Names only settle
the cases that geometry leaves open, as among the corners of a fan.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from overhand.vision.geometry import Points, axes, card_height, cosine, length, on_card, outline_of
from overhand.vision.labels import Shown
from overhand.vision.reader import Witness

# Misfits: below the first, two witnesses are one card whatever they read; above the second, never.
SNUG, LOOSE = 0.5, 1.6
# Where indices are printed, in the card's own frame: the usual place, and the play among makers.
INDEX_PLACE, INDEX_PLAY = np.array([0.78, 0.7]), np.array([0.1, 0.1])


@dataclass
class Group:
    """The witnesses of one physical card."""

    whole: Witness | None = None
    indices: list[Witness] = field(default_factory=list)

    @property
    def outline(self) -> Points:
        if self.whole is not None:
            return self.whole.outline
        centre = np.mean([index.outline.mean(axis=0) for index in self.indices], axis=0)
        return outline_of(centre, *axes(self.indices[0].outline))


def _stem(index: Witness) -> Points:
    assert index.stem is not None
    return index.stem


def _corner(outline: Points, index: Witness) -> tuple[bool, bool]:
    across, down = on_card(outline, _stem(index).mean(axis=0))
    return across > 0, down > 0


def _misfit(outline: Points, index: Witness) -> float:
    """How badly an index sits in a corner of this outline."""
    top, bottom = on_card(outline, _stem(index))
    place = (top + bottom) / 2
    astray = length(np.maximum(np.abs(np.abs(place) - INDEX_PLACE) - INDEX_PLAY, 0) / (0.2, 0.16))
    inwards = axes(outline)[1] * -np.sign(place[1])
    turned = np.arccos(np.clip(cosine(_stem(index)[1] - _stem(index)[0], inwards), -1, 1)) / 0.35
    elsewhere = length(on_card(outline, index.outline.mean(axis=0))) / 0.75
    return float(np.linalg.norm([astray, turned, elsewhere]))


def _agreement(a: Witness, b: Witness) -> float:
    return float(np.sqrt(a.names * b.names).sum())


def _near(a: Witness, b: Witness) -> bool:
    return length(a.outline.mean(axis=0) - b.outline.mean(axis=0)) < 0.6 * card_height(a.outline)


def _admits(group: Group, index: Witness) -> bool:
    outline = group.outline
    return all(_corner(outline, other) != _corner(outline, index) for other in group.indices)


def _onto_wholes(wholes: Sequence[Witness], indices: Sequence[Witness]) -> tuple[list[Group], list[Witness]]:
    groups = [Group(whole) for whole in wholes]
    offers = [
        (misfit - _agreement(whole, index), misfit, g, i)
        for g, whole in enumerate(wholes)
        for i, index in enumerate(indices)
        if whole.shown[Shown.BACK] < 0.5
        and _near(whole, index)
        and (misfit := _misfit(whole.outline, index)) < LOOSE
    ]
    free = dict(enumerate(indices))
    for _, misfit, g, i in sorted(offers):
        group = groups[g]
        if i in free and _admits(group, free[i]):
            agrees = max(_agreement(other, free[i]) for other in group.indices or [wholes[g]]) > 0.1
            if agrees or misfit < (SNUG if group.indices else 2 * SNUG):
                group.indices.append(free.pop(i))
    return groups, list(free.values())


def _with_each_other(indices: Sequence[Witness]) -> list[Group]:
    """Join the corners of cards that are too covered to have an outline of their own."""
    groups = [Group(None, [index]) for index in indices]
    offers = [
        ((_misfit(a.outline, b) + _misfit(b.outline, a)) / 2, i, j)
        for (i, a), (j, b) in combinations(enumerate(indices), 2)
        if _near(a, b) and _agreement(a, b) > 0.3
    ]
    for misfit, i, j in sorted(offers):
        keep, other = groups[i], groups[j]
        if (
            misfit < 1.5 * LOOSE
            and keep is not other
            and all(_admits(keep, index) for index in other.indices)
        ):
            keep.indices += other.indices
            groups = [keep if group is other else group for group in groups]
    return list({id(group): group for group in groups}.values())


def join(wholes: Sequence[Witness], indices: Sequence[Witness]) -> list[Group]:
    groups, loose = _onto_wholes(wholes, indices)
    return groups + _with_each_other(loose)
