"""Gather witnesses into physical cards.

Geometry decides what can be one card, so two copies of a face stay two, side by side or overlapping.
Names only settle the cases that geometry leaves open, as among the corners of a fan.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations, product

import numpy as np

from overhand.vision.geometry import (
    Points,
    axes,
    card_height,
    cosine,
    cross,
    length,
    middle,
    on_card,
    outline_of,
)
from overhand.vision.recognition.labels import Shown
from overhand.vision.recognition.proposals import within
from overhand.vision.recognition.reader import Witness

# Misfits: below the first, an index belongs to a card whatever it reads; above the second, never.
SNUG, LOOSE = 0.5, 1.6
# Where indices are printed, in the card's own frame: the usual place, and the play among makers.
INDEX_PLACE, INDEX_PLAY = (0.78, 0.7), 0.1
# In card heights: the centres of two cards side by side are further apart than this.
SAME_CENTRE = 0.42
SLANTED_CENTRE = 0.7  # the corners of one slanted card can disagree on its centre by this much
FIRM_OUTLINE = 0.65


@dataclass
class Group:
    """The witnesses of one physical card."""

    whole: Witness | None = None
    indices: list[Witness] = field(default_factory=list)
    suspect: bool = False  # it may be no more than a part of another card
    legible: bool = True

    @property
    def outline(self) -> Points:
        if self.whole is not None:
            return self.whole.outline
        centre = middle(np.array([index.centre for index in self.indices]))
        return outline_of(centre, *axes(self.indices[0].outline))

    @property
    def firmly_outlined(self) -> bool:
        return self.whole is not None and self.whole.joint_score > FIRM_OUTLINE

    @property
    def is_back(self) -> bool:
        return self.whole is not None and self.whole.shown[Shown.BACK] > 0.5


def _stem(index: Witness) -> Points:
    assert index.stem is not None
    return index.stem


def _down(index: Witness) -> Points:
    top, bottom = _stem(index)
    return np.asarray(bottom - top)


def _place(outline: Points, index: Witness) -> Points:
    """Where an index is in a card's own frame."""
    return on_card(outline, index.place)


def _corner(outline: Points, index: Witness) -> list[bool]:
    return [bool(side > 0) for side in _place(outline, index)]


def lies_on(outline: Points, index: Witness) -> bool:
    return bool(np.abs(_place(outline, index)).max() < 1)


def _misfit(outline: Points, index: Witness) -> tuple[float, float]:
    """How badly an index sits in a corner of this outline, and how far off its own idea of the centre is."""
    (x, y), centre = on_card(outline, np.array([index.place, index.centre])).tolist()
    aside, along = (
        max(abs(abs(at) - usual) - INDEX_PLAY, 0) for at, usual in zip((x, y), INDEX_PLACE, strict=True)
    )
    inwards = cosine(_down(index), axes(outline)[1]) * -math.copysign(1, y)
    turned = math.acos(min(max(inwards, -1), 1)) / 0.45
    return math.hypot(aside / 0.2, along / 0.18, turned), math.hypot(*centre) / 0.9


def lies_crosswise(whole: Witness, near: Sequence[Witness]) -> bool:
    """Whether its indices run along its short edges: from a low angle a card looks wider than it is long."""
    across, down = axes(whole.outline)
    if all(abs(cosine(_down(index), down)) > abs(cosine(_down(index), across)) for index in near):
        return False
    on_it = [index for index in near if np.abs(_place(whole.outline, index)).max() < 1.1]
    fitting, turned = (
        sum(_misfit(outline, index)[0] < LOOSE for index in on_it)
        for outline in (whole.outline, np.roll(whole.outline, 1, axis=0))
    )
    return turned > fitting and (turned > 1 or (length(across) > 0.6 * length(down) and not whole.clear))


def indices_near(wholes: Sequence[Witness], indices: Sequence[Witness]) -> list[list[int]]:
    centres, heights = (
        np.array([whole.centre for whole in wholes]),
        np.array([whole.height for whole in wholes]),
    )
    return within(centres, np.array([index.place for index in indices]), 0.85 * heights)


def agreement(a: Witness, b: Witness) -> float:
    return float(np.sqrt(a.names * b.names).sum())


def _centres_apart(a: Points, b: Points) -> float:
    return length(middle(a) - middle(b)) / max(card_height(a), card_height(b))


