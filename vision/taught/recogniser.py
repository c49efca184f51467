"""The recogniser, followed by whatever the table has taught."""

from collections.abc import Sequence

from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Picture
from overhand.vision.recogniser import Recogniser
from overhand.vision.sighting import SeenToken, Sighting
from overhand.vision.taught.faces import Deck, TaughtFace
from overhand.vision.taught.heaps import with_crowding
from overhand.vision.taught.kinds import Kinds, TaughtKind
from overhand.vision.taught.rereading import reread


def taught_kind(token: SeenToken) -> str:
    return token.kind or token.colour


class TaughtRecogniser:
    """Only what has been taught is looked for. One thread may teach while another reads."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self.deck, self.kinds = Deck(()), Kinds(())

    def learn(
        self, faces: Sequence[TaughtFace], kinds: Sequence[TaughtKind], usual: str | None = None
    ) -> bool:
        """Go by these from now on. False if it did already. An untaught token counts as the `usual` kind."""
        deck = self.deck if tuple(faces) == self.deck.faces else Deck(faces)
        changed = deck is not self.deck or tuple(kinds) != self.kinds.kinds
        self.deck, self.kinds = deck, Kinds(kinds, usual)
        return changed

    def recognise(self, picture: Picture, card_height: float | None = None) -> Sighting:
        sighting = self._recogniser.recognise(picture, card_height)
        deck, kinds = self.deck, self.kinds
        if not deck.faces and not sighting.tokens:
            return sighting
        pyramid = Pyramid(picture)
        if deck.faces:
            sighting = reread(deck, pyramid, sighting, card_height)
        if not sighting.tokens:
            return sighting
        return with_crowding(pyramid, kinds.reread(pyramid, sighting) if kinds.kinds else sighting)
