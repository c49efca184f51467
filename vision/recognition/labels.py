"""What the two networks' outputs mean. Training and recognition both take the order from here."""

from enum import IntEnum

import numpy as np

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
GLYPHS = (*RANKS, "R", "D", "V", "1", "B", "H", "Kn", "E", "Д", "T")  # what an index may print for its rank


class Found(IntEnum):
    """The detector's classes."""

    INDEX = 0
    FACE = 1
    BACK = 2
    TOKEN = 3
    HAND = 4  # it has no boxes: its score in each cell is a coarse mask of hands, arms and sleeves


class Shown(IntEnum):
    """What the reader says a crop shows."""

    NOTHING = 0
    INDEX = 1
    STRANGE_INDEX = 2  # a suit under a letter that is none of the glyphs
    FACE = 3
    BACK = 4
    JOKER = 5
    STRANGE_FACE = 6  # a face from another game, with no rank or suit
    TOKEN = 7


# Added to those logits: for a crop that was cut round a stem, and for one cut round an outline.
RULED_OUT = np.zeros((2, len(Shown)))
RULED_OUT[0, Shown.FACE : Shown.TOKEN] = RULED_OUT[1, [Shown.INDEX, Shown.STRANGE_INDEX, Shown.TOKEN]] = -100

CELL = 8  # pixels to each of the detector's finest cells; the coarser ones have twice as many

# The detector's keypoints. An index has its stem, then its card's centre, the corner it is printed in
# and the other corner of that short edge. A card has its centre, then its two half axes with their
# angles doubled and the centre added.
KEYPOINTS = 8
INDEX_POINTS = slice(0, 5)
CARD_POINTS = slice(5, 8)

# The reader's outputs: three sets of logits, nudges for a stem and for an outline, and two logits of their
# own. The glyph of a whole card is its rank, whatever letter it prints.
READER_OUTPUTS = 49
SHOWN, GLYPH, SUIT = slice(0, 8), slice(8, 31), slice(31, 35)
RANK = slice(8, 21)
STEM_NUDGE, OUTLINE_NUDGE = slice(35, 39), slice(39, 47)
MIRRORED, STACKED = 47, 48
MIRRORED_SHARE = 0.1  # of the indices in training, which is the odds that the reader starts from
