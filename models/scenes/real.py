"""Real photos whose every card and token is placed, retaken at other angles, sizes and light."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from overhand.engine.cards import JOKER
from overhand.models.labelled import LabelledPhoto, read_folder
from overhand.models.scenes.camera import photograph
from overhand.models.scenes.canvas import CardTruth, IndexTruth, Scene, TokenTruth, sample_points
from overhand.models.scenes.paint import Rng, pick, rotation
from overhand.models.scenes.reaching import with_hands
from overhand.models.scenes.sprites import Print, Sprite
from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Points, card_height, project
from overhand.vision.photos import open_photo
from overhand.vision.recogniser import Recogniser
from overhand.vision.recognition.labels import Shown
from overhand.vision.recognition.naming import Group
from overhand.vision.sighting import SeenCard

# The vannee folders are held back for choosing thresholds, and solitaireml-nordic for testing taught decks.
CARD_PHOTOS = (("cadyze-phone",), ("cadyze-webcam", "guillex7-scenes", "bidly-deals", "guillex7-deck"))
WITH_HANDS = "cadyze-webcam"  # and nobody has marked them
TOKENS_PER_CARD = 4  # how many stones are as long as a card


class RealTable:
    def __init__(self, scene: Scene, height: float, *, with_hands: bool = False) -> None:
        self._scene, self._card_height, self._with_hands = scene, height, with_hands
        self._pyramid = Pyramid(scene.picture)

    def retake(self, rng: Rng, side: int, height: float, softness: float, hands: Sequence[Sprite]) -> Scene:
        things = [card.outline for card in self._scene.cards] + [token.box for token in self._scene.tokens]
        scale = height / self._card_height
        turn = rotation(rng.uniform(0, 7)) * scale
        # The table round the cards teaches what is not one.
        anywhere = rng.uniform(0, self._scene.picture.shape[1::-1])
        shift = rng.uniform(0, side, 2) - turn @ (
            anywhere if rng.random() < 0.3 else pick(rng, things).mean(axis=0)
        )
        move = np.vstack([np.column_stack([turn, shift]), [0, 0, 1]])
        picture = self._pyramid.warp(np.linalg.inv(move), (side, side), cv2.BORDER_CONSTANT)

        def inside(points: Points) -> Points:
            return np.asarray(((points > 0) & (points < side)).all(axis=-1))

        def moved_index(index: IndexTruth) -> IndexTruth:
            stem = project(move, index.stem)
            return replace(
                index, stem=stem, visible=index.visible * inside(np.linspace(stem[0], stem[1], 9)).mean()
            )

        def moved(card: CardTruth) -> CardTruth:
            points = project(move, card.in_view)
            visible = card.visible * inside(points).sum() / max(len(points), 1)
            indices = [moved_index(index) for index in card.indices]
            return CardTruth(
                card.print, project(move, card.outline), visible, points[inside(points)], indices
            )

        tokens = [
            TokenTruth(centre + np.array([[-0.5], [0.5]]) * np.mean(box[1] - box[0]) * scale)
            for box in (token.box for token in self._scene.tokens)
            if inside(centre := project(move, box.mean(axis=0)))
        ]
        scene = Scene(picture, [moved(card) for card in self._scene.cards], tokens, [])
        if not self._with_hands:
            scene = with_hands(rng, replace(scene, hands=np.zeros((side, side), np.uint8)), hands, height)
        if rng.random() < 0.6:
            scene = replace(scene, picture=photograph(rng, scene.picture, softness * 0.7))
        return scene


def _go_boards(photos: Path) -> list[RealTable]:
    folder = photos / "tokens" / "train" / "go_stones"
    tables = []
    for photo in read_folder(folder) if folder.is_dir() else ():
        if stones := [np.reshape(box.xyxy, (2, 2)) for box in photo.boxes]:
            size = float(np.median([box[1] - box[0] for box in stones]))
            scene = Scene(open_photo(photo.image), [], [TokenTruth(box) for box in stones], [])
            tables.append(RealTable(scene, size * TOKENS_PER_CARD))
    return tables


def _placed(recogniser: Recogniser, photo: LabelledPhoto) -> RealTable | None:
    """The photo with its cards placed by an earlier model, if that finds just what the labels list."""
    picture = open_photo(photo.image)
    picture = cv2.resize(picture, None, fx=(scale := min(1, 1140 / max(picture.shape))), fy=scale)
    groups = recogniser.find(Pyramid(picture))[0]
    named = [(it, str(it.seen.card)) for it in groups if isinstance(it.seen, SeenCard) and it.seen.sure]
    if photo.cards == (JOKER,) and len(groups) == 1 and groups[0].outlined:
        named = [(groups[0], str(JOKER))]
    boxes = Counter(box.card for box in photo.boxes if box.kind == "index")
    if sorted(card for _, card in named) != sorted(photo.cards) or not named:
        return None
    if any(
        len(it.stems) != boxes[card] if boxes else len(it.stems) % 2 for it, card in named if card != JOKER
    ):
        return None
    cards = [_truth(group, card) for group, card in named]
    height = float(np.median([card_height(card.outline) for card in cards]))
    return RealTable(Scene(picture, cards, [], []), height, with_hands=photo.image.parent.name == WITH_HANDS)


def _truth(group: Group, card: str) -> CardTruth:
    outline, blank = group.outline, np.zeros((0, 0, 3))
    if card == JOKER:
        return CardTruth(Print(blank, Shown.JOKER), outline, 1, sample_points(outline), [])
    indices = [IndexTruth(it, int(np.linalg.norm(outline - it[0], axis=1).argmin()), 1) for it in group.stems]
    print_ = Print(blank, Shown.FACE, card[:-1], card[-1])
    if not group.outlined:
        return CardTruth(print_, outline, 0.2, np.zeros((0, 2)), indices)
    return CardTruth(print_, outline, 1 if len(indices) > 1 else 0.5, sample_points(outline), indices)


def real_tables(photos: Path, recogniser: Recogniser) -> list[list[RealTable]]:
    """Sets of real photos, each of which gets the same share of the scenes."""
    sets = [_go_boards(photos)]
    for names in CARD_PHOTOS:
        folders = [folder for name_ in names if (folder := photos / "cards" / "train" / name_).is_dir()]
        placed = (_placed(recogniser, photo) for folder in folders for photo in read_folder(folder))
        sets.append([table for table in placed if table])
    return [tables for tables in sets if tables]
