"""Plain Adalight: whole frames out, and nothing back but a greeting."""

import time
from itertools import chain

from overhand.hardware.driver import USUAL_LEDS
from overhand.hardware.link import Link
from overhand.hardware.pixels import BLACK, Frame, duties

# Opening the port restarts an Uno, whose bootloader would swallow what we send.
_BOOT_SECONDS = 2.5
_RESEND_SECONDS = 1.0
# The FastLED sketch throws away what arrives while it refreshes the strip.
_REFRESH_SECONDS_PER_LED = 30e-6
_MARGIN_SECONDS = 0.02


def packet(frame: Frame) -> bytes:
    high, low = divmod(len(frame) - 1, 256)
    return b"Ada" + bytes([high, low, high ^ low ^ 0x55, *chain.from_iterable(frame)])


class Adalight:
    def __init__(self, leds: int | None) -> None:
        self.leds = leds or USUAL_LEDS
        self.caution = ""
        self._shown: Frame | None = None
        self._sent_at = 0.0

    def connect(self, link: Link) -> None:
        self._link, self._shown = link, None
        # Some sketches greet only at power-up, so silence proves nothing.
        self.caution = (
            f"The device on {link.path} has not greeted as Adalight does. "
            "If the strip stays dark, check the port, the driver and the baud rate."
        )
        deadline = time.monotonic() + _BOOT_SECONDS
        while self.caution and time.monotonic() < deadline:
            link.check_cancelled()
            self._listen(0.05)
        if link.babbling:
            raise link.unanswered("Adalight", "")

    def _listen(self, seconds: float) -> None:
        for line in self._link.lines(seconds):
            if line.endswith(b"Ada"):
                self._link.understood()
                self.caution, self._shown = "", None

    def _send(self, frame: Frame) -> None:
        data = packet(duties(frame))
        self._link.write(data)
        self._shown, self._sent_at = frame, time.monotonic()
        refresh = len(frame) * _REFRESH_SECONDS_PER_LED
        self._listen(self._link.wire_seconds(len(data)) + refresh + _MARGIN_SECONDS)

    def show(self, frame: Frame) -> None:
        if frame != self._shown or time.monotonic() - self._sent_at >= _RESEND_SECONDS:
            self._send(frame)

    def leave(self) -> None:
        # Nothing acknowledges a frame, and this one has no other after it.
        for _ in range(2):
            self._send((BLACK,) * self.leds)
