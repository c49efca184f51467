"""Sort a picture's tokens into kinds by likeness, and name each kind's colour."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Points
from overhand.vision.recognition.colours import named_apart
from overhand.vision.recognition.light import in_white_light
from overhand.vision.recognition.looks import Looks, measured
from overhand.vision.sighting import SeenCard, SeenToken

_TO_HUE = np.array([[0, -1.155], [-1, 0.577], [1, 0.577]])  # from blue, green and red to a plane round grey
_BODY = np.array([0.6, 0.4, 0])  # of the thirds, from ink to white
# Sheen and stripes change how deep a colour is but not its hue, so depth counts for little beyond this.
GREYISH = 0.22
DARK = 0.3  # a colour much darker than this is mostly noise and reflections
# What these count for beside the rim's hue and lightness. A label is often foil, which mirrors the room.
LABEL, DEPTH = 0.3, 0.5
ALIKE = 0.24  # the distance between traits within which tokens draw together


def sorted_into_kinds(
    pyramid: Pyramid, centres: Points, radii: Points, cards: Sequence[SeenCard]
) -> list[SeenToken]:
    """The tokens at these places, in the same order. The cards show what white looks like."""
    if not len(radii):
        return []
    looks = measured(pyramid, centres, radii, cards)
    tokens = zip(centres.tolist(), radii.tolist(), looks.packed().tolist(), _sorted(looks), strict=True)
    return [
        SeenToken((x, y), radius, colour, tint, group=group, look=tuple(look))
        for (x, y), radius, look, (group, colour, tint) in tokens
    ]


def regrouped(tokens: Sequence[SeenToken]) -> list[SeenToken]:
    """The same tokens, grouped and named afresh against one another, as after merging several readings.

    Tokens that were not measured in a picture have no look to go by, and are left as they are.
    """
    looks = [token.look for token in tokens if token.look]
    found = iter(_sorted(Looks.unpacked(np.array(looks))) if looks else ())
    return [_with(token, *next(found)) if token.look else token for token in tokens]


def _with(token: SeenToken, group: int, colour: str, tint: tuple[float, float, float]) -> SeenToken:
    return replace(token, group=group, colour=colour, tint=tint)


def _sorted(looks: Looks) -> list[tuple[int, str, tuple[float, float, float]]]:
    """Each token's group, colour and tint."""
    paints = in_white_light(looks)
    groups = grouped(traits(paints))
    bodies = np.minimum(_BODY @ paints[:, 1], 1)
    members = groups == np.arange(groups.max() + 1)[:, None]
    names = named_apart((members @ bodies / members.sum(axis=1, keepdims=True)).tolist())
    tints = cv2.cvtColor(bodies[None].astype(np.float32), cv2.COLOR_BGR2Lab)[0].tolist()
    return [(group, names[group], tuple(tint)) for group, tint in zip(groups.tolist(), tints, strict=True)]


def traits(paints: Points) -> Points:
    """A row for each token, such that those of one kind lie close together."""
    bodies = _BODY @ paints
    colours = bodies @ _TO_HUE / (bodies.max(axis=2, keepdims=True) + DARK)
    depths = np.hypot(colours[..., :1], colours[..., 1:])
    hues = colours / np.hypot(depths, GREYISH)
    lightness = np.log(bodies[:, 1].max(axis=1) + DARK / 2)
    return np.column_stack([hues[:, 1], LABEL * hues[:, 0], DEPTH * depths[:, 1], lightness])


def grouped(points: Points) -> Points:
    """Each point's group, numbered as they come.

    Every point moves to the middle of those near it, again and again. So a kind that changes by degrees
    across the table gathers into one, while two kinds with a gap between them stay apart.
    """
    points = points / ALIKE
    for _ in range(5):
        squares = (points * points).sum(axis=1)
        apart = np.minimum(squares[:, None] + squares - 2 * points @ points.T, 6)
        pull = np.exp(-apart * apart)
        points = pull @ points / pull.sum(axis=1, keepdims=True)
    first = (apart < 1).argmax(axis=1)
    return np.unique(first[first], return_inverse=True)[1]
