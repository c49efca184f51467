"""Where a person's tap meets the thread that talks to the shuffler."""

import time
from enum import StrEnum
from threading import Lock
from typing import Final

SHUFFLE_SECONDS: Final = 5.0
# A motor that starts long after the tap would surprise someone with their fingers in it.
_TAP_SECONDS = 1.5


class Run(StrEnum):
    """The present or last shuffle."""

    NONE = "none"
    STARTING = "starting"
    RUNNING = "running"
    # The time ran out. Nothing senses whether cards moved.
    FINISHED = "finished"
    STOPPED = "stopped"
    # The board stopped by itself on losing touch with us.
    CUT_SHORT = "cut_short"
    NOT_STARTED = "not_started"
    UNKNOWN = "unknown"

    @property
    def under_way(self) -> bool:
        return self in (Run.STARTING, Run.RUNNING)


class Shuffle:
    """Holds at most one tap, which is taken once or not at all. Safe from any thread; nothing here waits."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._tap: tuple[float, float] | None = None
        self._stop = False
        self._rested = False
        self.run = Run.NONE

    @property
    def ready(self) -> bool:
        return self._rested and not self.run.under_way

    def start(self, seconds: float = SHUFFLE_SECONDS) -> bool:
        """Only ever call this for a person's tap. A tap that finds the shuffler not ready is not kept."""
        with self._lock:
            if not self.ready:
                return False
            self._tap, self.run = (time.monotonic(), seconds), Run.STARTING
            self._rested = self._stop = False
            return True

    def stop(self) -> None:
        with self._lock:
            self._stop = True
            self._drop_tap()

    def _drop_tap(self) -> None:
        if self._tap:
            self._tap, self.run = None, Run.NOT_STARTED

    # The rest is for the driver.

    def take_tap(self) -> float | None:
        """How many seconds to run, if someone has just asked."""
        with self._lock:
            if self._tap and time.monotonic() - self._tap[0] > _TAP_SECONDS:
                self._drop_tap()
            tap, self._tap = self._tap, None
            return tap[1] if tap else None

    def take_stop(self) -> bool:
        with self._lock:
            wanted, self._stop = self._stop, False
            return wanted

    def report(self, run: Run | None = None, *, rested: bool = False) -> None:
        with self._lock:
            self.run, self._rested = run or self.run, rested

    def lose_touch(self) -> None:
        with self._lock:
            self._drop_tap()
            self._rested = False
            if self.run.under_way:
                self.run = Run.UNKNOWN
