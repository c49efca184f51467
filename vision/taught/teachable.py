"""What a picture offers to be taught: each card, cut out along its edges, and each set of like tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Picture, Points, card_height, shared_area
from overhand.vision.sighting import Outlined, SeenCard, SeenToken, Sighting
from overhand.vision.taught.edges import snapped
from overhand.vision.taught.kinds import alike_sets
from overhand.vision.taught.likeness import upright, view_of
from overhand.vision.taught.rereading import corners
from overhand.vision.taught.shapes import card_shapes
from overhand.vision.taught.token_pictures import token_picture

SMALLEST = 90  # pixels: the height of a card that still shows enough to be taught
CLEAR = 0.5  # how plainly each of its edges must show
MOST_SHAPES = 60
TOO_SMALL = "That card is too small in the picture to be taught: bring the camera closer."
CUT_OFF = "Part of that card is out of the picture: move it in."
OVERLAPPED = "That card overlaps another: lay it apart."
NO_EDGES = "The edges of that card cannot be made out: lay it apart, on a cloth of another colour."


@dataclass(frozen=True, eq=False)
class CardSample:
    seen: Outlined
    picture: Picture
    fault: str = ""  # why it cannot be taught as it lies


@dataclass(frozen=True, eq=False)
class TokenSample:
    tokens: tuple[SeenToken, ...]
    pictures: tuple[Picture, ...]


def card_samples(picture: Picture, sighting: Sighting) -> list[CardSample]:
    """Row by row: the cards that were seen, and anything else of their shape as an unread one."""
    pyramid = Pyramid(picture)
    seen = [
        it
        for it in (*sighting.cards, *sighting.backs)
        if cv2.contourArea(np.array(it.outline, np.float32)) > 100
    ]
    # Of two readings of one card, the one that can be taught is kept, or else the larger.
    found = sorted(
        (_cut_out(pyramid, it) for it in seen), key=lambda it: (bool(it.fault), -card_height(_outline(it)))
    )
    samples: list[CardSample] = []
    for sample in found:
        if not _is_part(_outline(sample), samples):
            samples.append(sample)
    for shape in card_shapes(picture)[:MOST_SHAPES]:
        if not _is_part(shape, samples):
            sample = _cut_out(pyramid, SeenCard(corners(shape), None, False, 0))
            shares = [shared_area(_outline(sample), _outline(it)) for it in samples if not it.fault]
            if not sample.fault and all(max(share) < 0.5 for share in shares):
                samples = [it for it in samples if not _is_part(_outline(it), [sample])] + [sample]
    return _row_by_row([_checked_for_overlap(sample, samples) for sample in samples])


def _outline(sample: CardSample) -> Points:
    return np.array(sample.seen.outline)


def _cut_out(pyramid: Pyramid, seen: Outlined) -> CardSample:
    rough = np.array(seen.outline)
    outline, clear = snapped(pyramid, rough)
    outline = outline if clear > CLEAR else rough
    if outline[:2, 1].sum() > outline[2:, 1].sum():
        outline = np.roll(outline, 2, axis=0)  # to show it the way up that it lies
    # How far each is inside the picture, in card heights.
    room = [min(it.min(), (pyramid.size - it).min()) / card_height(outline) for it in (outline, rough)]
    faults = {
        TOO_SMALL: card_height(outline) < SMALLEST,
        CUT_OFF: room[0] < -0.01 or room[1] < -0.08,
        NO_EDGES: clear <= CLEAR,
    }
    fault = next((text for text, found in faults.items() if found), "")
    return CardSample(replace(seen, outline=corners(outline)), upright(pyramid, view_of(outline)), fault)


def _is_part(outline: Points, samples: Sequence[CardSample]) -> bool:
    return any(shared_area(outline, _outline(it))[0] > 0.85 for it in samples if it.fault != NO_EDGES)


def _checked_for_overlap(sample: CardSample, samples: Sequence[CardSample]) -> CardSample:
    others = (it for it in samples if it is not sample and it.fault != NO_EDGES)
    overlapped = any(shared_area(_outline(sample), _outline(it))[0] > 0.02 for it in others)
    return replace(sample, fault=OVERLAPPED) if overlapped and not sample.fault else sample


def _row_by_row(samples: Sequence[CardSample]) -> list[CardSample]:
    rows: list[list[CardSample]] = []
    for sample in sorted(samples, key=lambda it: it.seen.centre[1]):
        if not rows or sample.seen.centre[1] - rows[-1][0].seen.centre[1] > card_height(_outline(sample)) / 2:
            rows.append([])
        rows[-1].append(sample)
    return [sample for row in rows for sample in sorted(row, key=lambda it: it.seen.centre)]


def token_samples(picture: Picture, sighting: Sighting) -> list[TokenSample]:
    """The picture's groups, from left to right. One is split where a closer look tells its tokens apart."""
    pyramid, tokens, samples = Pyramid(picture), sorted(sighting.tokens, key=lambda it: it.centre), []
    for group in dict.fromkeys(token.group for token in tokens):
        members = [token for token in tokens if token.group == group]
        pictures = [token_picture(pyramid, token) for token in members]
        for places in alike_sets(pictures):
            samples.append(TokenSample(tuple(members[n] for n in places), tuple(pictures[n] for n in places)))
    return samples
