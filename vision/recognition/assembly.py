"""From proposals to physical cards: check each, join them, and weed out what is no card in play."""

import math
from collections.abc import Sequence
from statistics import median

import numpy as np

from overhand.vision.geometry import Points, axes, card_height, cosine, length, middle, on_card, shared_area
from overhand.vision.recognition.crops import ASPECT, Pyramid
from overhand.vision.recognition.joining import (
    INDEX_PLACE,
    Group,
    agreement,
    indices_near,
    join,
    lies_crosswise,
    lies_on,
)
from overhand.vision.recognition.labels import Shown
from overhand.vision.recognition.legibility import BEYOND_DOUBT, legible
from overhand.vision.recognition.proposals import Proposal, Proposals, distinct, same_stem, within
from overhand.vision.recognition.reader import Reader, Witness
from overhand.vision.recognition.search import SIZES_ON_ONE_TABLE

# The joint score of both networks that a card needs when it has only one witness.
LONE_INDEX, LONE_OUTLINE = 0.35, 0.45
_USUAL_STEM = np.array([[0.03, 0.21], [0.03, -0.19]]) + INDEX_PLACE


def assemble(reader: Reader, pyramid: Pyramid, proposals: Proposals, accept: float) -> list[Group]:
    def believed(witnesses: Sequence[Witness]) -> list[Witness]:
        return sorted((w for w in witnesses if w.belief > accept), key=lambda w: -w.belief - w.score / 2)

    wholes = distinct(believed(reader.cards(pyramid, proposals.cards)), _surroundings, _same_card)
    indices = believed(reader.indices(pyramid, proposals.indices))
    wanting = []
    for n, numbers in enumerate(indices_near(wholes, indices)):
        near = [indices[i] for i in numbers]
        if lies_crosswise(wholes[n], near):
            wholes[n] = _turned(reader, pyramid, wholes[n])
        if (
            sum(it.clear and agreement(wholes[n], it) > 0.5 and lies_on(wholes[n].outline, it) for it in near)
            < 2
        ):
            wanting.append(wholes[n])
    indices += reader.indices(pyramid, _unseen_corners(wanting, indices))
    groups = join(wholes, distinct(believed(indices), _surroundings, _same_index))
    for group in groups:
        if (
            group.whole
            and any(it.names.max() < BEYOND_DOUBT for it in group.indices)
            and _slanted(group.outline)
        ):
            group.indices = reader.straighten(pyramid, group.indices, group.outline)
        group.legible = legible(pyramid, group.indices)
    firm = [card_height(group.outline) for group in groups if _is_firm(group)]
    usual, size = median(firm) if firm else None, pyramid.level(0).shape[1::-1]
    return _unmask(
        [group for group in groups if _is_firm(group) or _stands_alone(group, usual, groups, size)]
    )


def _turned(reader: Reader, pyramid: Pyramid, whole: Witness) -> Witness:
    again = reader.cards(pyramid, [Proposal(whole.score, np.roll(whole.outline, 1, axis=0))])
    return again[0] if again and again[0].belief > 0.9 else whole


def _slanted(outline: Points) -> bool:
    across, down = axes(outline)
    return (
        abs(cosine(across, down)) > 0.25 or abs(math.log(length(across) / length(down) / ASPECT + 1e-9)) > 0.3
    )


def _unmask(groups: Sequence[Group]) -> list[Group]:
    """Drop, or mark as suspect, what may be only a part of a better-seen card."""
    kept: list[Group] = []
    for group in sorted(groups, key=lambda g: -_strength(g) - (g.whole.joint_score if g.whole else 0)):
        if group.indices and not group.firmly_outlined:
            near = [other for other in kept if other.indices and _is_near(group, other)]
            twins = [other for other in near if agreement(other.indices[0], group.indices[0]) > 0.3]
            hosts = [other for other in near if _shows_within(group, other)]
            if any(host is twin for host in hosts for twin in twins) or (hosts and not _is_clear(group)):
                continue
            group.suspect = bool(twins or hosts)
        kept.append(group)
    return kept


