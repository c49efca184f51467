"""Faces that the recogniser never met, and simulated scenes of them."""

import json
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from overhand.models.labelled import read_folder
from overhand.models.scenes.camera import add_noise, jpeg
from overhand.models.scenes.canvas import Canvas
from overhand.models.scenes.layouts import SQUARE
from overhand.models.scenes.paint import any_colour, clouds, fill, multiply, rotation, sheet
from overhand.models.scenes.sprites import CardSprite, Print, Sprite
from overhand.models.scenes.surfaces import drawn_surface, felt
from overhand.vision.geometry import perspective, project
from overhand.vision.photos import open_photo
from overhand.vision.recognition.labels import Shown

# Paper, ink and the emblem's number of sides. Hero and villain differ only in the emblem, mind and body
# only in its colour, and the cards of one type only in a number.
TYPES = {
    "hero": ("#f2ecdc", "#22304f", 3),
    "villain": ("#f2ecdc", "#22304f", 4),
    "scoundrel": ("#1d1b26", "#e6c56a", 6),
    "mind": ("#ffffff", "#1f56b5", 5),
    "body": ("#ffffff", "#c22a22", 5),
    "hands": ("#7fb59a", "#14251c", 8),
}
RANKLESS = [f"{kind}-{value}" for kind in TYPES for value in (0, 2, 3)]
UNTAUGHT = [f"{kind}-{value}" for kind in TYPES for value in (1, 4, 8)]
NORDIC = [rank + suit for rank in "AJQ" for suit in "SHDC"]


def rankless(name):
    kind, value = name.split("-")
    paper, ink, sides = TYPES[kind]
    lines = ink if kind in ("scoundrel", "hands") else "#222222"
    card = Image.new("RGB", (400, 560), paper)
    pen = ImageDraw.Draw(card)
    pen.rounded_rectangle((24, 24, 376, 536), 18, outline=lines, width=5)
    pen.circle((200, 280), 120, outline=lines, width=7)
    pen.regular_polygon((200, 280, 85), sides, fill=ink)
    pen.text((200, 475), "THE VOID", lines, ImageFont.load_default(44), "mm")
    pen.text((78, 90), value, lines, ImageFont.load_default(92), "mm", stroke_width=2)
    return np.asarray(card)[..., ::-1].copy()


def nordic(photos, name):
    """The card, cut out of its photo along the edge of the paper."""
    photo = open_photo(photos / "cards/train/solitaireml-nordic" / f"{name}.jpg")
    _, paper = cv2.threshold(cv2.blur(photo[..., 2], (5, 5)), 0, 255, cv2.THRESH_OTSU)
    edge = max(cv2.findContours(paper, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    box = cv2.boxPoints(cv2.minAreaRect(edge))
    towards = box - box.mean(axis=0)
    box = box.mean(axis=0) + 0.985 * towards[np.argsort(np.arctan2(towards[:, 1], towards[:, 0]))]
    card = cv2.warpPerspective(photo, perspective(box, (SQUARE + 0.5) * (740, 1120)), (740, 1120))
    return cv2.resize(card, (370, 560), interpolation=cv2.INTER_AREA)


def real_deck(photos, folder):
    """For each card of `hard/jass` or the Nordic deck, its photo's path and the card cut out of it."""
    # Model-labelled, since those cards are white on white.
    jass = json.loads(Path(__file__).with_name("jass-corners.json").read_text())
    return {
        str(it.cards[0]): (
            it.image,
            _cut_out(it.image, jass[it.image.name]) if "jass" in folder else nordic(photos, it.image.stem),
        )
        for it in read_folder(photos / folder)
    }


def _cut_out(path, outline, size=(360, 560)):
    whole = perspective(np.array(outline), (SQUARE + 0.5) * size * 2)
    return cv2.resize(
        cv2.warpPerspective(open_photo(path), whole, np.multiply(size, 2)), size, interpolation=cv2.INTER_AREA
    )


def lay(canvas, face, centre, height, angle=0.0, slant=None):
    outline = (SQUARE * (face.shape[1] / face.shape[0], 1) * height) @ rotation(angle).T + centre
    outline = outline if slant is None else project(slant, outline)
    canvas.lay_card(CardSprite(Print(face, Shown.STRANGE_FACE)), outline)
    return outline


def lesson(faces, height=190, seed=0):
    """Up to six faces laid out on a cloth in even light: the picture, and their outlines."""
    rng = np.random.default_rng(seed)
    canvas = Canvas(felt(rng, 800, 600, (70, 105, 40)))
    outlines = [
        lay(canvas, face, (170 + n % 3 * 230, 165 + n // 3 * 270), height, rng.uniform(-0.15, 0.15))
        for n, face in enumerate(faces)
    ]
    return jpeg(add_noise(rng, cv2.GaussianBlur(canvas.picture, (0, 0), 0.7), 2), 85), outlines


def _apart(rng, count):
    return [((0.95 + n % 3 * 1.3, 0.95 + n // 3 * 1.3), rng.uniform(0, 7)) for n in range(count)]


def fanned(rng, count):
    """Each card leaves about a third of the one before it in view."""
    turn, spread, step = rng.uniform(0, 7), rng.uniform(0, 0.2), rng.uniform(0.22, 0.3)
    angles = turn + spread * np.arange(count) + rng.normal(0, 0.02, count)
    steps = np.array([rotation(angle) @ (step - 0.2 * spread, 0) for angle in angles])
    places = np.cumsum(steps, axis=0)
    return list(zip(places - places.mean(axis=0) + (2.25, 1.6), angles, strict=True))


def scene(rng, faces, surface=None, layout=_apart):
    """Up to six faces at any angle, 120 to 260 pixels tall, on any surface, from a slant, in other light."""
    height = rng.uniform(120, 260)
    size = np.array([4.5, 3.2]) * height
    width, depth = size.astype(int).tolist()
    canvas = Canvas(cv2.resize(drawn_surface(rng) if surface is None else surface, (width, depth)))
    frame = (SQUARE + 0.5) * size
    slant = perspective(frame, frame + rng.uniform(-0.06, 0.06, (4, 2)) * size)
    outlines = [
        lay(canvas, face, np.multiply(place, height), height, angle, slant)
        for face, (place, angle) in zip(faces, layout(rng, len(faces)), strict=True)
    ]
    warmth = rng.uniform(-0.15, 0.25)
    light = np.exp(clouds(rng, width, depth, 3)[..., None] * 0.15 + [-warmth, 0, warmth]) * rng.uniform(
        0.4, 1.1
    )
    picture = multiply(canvas.picture, light.astype(np.float32))
    picture = cv2.LUT(picture, np.uint8(255 * (np.arange(256) / 255) ** rng.uniform(0.75, 1.3)))
    picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 1.3))
    return jpeg(add_noise(rng, picture, rng.uniform(1, 5)), int(rng.integers(60, 95))), outlines


def painting(seed):
    """A picture card with a white border and no index."""
    rng, art = np.random.default_rng(seed), sheet(340, 500, (0, 0, 0))
    art[:] = rng.integers(30, 226, 3)
    for _ in range(45):
        fill(art, rng.uniform(0, (340, 500)) + rng.normal(0, 45, (4, 2)), any_colour(rng))
    return cv2.copyMakeBorder(art, 30, 30, 30, 30, cv2.BORDER_CONSTANT, value=(240, 242, 244))


def counter(_rng, colour):
    """A plain disc of one colour."""
    return Sprite(sheet(96, 96, colour), cv2.circle(np.zeros((96, 96), np.uint8), (48, 48), 46, 255, -1))
