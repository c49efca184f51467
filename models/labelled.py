"""Folders of photos with a `labels.jsonl`: one line per photo."""

from pathlib import Path

from pydantic import BaseModel, NonNegativeInt, ValidationError, field_validator

from overhand.engine.cards import parse_face
from overhand.engine.errors import BadInputError
from overhand.vision.recognition.manifest import first_complaint

LABELS = "labels.jsonl"
ANY_COLOUR = "any"  # tokens that were counted but not sorted


class LabelledBox(BaseModel, frozen=True):
    xyxy: tuple[float, float, float, float]
    card: str | None = None
    kind: str | None = None


class LabelledPhoto(BaseModel, frozen=True):
    image: Path
    cards: tuple[str, ...] = ()
    boxes: tuple[LabelledBox, ...] = ()
    tokens: dict[str, NonNegativeInt] | None = None  # how many of each colour; None where nobody counted
    ignore_tokens_in: tuple[float, float, float, float] | None = None  # left, top, right, bottom, from 0 to 1
    stacked: bool = False
    face_down_piles: NonNegativeInt = 0

    @field_validator("cards")
    @classmethod
    def _tidy(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(str(parse_face(name)) for name in names)


def read_folder(folder: Path) -> list[LabelledPhoto]:
    labels = folder / LABELS
    photos = []
    for number, line in enumerate(labels.read_text("utf-8-sig", "replace").splitlines(), 1):
        if not line.strip():
            continue
        try:
            photo = LabelledPhoto.model_validate_json(line)
        except ValidationError as error:
            raise BadInputError(f"{labels}, line {number}: {first_complaint(error)}") from None
        photos.append(photo.model_copy(update={"image": folder / photo.image}))
    return photos


def find_folders(root: Path) -> list[Path]:
    """Every labelled folder at or below `root`."""
    folders = sorted(labels.parent for labels in root.rglob(LABELS))
    if not folders:
        raise BadInputError(f"{root}: no {LABELS} here or in any folder below")
    return folders
