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
SMALLEST_TOKEN = 0.008  # in square card heights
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


class _Looks:
    """The readings of one frame, none of them made twice."""

    def __init__(self, recogniser: Recognising, picture: Picture) -> None:
        self._recogniser, self._picture = recogniser, picture
        self._made: dict[tuple[Window | None, float | None], list[Thing]] = {}

    def crop(self, window: Window | None) -> Picture:
        """With no window, the whole picture."""
        return self._picture[window[1] : window[3], window[0] : window[2]] if window else self._picture

    def at(self, window: Window | None, size: float | None) -> list[Thing]:
        if (window, size) not in self._made:
            left, top, _, _ = window or (0, 0, 0, 0)
            to_picture = np.array([[1, 0, left], [0, 1, top], [0, 0, 1]], float)
            sighting = self._recogniser.recognise(self.crop(window), size)
            self._made[window, size] = [shifted(thing, to_picture) for thing in things_in(sighting)]
        return self._made[window, size]

    def widened(self, window: Window, things: Sequence[Thing], room: float) -> Window:
        return _round(np.vstack([_corners(window), *(outline(it, room) for it in things)]), 0, self._picture)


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
        looks = _Looks(self._recogniser, picture)
        for window, part in self._windows(picture, places, wide=wide):
            measured = sharpness(looks.crop(window))
            blurred = not in_focus and self._focus.is_blurred(measured, same_view=same_view)
            if blurred and self._focus.worth_waiting(time):
                later |= part
                continue
            found = self._replace(looks, window, part & changed, change.plain)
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

    def _windows(self, picture: Picture, places: Mask, *, wide: bool) -> list[tuple[Window | None, Mask]]:
        """The crops to recognise, each with its part of the thumbnail. None is the whole picture."""
        parts = list(blobs(grow(places, MARGIN * self.card)))
        if wide or self._card_height is None or len(parts) > MOST_WINDOWS:
            return [(None, grow(places, MARGIN * self.card))]
        windows: list[tuple[Window | None, Mask]] = []
        for part in parts:
            left, top, across, down = cv2.boundingRect(part)
            corners = _corners((left, top, left + across, top + down)) * self._scale
            # A change can be one pip, and the card round it must still be seen.
            margin = max(self.card - min(across, down), 0) * self._scale / 2
            windows.append((_round(corners, margin, picture), part))
        return windows

    def _replace(self, looks: _Looks, window: Window | None, changed: Mask, plain: Mask) -> list[Thing]:
        kept = [thing for thing in self.things if not self._touches(thing, changed)]

        def find(within: Window | None, size: float | None) -> list[Thing]:
            changes = [thing for thing in looks.at(within, size) if self._touches(thing, changed)]
            return [new for new in changes if not any(_is_part_of(new, old) for old in kept)]

        size = self._card_height if window else None
        found = find(window, size)
        if window and looks.widened(window, found, 1.1) != window:
            found = find(looks.widened(window, found, 1.4), size)
        if window and not self._is_enough(found, changed & plain):
            # After a cut or a zoom, the remembered height would hide the cards.
            found = find(None, size if any(map(is_sure_card, kept)) else None)
        self.things = kept + found
        return found

    def _is_enough(self, found: Sequence[Thing], changed: Mask) -> bool:
        """Whether a crop accounts for a change by sure cards alone.

        Anything else is judged against the rest of the table: a token by its kin, and by the cards' white.
        """
        if not all(is_sure_card(it) and 0.75 < height(it) / self._scale / self.card < 1.33 for it in found):
            return False
        known = stencil(changed, (outline(thing, 1.25) / self._scale for thing in (*self.things, *found)))
        return count(changed & ~known) < SMALLEST_TOKEN * self.card**2


def _is_part_of(new: Thing, old: Thing) -> bool:
    """A neighbour that the crop cuts through can seem to reach into the change."""
    if isinstance(new, SeenToken) != isinstance(old, SeenToken):
        return False
    if is_sure_card(new) and is_sure_card(old) and not look_alike(new, old):
        return False
    return cv2.pointPolygonTest(outline(old).astype(np.float32), new.centre, False) > 0
