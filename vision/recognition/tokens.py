"""Count each token once, and name the colour of its body."""

import colorsys
import math
from collections.abc import Sequence

import cv2
import numpy as np

from overhand.vision.geometry import Points, card_height, length
from overhand.vision.recognition.crops import Pyramid, outline_view
from overhand.vision.recognition.proposals import TokenProposal, distinct
from overhand.vision.sighting import SeenCard, SeenToken

SIDE = 32
_FROM_MIDDLE = np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2)) / (SIDE / 2)
# A chip's middle is often a label, and any token's very edge is mixed with the table.
BODY = (_FROM_MIDDLE > 0.5) & (_FROM_MIDDLE < 0.85)
# Where each hue ends, in degrees.
HUES = (
    (14, "red"),
    (33, "orange"),
    (68, "yellow"),
    (178, "green"),
    (245, "blue"),
    (318, "purple"),
    (334, "pink"),
)


RADII = (0.05, 0.34)  # in card heights: from a small bead to a large chip
USUAL_RADII = (0.085, 0.27)
ODD_SIZE = 0.2  # how much more score a token needs for each e-fold that its size is from the clearest ones
FAINT = 0.4  # of the threshold
VOUCHING = 2.3  # how far below the threshold a token may be, for each step that its like is above it


def _heights(cards: Sequence[SeenCard]) -> list[float]:
    return [card_height(np.array(card.outline)) for card in cards if card.sure]


def token_sized(
    proposals: Sequence[TokenProposal], cards: Sequence[SeenCard], threshold: float
) -> list[TokenProposal]:
    """The proposals worth the reader's time."""
    hopeful = [token for token in proposals if token.score**0.5 > threshold * FAINT]
    if not (heights := _heights(cards)):
        return hopeful
    return [token for token in hopeful if RADII[0] * min(heights) < token.radius < RADII[1] * max(heights)]


def seen_tokens(
    pyramid: Pyramid, checked: Sequence[TokenProposal], cards: Sequence[SeenCard], threshold: float
) -> tuple[SeenToken, ...]:
    ranked = sorted((token for token in checked if token.score > threshold * FAINT), key=lambda t: -t.score)
    if not ranked or ranked[0].score < threshold:
        return ()
    good = [token for token in ranked if token.score > threshold]
    ranked = [token for token in ranked if not _is_cluster(token, good)]
    white = _white(pyramid, cards)
    single = distinct(ranked, lambda token: (token.centre, 3 * token.radius), _same_token)
    scored = [(token.score, _seen(pyramid, token, white)) for token in single]
    usual = np.median([token.radius for score, token in scored[:5] if score > threshold])
    if heights := _heights(cards):
        usual = np.clip(usual, *np.median(heights) * np.array(USUAL_RADII))
    rated = [(score - ODD_SIZE * abs(math.log(token.radius / usual)), token) for score, token in scored]
    plain = [(VOUCHING * (score - threshold), token) for score, token in rated if score > threshold]
    # Tokens come in sets, so a faint one counts when it is the image of a plain one.
    counted = [
        token
        for score, token in rated
        if any(score + spare > threshold and _alike(token, other) for spare, other in plain)
    ]
    return tuple(sorted(counted, key=lambda token: token.centre[::-1]))


def _is_cluster(token: TokenProposal, others: Sequence[TokenProposal]) -> bool:
    """From afar, a ring of touching tokens looks like one large one."""
    smaller = [other for other in others if other.radius < 0.6 * token.radius]
    return sum(length(other.centre - token.centre) < token.radius for other in smaller) > 1


def _alike(a: SeenToken, b: SeenToken) -> bool:
    return 0.75 < a.radius / b.radius < 1.33 and math.dist(a.tint, b.tint) < 16


def _same_token(a: TokenProposal, b: TokenProposal) -> bool:
    return length(a.centre - b.centre) < 0.75 * max(a.radius, b.radius)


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


def colour_name(blue: float, green: float, red: float) -> str:
    """Each part runs from 0 to 1, where white is all ones."""
    turn, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    hue = turn * 360
    if saturation * value < 0.09 or (value < 0.25 and saturation < 0.6):
        return "black" if value < 0.36 else "grey" if value < 0.62 else "white"
    name = next((name for end, name in HUES if hue < end), "red")
    if name in ("orange", "yellow") and saturation < 0.24:
        return "white" if value > 0.62 else "grey"
    if name == "orange" and value < 0.55:
        return "brown"
    # Pink paint leans to blue. A red that is washed out, or blurred with its stripes, does not.
    if name == "red" and hue > 180 and saturation < 0.42 and value > 0.85:
        return "pink"
    return name


def _seen(pyramid: Pyramid, token: TokenProposal, white: Points) -> SeenToken:
    step = 2 * token.radius / SIDE
    x, y = token.centre.tolist()
    view = np.array([[step, 0, x - step * (SIDE - 1) / 2], [0, step, y - step * (SIDE - 1) / 2], [0, 0, 1]])
    pixels = pyramid.warp(view, (SIDE, SIDE), cv2.BORDER_REPLICATE)[BODY] / white
    body = _body(pixels / max(1, float(_ranked(pixels.max(axis=1), 0.9))))
    lightness, a, b = _lab(body)[0].tolist()
    return SeenToken((x, y), float(token.radius), colour_name(*body), (lightness, a, b))
