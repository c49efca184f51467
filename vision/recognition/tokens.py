"""Count each token once."""

import math
from collections.abc import Sequence

import numpy as np

from overhand.vision.geometry import card_height, length
from overhand.vision.recognition.crops import Pyramid
from overhand.vision.recognition.kinds import regrouped, sorted_into_kinds
from overhand.vision.recognition.proposals import TokenProposal, distinct
from overhand.vision.sighting import SeenCard, SeenToken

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
    single = distinct(ranked, lambda token: (token.centre, 3 * token.radius), _same_token)
    centres, radii = np.array([t.centre for t in single]), np.array([t.radius for t in single])
    seen = sorted_into_kinds(pyramid, centres, radii, cards)
    scored = [(proposal.score, token) for proposal, token in zip(single, seen, strict=True)]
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
    return tuple(regrouped(sorted(counted, key=lambda token: token.centre[::-1])))


def _is_cluster(token: TokenProposal, others: Sequence[TokenProposal]) -> bool:
    """From afar, a ring of touching tokens looks like one large one."""
    smaller = [other for other in others if other.radius < 0.6 * token.radius]
    return sum(length(other.centre - token.centre) < token.radius for other in smaller) > 1


def _alike(a: SeenToken, b: SeenToken) -> bool:
    return 0.75 < a.radius / b.radius < 1.33 and math.dist(a.tint, b.tint) < 16


def _same_token(a: TokenProposal, b: TokenProposal) -> bool:
    return length(a.centre - b.centre) < 0.75 * max(a.radius, b.radius)
