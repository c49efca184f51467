"""Cards, backs and tokens, treated alike as things that lie somewhere."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from overhand.engine.cards import JOKER
from overhand.vision.geometry import Points, card_height, project
from overhand.vision.sighting import Outlined, SeenCard, SeenToken, Sighting

Thing: TypeAlias = Outlined | SeenToken
_OCTAGON = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(8) * np.pi / 4])


@dataclass(frozen=True)
class Tracked:
    """A thing, and the id that it keeps while it lies there."""

    id: str
    thing: Thing
    under: str | None = None  # the id of the piece that lies on it
    may_be_gone: bool = False  # it may have been swapped for that piece


def things_in(sighting: Sighting) -> list[Thing]:
    return [*sighting.cards, *sighting.backs, *sighting.tokens]


def sighting_of(things: Iterable[Thing]) -> Sighting:
    ordered = sorted(things, key=lambda thing: thing.centre[::-1])
    return Sighting(
        tuple(thing for thing in ordered if isinstance(thing, SeenCard)),
        tuple(thing for thing in ordered if type(thing) is Outlined),
        tuple(thing for thing in ordered if isinstance(thing, SeenToken)),
    )


def outline(thing: Thing, size: float = 1) -> Points:
    """The thing's edge in the picture, or that of the same thing at another size."""
    if isinstance(thing, SeenToken):
        return np.asarray(thing.centre + _OCTAGON * thing.radius * size)
    corners = np.array(thing.outline)
    return corners if size == 1 else corners * size + corners.sum(axis=0) * (1 - size) / len(corners)


def height(thing: Thing) -> float:
    return 2 * thing.radius if isinstance(thing, SeenToken) else card_height(np.array(thing.outline))


def is_token(thing: Thing) -> bool:
    return isinstance(thing, SeenToken)


def is_back(thing: Thing) -> bool:
    return not isinstance(thing, SeenCard | SeenToken)


def is_nameless(thing: Thing) -> bool:
    """So is a doubtful joker, since any picture can pass for one."""
    return is_back(thing) or (isinstance(thing, SeenCard) and thing.card in (None, JOKER) and not thing.sure)


def is_sure(thing: Thing) -> bool:
    return isinstance(thing, SeenCard | SeenToken) and thing.sure


def is_sure_card(thing: Thing) -> bool:
    return isinstance(thing, SeenCard) and thing.sure


def shifted(thing: Thing, matrix: Points) -> Thing:
    if isinstance(thing, SeenToken):
        x, y = project(matrix, np.array(thing.centre)).tolist()
        return replace(thing, centre=(x, y), radius=thing.radius * float(np.hypot(*matrix[0, :2])))
    corners = project(matrix, np.array(thing.outline))
    # An outline runs clockwise, in a mirror too.
    corners = corners[[1, 0, 3, 2]] if np.linalg.det(matrix) < 0 else corners
    return replace(thing, outline=tuple((x, y) for x, y in corners.tolist()))


def look_alike(a: Thing, b: Thing) -> bool:
    if isinstance(a, SeenCard) and isinstance(b, SeenCard):
        return a.card == b.card
    if isinstance(a, SeenToken) and isinstance(b, SeenToken):
        return a.colour == b.colour
    return type(a) is type(b)
