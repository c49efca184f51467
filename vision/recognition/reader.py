"""Stage two: the reader checks, places and names each proposal, on the full-resolution picture."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from overhand.vision.geometry import Points, card_height, length, middle, project
from overhand.vision.recognition import labels
from overhand.vision.recognition.crops import (
    NUDGE,
    OUTLINE,
    STEM,
    TOKEN_ROOM,
    Pyramid,
    outline_view,
    stem_view,
    straightened,
    token_stem,
)
from overhand.vision.recognition.labels import Shown
from overhand.vision.recognition.proposals import Proposal, TokenProposal
from overhand.vision.recognition.runtime import Network

BATCH = 64
CARDS = (Shown.FACE, Shown.BACK, Shown.JOKER, Shown.STRANGE_FACE)
INDICES = (Shown.INDEX, Shown.STRANGE_INDEX)
CLEAR, SMALL_NUDGE = 0.995, 0.8  # a reading this certain, of a crop this well cut, needs no second
HOPELESS = 0.97  # a belief in "nothing" that a better crop will not change


@dataclass(frozen=True)
class Witness:
    """One look at a card: at one of its indices, or at the whole of it."""

    score: float  # the detector's
    outline: Points
    stem: Points | None
    shown: NDArray[Any]  # the probability of each `Shown`
    names: NDArray[Any]  # the probability of each rank and suit, 13 × 4

    @cached_property
    def centre(self) -> Points:
        return middle(self.outline)

    @cached_property
    def place(self) -> Points:
        """The middle of the index, or of the whole card."""
        return self.centre if self.stem is None else middle(self.stem)

    @cached_property
    def height(self) -> float:
        return card_height(self.outline)

    @cached_property
    def clear(self) -> bool:
        """Whether the reader is certain of it, whatever the detector thought."""
        return self.belief > 0.995 and self.names.max() > 0.9

    @property
    def joint_score(self) -> float:
        return self.score * self.belief**4

    @cached_property
    def belief(self) -> float:
        """That it is what the detector proposed."""
        sorts = CARDS if self.stem is None else INDICES
        return float(sum(self.shown[sort] for sort in sorts))


def _softmax(logits: NDArray[Any], part: slice) -> NDArray[Any]:
    """One part of each row of logits, as probabilities."""
    odds = np.exp(logits[:, part].astype(float) - logits[:, part].max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _meanings(logits: NDArray[Any]) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """For each row, a witness's `shown` and `names`."""
    names = _softmax(logits, labels.RANK)[:, :, None] * _softmax(logits, labels.SUIT)[:, None]
    return zip(_softmax(logits, labels.SHOWN), names, strict=True)


def _clear(logits: NDArray[Any], nudge: slice) -> NDArray[Any]:
    shown = _softmax(logits, labels.SHOWN)
    surest = np.minimum(*(_softmax(logits, part).max(axis=1) for part in (labels.RANK, labels.SUIT)))
    named = (shown.argmax(axis=1) != Shown.INDEX) | (surest > CLEAR)
    return np.asarray(
        (shown.max(axis=1) > CLEAR) & named & (np.abs(logits[:, nudge]).max(axis=1) < SMALL_NUDGE)
    )


class Reader:
    def __init__(self, network: Network) -> None:
        self._network = network

    def indices(self, pyramid: Pyramid, proposals: Sequence[Proposal]) -> list[Witness]:
        stems = [np.asarray(proposal.stem) for proposal in proposals]
        read = self._read_twice(pyramid, stems, stem_view, STEM, labels.STEM_NUDGE)
        return [
            Witness(proposals[n].score, proposals[n].outline, stem, *meaning) for n, stem, meaning in read
        ]

    def cards(self, pyramid: Pyramid, proposals: Sequence[Proposal]) -> list[Witness]:
        outlines = [proposal.outline for proposal in proposals]
        read = self._read_twice(pyramid, outlines, outline_view, OUTLINE, labels.OUTLINE_NUDGE)
        return [Witness(proposals[n].score, outline, None, *meaning) for n, outline, meaning in read]

    def straighten(self, pyramid: Pyramid, indices: Sequence[Witness], outline: Points) -> list[Witness]:
        """Read a slanted card's indices again as if from above, and let both readings count."""
        views = [straightened(stem_view(np.asarray(index.stem)), outline) for index in indices]
        both = []
        for index, (shown, names) in zip(indices, _meanings(self._look(pyramid, views)), strict=True):
            joint = index.names**0.4 * names**0.7
            again = replace(index, shown=shown, names=joint / joint.sum())
            both.append(again if again.belief > 0.8 else index)
        return both

    def tokens(self, pyramid: Pyramid, proposals: Sequence[TokenProposal]) -> list[TokenProposal]:
        """The same tokens, placed exactly and scored by both networks."""
        stems = [token_stem(p.centre + np.array([[-p.radius], [p.radius]])) for p in proposals]
        read = self._read_twice(pyramid, stems, stem_view, STEM, labels.STEM_NUDGE)
        # The crop round a chip that lies on an upright card is that card's own, so look again sideways.
        framed = [n for n, _, (shown, _) in read if shown[list(CARDS)].sum() > 0.3]
        sideways = [(stems[n] - proposals[n].centre)[:, ::-1] + proposals[n].centre for n in framed]
        again = self._read_twice(pyramid, sideways, stem_view, STEM, labels.STEM_NUDGE)
        read = [it for it in read if it[0] not in framed] + [
            (framed[k], stem, meaning) for k, stem, meaning in again
        ]
        return [
            TokenProposal(
                float(proposals[n].score * shown[Shown.TOKEN]) ** 0.5,
                middle(stem),
                length(stem[1] - stem[0]) / 2 / TOKEN_ROOM,
            )
            for n, stem, (shown, _) in read
        ]

    def _look(self, pyramid: Pyramid, views: Sequence[Points]) -> NDArray[Any]:
        batches = (views[first : first + BATCH] for first in range(0, len(views), BATCH))
        return np.vstack(
            [self._network(np.array([pyramid.crop(view) for view in it], np.float32)) for it in batches]
        )

    def _read_twice(
        self,
        pyramid: Pyramid,
        places: Sequence[Points],
        view_of: Callable[[Points], Points],
        upright: Points,
        nudge: slice,
    ) -> list[tuple[int, Points, tuple[NDArray[Any], NDArray[Any]]]]:
        """Each survivor's number, place and meaning. A doubtful reading corrects the crop for a second."""

        def read(where: Iterable[Points]) -> tuple[Points, NDArray[Any]]:
            views = [view_of(place) for place in where]
            logits = self._look(pyramid, views)
            nudged = upright + logits[:, nudge].reshape(len(views), -1, 2) * NUDGE
            return np.array([project(view, place) for view, place in zip(views, nudged, strict=True)]), logits

        if not places:
            return []
        better, logits = read(places)
        hopeful = _softmax(logits, labels.SHOWN)[:, Shown.NOTHING] < HOPELESS
        if (again := hopeful & ~_clear(logits, nudge)).any():
            better[again], second = read(better[again])
            logits[again] = 0.3 * logits[again] + 0.7 * second
        return [(n, better[n], meaning) for n, meaning in enumerate(_meanings(logits)) if hopeful[n]]
