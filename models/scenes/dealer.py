"""Deal a random table: cards apart, in rows, piled and fanned, among everything else."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from overhand.models.scenes.camera import photograph
from overhand.models.scenes.canvas import Canvas, Scene
from overhand.models.scenes.paint import Rng, any_colour, hsv, log_uniform, pick, rotation
from overhand.models.scenes.props import counter
from overhand.models.scenes.sprites import CardSprite, Sprite
from overhand.models.scenes.stock import Stock
from overhand.models.scenes.surfaces import board, felt, table_top
from overhand.vision.geometry import Points, length, project

SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
Place = tuple[Points, float]  # a centre in card heights from the middle of the picture, and an angle


@dataclass(frozen=True)
class Viewpoint:
    matrix: Points
    reach: float  # about how many card heights the picture's edge is from its middle

    def outline(self, place: Place, width: float, height: float) -> Points:
        centre, angle = place
        return project(self.matrix, (SQUARE * [width, height]) @ rotation(angle).T + centre)

    def somewhere(self, rng: Rng) -> Place:
        square_on = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.06)
        return rng.uniform(-self.reach, self.reach, 2), square_on if rng.random() < 0.3 else rng.uniform(0, 7)


def _viewpoint(rng: Rng, side: int, card_height: float) -> Viewpoint:
    tilt = rng.uniform(0.4, 1.15) if rng.random() < 0.4 else rng.uniform(0, 0.35)
    turn = np.eye(3)
    turn[:2, :2] = rotation(rng.uniform(0, 7))
    reach = side / card_height / 2
    squash = np.cos(tilt)
    lean = np.array([[1, 0, 0], [0, squash, 0], [0, np.sin(tilt) * rng.uniform(0.1, 0.7) / (reach + 3.5), 1]])
    scale = card_height / squash**0.4
    to_pixels = np.array([[scale, 0, side / 2], [0, scale, side / 2], [0, 0, 1]])
    return Viewpoint(to_pixels @ turn @ lean @ turn.T, reach)


def _apart(rng: Rng, view: Viewpoint) -> Iterator[Place]:
    taken: list[Points] = []
    room = pick(rng, (0.45, 0.75, 1, 1))
    for _ in range(int(rng.integers(2, 4 + min(int(9 * view.reach**2), 40)))):
        centre, angle = view.somewhere(rng)
        if all(length(centre - other) > room for other in taken):
            taken.append(centre)
            yield centre, angle


def _rows(rng: Rng, view: Viewpoint) -> Iterator[Place]:
    origin, angle = view.somewhere(rng)
    step = np.array([0.71, 1]) + rng.uniform(0, pick(rng, (0.04, 0.3)), 2)
    columns, rows, crooked = int(rng.integers(2, 7)), int(rng.integers(1, 5)), rng.uniform(0, 0.08)
    for row in range(rows):
        for column in range(columns):
            at = np.array([column - columns / 2, row - rows / 2]) * step + rng.normal(0, crooked / 2, 2)
            yield origin * 0.5 + rotation(angle) @ at, angle + rng.normal(0, crooked)


def _fan(rng: Rng, view: Viewpoint) -> Iterator[Place]:
    origin, angle = view.somewhere(rng)
    count, radius = int(rng.integers(2, 14)), log_uniform(rng, 0.3, 2)
    step = log_uniform(rng, 0.12, 0.34) / (radius + 0.4) * pick(rng, (1, 1, 1, -1))
    pivot = origin * 0.7 + rotation(angle) @ [0, radius]
    for turn in angle + np.cumsum(step * rng.uniform(0.8, 1.3, count)) - step * count / 2:
        yield pivot - rotation(turn) @ [0, radius], turn


def _cascade(rng: Rng, view: Viewpoint) -> Iterator[Place]:
    origin, angle = view.somewhere(rng)
    aside, lower = rng.uniform(0.13, 0.55), rng.uniform(0.22, 0.5)
    step = rotation(angle) @ np.array(
        pick(rng, ((aside, 0), (aside, 0), (0, lower), (aside, lower), (aside, -0.15)))
    )
    count, crooked = int(rng.integers(2, 8)), pick(rng, (0.02, 0.06, 0.25))
    for number in range(count):
        yield (
            origin * 0.7 + step * (number - count / 2) + rng.normal(0, 0.015, 2),
            angle + rng.normal(0, crooked),
        )


def _pile(rng: Rng, view: Viewpoint) -> Iterator[Place]:
    origin, angle = view.somewhere(rng)
    mess = pick(rng, (0.012, 0.2, 0.25))
    for _ in range(int(rng.integers(2, 5))):
        yield origin * 0.7 + rng.normal(0, mess, 2), angle + rng.normal(0, mess * 2)


def _lay_cards(rng: Rng, canvas: Canvas, view: Viewpoint, stock: Stock) -> None:
    for _ in range(1 + int(rng.random() < min(0.3 * view.reach, 0.7))):
        layout = pick(
            rng, (_apart, _apart, _apart, _apart, _rows, _rows, _fan, _fan, _cascade, _cascade, _pile)
        )
        # A hand is nearly always from one deck, which keeps the corners of a fan alike.
        faces = stock.decks[rng.integers(len(stock.decks))] if rng.random() < 0.4 else stock.faces
        backs, aspect = pick(rng, (0, 0, 0, 0.05, 0.1, 0.2, 0.3, 0.8)), rng.uniform(0.63, 0.73)
        for place in layout(rng, view):
            choice = rng.random()
            card: CardSprite = pick(rng, stock.backs if choice < backs else faces)
            if choice > 0.945:
                card = pick(rng, stock.oddities)
            outline = view.outline(place, (aspect * 2 + card.print.aspect) / 3, 1)
            # Real cards curl.
            outline += rng.normal(
                0, pick(rng, (0.004, 0.008, 0.016)) * length(outline[3] - outline[0]), (4, 2)
            )
            canvas.lay_card(card, outline, rng.uniform(0.9, 1.02))


def _lay_tokens(rng: Rng, canvas: Canvas, view: Viewpoint, stock: Stock) -> None:
    kinds = [pick(rng, stock.tokens) for _ in range(3)]
    size, spread = rng.uniform(0.18, 0.5), rng.uniform(0.3, 1)
    origin = view.somewhere(rng)[0] * (1 - spread)
    taken: list[Points] = []
    for _ in range(int(log_uniform(rng, 1, 25))):
        centre, angle = view.somewhere(rng)
        centre = origin + centre * spread
        if all(length(centre - other) > size * 0.8 for other in taken):
            taken.append(centre)
            canvas.lay_token(pick(rng, kinds), view.outline((centre, angle), size, size))


def _lay_board(rng: Rng, canvas: Canvas, view: Viewpoint, stock: Stock) -> None:
    """Tokens shoulder to shoulder, on squares of their own size or on cloth of their own colour."""
    squares, step = int(rng.integers(6, 11)), rng.uniform(0.2, 0.5)
    kinds = [pick(rng, stock.tokens) for _ in range(2)]
    if rng.random() < 0.25:
        kinds[1] = counter(rng)
    blue, green, red = kinds[0].pixels.level(2)[12, 4, :3].tolist()
    dark = hsv(rng.random(), rng.random(), rng.uniform(0.12, 0.35))
    ground = felt(rng, 256, 256, pick(rng, ((blue, green, red), any_colour(rng), (110, 175, 220), dark)))
    printed = board(rng, ground, squares) if rng.random() < 0.75 else ground
    origin, angle = view.somewhere(rng)
    opaque = np.full(printed.shape[:2], 255, np.uint8)
    canvas.lay_clutter(
        Sprite(printed, opaque), view.outline((origin / 2, angle), squares * step, squares * step)
    )
    size, filled = step * rng.uniform(0.7, 1), log_uniform(rng, 0.08, 0.9)
    for square in np.argwhere(rng.random((squares, squares)) < filled):
        centre = origin / 2 + rotation(angle) @ (square + rng.normal(0.5, 0.06, 2) - squares / 2) * step
        canvas.lay_token(pick(rng, kinds), view.outline((centre, rng.uniform(0, 7)), size, size))


def _lay_clutter(rng: Rng, canvas: Canvas, view: Viewpoint, stock: Stock) -> None:
    thing, height = pick(rng, stock.clutter)
    canvas.lay_clutter(thing, view.outline(view.somewhere(rng), height * thing.width / thing.height, height))


def deal(rng: Rng, stock: Stock, side: int, card_height: float, softness: float = 1) -> Scene:
    """A photographed square of table, `side` pixels wide, on which a card is about `card_height` tall."""
    view = _viewpoint(rng, side, card_height)
    shadow = rng.normal(0, card_height / 140, 2)
    choice = rng.random()
    # On a sheet of paper, a token must be told from a pip by its own looks.
    paper = hsv(rng.random(), rng.uniform(0, 0.1), rng.uniform(0.6, 0.95))
    top = felt(rng, side, side, paper) if choice > 0.965 else table_top(rng, stock.surfaces, side)
    canvas = Canvas(top, (shadow[0], shadow[1]), rng.uniform(0.1, 0.6))
    for _ in range(pick(rng, (0, 0, 0, 1, 1, 3))):
        _lay_clutter(rng, canvas, view, stock)
    if choice < 0.07:
        _lay_board(rng, canvas, view, stock)
    elif choice < 0.9:
        _lay_cards(rng, canvas, view, stock)
    if rng.random() < (0.3 if choice < 0.9 else 0.7):
        _lay_tokens(rng, canvas, view, stock)
    if rng.random() < 0.06:
        _lay_clutter(rng, canvas, view, stock)
    if rng.random() < 0.1:
        fingertips, angle = view.somewhere(rng)
        middle = fingertips + rotation(angle) @ [0, 2.2]
        canvas.lay_clutter(pick(rng, stock.hands), view.outline((middle, angle), 2, 4.7), lift=5)
    scene = canvas.scene()
    return replace(scene, picture=photograph(rng, scene.picture, softness))
