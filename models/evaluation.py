"""Measure a recogniser on labelled photos. Everything compares multisets, one entry per physical card."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass
from pathlib import Path

import cv2
import numpy as np

from overhand.engine.cards import JOKER
from overhand.models.labelled import LabelledPhoto
from overhand.models.scenes.camera import jpeg
from overhand.vision.annotate import FONT, annotate
from overhand.vision.geometry import Picture
from overhand.vision.photos import open_photo, save_photo
from overhand.vision.recogniser import Recogniser
from overhand.vision.sighting import Sighting


@dataclass(frozen=True)
class Tally:
    photos: int = 0
    exact: int = 0
    labelled: int = 0
    read: int = 0
    sure: int = 0
    sure_and_right: int = 0
    jokers_labelled: int = 0
    jokers_seen: int = 0
    face_down: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def measures(self) -> dict[str, float | None]:
        """Each is None where there was nothing to measure it on."""
        shares = {
            "cards_read": (self.read, self.labelled),
            "photos_exact": (self.exact, self.photos),
            "sure_right": (self.sure_and_right, self.sure),
            "unasked": (self.sure_and_right, self.labelled),
        }
        return {name: part / whole if whole else None for name, (part, whole) in shares.items()}


@dataclass(frozen=True)
class Marked:
    """One photo's reading against its labels."""

    photo: LabelledPhoto
    picture: Picture
    sighting: Sighting
    tally: Tally
    missing: list[str]
    extra: list[str]


def mark(photo: LabelledPhoto, picture: Picture, sighting: Sighting) -> Marked:
    labelled = Counter(name for name in photo.cards if name != JOKER)
    cards = [seen for seen in sighting.cards if seen.card != JOKER]
    read = Counter(str(seen.card or "unread") for seen in cards)
    sure = Counter(str(seen.card) for seen in cards if seen.sure)
    tally = Tally(
        photos=1,
        exact=read == labelled,
        labelled=labelled.total(),
        read=(read & labelled).total(),
        sure=sure.total(),
        sure_and_right=(sure & labelled).total(),
        jokers_labelled=photo.cards.count(JOKER),
        jokers_seen=len(sighting.cards) - len(cards),
        face_down=sighting.face_down,
    )
    return Marked(
        photo, picture, sighting, tally, [*(labelled - read).elements()], [*(read - labelled).elements()]
    )


def evaluate(
    recogniser: Recogniser,
    photos: Iterable[LabelledPhoto],
    camera: Callable[[Picture], Picture] | None = None,
) -> Iterator[Marked]:
    for photo in photos:
        picture = open_photo(photo.image)
        picture = camera(picture) if camera else picture
        yield mark(photo, picture, recogniser.recognise(picture))


def cheap_camera(picture: Picture) -> Picture:
    """What a soft 720p webcam sees under a dim, warm lamp."""
    scale = min(1, 1280 / max(picture.shape[:2]))
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    dim = cv2.GaussianBlur(small, (0, 0), 0.8) * np.array([0.4, 0.5, 0.6])
    noisy = dim + np.random.default_rng(0).normal(0, 4, dim.shape)
    return jpeg(np.clip(noisy, 0, 255).round().astype(np.uint8), 60)


def save_failure(marked: Marked, path: Path) -> None:
    """The annotated photo under a line that says what went wrong."""
    drawn = annotate(marked.picture, marked.sighting)
    line = f"missing: {' '.join(marked.missing) or '-'}   extra: {' '.join(marked.extra) or '-'}"
    scale = drawn.shape[1] / max(cv2.getTextSize(line, FONT, 1, 1)[0][0] + 20, 800)
    banner = np.zeros((round(44 * scale) + 1, drawn.shape[1], 3), np.uint8)
    cv2.putText(
        banner, line, (4, round(32 * scale)), FONT, scale, (255, 255, 255), max(1, round(scale)), cv2.LINE_AA
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    save_photo(path, np.vstack([banner, drawn]))
