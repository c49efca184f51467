"""Two-row tables assembled from real cards, from picture to verdict."""

from collections import Counter

import cv2
import numpy as np

from overhand.app.photo_rows import difficulty_and_played
from overhand.engine.cards import parse_card
from overhand.engine.sex_magic.contest import resolve
from overhand.models.labelled import read_folder
from overhand.models.scenes.camera import jpeg
from overhand.models.scenes.canvas import Canvas
from overhand.models.scenes.layouts import SQUARE
from overhand.models.scenes.paint import any_colour, pick, rotation, rounded_mask
from overhand.models.scenes.sprites import Sprite
from overhand.models.scenes.surfaces import felt
from overhand.vision.photos import open_photo


def cut_out(picture, left, top, right, bottom):
    patch = picture[max(round(top), 0) : round(bottom), max(round(left), 0) : round(right)]
    return Sprite(patch, rounded_mask(patch.shape[1], patch.shape[0], 3))


def real_cards(photos, recogniser):
    """Each card that lies upright, whole and alone, with a little of its own table."""
    for photo in read_folder(photos / "cards/dev/edje"):
        picture = open_photo(photo.image)
        boxes = [np.reshape(box.xyxy, (2, 2)) for box in photo.boxes]
        for label, (low, high) in zip(photo.boxes, boxes, strict=True):
            alone = sum((low < other[1]).all() and (other[0] < high).all() for other in boxes) == 1
            whole = (low > 3).all() and (high < np.array(picture.shape[1::-1]) - 3).all()
            if alone and whole and high[0] - low[0] < 0.85 * (high[1] - low[1]):
                yield parse_card(label.card), cut_out(picture, *(low - 3), *(high + 3))
    for photo in read_folder(photos / "cards/dev/foltys"):
        # These labels have no box, so a reading says where to cut. The name is the label's.
        picture = cv2.resize(open_photo(photo.image), None, fx=0.3, fy=0.3, interpolation=cv2.INTER_AREA)
        outline = np.array(max(recogniser.recognise(picture).cards, key=lambda seen: seen.confidence).outline)
        yield (
            parse_card(photo.cards[0]),
            cut_out(picture, *(outline.min(axis=0) - 8), *(outline.max(axis=0) + 8)),
        )


def by_eye(difficulty, played):
    ranks = [sorted(card.rank for card, _ in row) for row in (played, difficulty)]
    least = min(ours - theirs for ours, theirs in zip(*ranks, strict=True))
    return "win" if least > 0 else "tie" if least == 0 else "loss"


def deal_rows(rng, cards, outcome):
    count = rng.integers(2, 6)
    while True:
        rows = [[pick(rng, cards) for _ in range(count)] for _ in range(2)]
        if by_eye(*rows) == outcome and max(Counter(card for row in rows for card, _ in row).values()) <= 2:
            return rows


def assemble(rng, rows):
    height, slope = rng.uniform(120, 200), rotation(rng.uniform(-0.1, 0.1))
    size = np.array([len(rows[0]) * 1.25 + 0.9, 3.7]) * height
    canvas = Canvas(felt(rng, *size.astype(int).tolist(), any_colour(rng)))
    for level, row in zip((-0.72, 0.72), rows, strict=True):
        xs = np.cumsum(rng.uniform(0.92, 1.25, len(row)))
        for x, (_, sprite) in zip(xs - xs.mean() + rng.uniform(-0.15, 0.15), row, strict=True):
            turn = rotation(rng.uniform(-0.15, 0.15) + pick(rng, (0, np.pi)))
            outline = (SQUARE * (sprite.width / sprite.height, 1)) @ turn + (
                x,
                level + rng.uniform(-0.1, 0.1),
            )
            canvas.lay_clutter(sprite, outline @ slope * height + size / 2)
    return jpeg(canvas.picture, 88)


def test_two_hundred_tables_give_the_right_verdict_or_unsure(photos, recogniser):
    cards = list(real_cards(photos, recogniser))
    assert len(cards) > 100
    results = Counter()
    for seed in range(200):
        rng, outcome = np.random.default_rng(seed), ("win", "tie", "loss")[seed % 3]
        sighting = recogniser.recognise(assemble(rng, deal_rows(rng, cards, outcome)))
        verdict = resolve(*difficulty_and_played(sighting))
        assert verdict.outcome in (outcome, "unsure"), f"table {seed}"
        results[str(verdict.outcome)] += 1
    print(results)
    assert results["unsure"] <= 20
