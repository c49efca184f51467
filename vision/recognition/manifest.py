"""A model folder: two ONNX files, the judges, and the manifest that says how to use them."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from overhand.engine.errors import BadInputError
from overhand.vision import crops
from overhand.vision.recognition import labels

MANIFEST, DETECTOR, READER, JUDGES = "manifest.json", "detector.onnx", "reader.onnx", "judges.npz"


class Thresholds(BaseModel, frozen=True, extra="forbid"):
    propose: float = 0.06  # the detector's score from which the reader takes a look
    accept: float = 0.5  # the judge's probability from which a card is shown
    token: float = 0.47  # and from which a token is counted
    sure: float = 0.98  # the confidence from which a reading needs no confirming


class Interface(BaseModel, frozen=True, extra="forbid"):
    """What the weights were trained to take and give."""

    found: tuple[str, ...] = tuple(found.name.lower() for found in labels.Found)
    shown: tuple[str, ...] = tuple(shown.name.lower() for shown in labels.Shown)
    glyphs: tuple[str, ...] = labels.GLYPHS
    suits: tuple[str, ...] = labels.SUITS
    crop: tuple[int, int] = (crops.WIDTH, crops.HEIGHT)


class Manifest(BaseModel, frozen=True, extra="forbid"):
    format: Literal[1] = 1
    interface: Interface = Interface()
    card_height: float = 95  # in the detector's input, where it works best
    thresholds: Thresholds = Thresholds()


def read_manifest(folder: Path) -> Manifest:
    for name in (MANIFEST, DETECTOR, READER, JUDGES):
        if not (folder / name).is_file():
            raise BadInputError(f"{folder} is not a model folder: it has no {name}")
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_text("utf-8-sig", "replace"))
    except ValidationError as error:
        raise BadInputError(f"{folder / MANIFEST}: {first_complaint(error)}") from None
    if manifest.interface != Interface():
        raise BadInputError(
            f"{folder}: this model has other labels or sizes than this version of Overhand reads"
        )
    return manifest


def first_complaint(error: ValidationError) -> str:
    first = error.errors()[0]
    return ": ".join([*map(str, first["loc"]), first["msg"]])
