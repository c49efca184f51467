"""What every kind of lights can do."""

from typing import Final, Protocol

from overhand.hardware.link import Link
from overhand.hardware.pixels import Frame

# For strips that cannot say how long they are: a metre of the commonest kind.
USUAL_LEDS: Final = 60


class Driver(Protocol):
    """It outlives its connections. Any call may raise DeviceError."""

    leds: int
    # What the user should know about a device that is in use all the same.
    caution: str

    def connect(self, link: Link) -> None: ...

    def show(self, frame: Frame) -> None:
        """Called many times a second, changed or not: it also keeps the device awake and watches over it."""

    def leave(self) -> None:
        """Restore the lights or put them out."""
