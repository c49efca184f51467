"""What the two networks' outputs mean. Training and recognition both take the order from here."""

from enum import IntEnum

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")


class Found(IntEnum):
    """The detector's classes."""

    INDEX = 0
    FACE = 1
    BACK = 2
    TOKEN = 3


class Shown(IntEnum):
    """What the reader says a crop shows."""

    NOTHING = 0
    INDEX = 1
    STRANGE_INDEX = 2  # a suit under a letter other than A, J, Q or K
    FACE = 3
    BACK = 4
    JOKER = 5
    STRANGE_FACE = 6  # a face from another game, with no rank or suit
    TOKEN = 7


# The detector's keypoints. An index has its stem, then its card's centre, the corner it is printed in
# and the other corner of that short edge. A card has its centre, then its two half axes with their
# angles doubled and the centre added.
KEYPOINTS = 8
INDEX_POINTS = slice(0, 5)
CARD_POINTS = slice(5, 8)

# The reader's outputs: three sets of logits, then nudges for a stem and for an outline.
READER_OUTPUTS = 37
SHOWN, RANK, SUIT = slice(0, 8), slice(8, 21), slice(21, 25)
STEM_NUDGE, OUTLINE_NUDGE = slice(25, 29), slice(29, 37)
