"""Follow a table through a camera: frames in, what is laid where out."""

from overhand.vision.live.areas import WHOLE_PICTURE, Polygon, in_tray
from overhand.vision.live.camera import Camera
from overhand.vision.live.check import SMALLEST_CARD, Advice, Check
from overhand.vision.live.report import PictureStatus, Report
from overhand.vision.live.sources import CameraError, CameraInfo, Feed, Source, list_cameras, source_for

__all__ = [
    "SMALLEST_CARD",
    "WHOLE_PICTURE",
    "Advice",
    "Camera",
    "CameraError",
    "CameraInfo",
    "Check",
    "Feed",
    "PictureStatus",
    "Polygon",
    "Report",
    "Source",
    "in_tray",
    "list_cameras",
    "source_for",
]
