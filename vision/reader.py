"""Stage two: the reader checks each proposal on the full-resolution picture, places it exactly and names it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from overhand.vision import labels
from overhand.vision.crops import NUDGE, OUTLINE, STEM, Pyramid, outline_view, stem_view
from overhand.vision.detector import Proposal
from overhand.vision.geometry import Points, project
from overhand.vision.labels import Shown
from overhand.vision.runtime import Network

BATCH = 64
HOPELESS = 0.97  # a belief in "nothing" that a better crop will not change


@dataclass(frozen=True)
class Witness:
    """One look at a card: at one of its indices, or at the whole of it."""

    score: float  # the detector's
    outline: Points
    stem: Points | None
    shown: NDArray[Any]  # the probability of each `Shown`
    names: NDArray[Any]  # the probability of each rank and suit, 13 × 4

    @property
    def belief(self) -> float:
        """That it is what the detector proposed."""
        sorts = (
            (Shown.FACE, Shown.BACK, Shown.JOKER) if self.stem is None else (Shown.INDEX, Shown.STRANGE_INDEX)
        )
        return float(sum(self.shown[sort] for sort in sorts))


def _softmax(logits: NDArray[Any]) -> NDArray[Any]:
    odds = np.exp(logits.astype(float) - logits.max())
    return np.asarray(odds / odds.sum())


def _witness(score: float, outline: Points, stem: Points | None, logits: NDArray[Any]) -> Witness:
    names = np.outer(_softmax(logits[labels.RANK]), _softmax(logits[labels.SUIT]))
    return Witness(score, outline, stem, _softmax(logits[labels.SHOWN]), names)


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

    def _read_twice(
        self,
        pyramid: Pyramid,
        places: Sequence[Points],
        view_of: Callable[[Points], Points],
        upright: Points,
        nudge: slice,
    ) -> list[tuple[int, Points, NDArray[Any]]]:
        """The first reading corrects the crop for the second. Gives each survivor's number, place and logits."""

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
        hopeful = [
            n for n, logits in enumerate(rough) if _softmax(logits[labels.SHOWN])[Shown.NOTHING] < HOPELESS
        ]
        exact_places, exact = read([rough_places[n] for n in hopeful])
        return [
            (n, place, 0.3 * rough[n] + 0.7 * logits)
            for n, place, logits in zip(hopeful, exact_places, exact, strict=True)
        ]
