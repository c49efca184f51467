"""Lay counters on a table: scattered, huddled, stacked or on a board."""

from collections.abc import Sequence

import numpy as np

from overhand.models.scenes.canvas import Canvas
from overhand.models.scenes.counters import Counter, black_disc
from overhand.models.scenes.layouts import SQUARE, Viewpoint
from overhand.models.scenes.paint import Rng, any_colour, hsv, log_uniform, pick, rotation
from overhand.models.scenes.sprites import Sprite
from overhand.models.scenes.stock import Stock
from overhand.models.scenes.surfaces import board, felt
from overhand.vision.geometry import Points, length


def _lay_counter(
    rng: Rng, canvas: Canvas, view: Viewpoint, stack: Sequence[Counter], centre: Points, size: float
) -> None:
    """One counter, or a stack of them, of which only the top one is labelled."""
    counter, count = stack[-1], len(stack)
    # Some players line up the stripes of their chips.
    angle, twist = rng.uniform(0, 7), pick(rng, (7, 7, 7, 0.1))
    outline = view.outline((centre, angle), size, size)
    if counter.ball:
        width = max(length(outline[1] - outline[0]), length(outline[3] - outline[0]))
        # Balls on one table are lit from one side.
        outline = SQUARE @ rotation(np.arctan2(*view.rise) + rng.normal(0, 0.5)) * width + outline.mean(
            axis=0
        )
    step, untidy = view.rise * size * counter.thickness * rng.uniform(0.8, 1.5), pick(rng, (0.01, 0.03, 0.06))
    side, middles = min(rng.uniform(0.4, 1.1), 1), []
    for level, layer in enumerate(stack):
        if level:
            place = centre + rng.normal(0, untidy * size, 2), angle + rng.uniform(0, twist)
            outline = view.outline(place, size, size)
        middles.append(outline.mean(axis=0) + step * level)
        if length(step) > 0.6:
            canvas.lay(layer.top, outline + step * level, 0.1 if level else 2, side)
        # From near and low, a disc's edge is a wall, which two layers would make a stair.
        for part in (0.25, 0.5, 0.75) if length(step) > 2.5 else (0.5,) * (level < count - 1):
            canvas.lay(layer.top, outline + step * (level + part), 0, side**0.35)
    width = max(length(outline[1] - outline[0]), length(outline[3] - outline[0]))
    # A stack whose top hides the rest is one token to any eye.
    shows = max(length(it - middles[-1]) for it in middles) > 0.06 * width
    lift = rng.uniform(1, 5) if counter.ball or count == 1 else 0.2
    canvas.lay_token(counter.top, outline + step * count, lift, stacked=count > 1 and (bool(shows) or None))


def lay_on_cards(rng: Rng, canvas: Canvas, view: Viewpoint, stock: Stock, centres: Sequence[Points]) -> None:
    """In the middle, where an ace, a joker or a back has a round emblem that is no token."""
    for centre in centres:
        if rng.random() < 0.5:
            counter = pick(rng, stock.tokens)
            size = rng.uniform(*counter.widths)
            _lay_counter(rng, canvas, view, [counter], centre + rng.normal(0, 0.06, 2), size)


def _lay_long_shadows(
    rng: Rng, canvas: Canvas, view: Viewpoint, centres: Sequence[Points], size: float
) -> None:
    """As balls cast them by a window: soft, and darkest where they touch the table."""
    y, x = np.mgrid[-1:1:32j, -1:1:32j]
    depth = np.clip((1 - np.hypot(x, y)) * rng.uniform(1.2, 4), 0, 1) * (1 - y * 0.5) * rng.uniform(60, 165)
    shadow, long = Sprite(np.zeros((32, 32, 3), np.uint8), depth.astype(np.uint8)), rng.uniform(1.2, 2.4)
    angle = rng.normal(np.pi / 2, 0.6) - np.arctan2(*view.rise) + np.pi
    for centre in centres:
        middle = centre + rotation(angle) @ [0, size * (long / 2 - 0.35)]
        canvas.lay(shadow, view.outline((middle, angle), size * 1.3, size * long), 0)


