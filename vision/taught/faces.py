"""Know a card by a picture of its face that the table taught."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from overhand.engine.cards import DECK, JOKER, Face
from overhand.vision.geometry import Picture, Points, on_card, perspective, project, shared_area
from overhand.vision.recognition.crops import Pyramid
from overhand.vision.recognition.naming import corners
from overhand.vision.sighting import Outlined, SeenCard, Sighting
from overhand.vision.taught.edges import snapped
from overhand.vision.taught.likeness import (
    CORNERS,
    HALF_TURN,
    MARGIN,
    SIZE,
    Fit,
    Pattern,
    blurred,
    detail,
    tones,
    upright,
    view_of,
)

BACK = "BACK"  # what a deck's back is taught as
SMALLEST = 90  # pixels: the height of a card that still shows enough to be taught
GLIMPSE = 14, 20
WORTH_ALIGNING, WORTH_COMPARING = 0.55, 0.55
MOST_ALIGNED, MOST_COMPARED = 4, 6
# A card is a taught face if no spot differs by more than SAME and every other face differs CLEARLY more.
SAME, CLEARLY = 0.21, 1.5
RESEMBLES = 0.8  # overall, from which the recogniser's own reading is in doubt
_STANDARD: dict[str, Face] = {**{str(card): card for card in DECK}, JOKER.value: JOKER}


@dataclass(frozen=True, eq=False)
class TaughtFace:
    name: str  # a standard card, a joker, BACK, or a game's own face
    picture: Picture


def face_picture(pyramid: Pyramid, card: Outlined) -> Picture:
    """The upright picture by which this card would be taught."""
    return upright(pyramid, view_of(snapped(pyramid, np.array(card.outline))))


@cache
def _nudges() -> tuple[list[Points], Points]:
    """Ways in which an outline may be off, and where each then finds a glimpse's pixels."""
    rng = np.random.default_rng(0)
    frame = np.column_stack([np.sign(CORNERS - CORNERS.mean(axis=0)), np.ones(4)])
    errors = [frame @ rng.normal(0, spread, (3, 2)) for spread in np.linspace(0, 3.5, 120)]
    nudges = [perspective(CORNERS, CORNERS + error) for error in errors]
    across, down = (np.linspace(3, side - 4, count) for side, count in zip(SIZE, GLIMPSE, strict=True))
    grid = np.stack(np.meshgrid(across, down), -1).reshape(-1, 2)
    return nudges, np.array([project(nudge, grid) for nudge in nudges], np.float32)


def _unit(rows: Points) -> Points:
    flat = rows.reshape(len(rows), -1)
    return np.asarray(flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-9))


def _glimpses(picture: Picture, places: Points) -> Points:
    samples = cv2.remap(blurred(picture.astype(np.float32), 3), places, None, cv2.INTER_LINEAR)
    # Without its mean and slope, which are mostly the light's.
    plane = np.linalg.qr(np.column_stack([_nudges()[1][0], np.ones(places.shape[1], np.float32)]))[0]
    return _unit(samples - plane @ (plane.T @ samples))


def _outlines(toned: Picture) -> Picture:
    return np.asarray(detail(toned, 1.2)[::2, ::2])


