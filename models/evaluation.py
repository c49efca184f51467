"""Mark readings against labels. Everything compares multisets, one entry per physical card."""

from collections import Counter
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

import cv2
import numpy as np

from overhand.engine.cards import JOKER
from overhand.models.hardships import Sample
from overhand.vision.annotate import FONT, annotate
from overhand.vision.photos import save_photo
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
    tokens: int = 0
    tokens_miscounted: int = 0
    tokens_matched: int = 0
    with_phantom_tokens: int = 0  # photos whose labels have no tokens, but in which some were seen

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def measures(self) -> dict[str, float | None]:
        """Each is None where there was nothing to measure it on."""
        shares = {
            "cards_read": (self.read, self.labelled),
            "photos_exact": (self.exact, self.photos),
            "sure_right": (self.sure_and_right, self.sure),
            "unasked": (self.sure_and_right, self.labelled),
            "token_count": (self.tokens - self.tokens_miscounted, self.tokens),
            "token_colour": (self.tokens_matched, self.tokens),
        }
        return {name: part / whole if whole else None for name, (part, whole) in shares.items()}

    def as_json(self) -> dict[str, object]:
        return {**self.measures(), "counts": asdict(self)}


@dataclass(frozen=True)
class Marked:
    """One picture's reading against its labels."""

    sample: Sample
    sighting: Sighting
    tally: Tally
    missing: Counter[str]
    extra: Counter[str]


def mark(sample: Sample, sighting: Sighting) -> Marked:
    labelled = Counter({name: copies for name, copies in sample.cards.items() if name != JOKER})
    cards = [seen for seen in sighting.cards if seen.card != JOKER]
    read = Counter(str(seen.card or "unread") for seen in cards)
    sure = Counter(str(seen.card) for seen in cards if seen.sure)
    tokens, colours = sample.tokens, Counter(token.colour for token in sighting.tokens)
    tally = Tally(
        photos=1,
        exact=read == labelled,
        labelled=labelled.total(),
        read=(read & labelled).total(),
        sure=sure.total(),
        sure_and_right=(sure & labelled).total(),
        jokers_labelled=sample.cards[JOKER],
        jokers_seen=len(sighting.cards) - len(cards),
        face_down=sighting.face_down,
        tokens=tokens.total(),
        tokens_miscounted=abs(tokens.total() - colours.total()) if tokens.total() else 0,
        tokens_matched=(tokens & colours).total(),
        with_phantom_tokens=bool(colours) and not tokens.total(),
    )
    wanted, seen = labelled + tokens, read + colours
    return Marked(sample, sighting, tally, wanted - seen, seen - wanted)


def _listed(names: Counter[str]) -> str:
    return ", ".join(name if copies == 1 else f"{copies} {name}" for name, copies in names.items()) or "none"


def save_failure(marked: Marked, path: Path) -> None:
    """The annotated picture under a line that says what went wrong."""
    drawn = annotate(marked.sample.picture, marked.sighting)
    line = f"missing: {_listed(marked.missing)}   extra: {_listed(marked.extra)}"
    scale = drawn.shape[1] / max(cv2.getTextSize(line, FONT, 1, 1)[0][0] + 20, 800)
    banner = np.zeros((round(44 * scale) + 1, drawn.shape[1], 3), np.uint8)
    cv2.putText(
        banner, line, (4, round(32 * scale)), FONT, scale, (255, 255, 255), max(1, round(scale)), cv2.LINE_AA
    )
    save_photo(path, np.vstack([banner, drawn]))
