"""Draw a sighting on its picture."""

import cv2
import numpy as np

from overhand.vision.geometry import Picture, card_height
from overhand.vision.sighting import Outlined, Point, SeenCard, Sighting

SURE, UNSURE, FACE_DOWN, INK = (130, 225, 110), (40, 185, 255), (235, 205, 170), (24, 20, 18)
FONT = cv2.FONT_HERSHEY_DUPLEX


def caption(card: SeenCard) -> str:
    return f"{card.card or ''}{'' if card.sure else '?'}"


def annotate(picture: Picture, sighting: Sighting) -> Picture:
    """A copy with each card outlined and named. A question mark means unsure."""
    drawn = picture.copy()
    marks: list[tuple[Outlined, str, tuple[int, int, int]]] = [
        *((back, "down", FACE_DOWN) for back in sighting.backs),
        *((card, caption(card), SURE if card.sure else UNSURE) for card in sighting.cards),
    ]
    for token in sighting.tokens:
        x, y, radius = round(token.centre[0]), round(token.centre[1]), round(token.radius)
        text, colour = (token.colour, FACE_DOWN) if token.sure else (f"{token.colour}?", UNSURE)
        cv2.circle(drawn, (x, y), radius, colour, max(1, radius // 12), cv2.LINE_AA)
        _label(drawn, text, (x, y + radius), radius * 4, colour)
    if not marks:
        return drawn
    size = float(np.median([card_height(np.array(place.outline)) for place, _, _ in marks]))
    for place, _, colour in marks:
        outline = np.round(place.outline).astype(np.int32)
        cv2.polylines(drawn, [outline], True, colour, max(1, round(size / 70)), cv2.LINE_AA)
    for place, text, colour in marks:
        _label(drawn, text, place.centre, size, colour)
    return drawn


def _label(picture: Picture, text: str, at: Point, size: float, colour: tuple[int, int, int]) -> None:
    scale, weight, pad = max(0.4, size / 230), max(1, round(size / 130)), max(2, round(size / 30))
    (width, height), _ = cv2.getTextSize(text, FONT, scale, weight)
    x, y = round(at[0] - width / 2), round(at[1] + height / 2)
    cv2.rectangle(picture, (x - pad, y - height - pad), (x + width + pad, y + pad), INK, cv2.FILLED)
    cv2.putText(picture, text, (x, y), FONT, scale, colour, weight, cv2.LINE_AA)