class Deck:
    """Every face that has been taught."""

    def __init__(self, faces: Sequence[TaughtFace]) -> None:
        self.faces = tuple(faces)
        self._patterns = [Pattern(face.picture) for face in faces]
        if faces:
            # Each face upright, then half turned.
            turned = [face.picture[::way, ::way].copy() for face in faces for way in (1, -1)]
            self._glimpses = np.vstack([_glimpses(picture, _nudges()[1][:1]) for picture in turned])
            self._outlines = _unit(np.array([_outlines(tones(picture)) for picture in turned]))

    def fits(self, pyramid: Pyramid, outline: Points) -> list[tuple[TaughtFace, Fit]]:
        """The faces that this card resembles, the one that differs least first."""
        if not self.faces or cv2.contourArea(outline.astype(np.float32)) < 100:
            return []
        views = [view_of(snapped(pyramid, outline)), view_of(outline)]
        view = self._lined_up(pyramid, views)
        if view is None:
            return []
        fits = self._compared(pyramid, view)
        if fits and fits[0][1].worst > SAME and fits[0][1].overall > RESEMBLES:
            # Sparse print can be lined up with a blank corner hanging over the table.
            again = self._compared(pyramid, views[0])
            return again if again and again[0][1].worst < fits[0][1].worst else fits
        return fits

    def _compared(self, pyramid: Pyramid, view: Points) -> list[tuple[TaughtFace, Fit]]:
        # Faces of one deck share a layout, so only now can the one with the right number be picked out.
        scores = self._outlines @ _unit(_outlines(tones(upright(pyramid, view)))[None])[0]
        fits = []
        for n in np.argsort(-scores)[:MOST_COMPARED]:
            pattern, start = self._patterns[n // 2], view @ HALF_TURN if n % 2 else view
            if scores[n] > max(WORTH_COMPARING, scores.max() - 0.25):
                fits.append(
                    (self.faces[n // 2], pattern.fit(pyramid, pattern.aligned(pyramid, start, rough=False)))
                )
        return sorted(fits, key=lambda pair: pair[1].worst)

    def _lined_up(self, pyramid: Pyramid, views: Sequence[Points]) -> Points | None:
        nudges, places = _nudges()
        glimpses = np.vstack([_glimpses(upright(pyramid, view, MARGIN), places + MARGIN) for view in views])
        # Where the print leaves it open, as on an ace, the outline is trusted.
        scores = self._glimpses @ glimpses.T - np.tile(np.linspace(0, 0.1, len(nudges)), len(views))
        best, found = WORTH_COMPARING, None
        for n in np.argsort(-scores.max(axis=1))[:MOST_ALIGNED]:
            if scores[n].max() < WORTH_ALIGNING or best > 0.9:
                break
            which, nudge = divmod(int(scores[n].argmax()), len(nudges))
            start = views[which] @ nudges[nudge] @ (HALF_TURN if n % 2 else np.eye(3))
            view = self._patterns[n // 2].aligned(pyramid, start, rough=True)
            seen = _unit(_outlines(tones(upright(pyramid, view)))[None])[0]
            if (score := float(self._outlines[n & ~1] @ seen)) > best:
                best, found = score, view
        return found

    def same_as(self, picture: Picture) -> list[TaughtFace]:
        """The faces that this upright picture shows."""
        fits = self.fits(Pyramid(picture), CORNERS)
        return [face for face, fit in fits if fit.overall > RESEMBLES and fit.worst < SAME]

    def reread(self, pyramid: Pyramid, sighting: Sighting, passed_over: Sequence[Outlined] = ()) -> Sighting:
        """The sighting with every taught face named, whether the recogniser misread it or passed it over."""
        read = [self._read(pyramid, seen) for seen in (*sighting.cards, *sighting.backs)]
        for shape in passed_over:
            card, matched = self._read(pyramid, shape)
            if card is not shape:
                read.append((card, matched))
        # Nothing lies on a card that matches all over: what was found there is its print.
        known: list[Outlined] = []
        for card in (card for card, matched in read if matched):
            if not _within(card, known):
                known.append(card)
        cards = known + [card for card, matched in read if not matched and not _is_print(card, known)]
        cards.sort(key=lambda card: card.centre[::-1])
        return replace(
            sighting,
            cards=tuple(card for card in cards if isinstance(card, SeenCard)),
            backs=tuple(card for card in cards if not isinstance(card, SeenCard)),
            tokens=tuple(
                token
                for token in sighting.tokens
                if not any(
                    np.abs(on_card(np.array(c.outline), np.array(token.centre))).max() < 0.9 for c in known
                )
            ),
        )

    def _read(self, pyramid: Pyramid, seen: Outlined) -> tuple[Outlined, bool]:
        """What the card is, and whether it matches a taught face all over."""
        fits = [
            (face, fit) for face, fit in self.fits(pyramid, np.array(seen.outline)) if fit.overall > RESEMBLES
        ]
        if not fits:
            return seen, False
        best = fits[0][1]
        outline = corners(best.outline)
        if best.worst > SAME:
            return _in_doubt(seen, {face.name for face, _ in fits}), False
        close = dict.fromkeys(face.name for face, fit in fits if fit.worst < CLEARLY * best.worst + 0.01)
        if BACK in close:
            return (Outlined(outline) if len(close) == 1 else SeenCard(outline, None, False, 0)), True
        first, *others = (_STANDARD.get(name, name) for name in close)
        return SeenCard(outline, first, not others, best.overall / len(close), tuple(others)), True


def _in_doubt(seen: Outlined, resembled: set[str]) -> Outlined:
    """It is a taught face seen badly, or an untaught one very like it: any name would be a guess."""
    reading = str(seen.card) if isinstance(seen, SeenCard) else BACK
    if resembled == {reading}:
        return seen
    return SeenCard(seen.outline, None, False, 0.0)


def _within(card: Outlined, known: Iterable[Outlined]) -> bool:
    return any(shared_area(np.array(card.outline), np.array(other.outline))[0] > 0.75 for other in known)


def _is_print(card: Outlined, known: Iterable[Outlined]) -> bool:
    """A sure card may well be lying underneath, with its corner showing."""
    return not (isinstance(card, SeenCard) and card.sure) and _within(card, known)
