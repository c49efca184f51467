"""One physical piece, and the evidence for what it is and that it is there."""

from dataclasses import dataclass, field, replace
from itertools import count

from overhand.vision.geometry import shared_area
from overhand.vision.sighting import SURELY_A_TOKEN, SeenCard, SeenToken
from overhand.vision.thresholds import THRESHOLDS
from overhand.vision.tracking.things import Thing, Tracked, is_sure, is_sure_card, outline

# Ids are never used twice, whichever camera a game is seen through.
_IDS = map("c{}".format, count(1))


def _name(thing: Thing) -> object:
    if isinstance(thing, SeenToken):
        return thing.colour, thing.kind, thing.count
    return thing.card if isinstance(thing, SeenCard) else "back"


@dataclass(eq=False)
class Track:
    thing: Thing
    born: float
    witnessed: bool = True  # it was seen to come, so it is no part of the table
    unfamiliar: bool = False  # a token that is unlike those played with so far
    left_over: bool = False  # and some of those have been cleared away
    familiar: bool = False  # one that has the size and colour of a sure one
    stacked: bool = False  # one that was seen to be laid on another
    id: str = field(default_factory=lambda: next(_IDS))
    laid: float | None = None  # when it was put down. Until then it is in a hand
    found_as: Thing = field(init=False)  # its first reading in this place
    stopped: float = 0  # when that place had last moved
    read: float = 0  # when a reading last found it
    belief: int = 0  # readings that found it, less those that missed it

    # What hides it: a hand, another piece, or any other thing.
    is_held: bool = False
    under: "Track | None" = None
    is_hidden: bool = False
    may_be_gone: bool = False
    # Glimpses between readings: when it last showed, the longest that it did not, and whether its place did.
    glimpsed: float = 0
    unseen_for: float = 0
    was_bared: bool = False

    _votes: dict[object, float] = field(default_factory=dict)
    _looks: dict[object, Thing] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.found_as = self.thing
        self.see(self.thing, self.born, disturbed=True)

    def see(self, thing: Thing, time: float, *, disturbed: bool) -> None:
        """Looks add up until the piece is `disturbed`, and a sure one outweighs all that are not."""
        if disturbed:
            self._votes, self._looks = {}, {}
        name = _name(thing)
        weight = max(thing.confidence, 0.1) if isinstance(thing, SeenCard) else 1
        self._votes[name] = self._votes.get(name, 0) + weight
        earlier = self._looks.pop(name, thing)
        self._looks[name] = earlier if is_sure(earlier) else thing
        best = max(reversed(self._looks), key=lambda it: (is_sure_card(self._looks[it]), self._votes[it]))
        look = self._looks[best]
        rivals = [
            it for it in self._looks.values() if isinstance(it, SeenCard) and it.sure and it is not look
        ]
        if rivals and isinstance(look, SeenCard):
            look = replace(look, sure=False, others=tuple(it.card for it in rivals if it.card))
        stays = not disturbed and is_sure_card(self.thing) >= is_sure_card(look)
        stays |= min(shared_area(outline(thing), outline(self.thing))) > 1 - THRESHOLDS.changed
        self.thing = placed_like(look, self.thing if stays else thing)
        self.belief = min(self.belief + 1, THRESHOLDS.looks)
        self.witnessed |= is_sure_card(look)
        self.read, self.glimpsed, self.unseen_for, self.was_bared = time, time, 0, False

    def top_with_another(self) -> None:
        """Under a new id, since a count that someone gave of the old stack no longer holds."""
        self.id, self.stacked = next(_IDS), True

    def forget_looks(self) -> None:
        self._votes, self._looks = {}, {}
        self.thing = replace(self.thing, sure=False) if isinstance(self.thing, SeenCard) else self.thing

    @property
    def has_rested(self) -> bool:
        return self.read - self.stopped >= THRESHOLDS.settle

    @property
    def is_surely_a_token(self) -> bool:
        return isinstance(self.thing, SeenToken) and self.thing.confidence >= SURELY_A_TOKEN

    @property
    def is_furniture(self) -> bool:
        """Nobody was seen to lay it, and it is hardly a token: a die, a jar's lid or an ace's emblem."""
        is_doubted = self.left_over or not self.is_surely_a_token
        return isinstance(self.thing, SeenToken) and not self.witnessed and is_doubted

    @property
    def top(self) -> "Track":
        return self.under.top if self.under else self

    @property
    def tracked(self) -> Tracked:
        thing = self.thing
        if isinstance(thing, SeenToken):
            confidence = 1 if self.familiar else thing.confidence
            doubtful, stacked = thing.doubtful or self.unfamiliar, thing.stacked or self.stacked
            thing = replace(thing, doubtful=doubtful, stacked=stacked, confidence=confidence)
        return Tracked(self.id, thing, self.top.id if self.under else None, self.may_be_gone)


def placed_like(thing: Thing, other: Thing) -> Thing:
    if isinstance(thing, SeenToken):
        return replace(thing, centre=other.centre)
    return thing if isinstance(other, SeenToken) else replace(thing, outline=other.outline)
