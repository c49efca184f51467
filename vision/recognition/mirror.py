"""Notice a picture that is flipped left to right, as many webcams and virtual cameras give it."""

import math
from dataclasses import replace
from typing import TypeVar

from overhand.vision.recognition import labels
from overhand.vision.recognition.labels import Found
from overhand.vision.recognition.reader import Witnesses
from overhand.vision.sighting import Outlined, Point, Sighting

Card = TypeVar("Card", bound=Outlined)
MIRRORED = 4.0  # the log odds from which the picture is read again in a mirror
_UNINFORMED = math.log(labels.MIRRORED_SHARE / (1 - labels.MIRRORED_SHARE))


def mirror_evidence(read: Witnesses) -> float:
    """Log odds. An A or an 8 looks the same in a mirror, and adds nothing either way."""
    weights = read.beliefs * read.scores * (read.sorts == Found.INDEX)
    return float(weights @ (read.logits[:, labels.MIRRORED] - _UNINFORMED))


def flipped_back(sighting: Sighting, width: int) -> Sighting:
    """What was read in the mirror, placed in the picture as it was given."""

    def across(point: Point) -> Point:
        return width - 1 - point[0], point[1]

    def turned(card: Card) -> Card:
        return replace(card, outline=tuple(across(card.outline[corner]) for corner in (1, 0, 3, 2)))

    return Sighting(
        tuple(replace(turned(card), mirrored=True) for card in sighting.cards),
        tuple(map(turned, sighting.backs)),
        tuple(replace(token, centre=across(token.centre)) for token in sighting.tokens),
        tuple(tuple(map(across, hand)) for hand in sighting.hands),
    )
