"""One piece on the table: what the camera read, and what people have said of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from overhand.engine.laid import Kind, Origin, Piece
from overhand.engine.model import Model


class Note(Model):
    """What people have said of one piece, as the log keeps it."""

    id: str
    area: str
    # What it was typed or read as.
    kind: Kind = Kind.CARD
    face: str | None = None
    stacked: bool = False
    typed: bool = False
    correction: str | None = None
    dismissed: bool = False
    used: bool = False
    counted_for: tuple[str, ...] | None = None

    def is_of(self, other: "Note") -> bool:
        """The camera's ids do not outlast a restart, so a piece is known again by its place and reading."""
        return all(getattr(self, it) == getattr(other, it) for it in ("area", "kind", "face", "stacked"))


def dumped(notes: Iterable[Note]) -> tuple[dict[str, Any], ...]:
    return tuple(note.model_dump(mode="json", exclude_defaults=True) for note in notes)


def notes_in(stored: Iterable[dict[str, Any]]) -> list[Note]:
    return [Note.model_validate(note) for note in stored]


@dataclass(slots=True, eq=False)
class Entry:
    """A piece, and what has happened to it."""

    id: str
    area: str
    reading: Piece
    # Where the camera last saw it, when that may differ from the area it counts in.
    lies_in: str | None = None
    correction: str | None = None
    dismissed: bool = False
    used: bool = False
    held: bool = False
    gone: bool = False
    # Its reading before a sweep began to disturb it.
    kept: Piece | None = None
    needs_tap: bool = False
    # The camera was aimed anew and has not seen it since, so it may still lie there.
    out_of_view: bool = False
    # It is part of a count that someone gave for this heap: an area, and the tokens seen in it.
    counted_for: tuple[str, ...] | None = None

    @property
    def typed(self) -> bool:
        return self.reading.origin == Origin.TYPED

    @property
    def live(self) -> bool:
        return not (self.used or self.dismissed)

    @property
    def is_seen_card(self) -> bool:
        return self.live and not self.typed and self.piece.kind == Kind.CARD

    @property
    def piece(self) -> Piece:
        reading = self.kept if self.kept and self.held else self.reading
        sure = reading.sure or self.counted_for is not None
        piece = reading.but(id=self.id, sure=sure, used=self.used, gone=self.gone)
        if self.correction is None:
            return piece
        kind = Kind.TOKEN if piece.kind == Kind.TOKEN else Kind.CARD
        origin = Origin.TYPED if self.typed else Origin.CORRECTED
        return piece.but(kind=kind, face=self.correction, sure=True, origin=origin, or_in=None)

    @property
    def note(self) -> Note:
        return Note(
            id=self.id,
            area=self.area,
            kind=self.reading.kind,
            face=self.reading.face,
            stacked=self.reading.kind == Kind.TOKEN and not self.reading.sure,
            typed=self.typed,
            correction=self.correction,
            dismissed=self.dismissed,
            used=self.used,
            counted_for=self.counted_for,
        )

    def take(self, note: Note) -> None:
        self.id, self.correction, self.dismissed = note.id, note.correction, note.dismissed
        self.used, self.counted_for = note.used, note.counted_for
        if self.typed:
            self.reading = self.reading.but(face=note.face)

    def could_be(self, seen: Piece) -> bool:
        """False when the camera kept an id although one card plainly replaced another."""
        before = self.reading
        if before.kind != seen.kind:
            return False
        if before.kind == Kind.TOKEN:
            return True
        if before.letter and before.letter == seen.letter and before.cards[0].suit == seen.cards[0].suit:
            return True
        settled = before.face and (before.sure or self.correction)
        return not (settled and seen.sure) or seen.face in (before.face, *before.candidates, self.correction)