def lay_tokens(
    rng: Rng, canvas: Canvas, view: Viewpoint, stock: Stock, first: Counter, stacks: float
) -> None:
    """`first` and others, scattered, or pushed together until they touch. `stacks` is a share."""
    # Mostly a set of one make.
    others = [it for it in stock.tokens if it.widths == first.widths] if rng.random() < 0.7 else stock.tokens
    kinds = [first, *(pick(rng, others) for _ in range(pick(rng, (0, 1, 2, 3))))]
    size, spread, huddled = rng.uniform(*kinds[0].widths), rng.uniform(0.3, 1), pick(rng, (0, 0, 0.6, 0.9))
    origin, stacks = view.somewhere(rng)[0] * (1 - spread), stacks * first.stackable
    nearest = size * (0.35 if kinds[0].thickness and not stacks and rng.random() < 0.5 else 0.88)
    taken: list[Points] = []
    for _ in range(int(log_uniform(rng, 1, 28))):
        centre = origin + view.somewhere(rng)[0] * spread
        if taken and rng.random() < huddled:
            centre = pick(rng, taken) + rotation(rng.uniform(0, 7))[0] * rng.uniform(nearest, 1.1 * size)
        if all(length(centre - other) >= nearest for other in taken):
            taken.append(centre)
    if kinds[0].ball and rng.random() < 0.7:
        _lay_long_shadows(rng, canvas, view, taken, size)
    for centre in sorted(taken, key=lambda it: -it @ view.rise)[-8 if stacks else 0 :]:
        kind = pick(rng, kinds)
        count = int(log_uniform(rng, 2, 18)) if kind.thickness and rng.random() < stacks else 1
        lower = pick(rng, [it for it in (kind, *kinds) if it.thickness == kind.thickness])
        stack = [lower] * (count // 2) + [kind] * (count - count // 2)
        _lay_counter(rng, canvas, view, stack, centre, size * rng.uniform(0.9, 1.1))


def lay_low_stacks(rng: Rng, canvas: Canvas, view: Viewpoint, counter: Counter, size: float) -> None:
    """In rows, among lone ones of the same make, so that only a stack's side tells it from those."""
    places = (np.argwhere(np.ones((4, 4))) - 1.5 + rng.normal(0, 0.06, (16, 2))) * size * 1.9
    for centre in sorted(places, key=lambda it: -it @ view.rise):
        _lay_counter(rng, canvas, view, [counter] * pick(rng, (1, 1, 1, 1, 1, 2, 3, 3, 4, 5)), centre, size)


def lay_board(rng: Rng, canvas: Canvas, view: Viewpoint, stock: Stock) -> None:
    """Tokens shoulder to shoulder, on squares of their own size or on cloth of their own colour."""
    squares, step = int(rng.integers(6, 11)), rng.uniform(0.2, 0.5)
    kinds = [pick(rng, stock.tokens) for _ in range(2)]
    if rng.random() < 0.25:
        kinds[1] = black_disc(rng)
    dark = hsv(rng.random(), rng.random(), rng.uniform(0.12, 0.35))
    ground = felt(rng, 256, 256, pick(rng, (kinds[0].colour, any_colour(rng), (110, 175, 220), dark)))
    printed = board(rng, ground, squares) if rng.random() < 0.75 else ground
    origin, angle = view.somewhere(rng)
    opaque = np.full(printed.shape[:2], 255, np.uint8)
    canvas.lay_clutter(
        Sprite(printed, opaque), view.outline((origin / 2, angle), squares * step, squares * step)
    )
    size, filled = step * rng.uniform(0.7, 1), log_uniform(rng, 0.08, 0.9)
    for square in np.argwhere(rng.random((squares, squares)) < filled):
        centre = origin / 2 + rotation(angle) @ (square + rng.normal(0.5, 0.06, 2) - squares / 2) * step
        _lay_counter(rng, canvas, view, [pick(rng, kinds)], centre, size)
