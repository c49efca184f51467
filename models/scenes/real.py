"""Real photos whose every card and token is placed, retaken at other angles, sizes and light."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from overhand.engine.cards import JOKER
from overhand.models.labelled import LabelledPhoto, read_folder
from overhand.models.scenes.camera import photograph
from overhand.models.scenes.canvas import CardTruth, IndexTruth, Scene, sample_points
from overhand.models.scenes.paint import Rng, pick, rotation
from overhand.models.scenes.sprites import Print
from overhand.vision.geometry import Points, card_height, project
from overhand.vision.photos import open_photo
from overhand.vision.recogniser import Recogniser
from overhand.vision.recognition.crops import Pyramid
from overhand.vision.recognition.joining import Group
from overhand.vision.recognition.labels import Shown
from overhand.vision.recognition.naming import name

# The vannee folders are held back for choosing thresholds, and solitaireml-nordic for testing taught decks.
CARD_PHOTOS = (("cadyze-phone",), ("cadyze-webcam", "guillex7-scenes", "bidly-deals", "guillex7-deck"))
TOKENS_PER_CARD = 4  # how many stones are as long as a card


class RealTable:
    def __init__(self, scene: Scene, height: float) -> None:
        self._scene, self._card_height = scene, height
        self._pyramid = Pyramid(scene.picture)

    def retake(self, rng: Rng, side: int, height: float, softness: float) -> Scene:
        things = [card.outline for card in self._scene.cards] + self._scene.tokens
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
            centre + np.array([[-0.5], [0.5]]) * np.mean(box[1] - box[0]) * scale
            for box in self._scene.tokens
            if inside(centre := project(move, box.mean(axis=0)))
        ]
        if rng.random() < 0.6:
            picture = photograph(rng, picture, softness * 0.7)
        return Scene(picture, [moved(card) for card in self._scene.cards], tokens, [])


def _go_boards(photos: Path) -> list[RealTable]:
    folder = photos / "tokens" / "train" / "go_stones"
    tables = []
    for photo in read_folder(folder) if folder.is_dir() else ():
        if stones := [np.reshape(box.xyxy, (2, 2)) for box in photo.boxes]:
            size = float(np.median([box[1] - box[0] for box in stones]))
            tables.append(RealTable(Scene(open_photo(photo.image), [], stones, []), size * TOKENS_PER_CARD))
    return tables


def _placed(recogniser: Recogniser, photo: LabelledPhoto) -> RealTable | None:
    """The photo with its cards placed by an earlier model, if that finds just what the labels list."""
    picture = open_photo(photo.image)
    picture = cv2.resize(picture, None, fx=(scale := min(1, 1140 / max(picture.shape))), fy=scale)
    named = [
        (group, str(seen.card))
        for group in recogniser.find(Pyramid(picture))[0]
        if group.indices and (seen := name(group, recogniser.manifest.thresholds.sure)).sure
    ]
    boxes = Counter(box.card for box in photo.boxes if box.kind == "index")
    if sorted(card for _, card in named) != sorted(photo.cards) or not named or JOKER in photo.cards:
        return None
    if any(len(group.indices) != boxes[card] if boxes else len(group.indices) % 2 for group, card in named):
        return None
    cards = [_truth(group, card) for group, card in named]
    return RealTable(Scene(picture, cards, [], []), float(np.median([card_height(c.outline) for c in cards])))


def _truth(group: Group, card: str) -> CardTruth:
    outline = group.outline
    stems = [index.stem for index in group.indices if index.stem is not None]
    indices = [IndexTruth(stem, int(np.linalg.norm(outline - stem[0], axis=1).argmin()), 1) for stem in stems]
    print_ = Print(np.zeros((0, 0, 3)), Shown.FACE, card[:-1], card[-1])
    if group.whole is None:
        return CardTruth(print_, outline, 0.2, np.zeros((0, 2)), indices)
    return CardTruth(print_, outline, 1 if len(stems) > 1 else 0.5, sample_points(outline), indices)


def real_tables(photos: Path, recogniser: Recogniser) -> list[list[RealTable]]:
    """Sets of real photos, each of which gets the same share of the scenes."""
    sets = [_go_boards(photos)]
    for names in CARD_PHOTOS:
        folders = [folder for name_ in names if (folder := photos / "cards" / "train" / name_).is_dir()]
        placed = (_placed(recogniser, photo) for folder in folders for photo in read_folder(folder))
        sets.append([table for table in placed if table])
    return [tables for tables in sets if tables]
