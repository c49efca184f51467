"""Choose the scales at which to look: two cheap looks tell how large the cards are, and the rest follows."""

from math import log
from statistics import median_high

import numpy as np

from overhand.vision.recognition.crops import Pyramid
from overhand.vision.recognition.detector import Detector
from overhand.vision.recognition.proposals import Proposal, Proposals, merged

FIRST_LOOKS = (192, 512)  # long sides that between them catch a card from 1/16 of the picture to all of it
LAST_RESORT = 1400
LONGEST_SIDE, MOST_ENLARGED = 2880, 2.2
MOST_LOOKS = 6
LIKELY, CONVINCING = 0.4, 0.7  # scores from which a proposal steers the search, and does so at any size
CLEAR_TOKEN, SETTLING = 0.6, 0.75
TOKEN_RADIUS = 0.16  # in card heights
# How far a look may be from the best scale for a thing, as a logarithm.
CARD_PLAY, TOKEN_PLAY, TOKEN_PLAY_BY_CARDS = 0.4, 0.3, 0.55
SIZES_ON_ONE_TABLE = 2.4
OUTNUMBERED = 6  # likely proposals to each convincing one


def search(
    detector: Detector, pyramid: Pyramid, best_height: float, expected_height: float | None
) -> Proposals:
    """`best_height` is the card height at which the detector works best."""
    side = max(pyramid.level(0).shape[:2])
    largest = min(LONGEST_SIDE / side, MOST_ENLARGED)
    first = [best_height / expected_height] if expected_height else [look / side for look in FIRST_LOOKS]
    looks = {scale: detector.look(pyramid, scale) for scale in {min(scale, largest) for scale in first}}
    while True:
        everything = merged(list(looks.values()))
        found = _of_one_size(everything)
        sizes = _sizes(everything if _outnumbered(everything) else found)
        wishes = [(min(best_height / height, largest), play) for height, play in sizes]
        unmet = [scale for scale, play in wishes if all(abs(log(scale / tried)) > play for tried in looks)]
        closest = min(LAST_RESORT / side, largest)
        if not (unmet or expected_height or _settled(found)) and log(closest / max(looks)) > CARD_PLAY:
            unmet = [closest]
        if not unmet or len(looks) == MOST_LOOKS:
            return found
        looks[median_high(unmet)] = detector.look(pyramid, median_high(unmet))


def _usual_height(found: Proposals) -> float | None:
    convincing = [p.height for p in found.indices + found.cards if p.score > CONVINCING]
    return float(np.median(convincing)) if convincing else None


def _settled(found: Proposals) -> bool:
    """Whether anything tells the table's scale. A lone outline or token may be a heap of tiny cards."""
    return any(index.score > SETTLING for index in found.indices) or _has_clear_tokens(found)


def _has_clear_tokens(found: Proposals) -> bool:
    return sum(token.score > CLEAR_TOKEN for token in found.tokens) > 2


def _outnumbered(found: Proposals) -> bool:
    """From afar, a block of small cards can pass for one large one, and must not hide them."""
    scores = [p.score for p in found.indices + found.cards if p.score > LIKELY]
    return len(scores) > OUTNUMBERED * sum(score > CONVINCING for score in scores)


def _of_one_size(found: Proposals) -> Proposals:
    """Without the faint proposals that are far larger or smaller than the cards on this table."""
    usual = _usual_height(found)
    if usual is None:
        return found

    def fits(proposal: Proposal) -> bool:
        return proposal.score > CONVINCING or abs(log(proposal.height / usual)) < log(SIZES_ON_ONE_TABLE)

    return Proposals([*filter(fits, found.indices)], [*filter(fits, found.cards)], found.tokens)


def _sizes(found: Proposals) -> list[tuple[float, float]]:
    """The card heights that the likely things call for, each with its play."""
    sizes = [(p.height, CARD_PLAY) for p in found.indices + found.cards if p.score > LIKELY]
    # Only the clearest: following the specks in a carpet would bring the search ever closer.
    tokens = [token.radius / TOKEN_RADIUS for token in found.tokens[:5] if token.score > LIKELY]
    if tokens and _usual_height(found) is None:
        sizes.append((median_high(tokens), TOKEN_PLAY))
    elif _has_clear_tokens(found):
        # A look that suits the cards suits most tokens that could lie beside them.
        sizes.append((median_high(tokens), TOKEN_PLAY_BY_CARDS))
    return sizes
