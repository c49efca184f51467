"""A picture in, one entry per physical card out."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from overhand.vision.crops import Pyramid
from overhand.vision.detector import Detector, Proposal, distinct, same_stem
from overhand.vision.geometry import Picture, Points, axes, card_height, length, on_card, shared_area
from overhand.vision.joining import INDEX_PLACE, Group, join
from overhand.vision.labels import Shown
from overhand.vision.manifest import DETECTOR, READER, read_manifest
from overhand.vision.naming import corners, name
from overhand.vision.reader import Reader, Witness
from overhand.vision.runtime import Network
from overhand.vision.sighting import Outlined, Sighting


class Recogniser:
    def __init__(self, model: Path, threads: int = 0) -> None:
        """`model` is a model folder. With `threads` at 0, every core is used."""
        manifest = read_manifest(model)
        self._thresholds = manifest.thresholds
        self._detector = Detector(Network(model / DETECTOR, threads), manifest)
        self._reader = Reader(Network(model / READER, threads))

    def recognise(self, picture: Picture, card_height: float | None = None) -> Sighting:
        """`picture` is 8-bit BGR. Knowing about how many pixels tall a card is saves searching for that."""
        cards, backs = [], []
        for group in self.groups(picture, card_height):
            if group.whole is not None and group.whole.shown[Shown.BACK] > 0.5:
                backs.append(Outlined(corners(group.outline)))
            else:
                cards.append(name(group, self._thresholds))
        return Sighting(tuple(sorted(cards, key=lambda card: card.centre[::-1])), tuple(backs))

    def groups(self, picture: Picture, card_height: float | None = None) -> list[Group]:
        """The witnesses of each card, before they vote."""
        pyramid = Pyramid(picture)
        proposed_indices, proposed_cards = self._detector.search(pyramid, card_height)
        wholes = distinct(self._believed(self._reader.cards(pyramid, proposed_cards)), _same_card)
        indices = self._reader.indices(pyramid, proposed_indices)
        indices += self._reader.indices(pyramid, list(_unseen_corners(wholes, self._believed(indices))))
        groups = join(wholes, distinct(self._believed(indices), _same_index))
        return [group for group in groups if _is_a_card(group, groups, picture)]

    def _believed(self, witnesses: Sequence[Witness]) -> list[Witness]:
        believed = [witness for witness in witnesses if witness.belief > self._thresholds.accept]
        return sorted(believed, key=lambda witness: -witness.belief - witness.score / 2)


def _same_card(a: Witness, b: Witness) -> bool:
    apart = length(a.outline.mean(axis=0) - b.outline.mean(axis=0))
    return apart < 0.25 * card_height(b.outline) and min(shared_area(a.outline, b.outline)) > 0.72


def _same_index(a: Witness, b: Witness) -> bool:
    return a.stem is not None and b.stem is not None and same_stem(a.stem, b.stem)


def _usual_stems(outline: Points) -> list[Points]:
    """Where the two indices that every deck has are usually printed."""
    stem = np.array([INDEX_PLACE + np.array([0.03, 0.21]), INDEX_PLACE + np.array([0.03, -0.19])])
    return [outline.mean(axis=0) + side * stem @ np.array(axes(outline)) for side in (-1, 1)]


def _unseen_corners(wholes: Sequence[Witness], indices: Sequence[Witness]) -> Iterator[Proposal]:
    """Indices that the detector missed, on cards that it found."""
    seen = [index.stem for index in indices if index.stem is not None]
    for whole in wholes:
        for stem in _usual_stems(whole.outline) if whole.shown[Shown.FACE] > 0.5 else ():
            if not any(same_stem(stem, other) for other in seen):
                yield Proposal(0, whole.outline, stem)


def _is_a_card(group: Group, groups: Sequence[Group], picture: Picture) -> bool:
    if group.whole is None:
        return len(group.indices) > 1 or group.indices[0].score * group.indices[0].belief ** 4 > 0.2
    if group.indices:
        return True
    if group.whole.score * group.whole.belief**4 < 0.35:
        return False
    return bool(group.whole.shown[Shown.BACK] > 0.5) or _should_show_an_index(group, groups, picture)


def _should_show_an_index(group: Group, groups: Sequence[Group], picture: Picture) -> bool:
    """False for a card whose indices are out of the picture or under other cards: it is not in play."""
    others = [other.outline for other in groups if other is not group and other.indices]
    return any(
        ((stem > 0) & (stem < picture.shape[1::-1])).all()
        and not any((np.abs(on_card(outline, stem)).max(axis=1) < 1.05).any() for outline in others)
        for stem in _usual_stems(group.outline)
    )
