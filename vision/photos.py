"""Open a photo as people save them: any common format, turned upright."""

import warnings
from pathlib import Path

import cv2
import numpy as np
from pi_heif import register_heif_opener
from PIL import Image, ImageOps, UnidentifiedImageError

from overhand.engine.errors import BadInputError
from overhand.vision.geometry import Picture

MAX_MEGAPIXELS = 120
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "TIFF", "BMP", "GIF")

register_heif_opener()


class UnreadablePhotoError(BadInputError):
    """A file that cannot be read as a photo."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.cause = cause


def open_photo(path: Path) -> Picture:
    too_large = f"the picture is larger than {MAX_MEGAPIXELS} megapixels"
    try:
        # Pillow warns of odd metadata, and of sizes that our own limit allows.
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            if image.width * image.height <= MAX_MEGAPIXELS * 1_000_000:
                ImageOps.exif_transpose(image, in_place=True)
                return _pixels(image)
            cause = too_large
    except Image.DecompressionBombError:
        cause = too_large
    except UnidentifiedImageError:
        cause = (
            "not a JPEG, PNG, WebP, HEIC, TIFF, BMP or GIF picture"
            if path.stat().st_size
            else "the file is empty"
        )
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = (getattr(error, "strerror", None) or "the picture is damaged or cut short").lower()
    raise UnreadablePhotoError(path, cause)


def _pixels(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):
        # Pillow would clip 16-bit grey to white rather than scale it.
        grey: Picture = (np.asarray(image) >> 8).astype(np.uint8)
        return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
    return cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)


def save_photo(path: Path, picture: Picture) -> None:
    Image.fromarray(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)).save(path, quality=90)
