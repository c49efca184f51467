"""The driver for our own board: its strip and its shuffler."""

import time
from contextlib import suppress

from overhand.hardware.driver import USUAL_LEDS
from overhand.hardware.errors import DeviceError, Trouble
from overhand.hardware.link import Link
from overhand.hardware.pixels import BLACK, Frame, changes, duties
from overhand.hardware.protocol import VERSION, SessionEndedError, Wire, decode
from overhand.hardware.shuffle import Run, Shuffle

# Opening the port restarts an Uno, and its bootloader must not be spoken to.
_BOOT_SECONDS = 2.0
_GREETINGS = 15
_TRIES = 10
_STATUS_SECONDS = 0.2
_RUNS = {"RUNNING": Run.RUNNING, "FINISHED": Run.FINISHED, "STOPPED": Run.STOPPED, "LOST": Run.CUT_SHORT}
_REFLASH = "Flash the firmware that `overhand device firmware` builds."


class Board:
    def __init__(self, leds: int | None) -> None:
        self.leds = leds or USUAL_LEDS
        self.caution = ""
        self.shuffle = Shuffle()
        self._shown: Frame | None = None
        self._job: int | None = None
        self._asked_at = 0.0
        self._if_silent = f"Is it the right port? {_REFLASH}"

    def connect(self, link: Link) -> None:
        self._wire, self._job = Wire(link), None
        deadline = time.monotonic() + _BOOT_SECONDS
        while time.monotonic() < deadline and not any(map(decode, link.lines(0.05))):
            link.check_cancelled()
        self._greet()

    def _unsuitable(self, cause: str) -> DeviceError:
        return DeviceError(Trouble.UNSUITABLE, f"The board on {self._wire.link.path} {cause}")

    def _greet(self) -> None:
        self._shown, self._asked_at = None, 0.0
        request_id, words = self._wire.next_id(), None
        for _ in range(_GREETINGS):
            self._wire.link.check_cancelled()
            with suppress(SessionEndedError):
                if words := self._wire.attempt(request_id, "HELLO"):
                    break
        match words:
            case None:
                raise self._wire.link.unanswered("an Overhand board", self._if_silent)
            case ("OK", "OVERHAND", version, most, *_) if version == str(VERSION) and most.isdigit():
                self._if_silent = "Unplug it and plug it in again."
                if self.leds > int(most):
                    raise self._unsuitable(f"drives at most {most} LEDs, not {self.leds}. Give fewer.")
            case _:
                raise self._unsuitable(f"speaks another version of the protocol. {_REFLASH}")

    def _ask(self, command: str, request_id: int | None = None) -> tuple[str, ...]:
        request_id = request_id or self._wire.next_id()
        for _ in range(_TRIES):
            # A stop waits for nothing. Its newer id also makes the board refuse a SHUFFLE that it overtook.
            if command != "STOP" and self.shuffle.take_stop():
                self._ask("STOP")
            if words := self._wire.attempt(request_id, command):
                return words
        # It may still hear us, and would otherwise run on for the length of the heartbeat.
        self._wire.attempt(self._wire.next_id(), "STOP")
        raise self._wire.link.unanswered("an Overhand board", self._if_silent)

    def _start(self, seconds: float) -> None:
        self._job = self._wire.next_id()
        if self._ask(f"SHUFFLE {round(seconds * 1000)}", self._job) == ("OK",):
            self.shuffle.report(Run.RUNNING)
        else:
            self._job = None
            self.shuffle.report(Run.NOT_STARTED)

    def _watch(self) -> None:
        """The heartbeat. It learns how a run ended by asking, since a DONE event can be lost."""
        self._asked_at = time.monotonic()
        match self._ask("STATUS"):
            case ("OK", job, state, cooling, *_):
                run = None
                if self._job:
                    # A board that has restarted remembers no job, whether or not it ran.
                    run = _RUNS.get(state, Run.UNKNOWN) if job == str(self._job) else Run.UNKNOWN
                    self._job = self._job if run.under_way else None
                self.shuffle.report(run, rested=state != "RUNNING" and cooling == "0")
            case _:
                raise self._unsuitable(f"gave an answer that makes no sense. {_REFLASH}")

    def _tend(self) -> None:
        if seconds := self.shuffle.take_tap():
            self._start(seconds)
        if self.shuffle.take_stop():
            self._ask("STOP")
            self._watch()
        elif time.monotonic() - self._asked_at >= _STATUS_SECONDS:
            self._watch()

    def _paint(self, frame: Frame) -> None:
        if frame != self._shown:
            for start, stop, colour in changes(frame, self._shown):
                self._ask(f"LED {start} {stop - start} {colour.hex}")
            self._ask(f"SHOW {len(frame)}")
            self._shown = frame

    def show(self, frame: Frame) -> None:
        for _ in range(3):
            try:
                self._tend()
                self._paint(duties(frame))
            except SessionEndedError:
                # The tap was taken, so no SHUFFLE is ever sent again in the new session.
                self._greet()
            else:
                return
        raise DeviceError(
            Trouble.SLOW,
            f"The board on {self._wire.link.path} keeps restarting or falling behind. "
            "Check its cable, and that the motors and the strip have their own power.",
        )

    def leave(self) -> None:
        self.shuffle.stop()
        # Without a session the motors are off already, and the board puts the strip out by itself.
        with suppress(SessionEndedError):
            self._tend()
            self._paint((BLACK,) * self.leds)
