"""From a photo of two rows to the readings that the engine scores."""

from overhand.engine.cards import JOKER, Card
from overhand.engine.errors import BadInputError
from overhand.engine.sex_magic.ranking import Doubt, Reading
from overhand.vision.rows import two_rows
from overhand.vision.sighting import SeenCard, Sighting


def _reading(seen: SeenCard) -> Reading:
    if seen.card is JOKER and seen.sure:
        raise BadInputError("there is a joker among the cards, and this game uses none")
    if not isinstance(seen.card, Card):
        return Doubt()
    return seen.card if seen.sure else Doubt((seen.card, *(c for c in seen.others if isinstance(c, Card))))


def difficulty_and_played(sighting: Sighting) -> tuple[list[Reading], list[Reading]]:
    upper, lower = two_rows(sighting.cards)
    return [_reading(seen) for seen in upper], [_reading(seen) for seen in lower]
