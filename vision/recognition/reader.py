"""Stage two: the reader checks, places and names each proposal, on the full-resolution picture."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from overhand.vision.crops import (
    ASPECT,
    NUDGE,
    OUTLINE,
    STEM,
    Pyramid,
    outline_view,
    stem_view,
    with_alpha,
)
from overhand.vision.geometry import Points, Spots, depth_in, in_frame, outlines_of, points_at
from overhand.vision.recognition import labels
from overhand.vision.recognition.labels import Found, Shown
from overhand.vision.recognition.proposals import Proposals, Rows
from overhand.vision.recognition.runtime import Network
from overhand.vision.recognition.search import CONVINCING, FAINT, LIKELY
from overhand.vision.recognition.whole_cards import of_whole_cards

BATCH = 48
CLEAR, SMALL_NUDGE = 0.99, 1.0  # a reading this certain, of a crop this well cut, needs no second
LARGE_NUDGE = 1.75  # how poorly a crop may be cut where the rest of its card bears it out
FIRST_SAY = 0.3  # of a first reading, against a second
SQUARISH = 0.76
MAYBE_A_BACK, PART = 0.1, 0.8  # the reader's belief, and a length against that of the faces
_UPRIGHT = np.vstack([STEM, OUTLINE])
HOPELESS = 0.03  # a belief that a better crop will not change
# For each sort of proposal, the answers of the reader that bear it out.
_BEARS_OUT = np.zeros((len(Found), len(Shown)))
_BEARS_OUT[Found.INDEX, [Shown.INDEX, Shown.STRANGE_INDEX]] = 1
_BEARS_OUT[Found.FACE, [Shown.FACE, Shown.BACK, Shown.JOKER, Shown.STRANGE_FACE]] = 1
_BEARS_OUT[Found.TOKEN, Shown.TOKEN] = 1
# In a card's frame, at each end: an ordinary index, a giant one, and a giant one with its suit beside it.
_LAYOUTS = np.array([[0.81 + 0.91j, 0.81 + 0.51j], [0.62 + 0.9j, 0.62 - 0.05j], [1.2j, 0.05j]])
_USUAL_STEMS = np.vstack([-_LAYOUTS, _LAYOUTS])


def softmax(logits: Rows) -> Rows:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True, initial=-np.inf))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


@dataclass(frozen=True)
class Witnesses(Proposals):
    """Proposals that have been read. Each is one look at a token, at a card, or at one of its indices."""

    logits: Rows
    colours: Rows  # of the middle of the crop
    sharpness: Rows  # how much of its contrast is in fine detail

    @cached_property
    def shown(self) -> Rows:
        return softmax(
            self.logits[:, labels.SHOWN] + labels.RULED_OUT[(self.sorts == Found.FACE).astype(int)]
        )

    @cached_property
    def glyphs(self) -> Rows:
        return softmax(self.logits[:, labels.GLYPH])

    @cached_property
    def suits(self) -> Rows:
        return softmax(self.logits[:, labels.SUIT])

    @cached_property
    def beliefs(self) -> Rows:
        """That each is what the detector proposed."""
        return np.asarray((self.shown * _BEARS_OUT[self.sorts]).sum(axis=1))

    @cached_property
    def strengths(self) -> Rows:
        """How far both networks vouch for each."""
        return np.asarray(self.beliefs**2 * (0.5 + self.scores))

    def _spots(self) -> Spots:
        """Once they are read, only the better of two ways up is kept."""
        return self.places

    def cards_and_tokens(self) -> tuple[Self, Self]:
        return self[self.sorts != Found.TOKEN], self[self.sorts == Found.TOKEN]


class Reader:
    def __init__(self, network: Network) -> None:
        self._network = network

    def read(self, pyramid: Pyramid, proposals: Proposals) -> Witnesses:
        """Those that may be something, with no repeats. A doubtful reading corrects the crop for a second."""
        first = self._read_once(pyramid, proposals, _views(proposals))
        first = first[first.beliefs > HOPELESS]
        clear = _clear(first)
        faces, doubtful = (
            first[(first.sorts == Found.FACE) & (first.shown[:, Shown.FACE] > 0.5)],
            first[~clear],
        )
        outlines = doubtful[doubtful.sorts == Found.FACE]
        recut = [_crosswise(outlines), _enlarged(outlines, faces)] if len(outlines) else []
        again = Proposals.together([doubtful, *recut, _unseen_corners(faces, first)])
        if len(again):
            second = self._read_once(pyramid, again, _straightened(_views(again), again, faces))
            second.logits[: len(doubtful)] += FIRST_SAY * (doubtful.logits - second.logits[: len(doubtful)])
            first = Witnesses.together([first[clear], second[second.beliefs > HOPELESS]])
        return first.distinct(first.strengths)

    def _read_once(self, pyramid: Pyramid, proposals: Proposals, views: Points) -> Witnesses:
        logits, colours = np.empty((len(views), labels.READER_OUTPUTS)), np.empty((len(views), 3))
        greens = np.empty((len(views), 18, 12), np.float32)
        for start in range(0, len(views), BATCH):
            crops = pyramid.crops(views[start : start + BATCH])
            logits[start : start + BATCH] = self._network(with_alpha(crops))
            colours[start : start + BATCH] = crops[:, 20:37:4, 12:29:4].mean(axis=(1, 2))
            greens[start : start + BATCH] = crops[:, 10:46:2, 8:32:2, 1]
        detail = sum(abs(np.diff(greens, 2, axis)).mean(axis=(1, 2)) for axis in (1, 2))
        sharpness = detail / (greens.std(axis=(1, 2)) + 1e-3)
        nudges = logits[:, labels.STEM_NUDGE.start : labels.OUTLINE_NUDGE.stop].reshape(-1, 6, 2) * NUDGE
        moved = (_UPRIGHT + nudges) @ views[:, :, :2].swapaxes(1, 2) + views[:, None, :, 2]
        stems, outlines = np.split(moved[..., :2] / moved[..., 2:], [2], axis=1)
        whole = proposals.sorts == Found.FACE
        stems[whole] = _middle_lines(outlines[whole])
        outlines[~whole] = proposals.outlines[~whole]
        return Witnesses(proposals.sorts, proposals.scores, stems, outlines, logits, colours, sharpness)


def _middle_lines(outlines: Points) -> Points:
    return np.asarray((outlines[:, ::2] + outlines[:, 1::2]) / 2)


def _views(proposals: Proposals) -> Points:
    views = stem_view(proposals.stems)
    for n in np.flatnonzero(proposals.sorts == Found.FACE).tolist():
        views[n] = outline_view(proposals.outlines[n])
    return views


def _straightened(views: Points, proposals: Proposals, faces: Proposals) -> Points:
    """The same views, but with the squash and lean of the card taken out of each index that is on one."""
    indices = np.flatnonzero(proposals.sorts == Found.INDEX)
    if not (len(indices) and len(faces)):
        return views
    depths = depth_in(faces.frames, proposals.places[indices, None])
    indices, cards = indices[depths.min(axis=1) < 1], depths.argmin(axis=1)[depths.min(axis=1) < 1]
    _, across, down = faces.frames[:, cards]
    step = proposals.downs[indices] / (STEM[1, 1] - STEM[0, 1])
    # The outline may have been taken crosswise, so the index says which way is down.
    upright = abs((step / down).imag * down) < abs((step / across).imag * across)
    across, down = np.where(upright, (across, down), (down, -across))
    sideways = points_at(across * (step / down).real / ASPECT)
    views[indices, :2, 2] += (views[indices, :2, 0] - sideways) * STEM[0, 0]
    views[indices, :2, 0] = sideways
    return views


def _crosswise(read: Witnesses) -> Proposals:
    """From a low angle a card looks as wide as it is long, so a doubtful one is tried the other way too."""
    square = read[abs(read.frames[1]) > SQUARISH * abs(read.frames[2])]
    outlines = np.roll(square.outlines, 1, axis=1)
    return Proposals(square.sorts, square.scores, _middle_lines(outlines), outlines)


def _enlarged(read: Witnesses, faces: Proposals) -> Proposals:
    """A back with no border is often found in part, so it is tried at the size of the faces, both ways."""
    sizes = abs(faces.frames[1:, faces.scores > CONVINCING])
    wide, high = np.median(sizes, axis=1) if sizes.size else (0, 0)
    small = read[read.shown[:, Shown.BACK] > MAYBE_A_BACK]
    small = small[abs(small.frames[2]) < PART * high]
    small = Witnesses.together([small, small])
    downs = small.downs / (abs(small.downs) + 1e-6) * np.repeat([1, 1j], len(small) // 2)
    outlines = outlines_of(np.array([small.places, -1j * downs * wide, downs * high]))
    return Proposals(small.sorts, small.scores, _middle_lines(outlines), outlines)


def _clear(read: Witnesses) -> Rows:
    whole = read.sorts == Found.FACE
    nudges = [abs(read.logits[:, part]).max(axis=1) for part in (labels.OUTLINE_NUDGE, labels.STEM_NUDGE)]
    named = (read.sorts != Found.INDEX) | (
        np.minimum(read.glyphs.max(axis=1), read.suits.max(axis=1)) > CLEAR
    )
    borne_out = of_whole_cards(read, read.scores > LIKELY, read.scores < FAINT)
    well_cut = np.where(whole, *nudges) < np.where(borne_out, LARGE_NUDGE, SMALL_NUDGE)
    return np.asarray((read.shown.max(axis=1) > CLEAR) & named & well_cut)


def _unseen_corners(faces: Proposals, read: Witnesses) -> Proposals:
    """Where indices are usually printed, on faces that were found with fewer than two."""
    indices = read.places[(read.sorts == Found.INDEX) & (read.beliefs > 0.5)]
    found = np.count_nonzero(depth_in(faces.frames[..., None], indices) < 1, axis=1)
    faces = faces[(found < 2) & (faces.scores > LIKELY)]
    places = in_frame(faces.frames[..., None], indices)
    taken = (abs(places - _USUAL_STEMS.mean(axis=1)[:, None, None]) < 0.35).any(axis=2)
    corners, cards = np.nonzero(~taken)
    centre, across, down = faces.frames[:, cards, None]
    stems = centre + across * _USUAL_STEMS[corners].real + down * _USUAL_STEMS[corners].imag
    # An index's outline starts at its own end of the card.
    outlines = faces.outlines[cards[:, None], (np.arange(4) + corners[:, None] // len(_LAYOUTS) * 2) % 4]
    return Proposals(np.full(len(cards), Found.INDEX), np.zeros(len(cards)), points_at(stems), outlines)