def _different_corners(a: Witness, b: Witness) -> bool:
    """Whether two indices could be printed on one card: side by side at one end, or at opposite ends."""
    (a_top, a_bottom), (b_top, b_bottom) = _stem(a), _stem(b)
    a_down, b_down, between = a_bottom - a_top, b_bottom - b_top, b_top - a_top
    sizes = length(a_down), length(b_down)
    if cosine(a_down, b_down) < -0.7:
        # From a low angle, the near end is much the larger.
        return max(sizes) < 2.2 * min(sizes) and bool(between @ (a_down - b_down) > 0.6 * sum(sizes) ** 2)
    if max(sizes) > 1.7 * min(sizes):
        return False
    # At one end, each has its card's centre on the side where the other is.
    facing = all(
        cross(down, index.centre - top) * cross(down, towards) > 0
        for index, top, down, towards in ((a, a_top, a_down, between), (b, b_top, b_down, -between))
    )
    return facing and cosine(a_down, b_down) > 0.7 and length(between) > 0.5 * sum(sizes)


def _abreast(a: Witness, b: Witness) -> bool:
    """Whether two indices stand level, parallel and as far apart as those at one end of a card."""
    a_down, b_down = _down(a), _down(b)
    between = _stem(b)[0] - _stem(a)[0]
    level = cosine(a_down, b_down) > 0.99 and abs(cosine(a_down + b_down, between)) < 0.15
    return level and 0.4 < length(between) / max(a.height, b.height) < 0.66


def _onto_wholes(wholes: Sequence[Witness], indices: Sequence[Witness]) -> list[Group]:
    groups = [Group(whole) for whole in wholes]
    near = indices_near(wholes, indices)
    offers = [
        (misfit + elsewhere / 2 - agreement(whole, indices[i]), misfit, elsewhere, g, i)
        for g, whole in enumerate(wholes)
        if not groups[g].is_back
        for i in near[g]
        for misfit, elsewhere in [_misfit(whole.outline, indices[i])]
        if misfit < LOOSE
    ]
    free = dict(enumerate(indices))
    for _, misfit, elsewhere, g, i in sorted(offers):
        group, outline = groups[g], wholes[g].outline
        if i not in free or _corner(outline, free[i]) in [_corner(outline, other) for other in group.indices]:
            continue
        agrees = max(agreement(other, free[i]) for other in group.indices or [wholes[g]]) > 0.1
        # The corner of a card beside this one, or under it, is near its edge but never on it.
        belongs = agrees and (elsewhere < 1 or lies_on(outline, free[i]))
        # An outline across several cards of a fan fits their corners too, but the detector doubts it.
        misread = not free[i].clear or wholes[g].joint_score > FIRM_OUTLINE
        if belongs or (
            misread
            and math.hypot(misfit, elsewhere) < (SNUG if group.indices and free[i].clear else 2 * SNUG)
        ):
            group.indices.append(free.pop(i))
    return groups + [Group(None, [index]) for index in free.values()]


def _shows_both_ends(group: Group) -> bool:
    return any(cosine(_down(a), _down(b)) < 0 for a, b in combinations(group.indices, 2))


def _could_be_one(a: Group, b: Group, apart: float) -> bool:
    if not (a.indices and b.indices) or len(a.indices) + len(b.indices) > 4:
        return False
    if apart > SAME_CENTRE and a.firmly_outlined and b.firmly_outlined:
        return False
    pairs = list(product(a.indices, b.indices))
    # Two cards cannot both show both their ends on one spot, however they read.
    on_one_spot = apart < SAME_CENTRE / 2 and _shows_both_ends(a) and _shows_both_ends(b)
    alike = on_one_spot or any(agreement(*pair) > 0.3 for pair in pairs)
    # In a fan, the detector can take a right-hand corner for the left-hand one of a card that is not there.
    fanned = not (a.firmly_outlined or b.firmly_outlined)
    return alike and all(_different_corners(*pair) or (fanned and _abreast(*pair)) for pair in pairs)


def _with_each_other(groups: Sequence[Group]) -> list[Group]:
    """Join the corners of cards that are too covered, curled or slanted for one good outline."""
    outlines = [group.outline for group in groups]
    centres, heights = (
        np.array([middle(it) for it in outlines]),
        np.array([card_height(it) for it in outlines]),
    )
    reached = within(centres, centres, SLANTED_CENTRE * heights)
    near = {(min(i, j), max(i, j)) for i, others in enumerate(reached) for j in others if i != j}
    owner = list(groups)
    for apart, i, j in sorted((_centres_apart(outlines[i], outlines[j]), i, j) for i, j in near):
        keep, other = owner[i], owner[j]
        if keep is not other and _could_be_one(keep, other, apart):
            keep.indices += other.indices
            keep.whole = max(
                filter(None, (keep.whole, other.whole)), key=lambda w: w.joint_score, default=None
            )
            owner = [keep if group is other else group for group in owner]
    return list({id(group): group for group in owner}.values())


def join(wholes: Sequence[Witness], indices: Sequence[Witness]) -> list[Group]:
    # Corners that have been joined place their card better, so a second round finds more.
    return _with_each_other(_with_each_other(_onto_wholes(wholes, indices)))
