"""What the camera sees, plus what people corrected and typed, minus what has been used up."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from dataclasses import replace

from overhand.engine.errors import RefusedError
from overhand.engine.grip import Grip, is_replaced
from overhand.engine.laid import Area, Kind, Laid, Origin, Piece, Status
from overhand.engine.pieces import Entry, Note

MOST_TYPED = 60
_MOST_REMEMBERED = 500


class Table:
    """Follows the pieces from one camera reading to the next. It knows no game."""

    def __init__(self, said: Sequence[Note] = (), series: int = 0, *, resumed: bool = False) -> None:
        """`said` is from before a restart. Ids of one `series` differ from those of any other."""
        self._entries: list[Entry] = []
        self._statuses: dict[str, Status] = {}
        self._held_areas: tuple[str, ...] = ()
        self._grip = Grip()
        # The held areas have been seen with nothing in them.
        self._was_bare = False
        # Used and corrected pieces that left, in case a moved or relabelled tray brings their ids back.
        self._remembered: dict[str, Entry] = {}
        self._series, self._made = series, Counter[str]()
        # Whatever a resumed game first sees may have been recorded already.
        self._looked_at: set[str] | None = set() if resumed else None
        # What was said of pieces that the camera has yet to see again.
        self._awaited = [note for note in said if not note.typed]
        self.change((), said)

    def copy(self) -> "Table":
        """One to try a change on."""
        other = copy(self)
        other._entries = [replace(entry) for entry in self._entries]
        other._remembered, other._awaited = dict(self._remembered), list(self._awaited)
        other._made = self._made.copy()
        return other

    def _new_id(self, area: str) -> str:
        """Numbered within its area, so that it tells nothing of what lies in secret elsewhere."""
        self._made[area] += 1
        return f"p{self._series}.{area}.{self._made[area]}"

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(entry.note for entry in self._entries)

    @property
    def said(self) -> tuple[Note, ...]:
        """All that a camera could not tell again after a restart."""
        entries = [entry for entry in self._entries if entry.correction or not entry.used]
        heaps = {piece for entry in entries for piece in entry.counted_for or ()}
        said = (e.note for e in entries if e.typed or e.correction or e.dismissed or e.id in heaps)
        return (*said, *self._awaited)

    def change(self, old: Sequence[Note], new: Sequence[Note]) -> None:
        """Take back what was said in `old`, and say `new`."""
        order = [note.id for note in new]
        unsaid = {note.id for note in old} - set(order)
        self._entries = [entry for entry in self._entries if not (entry.typed and entry.id in unsaid)]
        lying = {entry.id: entry for entry in self._entries}
        for note in new:
            if note.typed and note.id not in lying:
                piece = Piece(id=note.id, kind=note.kind, face=note.face, origin=Origin.TYPED)
                lying[note.id] = Entry(note.id, note.area, piece)
                self._entries.append(lying[note.id])
            if entry := lying.get(note.id):
                entry.take(note)
                self._hold_if_due(entry)
        # The order of a pile can break a tie.
        placed = (lying[piece] for piece in order if piece in lying)
        self._entries = [next(placed) if entry.id in order else entry for entry in self._entries]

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
        """Pieces that have landed in a held reading. They wait unseen until it takes them in, or ends."""
        return [e for e in self._entries if e.area in self._held_areas and self._grip.takes(e) and not e.held]

    def _hold_if_due(self, entry: Entry) -> None:
        entry.held = entry.area in self._held_areas and self._grip.takes(entry)
        entry.kept = (entry.kept or entry.reading) if entry.held and self._grip.kinds else None

    @property
    def waiting(self) -> bool:
        """New pieces do not count yet, because some of a firmly held reading are missing."""
        return bool(self._grip.kinds and self._steady(self._held_areas) and self._newcomers())

    @property
    def adrift(self) -> bool:
        """A firmly held reading is no longer what lies on the table, and yet has not been swept."""
        held = self._held() if self._grip.kinds and self._steady(self._held_areas) else []
        return any(e.gone or e.lies_in != e.area for e in held) and not self.swept

    @property
    def lying(self) -> frozenset[tuple[str, str | None]]:
        """Which pieces the camera sees, and where."""
        return frozenset((e.reading.id, e.lies_in) for e in self._entries if not (e.typed or e.gone))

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
                known = by_camera_id.pop(piece.id, None) or self._recall(piece.id)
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
        self._awaited = [note for note in self._awaited if note.area in hidden]
        self._drop_stale_counts()
        if self._looked_at is not None:
            self._looked_at = None if steady and not hidden else self._looked_at | set(steady)

    def _recall(self, camera_id: str) -> Entry | None:
        entry = self._remembered.pop(camera_id, None)
        # Copies of the table share what is remembered.
        return entry and replace(entry)

    def reframe(self) -> None:
        """The areas now show another part of the table. What is missing from them was not seen to leave."""
        for entry in self._entries:
            entry.out_of_view |= not (entry.typed or entry.gone)

    def _place(self, entry: Entry, area: str, piece: Piece) -> None:
        if entry not in self._entries:
            self._entries.append(entry)
        # A held card that is dragged across another row while others are cleared stays in its own row.
        if not entry.held:
            entry.area = area
        entry.reading, entry.lies_in = piece, area
        entry.gone = entry.out_of_view = False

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
        entry = Entry(self._new_id(area), area, piece, lies_in=area)
        entry.needs_tap = self._looked_at is not None and area not in self._looked_at
        awaited = next((note for note in self._awaited if note.is_of(entry.note)), None)
        if awaited:
            self._awaited.remove(awaited)
            entry.take(awaited)
        known = not awaited and piece.face and (piece.sure or piece.kind == Kind.CARD)
        for index, other in enumerate(self._entries):
            if other.typed and other.area == area and known and other.piece.face == piece.face:
                # The camera has caught up with a piece that someone typed in.
                entry.id, entry.held = other.id, area in self._held_areas
                entry.correction = None if piece.sure else piece.face
                self._entries[index] = entry
                return
        self._entries.append(entry)

    def _leave(self, entry: Entry) -> None:
        if entry.held and entry.live:
            entry.gone = True
        else:
            self._remove(entry)

    def _remove(self, entry: Entry) -> None:
        self._entries.remove(entry)
        entry.held = False
        if entry.used or entry.dismissed or entry.correction:
            self._remembered[entry.reading.id] = entry
            if len(self._remembered) > _MOST_REMEMBERED:
                del self._remembered[next(iter(self._remembered))]

    def _held(self) -> list[Entry]:
        return [entry for entry in self._entries if entry.held and entry.live]

    @property
    def swept(self) -> bool:
        """Every piece of the held reading has been seen to leave."""
        held, new = self._held(), self._newcomers()
        if not (held and all(self._statuses.get(area) == Status.STEADY for area in self._held_areas)):
            return False
        if self._grip.kinds and new and not self._was_bare:
            return is_replaced(held, new)
        return all(entry.gone for entry in held)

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

    @property
    def out_of_view(self) -> bool:
        """A held card is missing only because the camera looks elsewhere."""
        return any(entry.gone and entry.out_of_view for entry in self._held())

    def grip(self, grip: Grip) -> None:
        """Hold in this way from now on."""
        self._grip = grip
        for entry in [entry for entry in self._held() if not grip.takes(entry)]:
            entry.held = False
            if entry.gone:
                self._remove(entry)

    def follow_changes(self) -> None:
        """Taking pieces away leaves the held reading alone.

        Adding, swapping or rearranging them ends it or, if it is held firmly, may become part of it.
        """
        held, new = self._held(), self._newcomers()
        if not self._steady(self._held_areas):
            return
        if not (self._grip.kinds and held):
            rearranged = not any(e.gone for e in held) and any(e.lies_in != e.area for e in held)
            if new or rearranged:
                self.release()
            return
        self._was_bare = all(entry.gone for entry in held) and (self._was_bare or not new)
        spent = self._grip.follow(held, new)
        self._entries = [entry for entry in self._entries if entry not in spent]

    def hold(self, areas: Sequence[str]) -> None:
        """Hold the complete reading in these areas. With none, let go of one that is all still there."""
        if not areas and not any(entry.gone for entry in self._held()):
            self.release()
        elif areas and not self._held_areas and self._steady(areas):
            self._held_areas = tuple(areas)
            for entry in self._entries:
                self._hold_if_due(entry)
        elif areas and self._held_areas and self._grip.kinds:
            self._held_areas = tuple(areas)

    def release(self) -> None:
        self._held_areas, self._was_bare = (), False
        for entry in [entry for entry in self._entries if entry.gone]:
            self._remove(entry)
        for entry in self._entries:
            entry.held, entry.kept, entry.area = False, None, entry.lies_in or entry.area

    def reading(self) -> tuple[Entry, ...]:
        """A copy of all that counts now."""
        return tuple(replace(entry) for entry in self._shown() if entry.live)

    def use(self, areas: Collection[str], laid: Laid) -> None:
        """Use up what `laid` has in these areas."""
        ids = {piece.id for area in areas for piece in laid[area].pieces}
        for entry in [entry for entry in self._entries if entry.id in ids]:
            entry.used = True
            if entry.typed:
                self._entries.remove(entry)
        if any(area in self._held_areas for area in areas):
            self.release()

    def restore(self, areas: Collection[str], laid: Laid) -> None:
        """After an undo, bring back what was used up in these areas, even if it has been cleared away."""
        # Whatever was typed there since belongs to a moment that no longer follows.
        self._entries = [entry for entry in self._entries if not (entry.typed and entry.area in areas)]
        returning = [(area, piece) for area in areas for piece in laid[area].pieces]
        if returning:
            self.release()
        for area, piece in returning:
            self._bring_back(area, piece)
        if any(entry.held for entry in self._entries) and returning:
            self._held_areas = tuple(dict.fromkeys(area for area, _ in returning))
        for entry in self._entries:
            entry.needs_tap |= bool(areas)

    def _bring_back(self, area: str, piece: Piece) -> None:
        lying = next((entry for entry in self._entries if entry.id == piece.id), None)
        left = next((self._recall(key) for key, it in self._remembered.items() if it.id == piece.id), None)
        entry = lying or left or Entry(piece.id, area, piece)
        for note in [note for note in self._awaited if note.id == piece.id]:
            self._awaited.remove(note)
            entry.reading, entry.correction = piece.but(face=note.face, origin=Origin.SEEN), note.correction
        if lying:
            self._entries.remove(lying)
        if entry.typed and piece.kind == Kind.TOKEN:
            entry.counted_for = self._counted_for(area)
        entry.area, entry.lies_in, entry.used = area, None if entry.typed else area, False
        entry.held = self._grip.takes(entry)
        entry.gone, entry.kept = entry.held and not lying, None
        if entry.held or entry.typed or lying:
            self._entries.append(entry)

    def find(self, piece_id: str) -> Entry:
        for entry in self._shown():
            if entry.id == piece_id:
                return entry
        raise RefusedError("That piece is no longer on the table.")

    def correct(self, piece_id: str, face: str) -> None:
        """Say what a piece is. This also brings a greyed card back into play."""
        entry = self.find(piece_id)
        entry.correction, entry.used = face, False
        self._hold_if_due(entry)

    def dismiss(self, piece_id: str) -> None:
        """Say that a piece is not a card, or take back a typed one."""
        entry = self.find(piece_id)
        entry.dismissed = True
        if entry.typed or entry.gone:
            self._entries.remove(entry)
        elif entry.reading.kind == Kind.TOKEN:
            entry.counted_for = self._counted_for(entry.area)

    def _heap(self, area: str) -> tuple[str, ...]:
        seen = (e for e in self._entries if e.area == area and e.reading.kind == Kind.TOKEN and not e.typed)
        return area, *sorted(entry.id for entry in seen)

    def _counted_for(self, area: str) -> tuple[str, ...] | None:
        return next(
            (e.counted_for for e in self._entries if e.area == area and e.live and e.counted_for), None
        )

    def take_count(self, piece_ids: Iterable[str]) -> None:
        """Someone is counting what lies under these tokens. That holds until their area's tokens change."""
        for entry in map(self.find, piece_ids):
            entry.counted_for = self._heap(entry.area)

    def _drop_stale_counts(self) -> None:
        """Once a stack is spread, its tokens must not count twice."""
        unseen = {note.area for note in self._awaited}
        counts = [entry for entry in self._entries if entry.counted_for and entry.area not in unseen]
        for entry in [entry for entry in counts if entry.counted_for != self._heap(entry.area)]:
            entry.counted_for, entry.dismissed = None, False
            if entry.typed:
                self._entries.remove(entry)

    def type_in(self, area: str, faces: Sequence[str], kind: Kind = Kind.CARD) -> None:
        if len(faces) + sum(entry.typed and entry.area == area for entry in self._entries) > MOST_TYPED:
            raise RefusedError(f"An area holds at most {MOST_TYPED} typed pieces.")
        heap = self._counted_for(area) if kind == Kind.TOKEN else None
        for face in faces:
            piece = Piece(id=self._new_id(area), kind=kind, face=face, origin=Origin.TYPED)
            self._entries.append(Entry(piece.id, area, piece, counted_for=heap))
