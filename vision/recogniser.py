"""A picture in, one entry per physical card and token out."""

from pathlib import Path

from overhand.vision.geometry import Picture
from overhand.vision.recognition.assembly import assemble
from overhand.vision.recognition.crops import Pyramid
from overhand.vision.recognition.detector import Detector
from overhand.vision.recognition.joining import Group
from overhand.vision.recognition.manifest import DETECTOR, READER, read_manifest
from overhand.vision.recognition.naming import corners, name
from overhand.vision.recognition.proposals import TokenProposal
from overhand.vision.recognition.reader import Reader
from overhand.vision.recognition.runtime import Network
from overhand.vision.recognition.search import search
from overhand.vision.recognition.tokens import seen_tokens, token_sized
from overhand.vision.sighting import Outlined, Sighting


class Recogniser:
    def __init__(self, model: Path, threads: int = 0) -> None:
        """`model` is a model folder. With `threads` at 0, every core is used."""
        self.manifest = read_manifest(model)
        self.detector = Detector(Network(model / DETECTOR, threads), self.manifest.thresholds.propose)
        self._reader = Reader(Network(model / READER, threads))

    def recognise(self, picture: Picture, card_height: float | None = None) -> Sighting:
        """`picture` is 8-bit BGR. Knowing about how many pixels tall a card is saves searching for that."""
        pyramid, thresholds = Pyramid(picture), self.manifest.thresholds
        groups, proposed = self.find(pyramid, card_height)
        backs = tuple(Outlined(corners(group.outline)) for group in groups if group.is_back)
        named = (name(group, thresholds.sure) for group in groups if not group.is_back)
        cards = tuple(sorted(named, key=lambda card: card.centre[::-1]))
        checked = self._reader.tokens(pyramid, token_sized(proposed, cards, thresholds.token))
        return Sighting(cards, backs, seen_tokens(pyramid, checked, cards, thresholds.token))

    def find(
        self, pyramid: Pyramid, card_height: float | None = None
    ) -> tuple[list[Group], list[TokenProposal]]:
        """The witnesses of each card before they vote, and the tokens before they are checked."""
        proposals = search(self.detector, pyramid, self.manifest.card_height, card_height)
        return assemble(self._reader, pyramid, proposals, self.manifest.thresholds.accept), proposals.tokens
