"""An open source, which gives frames one after another."""

import time
from typing import Protocol

import cv2

from overhand.vision.geometry import Picture

FRAME_SECONDS = 0.08  # frames closer together than this are not decoded
MOST_SPOILT = 10  # in a row: a cheap webcam sends a broken JPEG now and then
STOPPED = "The camera was unplugged or has stopped."


class CameraError(Exception):
    """A source gives no picture just now. The message is a sentence for players."""


class Feed(Protocol):
    def read(self) -> Picture:
        """Wait for the next frame, or raise CameraError. A frame is never written to afterwards."""

    def close(self) -> None: ...


def in_colour(frame: Picture) -> Picture:
    """Infrared and document cameras give one channel, and some virtual cameras four."""
    channels = frame.shape[2] if frame.ndim == 3 else 1
    return (
        frame
        if channels == 3
        else cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR if channels == 1 else cv2.COLOR_BGRA2BGR)
    )


class LiveFeed:
    def __init__(self, capture: cv2.VideoCapture) -> None:
        self.capture, self._due = capture, 0.0

    def read(self) -> Picture:
        spoilt = 0
        # Every frame is taken, or they would queue up and the newest would be seconds old.
        while spoilt < MOST_SPOILT and self.capture.grab():
            if (now := time.monotonic()) >= self._due:
                decoded, picture = self.capture.retrieve()
                if decoded:
                    self._due = now + FRAME_SECONDS
                    return picture
                spoilt += 1
            # An unplugged camera can report success at once, for ever.
            time.sleep(0.002)
        raise CameraError(STOPPED)

    def close(self) -> None:
        self.capture.release()
