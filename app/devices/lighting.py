"""From the game's cue to a frame for the strip."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from overhand.app.devices.looks import CELLS, LOOKS, PAUSED, Look
from overhand.app.devices.seating import seat_stretches, stretch
from overhand.engine.view import Light
from overhand.hardware.pixels import BLACK, Frame

FADE_SECONDS: Final = 0.4


@dataclass(frozen=True, slots=True)
class Scene:
    """All that decides what the strip shows."""

    names: tuple[str, ...] = ()
    lights: tuple[Light, ...] = ()
    paused: bool = False
    owners: tuple[str | None, ...] = ()
    brightness: float = 1.0
    # During set-up: this stretch, of so many, is lit alone.
    asking: tuple[int, int] | None = None

    def looks(self) -> Sequence[Look]:
        return [PAUSED if self.paused else LOOKS[light] for light in self.lights]

    def _parts(self, leds: int) -> list[tuple[Look, range]]:
        if self.asking:
            return [(LOOKS[Light.SPOTLIGHT], stretch(*self.asking, leds))]
        if not self.names:
            return [(PAUSED if self.paused else LOOKS[Light.IDLE], range(leds))]
        looks = self.looks()
        return [(looks[seat], part) for seat, part in seat_stretches(self.owners, self.names, leds)]

    def frame(self, leds: int, now: float) -> Frame:
        pixels = [BLACK] * leds
        for look, part in self._parts(leds):
            cells = [cell.dimmed(self.brightness) for cell in look.cells(now)]
            for at, led in enumerate(part):
                pixels[led] = cells[int((at + 0.5) * CELLS / len(part))]
        return tuple(pixels)


class Fader:
    """Finishes each fade before it starts the next, so a flickering cue cannot make the strip flash."""

    def __init__(self) -> None:
        self._from = self._to = Scene(brightness=0)
        self._since = float("-inf")

    def frame(self, wanted: Scene, leds: int, now: float) -> Frame:
        if wanted != self._to and now - self._since >= FADE_SECONDS:
            self._from, self._to, self._since = self._to, wanted, now
        share, new = (now - self._since) / FADE_SECONDS, self._to.frame(leds, now)
        if share >= 1:
            return new
        return tuple(a.towards(b, share) for a, b in zip(self._from.frame(leds, now), new, strict=True))
