"""One device on its own thread, so that nothing it does can hold up anything else."""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from enum import StrEnum
from threading import Event, Thread
from typing import Final, Self

from overhand.hardware.adalight import Adalight
from overhand.hardware.board import Board
from overhand.hardware.driver import Driver
from overhand.hardware.errors import DeviceError, Trouble
from overhand.hardware.link import BAUD, CancelledError, Link
from overhand.hardware.pixels import Frame
from overhand.hardware.ports import Address, locate
from overhand.hardware.shuffle import Shuffle
from overhand.hardware.wifi import Wifi, host_in
from overhand.hardware.wled import WirelessWled, Wled

MOST_LEDS: Final = 1000
# 1200 baud, below these, sends some Arduinos to their bootloader.
BAUD_RANGE: Final = (9600, 2_000_000)
_FRAME_SECONDS = 0.05
# Each request costs a small board a new connection.
_WIRELESS_FRAME_SECONDS = 0.15
_RETRY_SECONDS = 1.0
_CLOSE_SECONDS = 3.0

# What a strip of this many LEDs should show now. It is called on the device's thread.
Painter = Callable[[int], Frame]


class Kind(StrEnum):
    ADALIGHT = "adalight"
    WLED = "wled"
    OVERHAND = "overhand"


_DRIVERS: dict[Kind, Callable[[int | None], Driver]] = {
    Kind.ADALIGHT: Adalight,
    Kind.WLED: Wled,
    Kind.OVERHAND: Board,
}


@dataclass(frozen=True, slots=True)
class Plug:
    """How to reach a device."""

    address: Address
    driver: Kind
    leds: int | None = None
    baud: int = BAUD
    # Some ESP boards restart, or stay in their bootloader, while DTR and RTS are on.
    dtr: bool = True


@dataclass(frozen=True, slots=True)
class Status:
    """Neither connected nor in trouble means that the first connection is still being made."""

    connected: bool = False
    trouble: Trouble | None = None
    message: str = ""
    leds: int = 0


class Device:
    """Connects, shows what the painter paints, and connects again whenever the device is lost."""

    def __init__(self, plug: Plug, painter: Painter) -> None:
        self.plug = plug
        self.status = Status()
        self._painter = painter
        self._host = host_in(plug.address.path) if plug.driver == Kind.WLED else None
        self._driver = (WirelessWled if self._host else _DRIVERS[plug.driver])(plug.leds)
        # Lights alone get one that is never ready.
        self.shuffle = self._driver.shuffle if isinstance(self._driver, Board) else Shuffle()
        self._closing = Event()
        self._thread = Thread(target=self._work, name=f"device {plug.address.path}", daemon=True)
        self._thread.start()

    def _work(self) -> None:
        while not self._closing.is_set():
            try:
                self._serve()
            except DeviceError as error:
                self.status = Status(trouble=error.trouble, message=str(error))
            except CancelledError:
                return
            finally:
                self.shuffle.lose_touch()
            self._closing.wait(_RETRY_SECONDS)

    def _serve(self) -> None:
        plug, driver = self.plug, self._driver
        if self._host and isinstance(driver, WirelessWled):
            driver.join(Wifi(plug.address.path, *self._host))
            self._show(_WIRELESS_FRAME_SECONDS)
            return
        with closing(Link(locate(plug.address), plug.baud, dtr=plug.dtr, cancel=self._closing)) as link:
            driver.connect(link)
            self._show(_FRAME_SECONDS)

    def _show(self, interval: float) -> None:
        driver = self._driver
        while not self._closing.is_set():
            due = time.monotonic() + interval
            driver.show(self._painter(driver.leds))
            self.status = Status(connected=True, message=driver.caution, leds=driver.leds)
            self._closing.wait(due - time.monotonic())
        with suppress(DeviceError):
            driver.leave()

    def close(self) -> None:
        """Stop the motors and hand back the lights, without waiting long for a silent device."""
        self.shuffle.stop()
        self._closing.set()
        self._thread.join(_CLOSE_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
