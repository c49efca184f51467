"""The lessons in a data folder."""

import os
from collections.abc import Sequence
from pathlib import Path

from overhand.engine.errors import BadInputError
from overhand.vision.recogniser import Recogniser
from overhand.vision.taught.lessons import Lessons, UnreadableLessonsError, read_lessons
from overhand.vision.taught.recogniser import TaughtRecogniser

FILE_NAME = "taught.json"


def load_lessons(data_dir: Path) -> Lessons:
    path = data_dir / FILE_NAME
    try:
        return read_lessons(path.read_bytes())
    except FileNotFoundError:
        return Lessons()
    except UnreadableLessonsError as error:
        raise BadInputError(f"{path} {error}.") from None


def save_lessons(data_dir: Path, lessons: Lessons) -> None:
    path = data_dir / FILE_NAME
    draft = path.with_suffix(".draft")
    try:
        with draft.open("w", encoding="utf-8") as file:
            file.write(lessons.as_text())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(f"Could not save to {path}: {error.strerror}.") from error


def with_lessons(recogniser: Recogniser, data_dir: Path, kinds: Sequence[str] = ()) -> TaughtRecogniser:
    """The recogniser, knowing the folder's taught faces, and its taught kinds among a game's `kinds`."""
    lessons, taught = load_lessons(data_dir), TaughtRecogniser(recogniser)
    taught.learn(lessons.faces, [kind for kind in lessons.kinds if kind.name in kinds], *kinds[:1])
    return taught
