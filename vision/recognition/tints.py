"""Measure the colour of each token's body, as it would be under white light."""

from collections.abc import Sequence

import cv2
import numpy as np

from overhand.vision.geometry import Points
from overhand.vision.recognition.crops import Pyramid, outline_view
from overhand.vision.sighting import SeenCard

SIDE = 32
_FROM_MIDDLE = np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2)) / (SIDE / 2)
# A chip's middle is often a label, and any token's very edge is mixed with the table.
BODY = (_FROM_MIDDLE > 0.5) & (_FROM_MIDDLE < 0.85)


def tints(pyramid: Pyramid, centres: Points, radii: Points, cards: Sequence[SeenCard]) -> Points:
    """One row of CIELAB for each token."""
    white = _white(pyramid, cards)
    return _lab(np.array([_seen(pyramid, *token, white) for token in zip(centres, radii, strict=True)]))


def _white(pyramid: Pyramid, cards: Sequence[SeenCard]) -> Points:
    """What white looks like in this light: the cards' paper, or else a guess from the brightest things."""
    if papers := [pyramid.crop(outline_view(np.array(card.outline))) for card in cards[:8] if card.sure]:
        return _ranked(np.reshape(papers, (-1, 3))[::7], 0.8) + 1.0
    small = cv2.resize(pyramid.level(2), (64, 64), interpolation=cv2.INTER_NEAREST).reshape(-1, 3)
    bright = np.percentile(small, 99, axis=0) + 1
    # The brightest thing may be a yellow table rather than a yellow lamp, so go only part of the way.
    return np.asarray(max(bright.max(), 150) * (bright / bright.max()) ** 0.4)


def _ranked(values: Points, share: float) -> Points:
    """The value, or each column's, that this share lie below: a percentile at a fifth of NumPy's cost."""
    place = round(share * (len(values) - 1))
    return np.asarray(np.partition(values, place, axis=0)[place])


def _lab(colours: Points) -> Points:
    return np.asarray(cv2.cvtColor(colours.astype(np.float32).reshape(1, -1, 3), cv2.COLOR_BGR2Lab)[0])


def _body(pixels: Points) -> Points:
    """The colour that is left without stripes, lettering and highlights, which are white or black."""
    chroma = np.hypot(*_lab(pixels)[:, 1:].T)
    vivid = chroma >= _ranked(chroma, 0.65)
    if _ranked(chroma[vivid], 0.5) > 13:
        return _ranked(pixels[vivid], 0.5)
    return _ranked(pixels, 0.4)


def _seen(pyramid: Pyramid, centre: Points, radius: float, white: Points) -> Points:
    step = 2 * radius / SIDE
    x, y = centre.tolist()
    view = np.array([[step, 0, x - step * (SIDE - 1) / 2], [0, step, y - step * (SIDE - 1) / 2], [0, 0, 1]])
    pixels = pyramid.warp(view, (SIDE, SIDE), cv2.BORDER_REPLICATE)[BODY] / white
    return _body(pixels / max(1, float(_ranked(pixels.max(axis=1), 0.9))))
