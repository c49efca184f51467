"""Everything that a table has taught, and how it is written down."""

import base64
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image

from overhand.engine.errors import BadInputError, RefusedError
from overhand.vision.geometry import Picture
from overhand.vision.taught.faces import Deck, TaughtFace
from overhand.vision.taught.kinds import TaughtKind
from overhand.vision.taught.likeness import SIZE, is_blank
from overhand.vision.taught.token_pictures import SIDE

FORMAT = 1
MOST_FACES = 250
MOST_OF_A_KIND = 8


class UnreadableLessonsError(BadInputError):
    """The bytes are not lessons that this version can read."""


@dataclass(frozen=True)
class Lessons:
    faces: tuple[TaughtFace, ...] = ()
    kinds: tuple[TaughtKind, ...] = ()

    def with_face(self, name: str, picture: Picture) -> "Lessons":
        """A face taught again takes the new name. Several different faces may share one."""
        if is_blank(picture):
            raise RefusedError("That card shows no print to know it by. Move it out of the glare.")
        same = Deck(self.faces).same_as(picture)
        others = [face for face in self.faces if face not in same]
        if len(others) >= MOST_FACES:
            raise RefusedError(f"At most {MOST_FACES} faces can be taught: forget some first.")
        return replace(self, faces=(*others, TaughtFace(name, picture)))

    def with_kind(self, name: str, pictures: Sequence[Picture]) -> "Lessons":
        """These pictures replace the kind's own, and stand for no other kind any more."""
        others = (
            it
            for it in self.kinds
            if it.name != name and not any(np.array_equal(it.picture, new) for new in pictures)
        )
        return replace(self, kinds=(*others, *(TaughtKind(name, it) for it in pictures[:MOST_OF_A_KIND])))

    def without(self, *forgotten: TaughtFace | TaughtKind) -> "Lessons":
        return Lessons(
            tuple(face for face in self.faces if face not in forgotten),
            tuple(kind for kind in self.kinds if kind not in forgotten),
        )

    def as_text(self) -> str:
        stored = {
            "format": FORMAT,
            "faces": [{"name": face.name, "png": png_text(face.picture)} for face in self.faces],
            "token_kinds": [{"name": kind.name, "png": png_text(kind.picture)} for kind in self.kinds],
        }
        return json.dumps(stored, indent=2) + "\n"


def png_text(picture: Picture) -> str:
    return base64.b64encode(cv2.imencode(".png", picture)[1].tobytes()).decode()


def _entry(entry: dict[str, str], size: tuple[int, int]) -> tuple[str, Picture]:
    with Image.open(io.BytesIO(base64.b64decode(entry["png"])), formats=["PNG"]) as image:
        if image.size != size or not isinstance(entry["name"], str):
            raise ValueError
        return entry["name"], cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)


def read_lessons(written: bytes) -> Lessons:
    try:
        # From bytes, json accepts whatever encoding an editor chose.
        stored = json.loads(written)
        if stored["format"] <= FORMAT:
            return Lessons(
                tuple(TaughtFace(*_entry(entry, SIZE)) for entry in stored["faces"]),
                tuple(TaughtKind(*_entry(entry, (SIDE, SIDE))) for entry in stored["token_kinds"]),
            )
    except (
        ValueError,
        TypeError,
        KeyError,
        OSError,
        SyntaxError,
        RecursionError,
        Image.DecompressionBombError,
    ):
        raise UnreadableLessonsError("is damaged: move it away to teach afresh") from None
    raise UnreadableLessonsError(
        f"was written by a newer Overhand (format {stored['format']}): upgrade to use it"
    )
