"""Stage one: the YOLO model proposes indices, card outlines and tokens."""

import cv2
import numpy as np

from overhand.vision.geometry import Points, halve_angle, length, outline_of
from overhand.vision.recognition.crops import Pyramid
from overhand.vision.recognition.labels import CARD_POINTS, INDEX_POINTS, KEYPOINTS, Found
from overhand.vision.recognition.proposals import (
    CARD_REACH,
    STEM_REACH,
    TOKEN_REACH,
    Proposal,
    Proposals,
    TokenProposal,
    unrepeated,
)
from overhand.vision.recognition.runtime import Network

STRIDE = 32
SMALLEST_CARD, SMALLEST_TOKEN = 20, 4  # pixels of the detector's input, below which it is guessing


class Detector:
    def __init__(self, network: Network, threshold: float) -> None:
        self._network, self._threshold = network, threshold

    def look(self, pyramid: Pyramid, scale: float) -> Proposals:
        """Search the whole picture at one scale."""
        full = np.array(pyramid.level(0).shape[1::-1])
        width, height = np.maximum(np.round(full * scale), 1).astype(int).tolist()
        source = pyramid.level(int(np.log2(max(1.2 / scale, 1))))
        scaled = cv2.resize(source, (width, height), interpolation=cv2.INTER_LINEAR)
        padded = np.zeros((1, height + -height % STRIDE, width + -width % STRIDE, 4), np.uint8)
        cv2.cvtColor(scaled, cv2.COLOR_BGR2BGRA, padded[0, :height, :width])
        outputs = self._network(padded)[0]
        scores, enlarge = outputs[4 : 4 + len(Found)], full / (width, height)

        def likely(score: Points) -> tuple[list[float], Points, Points]:
            """The cells above the threshold, best first: their scores, boxes and keypoints."""
            above = np.flatnonzero(score > self._threshold)
            cells = above[np.argsort(-score[above])]
            boxes = outputs[:4, cells].T.reshape(-1, 2, 2)
            points = outputs[4 + len(Found) :, cells].T.reshape(-1, KEYPOINTS, 3)[..., :2]
            return score[cells].tolist(), boxes * enlarge, points * enlarge - 0.5

        indices = _indices(*likely(scores[Found.INDEX]))
        cards = _cards(*likely(scores[Found.FACE] + scores[Found.BACK]))
        return Proposals(
            [index for index in indices if index.height * scale > SMALLEST_CARD],
            [card for card in cards if card.height * scale > SMALLEST_CARD],
            [
                token
                for token in _tokens(*likely(scores[Found.TOKEN]))
                if 2 * token.radius * scale > SMALLEST_TOKEN
            ],
        )


def _indices(scores: list[float], _boxes: Points, keypoints: Points) -> list[Proposal]:
    points = keypoints[:, INDEX_POINTS]
    proposals = []
    for n in unrepeated(
        points[:, :2].reshape(-1, 4), np.hypot(*(points[:, 1] - points[:, 0]).T) * STEM_REACH
    ):
        centre, corner, next_corner = points[n, 2:]
        across, down = (next_corner - corner) / 2, centre - (corner + next_corner) / 2
        # Unable to tell a left corner from a right one, the detector splits the difference.
        outline = outline_of(centre, across * max(1, 0.4 * length(down) / max(length(across), 1e-3)), down)
        proposals.append(Proposal(scores[n], outline, points[n, :2]))
    return proposals


def _cards(scores: list[float], _boxes: Points, keypoints: Points) -> list[Proposal]:
    centres, across, down = keypoints[:, CARD_POINTS].transpose(1, 0, 2)
    across, down = across - centres, down - centres
    return [
        Proposal(scores[n], outline_of(centres[n], halve_angle(across[n]), halve_angle(down[n])))
        for n in unrepeated(centres, 2 * np.hypot(*down.T) * CARD_REACH)
    ]


def _tokens(scores: list[float], boxes: Points, _keypoints: Points) -> list[TokenProposal]:
    centres, radii = boxes[:, 0] - 0.5, boxes[:, 1].sum(axis=1) / 4
    return [
        TokenProposal(scores[n], centres[n], float(radii[n]))
        for n in unrepeated(centres, radii * TOKEN_REACH)
    ]
