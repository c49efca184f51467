"""Other people's card art, surfaces and photographed decks, read from the folders a trainer names."""

import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from overhand.models.labelled import read_folder
from overhand.models.scenes.sprites import Box, Print, Sprite
from overhand.models.scenes.styles import HEIGHT, WIDTH
from overhand.vision.geometry import Picture, axes, length, outline_of, perspective
from overhand.vision.photos import open_photo
from overhand.vision.recognition.labels import RANKS, SUITS, Shown

# Folders of one upright card per photo: where the deck's index is (model-labelled), and how many it has.
PHOTOGRAPHED_DECKS: dict[str, tuple[Box, int]] = {
    "bidly-deck": ((0.03, 0.04, 0.14, 0.245), 2),
    "guillex7-deck": ((0.045, 0.04, 0.155, 0.242), 2),
    "solitaireml-bee": ((0.022, 0.03, 0.132, 0.235), 2),
    "solitaireml-four-index": ((0.05, 0.043, 0.175, 0.278), 4),
}
# Surfaces with someone's arm in them, which would teach that an arm is a table.
WITH_ARMS = {f"bench_{number:03}" for number in (1, 4, 11, 14, 17, 18, 21, 22)}
# For each of the hands, in the order of their names (model-labelled).
WRISTS = (
    *(9, 3, 11, 1, 10, 10, 2, 10.5, 2, 12, 1.5, 4, 11, 1.5, 4.5, 1.5, 9, 9, 2, 11, 1.5, 9, 2, 4.5, 2),
    *(9, 4.5, 7.5, 11, 1.5, 7, 11.5, 5.5, 7.5, 5, 1.5, 10, 5.5, 3, 1, 11, 5, 11, 10.5, 7.5, 5.5, 5, 7, 4.5),
)


def _card_sized(picture: Picture) -> Picture:
    return cv2.resize(picture, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)


def art_faces(art: Path) -> Iterator[Print]:
    for description in sorted(art.glob("decks/*/deck.json")):
        deck = json.loads(description.read_bytes())
        for rank in RANKS:
            letter = deck.get("printed_ranks", {}).get(rank)
            for suit in SUITS:
                picture = _card_sized(open_photo(description.with_name(f"{rank}{suit}.webp")))
                box = tuple(deck["index_box"])
                yield Print(picture, Shown.FACE, rank, suit, box, deck["indices"], letter, deck["aspect"])


def art_jokers(art: Path) -> list[Print]:
    return [
        Print(_card_sized(open_photo(path)), Shown.JOKER) for path in sorted(art.glob("decks/*/joker.webp"))
    ]


def art_backs(art: Path) -> list[Print]:
    return [Print(_card_sized(open_photo(path)), Shown.BACK) for path in sorted(art.glob("backs/*.webp"))]


def art_surfaces(art: Path) -> list[Picture]:
    return [open_photo(path) for path in sorted(art.glob("surfaces/*.jpg")) if path.stem not in WITH_ARMS]


def art_hands(art: Path) -> list[tuple[Picture, float]]:
    """Each cut-out, and the hour of a clock that its wrist points to."""
    paths = sorted(art.glob("hands/*.webp"))
    return [(_with_alpha(path), hour) for path, hour in zip(paths, WRISTS, strict=False)]


def _with_alpha(path: Path) -> Picture:
    return np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED))


def photographed_faces(photos: Path) -> Iterator[Print]:
    for name, (index_box, indices) in PHOTOGRAPHED_DECKS.items():
        folder = photos / "cards" / "train" / name
        for photo in read_folder(folder) if folder.is_dir() else ():
            left, top, right, bottom = map(round, photo.boxes[0].xyxy)
            picture = _squared(open_photo(photo.image)[top:bottom, left:right])
            card = photo.cards[0]
            yield Print(picture, Shown.FACE, card[:-1], card[-1], index_box, indices, aspect=0.69)


def _squared(boxed: Picture) -> Picture:
    """A card that lies a little askew in its box, straightened and with white paper."""
    small = cv2.resize(boxed, (WIDTH * 3 // 2, HEIGHT * 3 // 2), interpolation=cv2.INTER_AREA)
    paper = np.percentile(small.reshape(-1, 3), 80, axis=0)
    bright = (small[..., 0] > paper[0] * 0.55).astype(np.uint8)
    corners = cv2.boxPoints(cv2.minAreaRect(cv2.findNonZero(bright)))
    across, down = sorted(axes(corners), key=length)
    outline = outline_of(corners.mean(axis=0), across * 0.99, down * np.sign(down[1]) * 0.993)
    upright = np.array([[0, 0], [WIDTH, 0], [WIDTH, HEIGHT], [0, HEIGHT]])
    card = cv2.warpPerspective(
        small, perspective(outline, upright), (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(np.clip(card * (240 / paper), 0, 255), np.uint8)


def photographed_chips(photos: Path) -> list[Sprite]:
    paths = sorted(photos.glob("tokens/train/pokevisor_cutouts/*.webp"))
    return [Sprite(cutout[..., :3], cutout[..., 3]) for cutout in map(_with_alpha, paths)]
