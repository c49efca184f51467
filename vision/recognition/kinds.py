"""Sort a picture's tokens into kinds by likeness, and name each kind's colour."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from overhand.vision.geometry import Points
from overhand.vision.recognition.colours import colour_name
from overhand.vision.recognition.crops import Pyramid
from overhand.vision.recognition.tints import tints
from overhand.vision.sighting import SeenCard, SeenToken


def sorted_into_kinds(
    pyramid: Pyramid, centres: Points, radii: Points, cards: Sequence[SeenCard]
) -> list[SeenToken]:
    """The tokens at these places, in the same order. The cards show what white looks like."""
    if not len(radii):
        return []
    measured = zip(
        centres.tolist(), radii.tolist(), tints(pyramid, centres, radii, cards).tolist(), strict=True
    )
    return regrouped([SeenToken(tuple(centre), radius, "", tuple(tint)) for centre, radius, tint in measured])


def regrouped(tokens: Sequence[SeenToken]) -> list[SeenToken]:
    """The same tokens, grouped and named afresh from their tints, as after merging readings."""
    if not tokens:
        return []
    paints = cv2.cvtColor(np.array([[token.tint for token in tokens]], np.float32), cv2.COLOR_Lab2BGR)[0]
    names = [colour_name(*paint) for paint in paints.tolist()]
    groups = list(dict.fromkeys(names))
    return [
        replace(it, colour=name, group=groups.index(name)) for it, name in zip(tokens, names, strict=True)
    ]
