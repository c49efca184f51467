"""The reader's lessons: crops of indices, cards, tokens and decoys.

Some are cut sloppily round the truth. The rest are what the shipped detector proposes, so that the reader
learns to correct the very mistakes that it will be handed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from overhand.models.scenes.canvas import CardTruth, IndexTruth, Scene, TokenTruth
from overhand.models.scenes.paint import Rng, log_uniform, pick, rotation
from overhand.vision.crops import (
    NUDGE,
    OUTLINE,
    STEM,
    Pyramid,
    outline_view,
    stem_view,
    token_stem,
)
from overhand.vision.geometry import (
    Picture,
    Points,
    axes,
    card_height,
    cosine,
    length,
    outline_of,
    project,
    shared_area,
)
from overhand.vision.recognition.detector import Detector
from overhand.vision.recognition.labels import GLYPHS, SUITS, Found, Shown

UNMARKED = -100  # PyTorch's cross entropy skips this answer
MOST_CROPS = 64
FAINTEST = 5  # the spread of a crop's levels
GIANT = 0.4  # an index this long, in card heights
_TIMES = {Shown.BACK: 2, Shown.JOKER: 3, Shown.STRANGE_FACE: 4}


@dataclass(frozen=True)
class LabelledCrop:
    picture: Picture
    answers: tuple[int, int, int]  # what it shows, the glyph and the suit
    nudges: Points  # four for a stem and eight for an outline; NaN where there is none
    flags: tuple[float, float]  # whether an index is mirrored, and a token stacked; NaN for anything else
    whole: bool = False  # it was cut round an outline, not a stem

    def mirrored(self) -> "LabelledCrop":
        """An index as a flipped camera shows it. It is named once the picture has been put right."""
        nudges = self.nudges * np.tile([-1, 1], 6)
        return LabelledCrop(self.picture[:, ::-1], (self.answers[0], UNMARKED, UNMARKED), nudges, (1, np.nan))


@dataclass(frozen=True)
class _Cut:
    """A crop before it is cut."""

    place: Points  # a stem or an outline
    shown: int = Shown.NOTHING
    name: tuple[int, int] = (UNMARKED, UNMARKED)
    truth: Points = field(default_factory=lambda: np.zeros((0, 2)))  # where it should have been
    stacked: float = np.nan

    def cropped(self, pyramid: Pyramid) -> LabelledCrop:
        whole = len(self.place) == 4
        view = outline_view(self.place) if whole else stem_view(self.place)
        nudges, place = np.full(12, np.nan), project(np.linalg.inv(view), self.truth)
        if len(place) == 2:
            nudges[:4] = (place - STEM).ravel() / NUDGE
        elif len(place) == 4:
            nudges[4:] = (place - OUTLINE).ravel() / NUDGE
        flags = 0 if self.shown == Shown.INDEX else np.nan, self.stacked
        return LabelledCrop(pyramid.crop(view), (self.shown, *self.name), nudges, flags, whole)


def labelled_crops(rng: Rng, scene: Scene, detector: Detector) -> list[LabelledCrop]:
    pyramid = Pyramid(scene.picture)
    cuts = [*_round_the_truth(rng, scene), *_as_proposed(rng, scene, pyramid, detector), *_decoys(rng, scene)]
    cuts = [cut for cut in cuts if cut.shown != Shown.NOTHING or rng.random() < 0.7]
    return _cropped(pyramid, [cuts[n] for n in rng.permutation(len(cuts))[:MOST_CROPS]])


def index_crops(rng: Rng, scene: Scene) -> list[LabelledCrop]:
    """One of each index, and nothing else."""
    cuts = [_index_cut(_sloppy_stem(rng, it.stem), card, it) for card in scene.cards for it in card.indices]
    return _cropped(Pyramid(scene.picture), cuts)


def token_crops(rng: Rng, scene: Scene) -> list[LabelledCrop]:
    """One of each token, upright as the detector hands them on."""
    cuts = [_token_cut(_sloppy_stem(rng, token_stem(it.box), turn=0), it) for it in scene.tokens]
    return _cropped(Pyramid(scene.picture), cuts)


def _cropped(pyramid: Pyramid, cuts: list[_Cut]) -> list[LabelledCrop]:
    """What the dark or the glare has swallowed teaches nothing but guessing."""
    crops = (cut.cropped(pyramid) for cut in cuts)
    return [it for it in crops if not it.answers[0] or cv2.meanStdDev(it.picture)[1].max() > FAINTEST]


def _name(glyph: str | None, suit: str | None) -> tuple[int, int]:
    return GLYPHS.index(glyph) if glyph in GLYPHS else UNMARKED, SUITS.index(suit) if suit else UNMARKED


def _index_cut(stem: Points, card: CardTruth, index: IndexTruth) -> _Cut:
    if index.visible < 0.52:
        return _Cut(stem)
    # A half-covered index still has a name: that is how the reader learns to doubt it.
    shown = Shown.INDEX if card.print.glyph in GLYPHS else Shown.STRANGE_INDEX
    name = _name(card.print.glyph, card.print.suit)
    return _Cut(stem, shown if index.visible > 0.72 else UNMARKED, name, index.stem)


def _card_cut(outline: Points, card: CardTruth) -> _Cut:
    truth = min(
        (np.roll(card.outline, turn, axis=0) for turn in (0, 2)), key=lambda t: np.abs(t - outline).sum()
    )
    name = _name(card.print.rank, card.print.suit) if card.visible > 0.55 else (UNMARKED, UNMARKED)
    return _Cut(outline, card.print.shown, name, truth)


def _token_cut(stem: Points, token: TokenTruth) -> _Cut:
    truth = token_stem(token.box)
    half = (stem[1] - stem[0]) / 2 * length(truth[1] - truth[0]) / length(stem[1] - stem[0])
    return _Cut(
        stem,
        Shown.TOKEN,
        truth=truth.mean(axis=0) + np.array([-half, half]),
        stacked=np.nan if token.stacked is None else token.stacked,
    )


def _round_the_truth(rng: Rng, scene: Scene) -> Iterator[_Cut]:
    """What is rare on a table is cut several times, and an ordinary index or face once."""
    for card in scene.cards:
        for index in card.indices:
            giant = length(index.stem[1] - index.stem[0]) > GIANT * card_height(card.outline)
            wanted = 2 if giant else 1
            if index.visible > 0.52 or (index.visible > 0.15 and rng.random() < 0.4):
                yield from (_index_cut(_sloppy_stem(rng, index.stem), card, index) for _ in range(wanted))
        back = card.print.shown is Shown.BACK
        if card.visible > (0.17 if back else 0.35):
            for _ in range(_TIMES.get(card.print.shown, 1)):
                yield _card_cut(_sloppy_outline(rng, np.roll(card.outline, pick(rng, (0, 2)), axis=0)), card)
    for token in (pick(rng, scene.tokens) for _ in scene.tokens[:6]):
        for _ in range(1 + bool(token.stacked)):
            yield _token_cut(_sloppy_stem(rng, token_stem(token.box), turn=2), token)


def _as_proposed(rng: Rng, scene: Scene, pyramid: Pyramid, detector: Detector) -> Iterator[_Cut]:
    found = detector.look(
        pyramid, rng.uniform(0.8, 1.2) if rng.random() < 0.75 else log_uniform(rng, 0.2, 0.8)
    ).proposals
    indices = [(card, index) for card in scene.cards for index in card.indices if index.visible > 0.3]
    for stem in found.stems[found.sorts == Found.INDEX][:40]:
        near = [
            (_apart(stem, index.stem), n) for n, (_, index) in enumerate(indices) if _nearly(stem, index.stem)
        ]
        if near and min(near)[0] < 0.28:
            yield _index_cut(stem, *indices[min(near)[1]])
        elif not near and _token_under(stem, scene) is None:
            yield _Cut(stem)
    cards = [
        card for card in scene.cards if card.visible > (0.12 if card.print.shown is Shown.BACK else 0.25)
    ]
    for outline in found.outlines[found.sorts == Found.FACE][:12]:
        fits = [min(shared_area(outline, card.outline)) for card in cards]
        if max(fits, default=0) < 0.5:
            yield _Cut(outline)
            continue
        card = cards[int(np.argmax([fit + card.visible / 4 for fit, card in zip(fits, cards, strict=True)]))]
        if max(fits) > 0.62 and abs(cosine(axes(outline)[1], axes(card.outline)[1])) > 0.85:
            yield _card_cut(outline, card)
    stems = found.stems[found.sorts == Found.TOKEN]
    # Hits as well as phantoms, or the reader would learn that whatever is upright and centred is a phantom.
    boxes = [(stem, _token_under(stem, scene)) for stem in stems]
    yield from [_token_cut(stem, box) for stem, box in boxes if box is not None][:6]
    yield from [_Cut(stem) for stem, box in boxes if box is None][:4]


def _sloppy_stem(rng: Rng, stem: Points, turn: float = 0.13) -> Points:
    slop = pick(rng, (0.3, 0.6, 1, 1.3))
    half = rotation(rng.normal(0, turn * slop)) @ (stem[1] - stem[0]) / 2 * np.exp(rng.normal(0, 0.11 * slop))
    return np.asarray(
        stem.mean(axis=0) + rng.normal(0, 0.12 * slop * length(half), 2) + np.array([-half, half])
    )


def _sloppy_outline(rng: Rng, outline: Points) -> Points:
    slop, height = pick(rng, (0.3, 0.6, 1, 1.6)), card_height(outline)
    turn = rotation(rng.normal(0, 0.05 * slop))
    across, down = (turn @ axis + rng.normal(0, 0.022 * slop * height, 2) for axis in axes(outline))
    sloppy = outline_of(outline.mean(axis=0) + rng.normal(0, 0.03 * slop * height, 2), across, down)
    # A second reading is cut along the first one's corners, which make no parallelogram.
    return np.asarray(sloppy + rng.normal(0, 0.012 * height, (4, 2)))


def _decoys(rng: Rng, scene: Scene) -> Iterator[_Cut]:
    """Pips, court art, lettering, notes, and indices the wrong way up."""
    stems = [index.stem for card in scene.cards for index in card.indices if index.visible > 0.5]
    cards = [card for card in scene.cards if len(card.in_view)]
    decoys = []
    if stems:
        stem = pick(rng, stems)
        turn = rotation(pick(rng, (np.pi, np.pi, np.pi / 2, -np.pi / 2)))
        decoys.append((stem - stem.mean(axis=0)) @ turn + stem.mean(axis=0))
    for card in (pick(rng, cards) for _ in cards[:2]):
        half = axes(card.outline)[1] * pick(rng, (-1, 1)) * log_uniform(rng, 0.1, 0.45)
        decoys.append(card.in_view[rng.integers(len(card.in_view))] + np.array([-half, half]))
    decoys.append(rng.uniform(0, len(scene.picture), 2) + np.array([[-1], [1]]) * rng.normal(0, 14, 2))
    if cards and rng.random() < 0.3:
        # From afar, a card is a pale counter.
        outline = pick(rng, cards).outline
        decoys.append(
            outline.mean(axis=0) + np.array([[0, -1], [0, 1]]) * card_height(outline) * rng.uniform(0.4, 0.7)
        )
    for decoy in (_sloppy_stem(rng, decoy) for decoy in decoys):
        if not any(_nearly(decoy, stem) for stem in stems) and _token_under(decoy, scene) is None:
            yield _Cut(decoy)
    down = rotation(rng.uniform(0, 7))[0] * rng.uniform(25, 90)
    for outline in [
        *scene.clutter,
        outline_of(rng.uniform(0, len(scene.picture), 2), down[::-1] * (0.7, -0.7), down),
    ]:
        if rng.random() < 0.5 and all(min(shared_area(outline, card.outline)) < 0.4 for card in scene.cards):
            yield _Cut(_sloppy_outline(rng, outline))


def _apart(stem: Points, truth: Points) -> float:
    return length(stem[0] + stem[1] - truth[0] - truth[1]) / 2 / length(truth[1] - truth[0])


def _alike_in_size(stem: Points, truth: Points) -> bool:
    return 0.55 < length(stem[1] - stem[0]) / length(truth[1] - truth[0]) < 1.8


def _nearly(stem: Points, truth: Points) -> bool:
    same_way = cosine(stem[1] - stem[0], truth[1] - truth[0]) > 0.6
    return same_way and _apart(stem, truth) < 0.42 and _alike_in_size(stem, truth)


def _token_under(stem: Points, scene: Scene) -> TokenTruth | None:
    if not scene.tokens:
        return None
    nearest = np.linalg.norm(
        np.mean([it.box for it in scene.tokens], axis=1) - stem.mean(axis=0), axis=1
    ).argmin()
    truth = token_stem(scene.tokens[nearest].box)
    return scene.tokens[nearest] if _apart(stem, truth) < 0.27 and _alike_in_size(stem, truth) else None
