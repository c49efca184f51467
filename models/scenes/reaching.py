"""Reach over a finished scene, dealt or real, and take what the hands hide out of its labels."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from overhand.models.scenes.canvas import UNIT_SQUARE, Canvas, CardTruth, Scene
from overhand.models.scenes.hands import SIZE
from overhand.models.scenes.paint import Rng, log_uniform, multiply, pick, rotation
from overhand.models.scenes.sprites import Sprite
from overhand.vision.geometry import Picture, Points, perspective

SMALL_CARD = 58  # pixels; hands are mostly looked for in small pictures, so those get more of them


def _somewhere(rng: Rng, side: int, card_height: float) -> Points:
    """An arm's outline. A raised hand looks larger, and either may be a left or a right one."""
    breadth = rng.uniform(0.9, 1.1) if rng.random() < 0.8 else rng.uniform(0.55, 0.9)  # flat, or on its side
    size = np.array(SIZE) * card_height * rng.uniform(0.85, 1.5) * (pick(rng, (-1, 1)) * breadth, 1)
    # Anything from a fingertip to the elbow may be in the middle of the picture.
    along = min(rng.exponential(0.2), 0.7)
    turn, spot = rotation(rng.uniform(0, 7)), rng.uniform(0, side, 2)
    if rng.random() < 0.3:
        # Only just reaching in, over the picture's edge.
        spot = side / 2 + turn[1] * (side / 2 / abs(turn[1]).max() - rng.uniform(0, 1) * card_height)
        along = rng.uniform(0.03, 0.2)
    return np.asarray((UNIT_SQUARE - (0.5, along)) * size @ turn + spot)


def _shaded(rng: Rng, picture: Picture, hand: Sprite, outline: Points, card_height: float) -> Picture:
    """The shadow of a hand that is somewhere else."""
    shape = hand.pixels.warp(perspective(outline, hand.corners), picture.shape[1::-1], cv2.BORDER_CONSTANT)
    reach = 1 + int(log_uniform(rng, 0.03, 0.4) * card_height)
    shadow = cv2.blur(cv2.blur(shape[..., 3], (reach, reach)), (reach, reach))
    return multiply(picture, 1 - shadow * np.float32(rng.uniform(0.15, 0.6) / 255))


def with_hands(rng: Rng, scene: Scene, hands: Sequence[Sprite], card_height: float) -> Scene:
    side, picture = len(scene.picture), scene.picture
    if rng.random() < 0.12:
        picture = _shaded(
            rng, picture, pick(rng, hands), _somewhere(rng, side, card_height * 1.3), card_height
        )
    if rng.random() > (0.7 if card_height < SMALL_CARD else 0.25 if card_height < 250 else 0):
        return replace(scene, picture=picture)
    x, y = rng.normal(0, 1, 2).tolist()
    canvas = Canvas(picture.copy(), (x, y), rng.uniform(0, 0.6))
    for _ in range(pick(rng, (1, 1, 2))):
        lift = log_uniform(rng, 0.02, 0.25) * min(card_height, 200)
        canvas.lay(pick(rng, hands), _somewhere(rng, side, card_height), lift, rng.uniform(0.55, 1.1))
    mask = canvas.painted

    def bare(points: Points) -> Points:
        x, y = np.clip(points, 0, side - 1).astype(int).T
        return np.asarray(mask[y, x] == 0)

    def covered(card: CardTruth) -> CardTruth:
        in_view = card.in_view[bare(card.in_view)]
        indices = [replace(it, visible=it.visible * bare(_round(it.stem)).mean()) for it in card.indices]
        visible = card.visible * len(in_view) / max(len(card.in_view), 1)
        return replace(card, visible=visible, in_view=in_view, indices=indices)

    tokens = [it for it in scene.tokens if bare(it.box[0] + _SPOTS * (it.box[1] - it.box[0])).mean() > 0.5]
    return Scene(canvas.picture, [covered(card) for card in scene.cards], tokens, scene.clutter, mask)


_SPOTS = np.stack(np.meshgrid(*[np.linspace(0.15, 0.85, 4)] * 2), -1).reshape(-1, 2)


def _round(stem: Points) -> Points:
    """Points spread over an index."""
    down = stem[1] - stem[0]
    return np.asarray(stem[0] + _SPOTS[:, :1] * down + (_SPOTS[:, 1:] - 0.5) * down[::-1] * (0.6, -0.6))
