"""Open a photo as people save them: any common format, turned upright."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from overhand.engine.errors import BadInputError
from overhand.vision.geometry import Picture
from overhand.vision.sighting import Point, Sighting

MAX_MEGAPIXELS = 120
READ_MEGAPIXELS = 25  # a larger photo is halved until it fits, since the recogniser has no use for more
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "TIFF", "BMP", "GIF")
STREAMED = ("PNG", "WEBP", "TIFF", "GIF")  # Pillow can only decode these whole, and libvips need not
QUALITY = 90

# Windows on ARM has no HEIC library.
with suppress(ImportError):
    from pi_heif import register_heif_opener

    register_heif_opener()


class UnreadablePhotoError(BadInputError):
    """A file that cannot be read as a photo."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.cause = cause


@dataclass(frozen=True)
class Photo:
    picture: Picture  # upright, and no larger than is worth reading
    size: tuple[int, int]  # the width and height of the full upright picture

    def in_full(self, sighting: Sighting) -> Sighting:
        """A sighting of `picture`, in pixels of the full picture."""
        across, down = np.divide(self.size, self.picture.shape[1::-1]).tolist()

        def moved(*points: Point) -> tuple[Point, ...]:
            return tuple((x * across, y * down) for x, y in points)

        return Sighting(
            tuple(replace(card, outline=moved(*card.outline)) for card in sighting.cards),
            tuple(replace(back, outline=moved(*back.outline)) for back in sighting.backs),
            tuple(
                replace(it, centre=moved(it.centre)[0], radius=it.radius * across) for it in sighting.tokens
            ),
            tuple(moved(*hand) for hand in sighting.hands),
        )


def open_photo(path: Path) -> Picture:
    """At its full size."""
    with _opened(path) as image:
        return _upright(image)


def open_for_reading(path: Path) -> Photo:
    with _opened(path) as image:
        (width, height), step = image.size, 1
        while width * height > READ_MEGAPIXELS * 1_000_000 * step**2:
            step *= 2
        if step > 1 and image.format in STREAMED:
            picture = _streamed(path, max(width, height) // step)
        else:
            image.thumbnail((-(-width // step), -(-height // step)), Image.Resampling.BOX, reducing_gap=1)
            picture = _upright(image)
    turned = (picture.shape[1] > picture.shape[0]) != (width > height)
    return Photo(picture, (height, width) if turned else (width, height))


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    too_large = f"the picture is larger than {MAX_MEGAPIXELS} megapixels"
    formats = [name for name in FORMATS if name != "HEIF" or name in Image.OPEN]
    try:
        # Pillow warns of odd metadata, and of sizes that our own limit allows.
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=formats) as image:
            if image.width * image.height <= MAX_MEGAPIXELS * 1_000_000:
                yield image
                return
            cause = too_large
    except Image.DecompressionBombError:
        cause = too_large
    except UnidentifiedImageError:
        heic = "" if "HEIF" in formats else " that can be opened here: this system cannot open HEIC"
        foreign = f"not a JPEG, PNG, WebP, HEIC, TIFF, BMP or GIF picture{heic}"
        cause = foreign if path.stat().st_size else "the file is empty"
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = (getattr(error, "strerror", None) or "the picture is damaged or cut short").lower()
    raise UnreadablePhotoError(path, cause)


def _upright(image: Image.Image) -> Picture:
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):
        # Pillow would clip 16-bit grey to white rather than scale it.
        grey: Picture = (np.asarray(image) >> 8).astype(np.uint8)
        return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
    return cv2.cvtColor(np.asarray(image if image.mode == "RGB" else image.convert("RGB")), cv2.COLOR_RGB2BGR)


def _streamed(path: Path, longest: int) -> Picture:
    # It is slow to import, and few photos need it.
    import pyvips

    # Given a name, libvips would take any square brackets in it for options.
    with path.open("rb") as file:
        try:
            source = pyvips.Source.new_from_descriptor(file.fileno())
            small = pyvips.Image.thumbnail_source(source, longest, option_string="fail_on=truncated")
            pixels: Picture = small.colourspace("srgb")[:3].numpy()
        except pyvips.Error as error:
            raise ValueError from error
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))


def save_photo(path: Path, picture: Picture, size: tuple[int, int] | None = None) -> None:
    """With a `size`, the picture is enlarged to that as it is written, as a JPEG."""
    pixels = cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
    if size is None or size == picture.shape[1::-1]:
        Image.fromarray(pixels).save(path, quality=QUALITY)
        return
    import pyvips

    across, down = np.divide(size, picture.shape[1::-1]).tolist()
    enlarged = pyvips.Image.new_from_array(pixels).resize(across, vscale=down, kernel="linear")
    path.write_bytes(enlarged.jpegsave_buffer(Q=QUALITY, subsample_mode="on"))
