"""The frozen, validated base of everything that crosses a boundary, and the words people type into it."""

import re
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    TypeAdapter,
    ValidationError,
)

from overhand.engine.errors import MalformedCommandError

T = TypeVar("T")


class Model(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, json_schema_serialization_defaults_required=True
    )

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return self.model_copy(update=changes)


def spelt(typed: str) -> str:
    """A word as the code spells it, from any case and with spaces or hyphens for underscores."""
    return "_".join(typed.lower().replace("-", " ").split())


class Word(StrEnum):
    """One of a game's words, accepted however it is `spelt`."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return next((word for word in cls if word.value == spelt(str(value))), None)

    @property
    def label(self) -> str:
        return self.value.replace("_", " ").capitalize()


# Pasting brings these unseen. The overrides among them would reverse the rest of any sentence with a name
# in it. Joiners and direction marks stay, since emoji and some scripts need them.
_UNSEEN = re.compile("[\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def one_line(text: str) -> str:
    """The text with its white space collapsed and nothing in it that could steer a terminal."""
    spaced = " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split())
    return "".join(letter for letter in spaced if unicodedata.category(letter) not in ("Cc", "Cs")).strip()


def _filled(text: str) -> str:
    if all(unicodedata.category(letter) in ("Cf", "Zs") for letter in text):
        raise ValueError("must not be empty")
    return text


Text = Annotated[str, StringConstraints(max_length=500), AfterValidator(one_line)]
Phrase = Annotated[Text, AfterValidator(_filled)]
Name = Annotated[str, StringConstraints(max_length=60), AfterValidator(one_line), AfterValidator(_filled)]


def _numeral(value: object) -> object:
    plain = value.strip().lower() if isinstance(value, str) else value
    return int(plain) if isinstance(plain, str) and re.fullmatch(r"[-+]?[0-9]{1,9}", plain) else plain


# For a choice among numbers, which a form may send as text.
numeral = BeforeValidator(_numeral)


def validated(adapter: TypeAdapter[T], value: object) -> T:
    """The value as the adapter's type, or one line on the first thing wrong with it."""
    try:
        return adapter.validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"])
        cause = first["msg"].removeprefix("Value error, ")
        raise MalformedCommandError(one_line(f"{place}: {cause}" if place else cause)[:300]) from None


def listed(words: Iterable[object], joint: str = "and") -> str:
    """`A, B and C`."""
    *most, last = [str(word) for word in words] or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def counted(number: int, noun: str) -> str:
    """`1 card`, `3 cards`."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
