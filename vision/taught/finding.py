"""Find every taught face in a picture, from the top of each pile down.

Places to try come from the model's outlines, from card shapes, from marks in the print, and from beside cards
that are known already. Whatever suggested a place, only the comparison with the taught picture decides.
"""

from collections.abc import Iterable, Sequence
from statistics import median

import cv2
import numpy as np

from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Points, card_height, length, middle, project, shared_area
from overhand.vision.sighting import Outlined, Sighting
from overhand.vision.taught.covers import SAME_PLACE, apart, possible_covers, shown_under
from overhand.vision.taught.edges import snapped
from overhand.vision.taught.faces import Deck, Match
from overhand.vision.taught.fans import shaped_like, to_the_left
from overhand.vision.taught.landmarks import Landmarks
from overhand.vision.taught.likeness import CORNERS, HALF_TURN, Shown, view_of
from overhand.vision.taught.shapes import card_shapes

CARDS_ALONG = 2.5, 6, 12  # a picture's long side in card heights: the least, usual and most looked for
PROMISING, TWIN = 0.5, 0.9  # correlations
MOST_SHAPES = 40
MOST_IN_VAIN = 8  # places tried one after another with nothing found
_GRID = np.indices((11, 15)).T.reshape(-1, 2) * 8 + 4


def _outlines(cards: Iterable[Outlined]) -> list[Points]:
    return [it for card in cards if cv2.contourArea(it := np.array(card.outline, np.float32)) > 100]


