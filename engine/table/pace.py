"""How long the table has been as it is. Time comes in with the readings, so the engine has no clock."""

from dataclasses import dataclass, replace
from typing import Self

# In seconds. The camera reports a move about half a second after the hand has left.
# A table that stays clear for this long has been swept.
CLEAR = 1.0
# A verdict that stood for this long was seen, so a swap is the next round and no correction.
SHOWN = 1.3
# Few pause for the first of these in the middle of a sweep, and nobody for the second.
PAUSED, LOOKED_ON = 3.0, 4.0
# Cards that are back within this time were only picked up to be looked at.
PUT_BACK = 12.0


@dataclass(frozen=True, slots=True)
class Pace:
    now: float | None = None
    # Since the table last changed: in all, and with no hand over it.
    since: float = 0
    rested: float = 0
    # Since the last laying: in all, and the longest that the round lay whole with no hand over it.
    age: float = 0
    stood: float = 0

    def at(self, now: float | None, *, steady: bool, whole: bool) -> Self:
        passed = 0 if now is None or self.now is None else max(now - self.now, 0)
        rested = self.rested + passed * steady
        stood = max(self.stood, rested * whole)
        return replace(
            self, now=now, since=self.since + passed, rested=rested, age=self.age + passed, stood=stood
        )

    def changed(self) -> Self:
        return replace(self, since=0, rested=0)

    def laid(self) -> Self:
        return type(self)(self.now)

    @property
    def is_timed(self) -> bool:
        """With no time, a clear table has been swept, and nothing else is ever waited out."""
        return self.now is not None

    @property
    def has_stayed_clear(self) -> bool:
        return self.since >= CLEAR or not self.is_timed

    @property
    def has_stayed_long(self) -> bool:
        return self.since >= LOOKED_ON or not self.is_timed

    @property
    def has_paused(self) -> bool:
        return self.rested >= PAUSED

    @property
    def has_rested(self) -> bool:
        return self.rested >= LOOKED_ON

    @property
    def was_seen(self) -> bool:
        return self.stood >= SHOWN

    @property
    def was_shown(self) -> bool:
        """Hands may hover over a table all the while that people look at it."""
        return self.was_seen or self.age >= LOOKED_ON
