"""Stage two: the reader checks, places and names each proposal, on the full-resolution picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from overhand.vision import labels
from overhand.vision.crops import (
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
from overhand.vision.geometry import Points, card_height, length, project
from overhand.vision.labels import Shown
from overhand.vision.proposals import Proposal, TokenProposal
from overhand.vision.runtime import Network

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
        return np.asarray(self.outline.mean(axis=0))

    @cached_property
    def height(self) -> float:
        return card_height(self.outline)

    @property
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


def _softmax(logits: NDArray[Any]) -> NDArray[Any]:
    odds = np.exp(logits.astype(float) - logits.max())
    return np.asarray(odds / odds.sum())


def _witness(score: float, outline: Points, stem: Points | None, logits: NDArray[Any]) -> Witness:
    names = np.outer(_softmax(logits[labels.RANK]), _softmax(logits[labels.SUIT]))
    return Witness(score, outline, stem, _softmax(logits[labels.SHOWN]), names)


def _is_clear(logits: NDArray[Any], nudge: slice) -> bool:
    shown = _softmax(logits[labels.SHOWN])
    named = shown.argmax() != Shown.INDEX or all(
        _softmax(logits[part]).max() > CLEAR for part in (labels.RANK, labels.SUIT)
    )
    return bool(shown.max() > CLEAR and named and np.abs(logits[nudge]).max() < SMALL_NUDGE)


class Reader:
    def __init__(self, network: Network) -> None:
        self._network = network

    def indices(self, pyramid: Pyramid, proposals: Sequence[Proposal]) -> list[Witness]:
        stems = [np.asarray(proposal.stem) for proposal in proposals]
        read = self._read_twice(pyramid, stems, stem_view, STEM, labels.STEM_NUDGE)
        return [_witness(proposals[n].score, proposals[n].outline, stem, logits) for n, stem, logits in read]

    def cards(self, pyramid: Pyramid, proposals: Sequence[Proposal]) -> list[Witness]:
        outlines = [proposal.outline for proposal in proposals]
        read = self._read_twice(pyramid, outlines, outline_view, OUTLINE, labels.OUTLINE_NUDGE)
        return [_witness(proposals[n].score, outline, None, logits) for n, outline, logits in read]

    def straighten(self, pyramid: Pyramid, indices: Sequence[Witness], outline: Points) -> list[Witness]:
        """Read a slanted card's indices again as if from above, and let both readings count."""
        views = [straightened(stem_view(np.asarray(index.stem)), outline) for index in indices]
        outputs = self._network(np.stack([pyramid.crop(view) for view in views]))
        both = []
        for index, logits in zip(indices, outputs, strict=True):
            again = _witness(index.score, index.outline, index.stem, logits)
            names = index.names**0.4 * again.names**0.7
            both.append(replace(again, names=names / names.sum()) if again.belief > 0.8 else index)
        return both

    def tokens(self, pyramid: Pyramid, proposals: Sequence[TokenProposal]) -> list[TokenProposal]:
        """The same tokens, placed exactly and scored by both networks."""
        stems = [token_stem(p.centre + np.array([[-p.radius], [p.radius]])) for p in proposals]
        return [
            TokenProposal(
                float(proposals[n].score * _softmax(logits[labels.SHOWN])[Shown.TOKEN]) ** 0.5,
                stem.mean(axis=0),
                length(stem[1] - stem[0]) / 2 / TOKEN_ROOM,
            )
            for n, stem, logits in self._read_twice(pyramid, stems, stem_view, STEM, labels.STEM_NUDGE)
        ]

    def _read_twice(
        self,
        pyramid: Pyramid,
        places: Sequence[Points],
        view_of: Callable[[Points], Points],
        upright: Points,
        nudge: slice,
    ) -> list[tuple[int, Points, NDArray[Any]]]:
        """Each survivor's number, place and logits. A doubtful reading corrects the crop for a second."""

        def read(where: Sequence[Points]) -> tuple[list[Points], list[NDArray[Any]]]:
            views = [view_of(place) for place in where]
            outputs: list[NDArray[Any]] = []
            for first in range(0, len(views), BATCH):
                outputs += list(
                    self._network(np.stack([pyramid.crop(v) for v in views[first : first + BATCH]]))
                )
            nudged = [upright + output[nudge].reshape(-1, 2) * NUDGE for output in outputs]
            return [project(view, place) for view, place in zip(views, nudged, strict=True)], outputs

        rough_places, rough = read(places)
        readings = {
            n: (rough_places[n], logits)
            for n, logits in enumerate(rough)
            if _softmax(logits[labels.SHOWN])[Shown.NOTHING] < HOPELESS
        }
        again = [n for n in readings if not _is_clear(rough[n], nudge)]
        for n, place, logits in zip(again, *read([rough_places[n] for n in again]), strict=True):
            readings[n] = place, 0.3 * rough[n] + 0.7 * logits
        return [(n, *reading) for n, reading in readings.items()]
