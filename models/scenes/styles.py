"""The choices that a card maker has: inks, typeface, and the size and layout of the index."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from overhand.models.scenes.glyphs import drawn_pips
from overhand.models.scenes.paint import Colour, Rng, hsv, pick
from overhand.vision.geometry import Picture

WIDTH, HEIGHT = 200, 280


@dataclass(frozen=True)
class Style:
    """One maker's choices. Lengths are in pixels of a card 200 by 280."""

    pips: dict[str, Picture]
    font: Path | None = None
    weight: int = 2
    square: bool = False  # its ranks are in straight strokes, whatever the font
    paper: Colour = (246, 250, 251)
    red: Colour = (45, 35, 200)
    black: Colour = (32, 28, 28)
    minors: tuple[Colour, Colour] | None = None  # the inks of diamonds and clubs in a four-colour deck
    indices: int = 2
    margin: tuple[float, float] = (9, 13)
    rank_size: tuple[float, float] = (24, 34)
    suit_height: float = 22
    gap: float = 5
    pip_height: float = 44
    pip_reach: float = 88
    panel: Colour | None = None
    brackets: bool = False  # ornament in the corners that have no index
    bar_code: bool = False  # as on decks for dealing machines
    beside: bool = False  # the suit stands to the right of the rank, not under it
    middle: str = "pips"  # or "bare", "suit", "rank" or "bars"
    spare_suit: bool = False  # in the corners that have no index

    def ink(self, suit: str) -> Colour:
        if self.minors and suit in "DC":
            return self.minors[suit == "C"]
        return self.red if suit in "HD" else self.black


def any_style(rng: Rng, fonts: Sequence[Path], pip_sets: Sequence[dict[str, Picture]]) -> Style:
    jumbo = rng.random() < 0.22
    rank_height = rng.uniform(42, 62) if jumbo else rng.uniform(21, 39)
    square = rng.random() < 0.12
    rank_width = min(rank_height * rng.uniform(0.48, 1.05 if square else 0.85), 40 if jumbo else 27)
    framed = rng.random() < (0.7 if jumbo else 0.06)
    blue, green, orange = (
        hsv(hue + rng.normal(0, 0.02), 0.9, rng.uniform(0.5, 0.9)) for hue in (0.6, 0.36, 0.09)
    )
    style = Style(
        pips=pick(rng, pip_sets) if pip_sets and rng.random() < 0.7 else drawn_pips(rng),
        font=pick(rng, fonts) if fonts and rng.random() < 0.96 else None,
        weight=pick(rng, (0, 0, 1, 1, 2, 3)),
        square=square,
        paper=hsv(rng.uniform(0.08, 0.17), rng.uniform(0, 0.4) ** 2, rng.uniform(0.92, 1)),
        red=hsv(rng.uniform(-0.04, 0.035), rng.uniform(0.7, 1), rng.uniform(0.6, 0.98)),
        black=hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.02, 0.25)),
        minors=pick(rng, ((blue, green), (blue, green), (orange, green), (orange, blue)))
        if rng.random() < 0.08
        else None,
        indices=4 if rng.random() < (0.15 if jumbo else 0.4) else 2,
        margin=(rng.uniform(5, 15), rng.uniform(8, 19)),
        rank_size=(rank_width, rank_height),
        suit_height=min(rank_height * rng.uniform(0.52, 0.95), rank_width * 1.3),
        gap=rng.uniform(2, 8),
        pip_height=rng.uniform(22, 34) if jumbo else rng.uniform(28, 54),
        pip_reach=rng.uniform(48, 72) if jumbo else rng.uniform(74, 94),
        panel=hsv(rng.uniform(0.1, 0.17), rng.uniform(0, 0.35), 0.98) if framed else None,
        brackets=rng.random() < 0.06,
        bar_code=rng.random() < 0.04,
    )
    choice = rng.random()
    if choice < 0.22:
        return _giant(rng, style)
    if choice < 0.24:
        return replace(style, beside=True, indices=2, pip_reach=min(style.pip_reach, 64))
    return replace(style, middle=pick(rng, ("bare", "suit", "rank", "rank"))) if choice < 0.29 else style


def _giant(rng: Rng, style: Style) -> Style:
    """As casino and low-vision decks are: most of the card is index."""
    beside = rng.random() < 0.62
    height = rng.uniform(52, 105) if beside else rng.uniform(58, 92)
    width = min(height * rng.uniform(0.58, 0.92), 80 if beside else 68)
    suit = (
        min(height * rng.uniform(0.6, 1.05), 86)
        if beside
        else min(height * rng.uniform(0.5, 0.8), width * 1.2)
    )
    furthest = WIDTH - 2 * style.margin[0] - width - suit * 0.88
    return replace(
        style,
        beside=beside,
        rank_size=(width, height),
        suit_height=suit,
        gap=max(pick(rng, (furthest, furthest, rng.uniform(0.1, 1) * furthest)), 3) if beside else style.gap,
        weight=pick(rng, (0, 1, 2, 3, 4, 5)),
        indices=1 if rng.random() < 0.12 else 2,
        middle=pick(
            rng,
            ("bare", "suit", "bars", "rank" if height < 70 else "suit", "pips" if height < 70 else "bare"),
        ),
        spare_suit=not beside and rng.random() < 0.3,
        panel=None,
        pip_height=rng.uniform(16, 24),
        pip_reach=rng.uniform(30, 50),
    )
