"""The recogniser, followed by whatever the table has taught."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from overhand.vision.geometry import Picture, shared_area
from overhand.vision.recogniser import Recogniser
from overhand.vision.recognition.crops import Pyramid
from overhand.vision.recognition.labels import Found
from overhand.vision.recognition.naming import corners
from overhand.vision.recognition.search import search
from overhand.vision.sighting import Outlined, SeenCard, SeenToken, Sighting
from overhand.vision.taught.faces import Deck, TaughtFace
from overhand.vision.taught.heaps import with_crowding
from overhand.vision.taught.kinds import Kinds, TaughtKind

CARD_SHAPED = 0.2  # the detector's score from which an outline is worth comparing


def taught_kind(token: SeenToken) -> str:
    return token.kind or token.colour


class TaughtRecogniser:
    """Only what has been taught is looked for. One thread may teach while another reads."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self.deck, self.kinds = Deck(()), Kinds(())

    def learn(self, faces: Sequence[TaughtFace], kinds: Sequence[TaughtKind]) -> bool:
        """Go by these from now on. False if it did already."""
        deck = self.deck if tuple(faces) == self.deck.faces else Deck(faces)
        changed = deck is not self.deck or tuple(kinds) != self.kinds.kinds
        if changed:
            self.deck, self.kinds = deck, Kinds(kinds)
        return changed

    def recognise(self, picture: Picture, card_height: float | None = None) -> Sighting:
        sighting = self._recogniser.recognise(picture, card_height)
        pyramid, deck, kinds = Pyramid(picture), self.deck, self.kinds
        if deck.faces:
            sighting = deck.reread(pyramid, sighting, self._passed_over(pyramid, sighting, card_height))
        if not sighting.tokens:
            return sighting
        return with_crowding(pyramid, kinds.reread(pyramid, sighting) if kinds.kinds else sighting)

    def teachable(self, picture: Picture) -> Sighting:
        """As `recognise`, and anything else that is shaped like a card as an unread one."""
        sighting = self.recognise(picture)
        others = self._passed_over(Pyramid(picture), sighting, None)
        return replace(
            sighting, cards=(*sighting.cards, *(SeenCard(it.outline, None, False, 0) for it in others))
        )

    def _passed_over(self, pyramid: Pyramid, sighting: Sighting, card_height: float | None) -> list[Outlined]:
        """Outlines that the recogniser turned down. To it, a very strange face can pass for clutter."""
        found = search(
            self._recogniser.detector, pyramid, self._recogniser.manifest.card_height, card_height
        ).proposals
        taken = [np.array(card.outline) for card in (*sighting.cards, *sighting.backs)]
        others = []
        for outline in found.outlines[(found.sorts == Found.FACE) & (found.scores > CARD_SHAPED)]:
            if all(shared_area(outline, other)[0] < 0.6 for other in taken):
                taken.append(outline)
                others.append(Outlined(corners(outline)))
        return others
