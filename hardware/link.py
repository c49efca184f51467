"""An open serial port whose every call has a time limit and fails in one way: DeviceError."""

import errno
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event
from typing import Final

from serial import Serial, SerialTimeoutException

from overhand.hardware.errors import DeviceError, Trouble

if sys.platform == "win32":
    _FAILURES = (OSError,)
else:
    import termios

    _FAILURES = (OSError, termios.error)

BAUD: Final = 115200
_POLL_SECONDS = 0.02
_WRITE_SECONDS = 2.0
# WLED's description of itself runs to several kilobytes.
_LONGEST_LINE = 32768
# More than a boot message.
_BABBLE_BYTES = 512


class CancelledError(Exception):
    """The program is closing, so a wait for the device was given up."""


def _refusal(path: str, error: Exception) -> DeviceError:
    # On Windows pyserial gives the cause only in its text, and a port in use is "access denied".
    code, text = getattr(error, "errno", None), str(error)
    if code in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or "FileNotFoundError" in text:
        advice = "Plug the device in, or see `overhand device list` for its port."
        return DeviceError(Trouble.MISSING, f"There is nothing at {path}. {advice}")
    if code in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in text:
        advice = "Close what has it open, such as a serial monitor or another Overhand."
        return DeviceError(Trouble.BUSY, f"{path} is in use. {advice}")
    if code in (errno.EACCES, errno.EPERM):
        advice = "On Linux, join the group dialout (uucp on Arch), then log in again."
        return DeviceError(Trouble.FORBIDDEN, f"You may not open {path}. {advice}")
    advice = "See `overhand device list` for the ports."
    return DeviceError(Trouble.UNSUITABLE, f"{path} cannot be used as a serial port. {advice}")


class Link:
    def __init__(self, path: str, baud: int = BAUD, *, dtr: bool = True, cancel: Event | None = None) -> None:
        self.path, self.baud = path, baud
        self.cancel = cancel or Event()
        self._pending = b""
        self._heard = 0
        # Serial, not serial_for_url: a URL could open a socket or write a file.
        self._serial = Serial(None, baud, timeout=_POLL_SECONDS, write_timeout=_WRITE_SECONDS, exclusive=True)
        self._serial.port = path
        self._serial.dtr = self._serial.rts = dtr
        try:
            self._serial.open()
        except (*_FAILURES, ValueError) as error:
            raise _refusal(path, error) from error

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except SerialTimeoutException as error:
            # Otherwise closing the port waits for these bytes to go.
            with suppress(*_FAILURES):
                self._serial.reset_output_buffer()
            message = f"The device on {self.path} has stopped taking data. Unplug it and plug it in again."
            raise DeviceError(Trouble.SLOW, message) from error
        except _FAILURES as error:
            message = f"The device on {self.path} was unplugged. Plug it in again."
            raise DeviceError(Trouble.UNPLUGGED, message) from error

    def write(self, data: bytes) -> None:
        with self._guarded():
            self._serial.write(data)

    def wire_seconds(self, length: int) -> float:
        return length * 10 / self.baud

    def lines(self, seconds: float) -> Iterator[bytes]:
        """The whole lines that arrive in this time, without the white space round them."""
        deadline = time.monotonic() + seconds
        while True:
            late = time.monotonic() >= deadline
            # Read once more after the deadline: it may be this program that was held up, not the device.
            if b"\n" not in self._pending:
                self._read(wait=not late)
            while b"\n" in self._pending:
                line, _, self._pending = self._pending.partition(b"\n")
                yield line.strip()
            if late:
                return

    def _read(self, *, wait: bool) -> None:
        with self._guarded():
            data = self._serial.read(max(self._serial.in_waiting, wait))
        self._heard += len(data)
        self._pending = (self._pending + data)[-_LONGEST_LINE:]
        if self.babbling and self._heard > _LONGEST_LINE:
            # Native USB is not held to the baud rate, and a flood must not take a core from the game.
            time.sleep(_POLL_SECONDS)

    def check_cancelled(self) -> None:
        if self.cancel.is_set():
            raise CancelledError

    def understood(self) -> None:
        """What was heard so far made sense."""
        self._heard = 0

    @property
    def babbling(self) -> bool:
        return self._heard > _BABBLE_BYTES

    def unanswered(self, expected: str, advice: str) -> DeviceError:
        if self.babbling:
            return DeviceError(
                Trouble.BABBLING,
                f"The device on {self.path} is talking, but not like {expected}. "
                "Check the port, the driver and the baud rate.",
            )
        return DeviceError(Trouble.SILENT, f"The device on {self.path} does not answer. {advice}")

    def close(self) -> None:
        with suppress(*_FAILURES):
            self._serial.close()
