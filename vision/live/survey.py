"""Keep one reading of the whole picture up to date, by recognising only the parts that change."""

from collections.abc import Sequence
from statistics import median
from typing import Protocol, TypeAlias

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points
from overhand.vision.live.change import Change
from overhand.vision.live.focus import Focus, sharpness
from overhand.vision.live.masks import Mask, blobs, count, extent, grow, share, stencil
from overhand.vision.live.things import Thing, height, is_sure_card, look_alike, outline, shifted, things_in
from overhand.vision.sighting import SeenToken, Sighting

Window: TypeAlias = tuple[int, int, int, int]  # left, top, right, bottom
MARGIN = 0.2  # round a change, in card heights
MOST_WINDOWS = 8
WIDE = 0.35  # with this much of the picture changed, the cards may be of any size


class Recognising(Protocol):
    def recognise(self, picture: Picture, card_height: float | None = None) -> Sighting: ...


def _corners(window: Window) -> Points:
    left, top, right, bottom = window
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def _round(points: Points, margin: float, picture: Picture) -> Window:
    size = picture.shape[1::-1]
    left, top = np.clip(points.min(axis=0) - margin, 0, size).astype(int).tolist()
    right, bottom = np.clip(points.max(axis=0) + margin, 0, size).astype(int).tolist()
    return left, top, right, bottom


class Survey:
    """What the recogniser made of each part of the picture when that part last stood still."""

    def __init__(self, recogniser: Recognising, small: Picture, scale: int) -> None:
        self._recogniser, self._scale = recogniser, scale
        self._focus = Focus()
        self._card_height: float | None = None
        self.small = small  # each part as it was when it was read
        self.things: list[Thing] = []

    @property
    def card(self) -> float:
        """A card's height in the thumbnail, or a guess at it."""
        return self._card_height / self._scale if self._card_height else min(self.small.shape[:2]) / 6

    def follow(self, matrix: Points) -> None:
        self.things = [shifted(thing, matrix) for thing in self.things]

    def read(self, picture: Picture, small: Picture, change: Change, changed: Mask, time: float) -> Mask:
        """Read the `changed` part of a change. Gives the parts left for later, being out of focus."""
        touched = [thing for thing in self.things if self._touches(thing, changed)]
        places = changed | stencil(changed, (outline(thing) / self._scale for thing in touched))
        wide = extent(grow(changed, 2)) > WIDE
        later = np.zeros_like(changed)
        cards = [thing for thing in self.things if is_sure_card(thing)]
        # A lens that loses its focus changes every card a little, and none of them much.
        in_focus = not all(self._touches(card, changed | change.faint) for card in cards)
        same_view = in_focus or self._is_same_view(cards, change.plain)
        self.small = change.before.copy()
        for window, part in self._windows(picture, places, wide=wide):
            left, top, right, bottom = window
            measured = sharpness(picture[top:bottom, left:right])
            blurred = not in_focus and self._focus.is_blurred(measured, same_view=same_view)
            if blurred and self._focus.worth_waiting(time):
                later |= part
                continue
            found = self._replace(picture, window, part & changed, None if wide else self._card_height)
            cv2.copyTo(small, part, self.small)
            if any(map(is_sure_card, found)):
                self._focus.learn(measured)
        if not later.any():
            self._focus.stop_waiting()
        heights = [height(thing) for thing in self.things if is_sure_card(thing)]
        self._card_height = median(heights) if heights else self._card_height
        return later

    def _is_same_view(self, cards: Sequence[Thing], changed: Mask) -> bool:
        in_place = sum(share(changed, outline(card) / self._scale) < 0.2 for card in cards)
        return 2 * in_place >= len(cards) and extent(changed) < WIDE / 2

    def _touches(self, thing: Thing, changed: Mask) -> bool:
        # Short of its edge, so that a neighbour's shadow does not have it read again.
        return share(changed, outline(thing, 0.9) / self._scale) > 0

    def _windows(self, picture: Picture, places: Mask, *, wide: bool) -> list[tuple[Window, Mask]]:
        """The crops to recognise, each with its part of the thumbnail."""
        parts = list(blobs(grow(places, MARGIN * self.card)))
        if wide or self._card_height is None or len(parts) > MOST_WINDOWS:
            return [((0, 0, picture.shape[1], picture.shape[0]), grow(places, MARGIN * self.card))]
        windows = []
        for part in parts:
            left, top, across, down = cv2.boundingRect(part)
            corners = _corners((left, top, left + across, top + down)) * self._scale
            # A change can be one pip, and the card round it must still be seen.
            margin = max(self.card - min(across, down), 0) * self._scale / 2
            windows.append((_round(corners, margin, picture), part))
        return windows

    def _replace(self, picture: Picture, window: Window, changed: Mask, size: float | None) -> list[Thing]:
        kept = [thing for thing in self.things if not self._touches(thing, changed)]

        def find(within: Window, size: float | None) -> list[Thing]:
            seen = self._recognise(picture, within, size)
            changes = [thing for thing in seen if self._touches(thing, changed)]
            return [new for new in changes if not any(_is_part_of(new, old) for old in kept)]

        found = find(window, size)
        if size and not kept and self._may_be_another_size(found, changed):
            found = find((0, 0, picture.shape[1], picture.shape[0]), None)
        elif size and found:
            reached = np.vstack([_corners(window), *(outline(thing, 1.1) for thing in found)])
            if _round(reached, 0, picture) != window:
                wider = np.vstack([_corners(window), *(outline(thing, 1.4) for thing in found)])
                found = find(_round(wider, 0, picture), size)
        self.things = kept + found
        return found

    def _may_be_another_size(self, found: Sequence[Thing], changed: Mask) -> bool:
        """After a cut or a zoom, the remembered height would hide the cards."""
        heights = [height(thing) / self._scale for thing in found if is_sure_card(thing)]
        if heights:
            return not 0.75 < median(heights) / self.card < 1.33
        known = stencil(changed, (outline(thing, 1.2) / self._scale for thing in self.things))
        return count(changed & ~known) > self.card**2 / 8

    def _recognise(self, picture: Picture, window: Window, size: float | None) -> list[Thing]:
        left, top, right, bottom = window
        sighting = self._recogniser.recognise(picture[top:bottom, left:right], size)
        to_picture = np.array([[1, 0, left], [0, 1, top], [0, 0, 1]], float)
        return [shifted(thing, to_picture) for thing in things_in(sighting)]


def _is_part_of(new: Thing, old: Thing) -> bool:
    """A neighbour that the crop cuts through can seem to reach into the change."""
    if isinstance(new, SeenToken) != isinstance(old, SeenToken):
        return False
    if is_sure_card(new) and is_sure_card(old) and not look_alike(new, old):
        return False
    return cv2.pointPolygonTest(outline(old).astype(np.float32), new.centre, False) > 0
