"""Which serial ports there are, and finding a chosen one again. Nothing here opens a port."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from serial.tools.list_ports import comports
from serial.tools.list_ports_common import ListPortInfo

from overhand.hardware.errors import DeviceError, Trouble

# Only hints: radios and 3D printers use the same chips.
_HINTS = {
    "2341:0001": "Arduino Uno",
    "2341:0043": "Arduino Uno",
    "2A03:0043": "Arduino Uno",
    "0403:6001": "FT232 bridge, as on a Nano",
    "1A86:7523": "CH340 bridge, as on Uno copies and WLED boards",
    "1A86:55D4": "CH9102 bridge, as on WLED boards",
    "10C4:EA60": "CP210x bridge, as on WLED boards",
    "303A:1001": "ESP32, as used by WLED",
}
# Cheap bridges all carry the same short serial number, such as 0001.
_SHORTEST_SERIAL_NUMBER = 6


@dataclass(frozen=True, slots=True)
class Address:
    """A port and, where it is on USB, what was plugged into it when it was chosen."""

    path: str
    usb_id: str | None = None
    serial_number: str | None = None

    def same_device(self, other: "Address") -> bool:
        if self.serial_number and other.serial_number:
            return self.serial_number == other.serial_number
        return _real(self.path) == _real(other.path)


def _real(path: str) -> str:
    """On Windows a port is no file, and asking the file system about COM3 opens it, which resets a board."""
    return path.upper().removeprefix("\\\\.\\") if sys.platform == "win32" else os.path.realpath(path)


def is_there(path: str) -> bool:
    if sys.platform == "win32":
        return _real(path) in (_real(port.address.path) for port in list_ports())
    return Path(path).exists()


@dataclass(frozen=True, slots=True)
class Listed:
    address: Address
    description: str


def _scan() -> list[ListPortInfo]:
    for _ in range(3):
        # pyserial raises this on Linux when any USB port is pulled out while it reads that port's ids.
        with suppress(TypeError):
            return list(comports())
    return []


def list_ports() -> list[Listed]:
    """USB ports first."""
    found = []
    for port in sorted(_scan(), key=lambda port: port.device):
        usb_id = None if port.vid is None else f"{port.vid:04X}:{port.pid:04X}"
        number = port.serial_number if len(port.serial_number or "") >= _SHORTEST_SERIAL_NUMBER else None
        description = _HINTS.get(usb_id or "") or ("" if port.description == "n/a" else port.description)
        found.append(Listed(Address(port.device, usb_id, number), description))
    return sorted(found, key=lambda port: port.address.usb_id is None)


def identify(path: str) -> Address:
    """The address to remember for a path that someone chose."""
    for port in list_ports():
        if _real(port.address.path) == _real(path):
            return Address(path, port.address.usb_id, port.address.serial_number)
    return Address(path)


def locate(address: Address) -> str:
    """Where that device is now. Opening another one that has taken its path could restart a 3D printer."""
    if address.usb_id is None or identify(address.path) == address:
        return address.path
    for port in list_ports() if address.serial_number else ():
        if (port.address.usb_id, port.address.serial_number) == (address.usb_id, address.serial_number):
            return port.address.path
    raise DeviceError(
        Trouble.MISSING,
        f"The device that was on {address.path} is not there. Plug it in, or choose its port again.",
    )
