"""What the camera sees, plus what people corrected and typed, minus what has been used up."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count

from overhand.engine.errors import RefusedError
from overhand.engine.laid import Area, Kind, Laid, Origin, Piece, Status

MOST_TYPED = 60
_MOST_REMEMBERED = 500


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
    needs_tap: bool = False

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
        piece = self.reading.but(id=self.id, used=self.used, gone=self.gone)
        if self.correction is None:
            return piece
        kind = Kind.TOKEN if piece.kind == Kind.TOKEN else Kind.CARD
        origin = Origin.TYPED if self.typed else Origin.CORRECTED
        return piece.but(kind=kind, face=self.correction, sure=True, origin=origin)

    def could_be(self, seen: Piece) -> bool:
        """False when the camera kept an id although one card plainly replaced another."""
        before = self.reading
        if before.kind != seen.kind:
            return False
        settled = before.face and (before.sure or self.correction)
        return not (settled and seen.sure) or seen.face in (before.face, *before.candidates, self.correction)


class Table:
    """Follows the pieces from one camera reading to the next. It knows no game."""

    def __init__(self, *, resumed: bool = False) -> None:
        self._entries: list[Entry] = []
        self._statuses: dict[str, Status] = {}
        self._held_areas: tuple[str, ...] = ()
        # Used cards that left, in case they come back under the same id in a relabelled tray.
        self._remembered: dict[str, Entry] = {}
        self._numbers = count(1)
        # Whatever a resumed game first sees may have been recorded already.
        self._looked_at: set[str] | None = set() if resumed else None

    @property
    def laid(self) -> Laid:
        pieces: dict[str, list[Piece]] = {area: [] for area in self._statuses}
        for entry in self._shown():
            pieces.setdefault(entry.area, []).append(entry.piece)
        return Laid(
            areas={
                area: Area(status=self._status(area), pieces=tuple(lying), held=area in self._held_areas)
                for area, lying in pieces.items()
            }
        )

    def _status(self, area: str) -> Status:
        return self._statuses.get(area, Status.STEADY)

    def _steady(self, areas: Iterable[str]) -> bool:
        return all(self._status(area) == Status.STEADY for area in areas)

    def _newcomers(self) -> list[Entry]:
        """Cards that have landed in a held reading. They wait unseen until it is recorded or released."""
        return [e for e in self._entries if e.area in self._held_areas and e.is_seen_card and not e.held]

    def _shown(self) -> list[Entry]:
        waiting = self._newcomers()
        return [entry for entry in self._entries if not entry.dismissed and entry not in waiting]

    def see(self, seen: Laid) -> None:
        """Take in the camera's reading of every area in use. Only a steady area changes what lies in it."""
        self._statuses = {name: area.status for name, area in seen.areas.items()}
        if not seen.areas:
            return
        steady = {name: area for name, area in seen.areas.items() if area.status == Status.STEADY}
        missing = [entry for entry in self._entries if not entry.typed]
        by_camera_id = {entry.reading.id: entry for entry in missing}
        arrivals = []
        for name, area in steady.items():
            for piece in area.pieces:
                known = by_camera_id.pop(piece.id, None) or self._remembered.pop(piece.id, None)
                if known and known.could_be(piece):
                    missing = [entry for entry in missing if entry is not known]
                    self._place(known, name, piece)
                else:
                    arrivals.append((name, piece))
        hidden = seen.areas.keys() - steady.keys()
        left = [entry for entry in missing if entry.lies_in not in hidden]
        for name, piece in self._follow_moves(arrivals, left):
            self._arrive(name, piece)
        for entry in left:
            if entry.lies_in in steady or not hidden:
                self._leave(entry)
        if self._looked_at is not None:
            self._looked_at = None if steady and not hidden else self._looked_at | set(steady)

    def _place(self, entry: Entry, area: str, piece: Piece) -> None:
        if entry not in self._entries:
            self._entries.append(entry)
        # A held card that is dragged across another row while others are cleared stays in its own row.
        if not entry.held:
            entry.area = area
        entry.reading, entry.lies_in, entry.gone = piece, area, False

    def _follow_moves(self, arrivals: list[tuple[str, Piece]], left: list[Entry]) -> list[tuple[str, Piece]]:
        """Recognise cards that were only pushed about, and return the really new ones.

        With two packs one matching face proves little, so at least half of the arrivals must match.
        """
        unmatched, moves, new = list(left), [], []
        for area, piece in arrivals:
            same = [
                e
                for e in unmatched
                if piece.kind == Kind.CARD and piece.face and e.reading.face == piece.face
            ]
            if same:
                entry = min(same, key=lambda entry: entry.area != area)
                unmatched.remove(entry)
                moves.append((entry, area, piece))
            else:
                new.append((area, piece))
        if len(moves) < sum(piece.kind == Kind.CARD for _, piece in new):
            return arrivals
        for entry, area, piece in moves:
            left.remove(entry)
            self._place(entry, area, piece)
        return new

    def _arrive(self, area: str, piece: Piece) -> None:
        entry = Entry(f"p{next(self._numbers)}", area, piece, lies_in=area)
        entry.needs_tap = self._looked_at is not None and area not in self._looked_at
        for index, other in enumerate(self._entries):
            if other.typed and other.area == area and piece.face and other.piece.face == piece.face:
                # The camera has caught up with a piece that someone typed in.
                entry.id, entry.held = other.id, area in self._held_areas
                entry.correction = None if piece.sure else piece.face
                self._entries[index] = entry
                return
        self._entries.append(entry)

    def _leave(self, entry: Entry) -> None:
        if entry.held and entry.live:
            entry.gone = True
            return
        self._entries.remove(entry)
        if entry.used:
            self._remembered[entry.reading.id] = entry
            if len(self._remembered) > _MOST_REMEMBERED:
                del self._remembered[next(iter(self._remembered))]

    def _held(self) -> list[Entry]:
        return [entry for entry in self._entries if entry.held and entry.live]

    @property
    def swept(self) -> bool:
        """Every card of the held reading has been seen to leave."""
        held = self._held()
        in_view = all(self._statuses.get(area) == Status.STEADY for area in self._held_areas)
        return bool(held) and in_view and all(entry.gone for entry in held)

    @property
    def emptied(self) -> set[str]:
        """The areas that all their held cards have been seen to leave."""
        held = self._held()
        return {entry.area for entry in held} - {entry.area for entry in held if not entry.gone}

    def replacements(self, area: str, reading: Sequence[Entry]) -> int:
        """How many new cards lie in the area: none if one of the reading's is back, or was corrected."""
        old = {entry.id: entry for entry in reading}
        if any(e.id in old and e.correction != old[e.id].correction for e in self._entries):
            return 0
        lying = [e for e in self._entries if e.area == area and e.live and not e.gone]
        if any(entry.id in old and entry.is_seen_card for entry in lying):
            return 0
        return sum(entry.id not in old and entry.piece.kind == Kind.CARD for entry in lying)

    def needs_tap(self, areas: Collection[str]) -> bool:
        return any(entry.needs_tap and entry.live and entry.area in areas for entry in self._shown())

    def release_if_changed(self) -> None:
        """Taking cards away leaves the held reading alone. Adding, swapping or rearranging them ends it."""
        held = self._held()
        rearranged = not any(e.gone for e in held) and any(e.lies_in != e.area for e in held)
        if self._steady(self._held_areas) and (self._newcomers() or rearranged):
            self._release()

    def hold(self, areas: Sequence[str]) -> None:
        """Hold the complete reading in these areas. With none, let go of one that is all still there."""
        if not areas and not any(entry.gone for entry in self._held()):
            self._release()
        elif areas and not self._held_areas and self._steady(areas):
            self._held_areas = tuple(areas)
            for entry in self._entries:
                entry.held = entry.area in areas and entry.is_seen_card

    def _release(self) -> None:
        self._held_areas = ()
        self._entries = [entry for entry in self._entries if not entry.gone]
        for entry in self._entries:
            entry.held, entry.area = False, entry.lies_in or entry.area

    def reading(self) -> tuple[Entry, ...]:
        """A copy of all that counts now."""
        return tuple(replace(entry) for entry in self._shown() if entry.live)

    def use(self, areas: Collection[str], reading: Sequence[Entry]) -> tuple[Entry, ...]:
        """Use up what the reading has in these areas. The receipt is for `restore`."""
        receipt = tuple(entry for entry in reading if entry.area in areas)
        ids = {entry.id for entry in receipt}
        for entry in [entry for entry in self._entries if entry.id in ids]:
            entry.used = True
            if entry.typed:
                self._entries.remove(entry)
        if any(area in self._held_areas for area in areas):
            self._release()
        return receipt

    def restore(self, areas: Collection[str], receipt: Sequence[Entry]) -> None:
        """After an undo, bring back what was used up in these areas, even if it has been cleared away."""
        # Whatever was typed there since belongs to a moment that no longer follows.
        self._entries = [entry for entry in self._entries if not (entry.typed and entry.area in areas)]
        if receipt:
            self._release()
        lying = {entry.id: entry for entry in self._entries}
        for old in receipt:
            self._remembered.pop(old.reading.id, None)
            if old.id in lying:
                self._entries.remove(lying[old.id])
            entry = replace(old, reading=lying.get(old.id, old).reading)
            entry.held = entry.is_seen_card
            entry.gone = entry.held and old.id not in lying
            if entry.held or entry.typed or old.id in lying:
                self._entries.append(entry)
        if any(entry.is_seen_card for entry in receipt):
            self._held_areas = tuple(dict.fromkeys(entry.area for entry in receipt))
        for entry in self._entries:
            entry.needs_tap = True

    def find(self, piece_id: str) -> Entry:
        for entry in self._shown():
            if entry.id == piece_id:
                return entry
        raise RefusedError("That piece is no longer on the table.")

    def correct(self, piece_id: str, face: str) -> None:
        """Say what a piece is. This also brings a greyed card back into play."""
        entry = self.find(piece_id)
        entry.correction, entry.used = face, False
        entry.held = entry.area in self._held_areas and entry.is_seen_card

    def dismiss(self, piece_id: str) -> None:
        """Say that a piece is not a card, or take back a typed one."""
        entry = self.find(piece_id)
        entry.dismissed = True
        if entry.typed or entry.gone:
            self._entries.remove(entry)

    def type_in(self, area: str, faces: Sequence[str], kind: Kind = Kind.CARD) -> None:
        if len(faces) + sum(entry.typed and entry.area == area for entry in self._entries) > MOST_TYPED:
            raise RefusedError(f"An area holds at most {MOST_TYPED} typed pieces.")
        for face in faces:
            name = f"p{next(self._numbers)}"
            self._entries.append(Entry(name, area, Piece(id=name, kind=kind, face=face, origin=Origin.TYPED)))
