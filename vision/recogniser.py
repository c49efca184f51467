"""A picture in, one entry per physical card and token out."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2

from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Picture, points_at
from overhand.vision.letters import in_deck
from overhand.vision.recognition import hands
from overhand.vision.recognition.candidates import candidates
from overhand.vision.recognition.detector import Detector, Look
from overhand.vision.recognition.false_cards import slant_of, without_doubles, without_misfits, without_stacks
from overhand.vision.recognition.false_tokens import of_a_hand, out_of_scale, printed
from overhand.vision.recognition.joining import affinities, pairs, traits
from overhand.vision.recognition.judges import Judges
from overhand.vision.recognition.kinds import sorted_into_kinds
from overhand.vision.recognition.manifest import DETECTOR, JUDGES, READER, read_manifest
from overhand.vision.recognition.mirror import MIRRORED, flipped_back, mirror_evidence
from overhand.vision.recognition.naming import Group, named
from overhand.vision.recognition.reader import Reader, Witnesses, softmax
from overhand.vision.recognition.runtime import Network
from overhand.vision.recognition.search import search
from overhand.vision.recognition.tokens import in_view, radii, rings, stacks, token_cases, widest
from overhand.vision.sighting import Point, SeenCard, SeenToken, Sighting


@dataclass(frozen=True)
class _Looked:
    pyramid: Pyramid
    read: Witnesses
    overview: Look


class Recogniser:
    def __init__(self, model: Path, threads: int = 0) -> None:
        """`model` is a model folder. With `threads` at 0, every core is used."""
        self.manifest = read_manifest(model)
        self.detector = Detector(Network(model / DETECTOR, threads), self.manifest.thresholds.propose)
        self._reader = Reader(Network(model / READER, threads))
        self._judges = Judges.load(model / JUDGES)

    def recognise(self, picture: Picture, card_height: float | None = None) -> Sighting:
        """`picture` is 8-bit BGR. Knowing about how many pixels tall a card is saves searching for that."""
        looked = self._look(Pyramid(picture), card_height)
        if (evidence := mirror_evidence(looked.read)) > MIRRORED:
            flipped = self._look(Pyramid(cv2.flip(picture, 1)), card_height)
            if mirror_evidence(flipped.read) < evidence:
                return flipped_back(self._sighting(flipped), picture.shape[1])
        return self._sighting(looked)

    def find(self, pyramid: Pyramid, card_height: float | None = None) -> tuple[list[Group], list[SeenToken]]:
        """Each card with the places of its indices, and the tokens."""
        return self._pieces(self._look(pyramid, card_height))

    def _look(self, pyramid: Pyramid, card_height: float | None) -> _Looked:
        found = search(self.detector, pyramid, self.manifest.card_height, card_height)
        return _Looked(pyramid, self._reader.read(pyramid, found.proposals), found.overview)

    def _sighting(self, looked: _Looked) -> Sighting:
        groups, tokens = self._pieces(looked)
        cards = sorted((it.seen for it in groups if isinstance(it.seen, SeenCard)), key=_reading_order)
        backs = tuple(group.seen for group in groups if group.is_back)
        return in_deck(Sighting(tuple(cards), backs, tuple(tokens), hands.hands_in(looked.overview)))

    def _pieces(self, looked: _Looked) -> tuple[list[Group], list[SeenToken]]:
        of_cards, of_tokens = looked.read.cards_and_tokens()
        groups = self._cards(of_cards, of_tokens, looked.pyramid.size) if len(of_cards) else []
        tokens = self._tokens(looked, of_tokens, groups) if len(of_tokens) else []
        return without_stacks(groups, tokens), tokens

    def _cards(self, read: Witnesses, tokens: Witnesses, size: tuple[int, int]) -> list[Group]:
        own = traits(read)
        near = pairs(read, own)
        found = candidates(read, own, affinities(len(read), near, self._judges.pair), tokens, size)
        groups = named(read, found, softmax(self._judges.card(found.cases)), self.manifest.thresholds)
        return without_misfits(without_doubles(groups), slant_of(groups))

    def _tokens(self, looked: _Looked, read: Witnesses, groups: list[Group]) -> list[SeenToken]:
        chances = softmax(self._judges.token(token_cases(read, groups, looked.pyramid.size)))[:, 1]
        bare = ~of_a_hand(looked.overview, read, chances)
        # A heap is found as one large token, which the judge, taught on single ones, is slow to believe in.
        heaps = radii(read) > widest(it.seen for it in groups)
        counted = (
            bare
            & in_view(read, looked.pyramid.size)
            & (chances > self.manifest.thresholds.token / (1 + heaps))
        )
        read, chances, heaps = read[counted], chances[counted], heaps[counted]
        real = ~(
            rings(read)
            | out_of_scale(read, slant_of(groups))
            | printed(looked.pyramid, read, chances, groups)
        )
        read, chances, heaps = read[real], chances[real], heaps[real]
        cards = [group.seen for group in groups if isinstance(group.seen, SeenCard)]
        tokens = sorted_into_kinds(looked.pyramid, points_at(read.places), radii(read), cards)
        judged = zip(tokens, stacks(read).tolist(), heaps.tolist(), chances.tolist(), strict=True)
        tokens = [
            replace(it, stacked=high, crowded=wide, confidence=chance) for it, high, wide, chance in judged
        ]
        return sorted(tokens, key=_reading_order)


def _reading_order(piece: SeenCard | SeenToken) -> Point:
    return piece.centre[::-1]
