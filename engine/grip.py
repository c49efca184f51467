"""A firm hold on a reading, for games in which play goes on after the pieces are down.

Tokens look alike, and a sweep drags pieces across spots on their way out. So a held piece stays where it
counted, and a new one is taken for a missing one before it is taken for more.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from overhand.engine.laid import Kind
from overhand.engine.pieces import Entry
from overhand.engine.view import View


@dataclass(frozen=True, slots=True)
class Grip:
    """What a game holds. With no kinds it holds only cards, and lets go when they change."""

    kinds: tuple[Kind, ...] = ()
    # Each area's column, where it has one.
    columns: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, view: View[Any]) -> "Grip":
        return cls(view.grips, {area.id: area.column for area in view.areas if area.column is not None})

    def takes(self, entry: Entry) -> bool:
        return entry.live and not entry.typed and entry.piece.kind in (self.kinds or (Kind.CARD,))

    def _steps(self, source: str, target: str | None) -> int:
        """0 within an area, 1 within a column, and 2 beyond."""
        column = self.columns.get(source)
        return (
            0
            if source == target
            else 1
            if column is not None and column == self.columns.get(target or "")
            else 2
        )

    def follow(self, held: Sequence[Entry], new: Sequence[Entry]) -> list[Entry]:
        """Take in what has changed, unless a sweep is under way. Gives the entries that are no more."""
        if all(entry.gone for entry in held):
            return []
        tokens, others = _apart(held)
        new_tokens, new_others = _apart(new)
        spent = [*self._find_again(tokens, new_tokens), *_swapped(others, new_others)]
        for old, newcomers in ((tokens, new_tokens), (others, new_others)):
            if not any(entry.gone and entry not in spent for entry in old):
                for entry in newcomers:
                    entry.held, entry.kept = entry not in spent, entry.reading
        lying = [entry for entry in (*held, *new) if entry.held and entry not in spent]
        strayed = (it for it in lying if self._steps(it.area, it.lies_in) == 2 and not it.piece.or_in)
        if not (any(entry.gone for entry in lying) or any(strayed)):
            for entry in lying:
                entry.area, entry.kept = entry.lies_in or entry.area, entry.reading
        return spent

    def _find_again(self, tokens: Sequence[Entry], new: Sequence[Entry]) -> list[Entry]:
        def unlikeness(pair: tuple[Entry, Entry]) -> tuple[int, bool]:
            return self._steps(pair[0].area, pair[1].area), pair[0].piece.face != pair[1].piece.face

        found: list[Entry] = []
        for token, twin in sorted(product((it for it in tokens if it.gone), new), key=unlikeness):
            if token.gone and twin not in found:
                token.reading, token.lies_in, token.gone, token.out_of_view = (
                    twin.reading,
                    twin.area,
                    False,
                    False,
                )
                found.append(twin)
        return found


def _apart(entries: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    tokens = [entry for entry in entries if entry.piece.kind == Kind.TOKEN]
    return tokens, [entry for entry in entries if entry not in tokens]


def _swapped(cards: Sequence[Entry], new: Sequence[Entry]) -> list[Entry]:
    """The missing cards, if each has had another put in its place, as when one is turned face up."""
    gone, places = [entry for entry in cards if entry.gone], [it.area for it in new if it.piece.face]
    whole = all(sum(it.area == entry.area for it in gone) <= places.count(entry.area) for entry in gone)
    return gone if whole else []


def is_replaced(held: Sequence[Entry], new: Sequence[Entry]) -> bool:
    """Tokens may be the same ones gathered up, but new cards in place of all the old ones are the next."""
    cards = _apart(held)[1]
    return bool(cards and _apart(new)[1]) and all(entry.gone for entry in cards)