def _shows_within(group: Group, other: Group) -> bool:
    """Whether `group` lies on a card that is plainly on top, where no other card could show."""
    on_top = other.firmly_outlined and len(other.indices) > 1
    return on_top and all(lies_on(other.outline, index) for index in group.indices)


def _is_clear(group: Group) -> bool:
    return any(index.clear for index in group.indices)


def _strength(group: Group) -> float:
    return sum(index.joint_score for index in group.indices)


def _is_near(group: Group, other: Group) -> bool:
    return length(group.indices[0].centre - other.indices[0].centre) < other.indices[0].height


def _surroundings(witness: Witness) -> tuple[Points, float]:
    return witness.place, 0.35 * witness.height


def _same_card(a: Witness, b: Witness) -> bool:
    return length(a.centre - b.centre) < 0.25 * b.height and min(shared_area(a.outline, b.outline)) > 0.72


def _same_index(a: Witness, b: Witness) -> bool:
    return (
        length(a.centre - b.centre) < b.height
        and a.stem is not None
        and b.stem is not None
        and same_stem(a.stem, b.stem)
    )


def _usual_stems(outline: Points) -> list[Points]:
    """Where the two indices that every deck has are usually printed."""
    return [middle(outline) + side * _USUAL_STEM @ np.array(axes(outline)) for side in (-1, 1)]


def _unseen_corners(wholes: Sequence[Witness], indices: Sequence[Witness]) -> list[Proposal]:
    """Indices that the detector missed, on cards that it found."""
    faces = [whole for whole in wholes if whole.shown[Shown.FACE] > 0.5]
    usual = [Proposal(0, face.outline, stem) for face in faces for stem in _usual_stems(face.outline)]
    places = np.array([middle(np.asarray(it.stem)) for it in usual])
    seen = within(
        places, np.array([index.place for index in indices]), np.array([0.07 * it.height for it in usual])
    )
    return [proposal for proposal, near in zip(usual, seen, strict=True) if not near]


def _is_firm(group: Group) -> bool:
    """Whether two witnesses that were found apart from each other vouch for this card."""
    witnesses = [*group.indices, *([group.whole] if group.whole else [])]
    return sum(witness.joint_score > 0.1 or witness.belief > 0.98 for witness in witnesses) > 1


def _stands_alone(
    group: Group, usual_height: float | None, groups: Sequence[Group], size: tuple[int, ...]
) -> bool:
    outline = group.outline
    if usual_height and not 1 / SIZES_ON_ONE_TABLE < card_height(outline) / usual_height < SIZES_ON_ONE_TABLE:
        return False
    if _is_clear(group) or _strength(group) > LONE_INDEX:
        return True
    if group.whole is None or group.whole.joint_score < LONE_OUTLINE:
        return False
    named = [other for other in groups if other is not group and other.indices]
    if any(_outlines_again(group, other) for other in named):
        return False
    return group.is_back or _should_show_an_index(outline, [other.outline for other in named], size)


def _outlines_again(lone: Group, named: Group) -> bool:
    """Whether an outline with no index is only a second try at a card that has one."""
    covered, covering = shared_area(lone.outline, named.outline)
    if lone.is_back:
        return covered > 0.9
    holds_its_index = all(lies_on(lone.outline, index) for index in named.indices)
    return covered > 0.65 or covering > 0.85 or (holds_its_index and not named.firmly_outlined)


def _should_show_an_index(outline: Points, others: Sequence[Points], size: tuple[int, ...]) -> bool:
    """False for a card whose indices are out of the picture or under other cards: it is not in play."""
    return any(
        ((stem > 0) & (stem < size)).all()
        and not any((np.abs(on_card(other, stem)).max(axis=1) < 1.05).any() for other in others)
        for stem in _usual_stems(outline)
    )