class Finding:
    def __init__(self, deck: Deck, pyramid: Pyramid, sighting: Sighting) -> None:
        self._deck, self._pyramid, self._sighting = deck, pyramid, sighting
        self.known: list[Match] = []
        self.doubtful: list[Match] = []  # like a taught face, but for a spot
        self._looked_beside = 0  # how many of the known
        self._tried: list[tuple[Points, int | None, int]] = []

    def run(self, expected_height: float | None) -> None:
        outlines = _outlines((*self._sighting.cards, *self._sighting.backs))
        self._try_outlines(outlines)
        self._try_edges(outlines)
        marks = [face.marks for face in self._deck.faces]
        landmarks = Landmarks(marks, self._pyramid, *self._size(outlines, expected_height))
        # Each card that is found explains some marks, and what it hides of the card below.
        count = -1
        while count < (count := len(self.known)):
            self._try_marks(landmarks)
            self._try_fans()
            self._try_outlines(outlines)

    def _size(self, outlines: Sequence[Points], expected_height: float | None) -> tuple[float, float]:
        """About how tall the cards are, and how far from that they may be, as a logarithm."""
        longest, usual, shortest = (max(self._pyramid.size) / count for count in CARDS_ALONG)
        if self.known:
            return max(median(card_height(it.fit.outline) for it in self.known), shortest), 0.6
        guess = expected_height or median([card_height(it) for it in outlines] or [usual])
        return min(max(guess, shortest), longest), 1.1

    def _try_outlines(self, outlines: Sequence[Points]) -> None:
        count = -1
        while count < (count := len(self.known)):
            for outline in outlines:
                self._try(view_of(outline))

    def _try_edges(self, outlines: Sequence[Points]) -> None:
        """The model's outline can be too poor to start from, or leave a blank corner over the table."""
        sure = _outlines(card for card in self._sighting.cards if card.sure)

        def is_open(outline: Points) -> bool:
            return not self._over(outline) and all(apart(it, outline) > SAME_PLACE for it in sure)

        for outline in filter(is_open, card_shapes(self._pyramid.level(0))[:MOST_SHAPES]):
            # At a steep slant, the long sides may look the shorter.
            if all(shared_area(outline, it.fit.outline)[0] < 0.9 for it in self._twins()):
                self._try_outlines([outline, np.roll(outline, 1, axis=0)])
        for outline in filter(is_open, outlines):
            better = (it.fit.outline for it in self.doubtful if apart(it.fit.outline, outline) < 0.25)
            self._try(view_of(snapped(self._pyramid, next(better, outline)).outline))

    def _twins(self) -> list[Match]:
        """Cards in full view that differ from a taught face in one spot, and are little use trying again."""
        return [it for it in self.doubtful if it.whole and it.fit.overall > TWIN]

    def _try_marks(self, landmarks: Landmarks) -> None:
        for match in (*self.known, *self._twins()):
            landmarks.explain(match.shows)
        rated = [(self._promise(place.view, place.face), place) for place in landmarks.places()]
        in_vain = 0
        for promise, place in sorted(rated, key=lambda it: -it[0]):
            if promise < PROMISING or in_vain == MOST_IN_VAIN:
                return
            tried = len(self._tried)
            if landmarks.is_free(place) and (found := self._try(place.view, place.face)):
                landmarks.explain(found.shows)
                in_vain = 0
            else:
                in_vain += len(self._tried) - tried

    def _try_fans(self) -> None:
        while self._looked_beside < len(self.known):
            view = self.known[self._looked_beside].fit.view
            self._looked_beside += 1
            for side in (view, view @ HALF_TURN):
                for face, beside in to_the_left(self._pyramid, side, self._deck.strips):
                    if self._promise(beside, face) > PROMISING and self._try(beside, face):
                        break

    def _promise(self, view: Points, face: int) -> float:
        shown = shown_under(self._over(project(view, CORNERS)), view, self._pyramid.size)
        return self._deck.promise(self._pyramid, view, shown, face) if shown else 0

    def _over(self, outline: Points) -> list[Points]:
        """The known cards that may lie on one with this outline: those that show somewhere within it."""
        within = project(view_of(outline), _GRID)
        near = (match for match in self.known if shared_area(outline, match.fit.outline)[0] > 0.01)
        return [match.fit.outline for match in near if match.whole or match.shows(within).mean() > 0.08]

    def _is_new(self, outline: Points, face: int | None, over: Sequence[Points]) -> bool:
        """Whether no card is known there, and it was not tried while as much was known."""
        before = (it for it, hint, count in self._tried if (hint is None, count) == (face is None, len(over)))
        return all(apart(it, outline) > SAME_PLACE for it in over) and all(
            apart(it, outline) > SAME_PLACE / 4 for it in before
        )

    def _try(self, view: Points, face: int | None = None) -> Match | None:
        outline = project(view, CORNERS)
        if not self._is_new(outline, face, over := self._over(outline)):
            return None
        self._tried.append((outline, face, len(over)))
        for covers in possible_covers(outline, over, self._sighting):
            match = self._match(view, face, covers)
            if match and match.same:
                if any(apart(it.fit.outline, match.fit.outline) < SAME_PLACE for it in self.known):
                    return None
                self.known.append(self._undivided(match))
                return self.known[-1]
            if match:
                self.doubtful.append(match)
        return None

    def _undivided(self, match: Match) -> Match:
        """A column of pips can pass for a strip of a second copy, unless the card proves whole."""
        halves = [
            it
            for it in self.known
            if not it.whole
            and it.names == match.names
            and shared_area(it.fit.outline, match.fit.outline)[0] > 0.2
        ]
        if not halves or not (whole := self._match(match.fit.view, None, [])) or not whole.same:
            return match
        self.known = [it for it in self.known if not any(it is half for half in halves)]
        self._looked_beside = 0
        return whole

    def _match(self, view: Points, face: int | None, covers: Sequence[Points]) -> Match | None:
        shown = shown_under(covers, view, self._pyramid.size)
        moved = self._deck.lined_up(self._pyramid, self._shaped(view, shown), shown, face) if shown else None
        # Once it is lined up, what is covered is known better.
        if moved is None or not (shown := shown_under(covers, moved, self._pyramid.size)):
            return None
        return self._deck.match(self._pyramid, moved, shown)

    def _shaped(self, view: Points, shown: Shown) -> Points:
        """A partly covered card has the size and slant of the nearest whole one."""
        whole, place = [match.fit for match in self.known if match.whole], middle(project(view, CORNERS))
        if shown.whole or not whole:
            return view
        return shaped_like(min(whole, key=lambda fit: length(middle(fit.outline) - place)).view, view, shown)
