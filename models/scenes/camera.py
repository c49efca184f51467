"""What light and a camera do to a perfect picture."""

from functools import cache

import cv2
import numpy as np

from overhand.models.scenes.paint import Rng, clouds, ellipse, fill, log_uniform, multiply, rotation
from overhand.vision.geometry import Picture

COARSE = 48  # light varies slowly, so it is painted this small and enlarged


def photograph(rng: Rng, picture: Picture, softness: float = 1) -> Picture:
    """`softness` scales every blur: large cards can take more than small ones."""
    picture = _blur(rng, _glare(rng, _light(rng, picture)), softness)
    if rng.random() < 0.6:
        levels = (np.arange(256) / 255) ** log_uniform(rng, 0.7, 1.5)
        veil = rng.uniform(0, 0.45) ** 2
        picture = cv2.LUT(picture, np.asarray((veil + levels * (1 - veil)) * 255, np.uint8))
    if rng.random() < 0.5:
        grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        colour = 0 if rng.random() < 0.03 else rng.uniform(0.5, 1.3)
        picture = cv2.addWeighted(picture, colour, grey, 1 - colour, 0)
    picture = add_noise(rng, picture, log_uniform(rng, 0.5, 7))
    if rng.random() < 0.25:
        amount = rng.uniform(0.4, 1.5)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (5, 5), 0), -amount, 0)
    return jpeg(picture, int(rng.integers(35, 96))) if rng.random() < 0.75 else picture


def jpeg(picture: Picture, quality: int) -> Picture:
    _, packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))


@cache
def _grain(blocks: int) -> Picture:
    """In whole blocks, since one for each size of picture would fill the memory."""
    return np.random.default_rng(0).standard_normal((blocks * 512, blocks * 512, 3), np.float32)


def add_noise(rng: Rng, picture: Picture, deviation: float) -> Picture:
    height, width = picture.shape[:2]
    y, x = rng.integers(0, 64, 2)
    grain = _grain((max(height, width) + 64) // 512 + 1)[y : y + height, x : x + width]
    return cv2.addWeighted(picture, 1, grain, deviation, 0, dtype=cv2.CV_8U)


def _light(rng: Rng, picture: Picture) -> Picture:
    field = np.exp(clouds(rng, COARSE, COARSE, 3) * rng.uniform(0, 0.22))
    if rng.random() < 0.3:
        shadow = np.zeros((COARSE, COARSE), np.uint8)
        fill(shadow, rng.uniform(-0.4, 1.4, (4, 2)) * COARSE, 255)
        field *= 1 - cv2.GaussianBlur(shadow, (0, 0), rng.uniform(0.4, 3)) * np.float32(
            rng.uniform(0.2, 0.65) / 255
        )
    exposure = log_uniform(rng, 0.22, 0.7) if rng.random() < 0.18 else rng.uniform(0.8, 1.3)
    warmth = rng.normal(0.04, 0.13)
    cast = np.exp(np.array([-warmth, 0, warmth]) + rng.normal(0, 0.2 if rng.random() < 0.1 else 0.035, 3))
    gain = (field[..., None] * cast * exposure / cast.max() ** 0.7).astype(np.float32)
    return multiply(picture, cv2.resize(gain, picture.shape[1::-1]))


def _glare(rng: Rng, picture: Picture) -> Picture:
    if rng.random() > 0.2:
        return picture
    spot: Picture = np.zeros((COARSE, COARSE), np.uint8)
    shape = ellipse((0, 0), *rng.uniform(3, 16, 2)) @ rotation(rng.uniform(0, 7))
    fill(spot, shape + rng.uniform(0, COARSE, 2), int(rng.uniform(70, 225)))
    spot = cv2.resize(cv2.GaussianBlur(spot, (0, 0), rng.uniform(1.5, 5)), picture.shape[1::-1])
    return cv2.bitwise_not(
        cv2.multiply(~picture, cv2.cvtColor(cv2.bitwise_not(spot), cv2.COLOR_GRAY2BGR), scale=1 / 255)
    )


def _blur(rng: Rng, picture: Picture, softness: float) -> Picture:
    choice = rng.random()
    if choice < 0.55:
        return cv2.GaussianBlur(picture, (0, 0), log_uniform(rng, 0.35, 1.25) * softness)
    if choice < 0.68:
        return streak(picture, rng.uniform(1, 3) * softness, rng.uniform(0, 7))
    if choice < 0.73:
        # Past reading, so that the reader learns to doubt what it cannot make out.
        return cv2.GaussianBlur(picture, (0, 0), rng.uniform(1.2, 2.8) * softness)
    return picture


def streak(picture: Picture, reach: float, angle: float) -> Picture:
    """Motion blur, `reach` pixels each way."""
    kernel = np.zeros((2 * int(reach) + 3,) * 2, np.float32)
    path = np.linspace(-reach, reach, 64)[:, None] * rotation(angle)[0] + len(kernel) // 2
    np.add.at(kernel, tuple(np.round(path).astype(int).T), 1 / 64)
    return cv2.filter2D(picture, -1, kernel)
