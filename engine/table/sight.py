"""What the camera sees, under the names that the draft has for it.

The camera keeps a piece's id only while the piece lies still. One that was slid, turned over or put back is
known again by its face.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import product
from math import dist

from overhand.engine.laid import Area, Kind, Piece, Status
from overhand.engine.table.draft import Pieces, Placed

Faces = Mapping[str, str | None]
# In card lengths. Nearer than this, two pieces are in one place.
_ONE_PLACE = 0.4


def in_one_place(a: Piece, b: Piece) -> bool | None:
    """None where the camera gives no places."""
    return dist(a.place, b.place) < _ONE_PLACE if a.place and b.place else None


def _is_replaced(old: Piece, new: Piece, correction: str | None) -> bool:
    """The camera kept an id, although one card plainly took another's place."""
    if old.kind != Kind.CARD or new.kind != Kind.CARD:
        return old.kind != new.kind
    if not (old.face or correction):
        # It may have been a back with a picture on it.
        return new.sure
    if old.letter and old.letter == new.letter and old.cards[0].suit == new.cards[0].suit:
        return False
    known = old.face and (old.sure or correction)
    return bool(known and new.sure) and new.face not in (old.face, *old.candidates, correction)


def _look_alike(old: Placed, new: Placed, correction: str | None = None) -> bool:
    if old.piece.kind != new.piece.kind or (old.is_typed and old.area != new.area):
        return False
    if not old.is_face_up:
        return True
    if not (old.piece.face and new.piece.face):
        return old.area == new.area and old.piece.face == new.piece.face
    return bool({new.piece.face, *new.piece.candidates} & {old.piece.face, correction})


def _is_turned(old: Placed, new: Placed) -> bool:
    return old.area == new.area and new.is_face_up and not (old.is_token or old.piece.face)


@dataclass(frozen=True, slots=True)
class Expected:
    """What the open round knows of, besides what lies there."""

    # Its pieces that could come, or come back.
    missing: Pieces
    own: Pieces
    faces: Faces
    # The tops of decks and discard piles, and cards that may turn out to be.
    piles: tuple[Placed, ...]
    found: tuple[Placed, ...]

    def is_discarded(self, new: Placed) -> bool:
        """Whatever lands on a pile has left play. A new face where a back lay is that card turned over."""
        own = new.piece.face and new.piece.face in (
            it.piece.face for it in self.own.values() if it not in self.found
        )
        tops = [it for it in self.piles if it.piece.face or own or not new.piece.face]
        tops += self.found if own else ()
        return not new.is_token and any(in_one_place(top.piece, new.piece) for top in tops)


def _pairs(old: Pieces, new: list[Placed], alike: Callable[[str, Placed], bool]) -> dict[str, Placed]:
    """Each with its nearest likeness."""

    def unlikeness(pair: tuple[str, Placed]) -> tuple[bool, ...]:
        was, now = old[pair[0]], pair[1]
        near, old_look, new_look = in_one_place(was.piece, now.piece), was.piece, now.piece
        return old_look.face != new_look.face, was.area != now.area, not near, old_look.sure != new_look.sure

    found: dict[str, Placed] = {}
    for key, now in sorted((it for it in product(old, new) if alike(*it)), key=unlikeness):
        if key not in found and now not in found.values():
            found[key] = now
    return found


def _known_again(arrivals: list[Placed], vanished: Pieces, expected: Expected) -> dict[str, Placed]:
    old, own = {**vanished, **expected.missing}, {*expected.own, *expected.missing}
    found = _pairs(old, arrivals, lambda key, now: _look_alike(old[key], now, expected.faces.get(key)))
    others = [it for it in arrivals if it not in found.values()]
    new_cards = sum(it.is_face_up and it.piece.sure for it in others)
    left = (old[key] for key in {*vanished, *expected.own} & old.keys() - found.keys())
    dealing = new_cards and any(it.is_face_up and it.piece.face and not it.is_typed for it in left)

    def is_believed(key: str) -> bool:
        if found[key].is_token:
            # Tokens that come with a new deal are new, and so are more than went of an old round's.
            return not dealing and (key in own or not any(it.is_token for it in others))
        # With two packs, one matching face among many new ones proves little.
        return new_cards <= sum(it.is_face_up for it in found.values())

    known = {key: it for key, it in found.items() if old[key].is_typed or is_believed(key)}
    face_down = {key: it for key, it in old.items() if key in own and key not in found and not dealing}
    return known | _pairs(face_down, others, lambda key, now: _is_turned(old[key], now))


@dataclass(frozen=True, slots=True)
class Sight:
    lying: Pieces = field(default_factory=dict)
    # The draft's id for each of the camera's. They do not outlast a restart.
    keys: Mapping[str, str] = field(default_factory=dict)
    statuses: Mapping[str, Status] = field(default_factory=dict)

    @property
    def covered(self) -> tuple[str, ...]:
        return tuple(area for area, status in self.statuses.items() if status == Status.COVERED)

    @property
    def is_steady(self) -> bool:
        return all(status == Status.STEADY for status in self.statuses.values())

    @property
    def whereabouts(self) -> dict[str, str]:
        return {key: it.area for key, it in self.lying.items()}

    def renamed(self, names: Mapping[str, str]) -> "Sight":
        lying = _under_names({names.get(key, key): it for key, it in self.lying.items()})
        return Sight(lying, {seen: names.get(key, key) for seen, key in self.keys.items()}, self.statuses)

    def after(self, areas: Mapping[str, Area], expected: Expected, name: Callable[[str], str]) -> "Sight":
        """Only a steady area changes what lies in it. `name` gives a new piece of an area its id."""
        hidden = {it for it, area in areas.items() if area.status != Status.STEADY}
        seen, arrivals = {}, []
        for area in (it for it in areas if it not in hidden):
            for piece in areas[area].pieces:
                key, now = self.keys.get(piece.id), Placed(area=area, piece=piece, across=piece.across)
                if key and not _is_replaced(self.lying[key].piece, piece, expected.faces.get(key)):
                    seen[key] = now
                else:
                    arrivals.append(now)
        unseen = {key: it for key, it in self.lying.items() if key not in seen}
        under = {
            key: it for key, it in unseen.items() if it.area in hidden or (hidden and it.area not in areas)
        }
        in_play = [it for it in arrivals if not expected.is_discarded(it)]
        seen |= _known_again(in_play, {key: it for key, it in unseen.items() if key not in under}, expected)
        new = [it for it in arrivals if it not in seen.values()]
        statuses = {it: area.status for it, area in areas.items()}
        covered = [it for it in under.values() if statuses.get(it.area) == Status.COVERED]
        # It may have been slid out from under the hand, which only the hand's leaving will tell.
        unknown = (it for it in in_play if it in new or (it.is_face_up and not it.piece.sure))
        if unclear := {it.area for it in unknown if any(_look_alike(other, it) for other in covered)}:
            return self.after(
                {**areas, **dict.fromkeys(unclear, Area(status=Status.COVERED))}, expected, name
            )
        seen |= {name(it.area): it for it in new}
        keys = {it: key for it, key in self.keys.items() if key in under}
        return Sight(
            _under_names(seen) | under, keys | {it.piece.id: key for key, it in seen.items()}, statuses
        )


def _under_names(pieces: Pieces) -> dict[str, Placed]:
    return {key: it.but(piece=it.piece.but(id=key)) for key, it in pieces.items()}
