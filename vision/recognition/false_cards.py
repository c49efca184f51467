"""Drop the cards and backs that geometry rules out: doubles, things of another size, and stacks."""

from collections.abc import Sequence

import numpy as np

from overhand.vision.crops import ASPECT
from overhand.vision.geometry import depth_in, frames_of, in_frame, shared_area, spots
from overhand.vision.recognition.naming import Group
from overhand.vision.recognition.slant import Slant
from overhand.vision.sighting import SeenCard, SeenToken

ONE_PLACE = 0.5  # of the weaker one's outline, which is often a guess, that the stronger covers
EDGE = 1.25  # in a card's frame: how far outside its outline its own index can seem to be
TAKEN = 0.7  # and how near to one of its indices another is in the same corner
# As logarithms: how far a side may be from a card's, and how much further for each card length from one.
MISFIT, PERSPECTIVE = 0.25, 0.05


def slant_of(groups: Sequence[Group]) -> Slant | None:
    """What the sure cards tell, if there are any."""
    outlines = [it.seen.outline for it in groups if it.outlined and it.is_sure]
    return Slant(frames_of(np.array(outlines))) if outlines else None


def without_doubles(groups: Sequence[Group]) -> list[Group]:
    """`groups` are in order of strength."""
    if len(groups) < 2:
        return list(groups)
    frames = frames_of(np.array([it.seen.outline for it in groups]))
    on_stronger = np.tril(depth_in(frames, frames[0, :, None]) < 1, -1)
    doubles = {
        weaker
        for weaker, stronger in np.argwhere(on_stronger).tolist()
        if _is_corners_of(groups[weaker], groups[stronger])
    }
    return [it for n, it in enumerate(groups) if n not in doubles]


def _is_corners_of(part: Group, whole: Group) -> bool:
    """A card that lies under another shows its index beside that one, never in a free corner of it."""
    if not (isinstance(part.seen, SeenCard) and isinstance(whole.seen, SeenCard)):
        return False
    if part.is_sure or not len(part.stems) or part.seen.card != whole.seen.card:
        return False
    frame = frames_of(whole.outline)
    places, taken = (in_frame(frame, spots(it.stems).mean(axis=1)) for it in (part, whole))
    return bool(
        np.maximum(abs(places.real), abs(places.imag)).min() < EDGE
        and abs(places[:, None] - taken).min(initial=TAKEN) >= TAKEN
        and shared_area(part.outline, whole.outline)[0] > ONE_PLACE
    )


def without_misfits(groups: Sequence[Group], slant: Slant | None) -> list[Group]:
    """A game's own cards may be of any size, so what both networks are convinced of stays."""
    doubted = [n for n, it in enumerate(groups) if not (it.convincing or it.is_named)]
    if slant is None or not doubted:
        return list(groups)
    frames = frames_of(np.array([groups[n].seen.outline for n in doubted]))
    sides = np.sort(slant.lengths(frames[0], 2 * frames[1:]), axis=0)
    misfit = abs(np.log(sides / [[ASPECT], [1]])).max(axis=0)
    false = set(np.compress(misfit > MISFIT + PERSPECTIVE * slant.remoteness(frames[0]), doubted).tolist())
    return [it for n, it in enumerate(groups) if n not in false]


def without_stacks(groups: Sequence[Group], tokens: Sequence[SeenToken]) -> list[Group]:
    """A stack of printed chips can pass for a joker or a back. A token on a card is far smaller than it."""

    def is_token(group: Group) -> bool:
        centre, across, down = frames_of(group.outline)
        least = ONE_PLACE * 4 * abs(across * down)
        return any(
            abs(complex(*it.centre) - centre) < it.radius and np.pi * it.radius**2 > least for it in tokens
        )

    return [it for it in groups if it.convincing or it.is_named or not is_token(it)]
