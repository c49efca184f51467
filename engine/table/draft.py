"""The story of the open round: what was laid, moved, turned, taken back and tapped, in order."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Annotated, Any, TypeVar

from pydantic import Field, JsonValue

from overhand.engine.core.model import Model
from overhand.engine.laid import Area, Kind, Laid, Origin, Piece, Status
from overhand.engine.view import Call, Offer

T = TypeVar("T")
State = TypeVar("State")


class Placed(Model):
    area: str
    piece: Piece
    # The piece's own `across`, which is not saved with it.
    across: float | None = None

    @property
    def is_typed(self) -> bool:
        return self.piece.origin == Origin.TYPED

    @property
    def is_token(self) -> bool:
        return self.piece.kind == Kind.TOKEN

    @property
    def is_face_up(self) -> bool:
        return self.piece.kind == Kind.CARD


Pieces = Mapping[str, Placed]


class Count(Model):
    """What someone counted in a heap of tokens. It stands while just those tokens are seen in the area."""

    area: str
    heap: tuple[str, ...]
    vouched: tuple[str, ...]
    more: tuple[Piece, ...] = ()
    fewer: tuple[str, ...] = ()

    def holds_for(self, heap: tuple[str, ...]) -> bool:
        """One that found each token to be one is true of any part of them, such as those that came first."""
        return heap == self.heap or (not (self.more or self.fewer) and set() < set(heap) < set(self.heap))


class Step(Model):
    """One change on the table, or one entry by hand."""

    # Pieces that were laid, moved or turned over, as they now are, and those that were taken back.
    put: tuple[Placed, ...] = ()
    taken: tuple[str, ...] = ()
    # Areas that had not been seen since the table last changed.
    covered: tuple[str, ...] = ()
    # An entry's number in the log, and the seat that made it.
    number: int | None = None
    seat: int | None = None
    tap: dict[str, JsonValue] | None = None
    # What pieces really are, from the start of the story. None is no piece at all.
    faces: dict[str, str | None] = {}  # noqa: RUF012 - pydantic copies defaults
    count: Count | None = None

    @property
    def is_entry(self) -> bool:
        return bool(self.number is not None or self.tap or self.faces or self.count)

    def on(self, pieces: Pieces) -> dict[str, Placed]:
        """A piece that comes to an area goes after those that are there."""
        moved = {it.piece.id for it in self.put if it.area != pieces.get(it.piece.id, it).area}
        stay = {key: it for key, it in pieces.items() if key not in moved and key not in self.taken}
        return stay | {it.piece.id: it for it in self.put}


def heap_in(pieces: Pieces, area: str) -> tuple[str, ...]:
    return tuple(
        sorted(key for key, it in pieces.items() if it.area == area and it.is_token and not it.is_typed)
    )


def _gist(pieces: Pieces) -> list[object]:
    return [(key, it.area, it.piece.kind, it.piece.origin, not it.piece.face) for key, it in pieces.items()]


def _corrected(piece: Piece, face: str) -> Piece:
    kind = Kind.TOKEN if piece.kind == Kind.TOKEN else Kind.CARD
    origin = Origin.TYPED if piece.origin == Origin.TYPED else Origin.CORRECTED
    return piece.but(kind=kind, face=face, sure=True, origin=origin, or_in=None)


@dataclass(frozen=True)
class Draft:
    steps: tuple[Step, ...] = ()
    # For a display: `laid` with the hands over it now, and the pieces that have gone or do not count.
    live: Annotated[Laid | None, Field(exclude=True)] = None

    @cached_property
    def faces(self) -> dict[str, str | None]:
        return {key: face for step in self.steps for key, face in step.faces.items()}

    @cached_property
    def _tables(self) -> list[Pieces]:
        tables: list[Pieces] = [{}]
        for step in self.steps:
            tables.append(step.on(tables[-1]))
        return tables

    @cached_property
    def pieces(self) -> Pieces:
        """What counts, as it was read or typed, in the order of laying."""
        return {key: it for key, it in self._tables[-1].items() if self.faces.get(key, "") is not None}

    @property
    def cards(self) -> Pieces:
        """The face-up cards that the camera saw."""
        return {key: it for key, it in self.pieces.items() if it.is_face_up and not it.is_typed}

    @cached_property
    def taken_back(self) -> Pieces:
        """Pieces that have left an area to which nothing has come since, as they last lay."""
        left: dict[str, Placed] = {}
        for table, step in zip(self._tables, self.steps, strict=False):
            left |= {key: table[key] for key in step.taken if key in table}
            left = {key: it for key, it in left.items() if all(it.area != new.area for new in step.put)}
        return left

    @property
    def covered(self) -> tuple[str, ...]:
        return self.steps[-1].covered if self.steps else ()

    @cached_property
    def moments(self) -> tuple[Laid, ...]:
        """The table after each step, with every correction in it."""
        moments: list[Laid] = []
        for table, step in zip(self._tables[1:], self.steps, strict=True):
            moments.append(moments[-1] if step.tap and moments else self._laid(table, step.covered))
        return tuple(moments)

    @cached_property
    def laid(self) -> Laid:
        return self.live or self._laid(self._tables[-1], self.covered)

    @cached_property
    def _counts(self) -> list[Count]:
        return [step.count for step in self.steps if step.count]

    def counts_of(self, pieces: Pieces) -> list[Count]:
        return [it for it in self._counts if it.holds_for(heap_in(pieces, it.area))]

    def _laid(self, table: Pieces, covered: Collection[str]) -> Laid:
        lying: dict[str, dict[str, Placed]] = {area: {} for area in covered}
        for key, it in table.items():
            if self.faces.get(key, "") is not None:
                lying.setdefault(it.area, {})[key] = it
        names = dict.fromkeys((*lying, *(it.area for it in self._counts)))
        areas = {it: self._area(it, lying.get(it, {}), covered=it in covered) for it in names}
        return Laid(areas={name: it for name, it in areas.items() if it.pieces or name in covered})

    @cached_property
    def _latest(self) -> dict[str, tuple[object, Area]]:
        """Each area as it was last made, and from what. A step leaves most of them as they were."""
        return {}

    def _area(self, name: str, pieces: Pieces, *, covered: bool) -> Area:
        known, made_from = self._latest.get(name), (covered, *pieces.values())
        if known and known[0] == made_from:
            return known[1]
        counts, lying = [it for it in self.counts_of(pieces) if it.area == name], []
        more = {it.id: Placed(area=name, piece=it) for count in counts for it in count.more}
        for key, it in {**pieces, **more}.items():
            piece = it.piece if it.piece.across == it.across else it.piece.but(across=it.across)
            face = self.faces.get(key, "")
            if face is not None and not any(key in count.fewer for count in counts):
                piece = _corrected(piece, face) if face else piece
                lying.append(piece.but(sure=True) if any(key in it.vouched for it in counts) else piece)
        area = Area(status=Status.COVERED if covered else Status.STEADY, pieces=tuple(lying))
        self._latest[name] = made_from, area
        return area

    @cached_property
    def whole(self) -> "Draft":
        """With hindsight: what was covered hid nothing more."""
        return self.seen_but(())

    def seen_but(self, covered: Collection[str]) -> "Draft":
        """Once all but these areas have been seen."""
        still = tuple(area for area in self.covered if area in covered)
        return self if still == self.covered else Draft((*self.steps, Step(covered=still)))

    def then(self, step: Step) -> "Draft":
        """After a change on the table. One that restores an earlier table undoes all that came between."""
        table = _gist(step.on(self._tables[-1]))
        for length in range(len(self.steps), -1, -1):
            if _gist(self._tables[length]) == table:
                return Draft(self.steps[:length]).seen_but(step.covered)
            if length and self.steps[length - 1].is_entry:
                break
        return Draft((*self.steps, step))

    def entering(self, step: Step) -> "Draft":
        return Draft((*self.steps, step.but(covered=self.covered)))

    def edited(self, edit: Callable[[Step], Step | None]) -> "Draft":
        return Draft(tuple(filter(None, map(edit, self.steps))))

    def without(self, keys: Collection[str]) -> "Draft":
        """As if these pieces had never been laid."""
        return self.edited(lambda step: step.but(put=tuple(it for it in step.put if it.piece.id not in keys)))

    def put_back(self, keys: Collection[str]) -> "Draft":
        """As if these pieces had never been taken away."""
        return self.edited(lambda step: step.but(taken=tuple(it for it in step.taken if it not in keys)))

    def reread(self, readings: Pieces) -> "Draft":
        """As if these pieces had been read so, ever since they came to lie as they do."""

        def better(old: Placed) -> Placed:
            key = old.piece.id
            return readings[key] if key in readings and old == self.pieces.get(key) else old

        return self.edited(lambda step: step.but(put=tuple(map(better, step.put))))

    def entries(self) -> Iterator[int]:
        """The numbers of the entries that still make a difference."""
        for step in self.steps:
            lying = self._tables[-1]
            stands = step.tap or step.taken or step.count or step.faces.keys() & lying.keys()
            if step.number is not None and (stands or any(it == lying.get(it.piece.id) for it in step.put)):
                yield step.number


def draft_of(pieces: Iterable[Placed], faces: Mapping[str, str | None] = {}) -> Draft:
    """A draft in which these pieces landed at once."""
    put = tuple(pieces)
    corrections = {it.piece.id: faces[it.piece.id] for it in put if it.piece.id in faces}
    return Draft((Step(put=put, faces=corrections),) if put else ())


@dataclass(frozen=True, slots=True)
class Judgement:
    """What a draft comes to: a verdict, a round that lacks something, or no round yet."""

    call: Call | None = None
    # With a call, the verdict in a few words, with all that it would change: two readings of the table agree
    # if their calls and words do. Otherwise, what is missing.
    words: str = ""
    # It is a round, and must not be lost, but something must be answered first.
    asks: bool = False
    # Taps or commands that would answer, with no forms. And the pieces that someone must confirm.
    answers: tuple[Offer, ...] = ()
    doubtful: tuple[str, ...] = ()

    @property
    def is_round(self) -> bool:
        return self.call is not None or self.asks

    def agrees_with(self, other: "Judgement") -> bool:
        return self.call is not None and (self.call, self.words) == (other.call, other.words)


def once_for_each(read: Callable[[State, Draft], T]) -> Callable[[State, Draft], T]:
    """For a game's reading of a draft, which every offer's check asks for again. It keeps the last few."""
    last: list[tuple[Any, Draft, T]] = []

    @wraps(read)
    def remembered(state: State, draft: Draft) -> T:
        for known in tuple(last):
            if known[0] is state and known[1] is draft:
                return known[2]
        result = read(state, draft)
        last[:] = [(state, draft, result), *last[:3]]
        return result

    return remembered
