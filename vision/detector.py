"""Stage one: the YOLO model proposes indices and card outlines, at whatever scales the cards need."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np

from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Points, card_height, cosine, halve_angle, length, outline_of
from overhand.vision.labels import CARD_POINTS, INDEX_POINTS, KEYPOINTS, Found
from overhand.vision.manifest import Manifest
from overhand.vision.runtime import Network

T = TypeVar("T")
STRIDE = 32
FIRST_LOOKS = (224, 704)  # long sides that between them catch a card of nearly any size
LAST_RESORT = 1600
LONGEST_SIDE, MOST_ENLARGED = 2880, 2.2
MOST_LOOKS = 5
MOST_PROPOSALS = 600  # of each sort in one look: two whole decks with four indices fit


@dataclass(frozen=True)
class Proposal:
    """A whole card, or an index together with a guess at the card that it is printed on."""

    score: float
    outline: Points
    stem: Points | None = None


def distinct(candidates: Iterable[T], same: Callable[[T, T], bool]) -> list[T]:
    """The first of each group of candidates that are the same thing."""
    kept: list[T] = []
    for candidate in candidates:
        if not any(same(candidate, other) for other in kept):
            kept.append(candidate)
    return kept


def same_stem(a: Points, b: Points) -> bool:
    size = max(length(a[1] - a[0]), length(b[1] - b[0]))
    return length(a[0] + a[1] - b[0] - b[1]) / 2 < 0.3 * size and cosine(a[1] - a[0], b[1] - b[0]) > 0.5


def _thin(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Drop each proposal that a better one repeats."""
    ranked = sorted(proposals, key=lambda proposal: -proposal.score)
    if not ranked:
        return []
    if ranked[0].stem is None:
        places = np.array([proposal.outline.mean(axis=0) for proposal in ranked])
        reach = np.array([card_height(proposal.outline) for proposal in ranked]) * 0.14
    else:
        places = np.array([np.ravel(np.asarray(proposal.stem)) for proposal in ranked])
        reach = np.linalg.norm(places[:, 2:] - places[:, :2], axis=1) * 0.4
    alive = np.ones(len(ranked), bool)
    kept = []
    for number, proposal in enumerate(ranked):
        if alive[number]:
            kept.append(proposal)
            alike = np.abs(np.log(reach / reach[number])) < 0.4
            alive &= ~(alike & (np.linalg.norm(places - places[number], axis=1) < reach[number]))
    return kept[:MOST_PROPOSALS]


def _index(score: float, points: Points) -> Proposal:
    centre, corner, next_corner = points[2:]
    outline = outline_of(centre, (next_corner - corner) / 2, centre - (corner + next_corner) / 2)
    return Proposal(score, outline, points[:2])


def _card(score: float, points: Points) -> Proposal:
    centre, across, down = points
    return Proposal(score, outline_of(centre, halve_angle(across - centre), halve_angle(down - centre)))


class Detector:
    def __init__(self, network: Network, manifest: Manifest) -> None:
        self._network, self._best_height = network, manifest.card_height
        self._threshold = manifest.thresholds.propose

    def search(
        self, pyramid: Pyramid, expected_height: float | None
    ) -> tuple[list[Proposal], list[Proposal]]:
        """Indices and cards. After the first looks, look again until every card was seen at a good size."""
        side = max(pyramid.level(0).shape[:2])
        largest = min(LONGEST_SIDE / side, MOST_ENLARGED)
        first = [self._best_height / expected_height] if expected_height else [s / side for s in FIRST_LOOKS]
        wanted = sorted({min(scale, largest) for scale in first})
        looks: dict[float, list[Proposal]] = {}
        while wanted and len(looks) < MOST_LOOKS:
            scale = wanted.pop(0)
            looks[scale] = self._look(pyramid, scale)
            if not wanted:
                heights = [card_height(p.outline) for look in looks.values() for p in look if p.score > 0.4]
                if not heights and not expected_height:
                    heights = [self._best_height * side / LAST_RESORT]
                wanted = self._next_scale(heights, list(looks), largest)
        found = [proposal for look in looks.values() for proposal in look]
        return _thin([p for p in found if p.stem is not None]), _thin([p for p in found if p.stem is None])

    def _next_scale(self, heights: Sequence[float], tried: Sequence[float], largest: float) -> list[float]:
        ideal = np.minimum(self._best_height / np.array(heights), largest)
        missed = ideal[(np.abs(np.log(ideal[:, None] / tried)) > 0.3).all(axis=1)]
        return [float(np.quantile(missed, 0.5, method="higher"))] if len(missed) else []

    def _look(self, pyramid: Pyramid, scale: float) -> list[Proposal]:
        full = np.array(pyramid.level(0).shape[1::-1])
        width, height = np.maximum(np.round(full * scale), 1).astype(int).tolist()
        source = pyramid.level(int(np.log2(max(1.2 / scale, 1))))
        scaled = cv2.resize(source, (width, height), interpolation=cv2.INTER_LINEAR)
        padded = cv2.copyMakeBorder(scaled, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_CONSTANT)
        outputs = self._network(cv2.dnn.blobFromImage(padded, 1 / 255))[0]
        scores = outputs[4 : 4 + len(Found)]
        points = outputs[4 + len(Found) :].T.reshape(-1, KEYPOINTS, 3)[..., :2]
        proposals = []
        for score, which, build in (
            (scores[Found.INDEX], INDEX_POINTS, _index),
            (scores[Found.FACE] + scores[Found.BACK], CARD_POINTS, _card),
        ):
            likely = np.flatnonzero(score > self._threshold)
            best = likely[np.argsort(-score[likely])][: MOST_PROPOSALS * 6]
            built = [build(float(score[n]), points[n, which] * full / (width, height) - 0.5) for n in best]
            proposals += _thin([p for p in built if card_height(p.outline) * scale > 20])
        return proposals
