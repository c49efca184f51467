"""Work out the light that tokens lie in, and take it out of their colours."""

import numpy as np

from overhand.vision.geometry import Points
from overhand.vision.recognition.looks import Looks

DIMMEST_WHITE = 120.0  # where no card shows it, a dark picture more likely has no white than little light
# How far lamps usually are from white, as logarithms: towards amber or blue, and towards green or violet.
WARMTH, GREENNESS = 0.22, 0.065
PALE = 3.0  # how quickly a duller thing counts for less as a witness of white
# What these count for beside the palest token: cards, the picture's brightest part, and plain white.
PAPER, BRIGHTEST, NEUTRAL = 10.0, 0.2, 0.06
# A darker table round a token is partly shade and partly the table's own pattern.
SHADE, DEEPEST_SHADE = 0.55, 0.4


def in_white_light(looks: Looks) -> Points:
    """The paints, where white is all ones."""
    table = np.log(looks.table.max(axis=1) + 20)
    shade = SHADE * np.clip(table - np.sort(table)[len(table) // 2], -DEEPEST_SHADE, DEEPEST_SHADE)
    paints = looks.paints * np.exp(-shade)[:, None, None, None]
    return np.asarray(paints / _white(paints[:, :, -1].reshape(-1, 3), looks))


def _white(palest: Points, looks: Looks) -> Points:
    """Paper, stripes and white tokens witness it, as far as they are bright and of some lamp's colour."""
    paper, brightest = looks.paper.max(axis=0), looks.brightest.max(axis=0)
    level = max(paper.max(), palest.min(axis=1).max())
    # A black deck's paper is no witness.
    if paper.max() < brightest.max() / 2:
        level = max(level, brightest.max(), DIMMEST_WHITE)
    witnesses = np.vstack([paper, brightest, palest]) + 1
    casts = np.log(witnesses)
    casts -= casts.mean(axis=1, keepdims=True)
    odd = ((casts[:, 2] - casts[:, 0]) / 2 / WARMTH) ** 2 + (casts[:, 1] / GREENNESS) ** 2
    odd[0] = 0
    trust = np.exp(-odd / 2) * np.minimum(witnesses.max(axis=1) / (level + 1), 1) ** PALE
    trust[:2] *= PAPER, BRIGHTEST
    # Many tokens of one pale colour say no more than one does.
    trust[2:] *= trust[2:].max() / (trust[2:].sum() + 1e-30)
    cast = np.exp(trust @ casts / (trust.sum() + NEUTRAL))
    return np.asarray((level + 1) * cast / cast.max())
