"""Know a card by a picture of its face that the table taught."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from overhand.engine.cards import DECK, JOKER, Face
from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Picture, Points, project
from overhand.vision.taught.fans import face_strips
from overhand.vision.taught.landmarks import Marks, face_marks
from overhand.vision.taught.likeness import (
    CORNERS,
    FINE,
    HALF_TURN,
    ROUGH,
    SIZE,
    WHOLE,
    Fit,
    Pattern,
    Shown,
    correlation,
    halved,
    print_in,
    upright,
    view_of,
)

BACK = "BACK"  # what a deck's back is taught as
STANDARD: dict[str, Face] = {**{str(card): card for card in DECK}, JOKER.value: JOKER}
WORTH_ALIGNING, WORTH_COMPARING = 0.3, 0.55  # correlations of sketches
MOST_ALIGNED, MOST_COMPARED = 2, 6
RESEMBLES = 0.8  # overall, from which the recogniser's own reading is in doubt
# A card is a taught face if it differs by no more than SAME, and every other face differs CLEARLY more.
SAME, CLEARLY, NOISE = 0.27, 1.5, 0.03
# With less to go by, more is asked of a partly covered card: to be named, and to be sure.
SAME_IN_PART, SURE_IN_PART = 0.2, 0.09
CORNER = 30, 20  # the height and width of where an index would be
MOST_OF_IT = 0.6
_WITHIN_A_FRAME = Shown(np.pad(np.ones(np.subtract(SIZE[::-1], 24), np.float32), 12))


@dataclass(frozen=True, eq=False)
class TaughtFace:
    name: str  # a standard card, a joker, BACK, or a game's own face
    picture: Picture

    @cached_property
    def pattern(self) -> Pattern:
        return Pattern(self.picture)

    @cached_property
    def marks(self) -> Marks:
        return face_marks(self.picture)

    @cached_property
    def sketches(self) -> dict[float, Points]:
        """For each blur, its sketch upright and half turned."""
        sketches = {blur: WHOLE.sketch(self.picture, blur) for blur in (ROUGH, FINE)}
        return {blur: np.array([it.ravel(), it[::-1, ::-1].ravel()]) for blur, it in sketches.items()}


@dataclass(frozen=True)
class Match:
    """A card that resembles one or more taught faces."""

    fit: Fit  # to the face that differs least
    names: tuple[str, ...]  # that face's, and those of others that differ little more
    telling: bool  # enough of it shows to tell it from a face that was never taught
    shown: Shown

    @property
    def whole(self) -> bool:
        return self.shown.whole

    def shows(self, points: Points) -> Points:
        """Which of these points of the picture are on a part of it that is in view."""
        places = project(np.linalg.inv(self.fit.view), points)
        x, y = np.clip(places, 0, np.subtract(SIZE, 1)).astype(int).T
        return np.asarray(
            ((places > CORNERS[0]) & (places < CORNERS[2])).all(axis=1) & (self.shown.mask[y, x] > 0)
        )

    @property
    def same(self) -> bool:
        return self.fit.difference <= (SAME if self.whole else SAME_IN_PART)

    @property
    def sure(self) -> bool:
        return self.same and self.telling and len(self.names) == 1


class Deck:
    """Every face that has been taught."""

    def __init__(self, faces: Sequence[TaughtFace]) -> None:
        self.faces = tuple(faces)

    @cached_property
    def strips(self) -> Points:
        return np.vstack([face_strips(face.picture) for face in self.faces])

    @cached_property
    def _sketches(self) -> dict[float, tuple[Points, Points]]:
        """For each blur, two rows for each face, and the squares of their pixels."""
        rows = {blur: np.vstack([face.sketches[blur] for face in self.faces]) for blur in (ROUGH, FINE)}
        return {
            blur: (it, (it * it).reshape(len(it), -1, 3) @ np.ones(3, np.float32))
            for blur, it in rows.items()
        }

    def _likeness(self, picture: Picture, shown: Shown, blur: float) -> Points:
        """Of an upright picture to each face, upright and then half turned."""
        rows, squares = self._sketches[blur]
        weight, seen = halved(shown.mask), shown.sketch(picture, blur)
        sizes = squares @ weight.ravel() ** 2 * np.vdot(seen, seen)
        return np.asarray(rows @ (seen * weight[..., None]).ravel() / np.sqrt(sizes + 1e-12))

    def promise(self, pyramid: Pyramid, view: Points, shown: Shown, face: int) -> float:
        """How like one face a view is before it is lined up, at a small part of the cost of that."""
        seen = shown.sketch(upright(pyramid, view), ROUGH)
        return correlation(
            seen, self.faces[face].sketches[ROUGH][0].reshape(seen.shape) * halved(shown.mask)[..., None]
        )

    def _posed(self, row: int, view: Points, shown: Shown) -> tuple[Pattern, Points, Shown]:
        face = self.faces[row // 2]
        if shown.whole:
            return face.pattern, view @ HALF_TURN if row % 2 else view, shown
        if row % 2:
            view, shown = view @ HALF_TURN, Shown(shown.mask[::-1, ::-1].copy())
        return Pattern(face.picture, shown), view, shown

    def lined_up(
        self, pyramid: Pyramid, view: Points, shown: Shown = WHOLE, hint: int | None = None
    ) -> Points | None:
        """A view that is several pixels off, corrected by the print of the face that it is most like."""
        scores = self._likeness(upright(pyramid, view), shown, ROUGH)
        rows = np.argsort(-scores)[:MOST_ALIGNED].tolist() if hint is None else [2 * hint]
        best, found = WORTH_COMPARING, None
        for row in rows:
            if scores[row] > WORTH_ALIGNING and best < 0.9:
                pattern, moved, _ = self._posed(row, view, shown)
                moved = pattern.aligned(pyramid, pattern.aligned(pyramid, moved, ROUGH), FINE)
                moved = moved @ HALF_TURN if row % 2 else moved
                if (score := float(self._likeness(upright(pyramid, moved), shown, FINE).max())) > best:
                    best, found = score, moved
        return found

    def _fits(self, pyramid: Pyramid, view: Points, shown: Shown) -> list[tuple[TaughtFace, Fit, Shown]]:
        """The faces that a lined-up card resembles, the one that differs least first."""
        # Faces of one deck share a layout, so only now can the one with the right number be picked out.
        scores = self._likeness(upright(pyramid, view), shown, FINE)
        fits: list[tuple[TaughtFace, Fit, Shown]] = []
        for row in np.argsort(-scores)[:MOST_COMPARED].tolist():
            settled = shown.whole and any(fit.difference < SAME / 2 for _, fit, _ in fits)
            if scores[row] > max(WORTH_COMPARING, scores.max() - (0.03 if settled else 0.25)):
                pattern, start, part = self._posed(row, view, shown)
                fit = pattern.fit(pyramid, pattern.aligned(pyramid, start, FINE))
                if fit.overall > RESEMBLES:
                    fits.append((self.faces[row // 2], fit, part))
        return sorted(fits, key=lambda it: it[1].difference)

    def match(self, pyramid: Pyramid, view: Points, shown: Shown = WHOLE) -> Match | None:
        if not (fits := self._fits(pyramid, view, shown)):
            return None
        face, best, part = fits[0]
        names = dict.fromkeys(
            it.name for it, fit, _ in fits if fit.difference < CLEARLY * best.difference + NOISE
        )
        telling = shown.whole or (best.difference < SURE_IN_PART and self._is_telling(face, part))
        return Match(best, tuple(names), telling, part)

    def _is_telling(self, face: TaughtFace, shown: Shown) -> bool:
        """Whether a corner with an index shows, and the deck is one whose index says everything."""
        printed = print_in(face.picture)
        ways = [(down, across) for down in (1, -1) for across in (1, -1)]
        inked, seen = (
            max(it[::down, ::across][: CORNER[0], : CORNER[1]].sum() for down, across in ways)
            for it in (printed, printed * shown.mask)
        )
        if seen < MOST_OF_IT * inked:
            return False
        if face.name in STANDARD or (printed * shown.mask).sum() > MOST_OF_IT * printed.sum():
            return True
        # A game's own cards that are laid out alike may share their number and differ in an emblem.
        alike = np.flatnonzero(self._likeness(face.picture, _WITHIN_A_FRAME, FINE) > WORTH_COMPARING) // 2
        return all(self.faces[n].name == face.name for n in alike)

    def same_as(self, picture: Picture) -> list[TaughtFace]:
        """The faces that this upright picture shows."""
        pyramid = Pyramid(picture)
        view = self.lined_up(pyramid, view_of(CORNERS)) if self.faces else None
        fits = [] if view is None else self._fits(pyramid, view, WHOLE)
        return [face for face, fit, _ in fits if fit.difference < SAME]
