"""Tables drawn by our own code, for tests that need no real photo."""

from collections import Counter

import cv2
import numpy as np

from overhand.models.scenes import drawn, props
from overhand.models.scenes.camera import add_noise
from overhand.models.scenes.canvas import Canvas
from overhand.models.scenes.dealer import SQUARE
from overhand.models.scenes.glyphs import drawn_pips
from overhand.models.scenes.paint import rotation
from overhand.models.scenes.sprites import CardSprite
from overhand.models.scenes.surfaces import felt


class DrawnTable:
    def __init__(self, width=1000, height=640, card_height=170, cloth=(70, 105, 40), seed=1, **style):
        self.rng = np.random.default_rng(seed)
        self.style = drawn.Style(drawn_pips(self.rng), **style)
        self.canvas = Canvas(felt(self.rng, width, height, cloth))
        self.card_height = card_height

    def outline(self, x, y, degrees=0, size=(0.714, 1)):
        return (SQUARE * size * self.card_height) @ rotation(np.radians(degrees)).T + (x, y)

    def print_of(self, name, letter=""):
        others = {"JOKER": drawn.joker, "RANKLESS": drawn.rankless, "BACK": lambda rng, _: drawn.back(rng)}
        if name in others:
            return others[name](self.rng, self.style)
        return drawn.face(self.rng, self.style, name[:-1], name[-1], letter=letter)

    def card(self, name, x, y, degrees=0, letter=""):
        self.canvas.lay_card(CardSprite(self.print_of(name, letter)), self.outline(x, y, degrees))
        return self

    def row(self, names, y, x=170, step=170):
        for number, name in enumerate(names.split()):
            self.card(name, x + number * step, y + self.rng.uniform(-12, 12), self.rng.uniform(-7, 7))
        return self

    def chip(self, colour, x, y):
        self.canvas.lay_token(props.chip(self.rng, colour), self.outline(x, y, size=(0.42, 0.42)))
        return self

    @property
    def picture(self):
        return add_noise(np.random.default_rng(0), cv2.GaussianBlur(self.canvas.picture, (0, 0), 0.6), 2)

    def save(self, path):
        path.write_bytes(cv2.imencode(path.suffix, self.picture)[1].tobytes())
        return path


def two_rows(difficulty="7S 9D 10C", played="8H 10S JD"):
    return DrawnTable().row(difficulty, 170).row(played, 440)


def names(sighting):
    return Counter(str(seen.card) for seen in sighting.cards)
