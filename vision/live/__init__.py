"""Follow a table through a camera: frames in, what is laid where out."""

from overhand.vision.live.areas import WHOLE_PICTURE, Polygon, in_tray
from overhand.vision.live.camera import Camera
from overhand.vision.live.certificates import Certificate, CertificateError
from overhand.vision.live.check import SMALLEST_CARD, Advice, Check
from overhand.vision.live.feeds import CameraError, Feed
from overhand.vision.live.report import PictureStatus, Report
from overhand.vision.live.sources import CameraInfo, Source, accepting, list_cameras, source_for, try_out
from overhand.vision.live.streams import Stream

__all__ = [
    "SMALLEST_CARD",
    "WHOLE_PICTURE",
    "Advice",
    "Camera",
    "CameraError",
    "CameraInfo",
    "Certificate",
    "CertificateError",
    "Check",
    "Feed",
    "PictureStatus",
    "Polygon",
    "Report",
    "Source",
    "Stream",
    "accepting",
    "in_tray",
    "list_cameras",
    "source_for",
    "try_out",
]
