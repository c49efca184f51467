"""Lay out, for the judge, all that speaks for and against each gathering of witnesses being a card."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from overhand.vision.geometry import Points, Spots, depth_in, frames_of, points_at
from overhand.vision.recognition.joining import BARRED, NEVER, join
from overhand.vision.recognition.judges import evidence, odds
from overhand.vision.recognition.labels import Found
from overhand.vision.recognition.proposals import Rows
from overhand.vision.recognition.reader import Witnesses
from overhand.vision.recognition.search import LIKELY, card_heights
from overhand.vision.recognition.voting import Votes, rank_chances, suit_chances, vote

# In a card's frame: the two corners in which every deck has an index, the other two, and the middle.
_PROBES = np.array([-0.8 - 0.7j, 0.8 + 0.7j, 0.8 - 0.7j, -0.8 + 0.7j, 0])
AMPLE = 150  # pixels, past which a witness is no clearer for being larger


class Verdict(IntEnum):
    """The card judge's answers."""

    NO_CARD = 0  # or one that is counted already, or that shows too little of itself to be in play
    AS_NAMED = 1
    MISNAMED = 2
    JOKER = 3
    BACK = 4
    STRANGE = 5


@dataclass(frozen=True)
class Candidates:
    """The strongest comes first."""

    members: Rows  # whether each witness is of each candidate
    outlines: Points
    votes: Votes
    twinned: Rows  # whether it may be another corner of a stronger candidate with the same name
    cases: Rows


def candidates(
    read: Witnesses, own: Rows, affinity: Rows, tokens: Witnesses, size: tuple[int, int]
) -> Candidates:
    """`read` is in order of strength, and `own` are its traits."""
    members = join(affinity)
    members = members[np.argsort(-(members @ read.strengths))]
    votes, index = vote(read, members), read.sorts == Found.INDEX
    rank, suit = votes.ranks.argmax(axis=1), votes.suits.argmax(axis=1)
    # For each candidate and witness, how far that witness bears out the name.
    backing = rank_chances(read).T[rank], suit_chances(read).T[suit]
    rows, indices = np.arange(len(members)), members & index
    speakers = []
    for among in (members & ~index, indices, indices & (indices.cumsum(axis=1) > 1)):
        best = among.argmax(axis=1)
        said = [np.ones(len(rows)), own[best, 1:], *(odds(it[rows, best]) for it in backing)]
        speakers.append(
            np.column_stack([*said, np.log(abs(read.downs[best]).clip(1, AMPLE) / 30)])
            * among.any(axis=1)[:, None]
        )
    outlines = _outlines(read, members)
    frames, lead, owners = frames_of(outlines), members.argmax(axis=1), members.argmax(axis=0)
    # The witnesses of stronger candidates, and of those that this one could be a part of.
    earlier = np.tri(len(rows), k=-1, dtype=bool)[:, owners]
    theirs = earlier & ~((affinity[lead] < BARRED) @ members.T)[:, owners]
    apart = abs(read.places - read.places[lead, None])
    namesakes = theirs & index & (backing[0] * backing[1] > 0.3)
    twins = np.where(namesakes, apart, np.inf).min(axis=1) / (2 * abs(frames[2]) + 1e-3)
    outlined = (members & ~index & (read.scores > LIKELY)).any(axis=1)
    credible = np.where(members & (read.beliefs > 0.5), backing[0] * backing[1], 1)
    cases = evidence(
        *speakers,
        indices.sum(axis=1) / 2,
        members @ read.strengths / 3,
        odds(votes.ranks.max(axis=1)),
        odds(votes.suits.max(axis=1)),
        odds(np.where(index, credible, 1).min(axis=1)),
        np.minimum(twins, 3),
        np.where(theirs, affinity[lead], NEVER).max(axis=1) / 5,
        np.minimum(np.where(earlier & index, apart, np.inf).min(axis=1) / (abs(read.downs[lead]) + 1e-3), 1)
        * 3,
        _among_the_others(read, members, frames, size),
        _by_the_tokens(frames, tokens),
    )
    return Candidates(members, outlines, votes, (twins < 2) & ~outlined, cases)


def _by_the_tokens(frames: Spots, tokens: Witnesses) -> Rows:
    """A board with its stones on it is not a card with its pips, and a cube is not a small plain back."""
    centres, _, downs = frames
    heights, merit = 2 * abs(downs)[:, None] + 1e-3, tokens.beliefs * tokens.scores
    scale = np.log(heights / card_heights(tokens)) @ merit**3 / max(np.sum(merit**3), 1)
    alike = (abs(tokens.places - centres[:, None]) < heights / 3) & (tokens.heights > heights * 0.6)
    return np.column_stack([scale, 2 * (alike * merit).max(axis=1, initial=0)])


def _outlines(read: Witnesses, members: Rows) -> Points:
    """The whole card's best outline, or else its best index's, centred where all its indices say."""
    wholes = members & (read.sorts == Found.FACE)
    outlined, best = wholes.any(axis=1), members.argmax(axis=1)
    shift = members @ read.frames[0] / members.sum(axis=1) - read.frames[0, best]
    guessed: Points = read.outlines[best] + points_at(shift)[:, None]
    guessed[outlined] = read.outlines[wholes.argmax(axis=1)[outlined]]
    return guessed


def _among_the_others(read: Witnesses, members: Rows, frames: Spots, size: tuple[int, int]) -> Rows:
    """Whether each may be only a part of a stronger one, buried, out of the picture or out of scale."""
    strength = members @ read.strengths
    heights, stronger = abs(frames[2]) + 1e-3, np.tri(len(members), k=-1, dtype=bool)
    lead = members.argmax(axis=1)
    probes = frames[0, :, None] + frames[1, :, None] * _PROBES.real + frames[2, :, None] * _PROBES.imag
    probes = np.column_stack([probes, read.places[lead]]).astype(np.complex64)
    # How far out each probe is in each other candidate's frame, where 1 is its edge.
    depth = depth_in(frames.astype(np.complex64), probes[..., None])
    others = ~np.eye(len(members), dtype=bool) & (strength > 1)
    under_any = np.where(others[:, None], depth, 2).min(axis=2)
    under_stronger = np.where(stronger[:, None], depth[:, -2:], 2)
    host = under_stronger[:, 1].argmin(axis=1)
    margins = np.minimum(points_at(probes), size - points_at(probes)).min(axis=2) / heights[:, None]
    clear = np.minimum(under_any - 1, margins * 2).clip(-1, 0.6) * 2
    usual = np.average(np.log(heights), weights=strength**3 + 1e-9)
    return np.column_stack(
        [
            np.sort(clear[:, :2], axis=1),
            np.sort(clear[:, 2:4], axis=1),
            clear[:, 4:],
            np.minimum(under_stronger.min(axis=2), 2),
            strength[host] * stronger.any(axis=1) / 3,
            np.log(heights / heights[host]) * stronger.any(axis=1),
            (np.log(heights) - usual) * 2,
            np.full(len(members), strength.max() / 3),
        ]
    )
