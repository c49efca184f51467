"""How each cue looks. They differ in shape, motion and brightness, so nobody needs to tell hues apart."""

from collections.abc import Callable
from dataclasses import dataclass
from math import cos, tau
from typing import Final

from overhand.engine.view import Light
from overhand.hardware.pixels import Colour, Frame

# A stretch of any length is drawn in this many cells, which keeps a frame short on the wire.
CELLS: Final = 5


@dataclass(frozen=True, slots=True)
class Look:
    colour: Colour
    # The brightness of a cell, from 0 to 1, at a point in the cycle, from 0 to 1.
    level: Callable[[int, float], float]
    seconds: float = 1.0

    def cells(self, now: float) -> Frame:
        return tuple(self.colour.dimmed(self.level(cell, now / self.seconds % 1)) for cell in range(CELLS))


def _still(*levels: float) -> Callable[[int, float], float]:
    return lambda cell, _: levels[cell]


def _wave(phase: float, low: float, high: float) -> float:
    return low + (high - low) * (1 - cos(tau * phase)) / 2


def _breathe(_: int, phase: float) -> float:
    return _wave(phase, 0.3, 0.9)


def _spread(cell: int, phase: float) -> float:
    return _wave(phase - abs(cell - 2) / 6, 0.65, 1.0)


def _seesaw(cell: int, phase: float) -> float:
    return 0.7 if cell == 2 else _wave(phase + (cell > 2) / 2, 0.25, 0.9)


def _search(cell: int, phase: float) -> float:
    return max(0.2, 0.9 - 0.45 * abs(cell - _wave(phase, 0, CELLS - 1)))


_WARM = Colour(255, 214, 160)

LOOKS: Final = {
    Light.IDLE: Look(_WARM, _still(0.22, 0.22, 0.22, 0.22, 0.22)),
    Light.SPOTLIGHT: Look(_WARM, _still(1, 1, 1, 1, 1)),
    Light.CHALLENGER: Look(Colour(160, 90, 255), _still(1, 0.35, 0.35, 0.35, 1)),
    Light.ACTIVE: Look(Colour(0, 230, 255), _still(0, 0.85, 0.85, 0.85, 0)),
    Light.WAITING: Look(Colour(60, 120, 255), _breathe, 3.0),
    Light.WIN: Look(Colour(30, 255, 90), _spread, 2.0),
    Light.TIE: Look(Colour(255, 190, 0), _seesaw, 4.0),
    Light.LOSS: Look(Colour(255, 40, 30), _still(0.8, 0.65, 0.5, 0.25, 0)),
    Light.UNSURE: Look(Colour(255, 70, 200), _search, 4.0),
    Light.AWAY: Look(_WARM, _still(0, 0, 0, 0, 0)),
}
PAUSED: Final = Look(_WARM, _still(0, 0.1, 0.1, 0.1, 0))
