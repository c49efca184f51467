"""From the judge's verdict on each candidate to the cards on the table."""

from dataclasses import dataclass, replace

import numpy as np

from overhand.engine.cards import JOKER, Card, parse_card
from overhand.vision.geometry import Points
from overhand.vision.letters import decks_with
from overhand.vision.recognition.candidates import Candidates, Verdict
from overhand.vision.recognition.labels import GLYPHS, RANKS, SUITS, Found
from overhand.vision.recognition.manifest import Thresholds
from overhand.vision.recognition.printing import plain, vouched_for
from overhand.vision.recognition.proposals import Rows
from overhand.vision.recognition.reader import CLEAR, Witnesses
from overhand.vision.recognition.search import CONVINCING
from overhand.vision.recognition.voting import MEANINGS
from overhand.vision.sighting import Outlined, Point, SeenCard

NAMES = tuple(parse_card(rank + suit) for rank in RANKS for suit in SUITS)
_RANKS = np.array([[(rank in meaning) / len(meaning) for rank in RANKS] for meaning in MEANINGS])
_LETTERS = [glyph if decks_with(glyph) else None for glyph in GLYPHS]
RULED_OUT = 2e-4
UNREADABLE = 0.3
UNVOUCHED = 0.2  # the most doubt that the judge may have of a nameless outline which both networks doubt
PLAINLY_A_CARD = 0.95  # the reader's belief without which a face with no name is only some print
# An index's length in pixels, and its sharpness, below which a spade can be just like a club.
LEGIBLE, BLURRED = 13, 0.61
_BLACK = np.array([suit in "SC" for suit in SUITS])


@dataclass(frozen=True)
class Group:
    """One physical card, and what was found of it."""

    seen: Outlined  # a SeenCard, unless it lies face down
    stems: Points  # of its indices
    outlined: bool  # whether the whole of it was found too, or its outline is a guess
    convincing: bool  # whether it has a plain index, or both networks are convinced of its outline

    @property
    def outline(self) -> Points:
        return np.array(self.seen.outline)

    @property
    def is_back(self) -> bool:
        return not isinstance(self.seen, SeenCard)

    @property
    def is_named(self) -> bool:
        """Whether it was read as a rank and a suit."""
        return isinstance(self.seen, SeenCard) and isinstance(self.seen.card, Card)

    @property
    def is_sure(self) -> bool:
        return isinstance(self.seen, SeenCard) and self.seen.sure


def corners(outline: Points) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in outline.tolist())


def named(read: Witnesses, found: Candidates, verdicts: Rows, thresholds: Thresholds) -> list[Group]:
    """`verdicts` holds each candidate's probability of each `Verdict`."""
    votes, indices = found.votes, found.members & (read.sorts == Found.INDEX)
    names = ((votes.ranks @ _RANKS)[:, :, None] * votes.suits[:, None]).reshape(-1, len(NAMES))
    letters = [_LETTERS[it.argmax()] if it.max() > thresholds.sure else None for it in votes.glyphs]
    outlined = (found.members & ~indices).any(axis=1).tolist()
    caps, groups = votes.surety.tolist(), []
    vouched = found.members @ vouched_for(read)
    beliefs = (found.members * read.beliefs).max(axis=1, initial=0)
    convincing = (
        found.members @ (plain(read) | ((read.beliefs > CLEAR) & (read.scores > CONVINCING)))
    ).tolist()
    legible = (abs(read.downs) > LEGIBLE) & ((read.sharpness > BLURRED) | ~_BLACK[read.suits.argmax(axis=1)])
    proven = (indices @ legible & ~found.twinned & ~votes.disputed).tolist()
    for n in np.flatnonzero(1 - verdicts[:, Verdict.NO_CARD] > thresholds.accept).tolist():
        stems = read.stems[indices[n]]
        seen = _seen(corners(found.outlines[n]), verdicts[n].tolist(), names[n], caps[n], thresholds.sure)
        if isinstance(seen, SeenCard) and isinstance(seen.card, Card):
            seen = _by_its_index(seen, names[n], letters[n], proven=proven[n])
        elif isinstance(seen, SeenCard) and not seen.card and beliefs[n] < PLAINLY_A_CARD:
            continue
        group = Group(seen, stems, outlined[n], convincing[n])
        if vouched[n] or (group.outlined and (group.is_named or verdicts[n, Verdict.NO_CARD] < UNVOUCHED)):
            groups.append(group)
    return groups


def _seen(
    outline: tuple[Point, ...], verdicts: list[float], names: Rows, cap: float, sure_from: float
) -> Outlined:
    _, right, wrong, joker, back, strange = verdicts
    if back > max(right + wrong, joker, strange):
        return Outlined(outline)
    if joker > max(right + wrong, strange):
        return SeenCard(
            outline, JOKER, joker >= sure_from, joker, () if joker >= sure_from else _ranked(names)
        )
    if strange > right + wrong or names.max() < UNREADABLE:
        return SeenCard(outline, None, False, 0.0)
    right = min(right, cap)
    sure = right >= sure_from
    # Where the judge has more doubt than the vote has, the vote rules nothing out.
    trusted = sure or 1 - right < 2 * (1 - names.max())
    possible = max(int(np.count_nonzero(names > RULED_OUT)), 2 - sure) if trusted else len(NAMES)
    best, *others = _ranked(names, possible)
    return SeenCard(outline, best, sure, right, tuple(others))


def _ranked(names: Rows, most: int = len(NAMES)) -> tuple[Card, ...]:
    return tuple(NAMES[n] for n in np.argsort(-names)[:most].tolist())


def _by_its_index(seen: SeenCard, names: Rows, letter: str | None, *, proven: bool) -> SeenCard:
    """Only its own legible index makes a card sure, and a letter with two meanings waits for its deck."""
    if not proven:
        return replace(seen, sure=False, others=_ranked(names)[1:])
    return replace(seen, sure=seen.sure and bool(names.max() > 0.75), letter=letter if seen.sure else None)
