"""What can go wrong with a device."""

from enum import StrEnum


class Trouble(StrEnum):
    MISSING = "missing"
    BUSY = "busy"
    FORBIDDEN = "forbidden"
    UNSUITABLE = "unsuitable"
    SILENT = "silent"
    SLOW = "slow"
    BABBLING = "babbling"
    UNPLUGGED = "unplugged"


class DeviceError(Exception):
    """The device cannot be used for now. The message is one line that says what to do."""

    def __init__(self, trouble: Trouble, message: str) -> None:
        super().__init__(message)
        self.trouble = trouble
