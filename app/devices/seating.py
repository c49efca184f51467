"""Which LEDs belong to which seat."""

from collections.abc import Sequence
from itertools import groupby


def stretch(index: int, count: int, leds: int) -> range:
    """One of `count` equal parts of the strip."""
    return range(index * leds // count, (index + 1) * leds // count)


def is_assigned(owners: Sequence[str | None], names: Sequence[str]) -> bool:
    return {name.casefold() for name in names} <= {owner.casefold() for owner in owners if owner}


def renamed(owners: Sequence[str | None], old: str, new: str) -> tuple[str | None, ...]:
    """The two names change places, so that undoing the rename puts everything back."""
    swapped = {new.casefold(): old, old.casefold(): new}
    return tuple(owner and swapped.get(owner.casefold(), owner) for owner in owners)


def seat_stretches(owners: Sequence[str | None], names: Sequence[str], leds: int) -> list[tuple[int, range]]:
    """Each seat's LEDs. Until every player has been given some, the strip is shared out in seat order.

    Owners are kept by name, so the same people keep their lights in a game that lists them in another order.
    """
    if not is_assigned(owners, names):
        return [(seat, stretch(seat, len(names), leds)) for seat in range(len(names))]
    seats = {name.casefold(): seat for seat, name in enumerate(names)}
    found = []
    for seat, run in groupby(range(len(owners)), lambda at: seats.get((owners[at] or "").casefold())):
        parts = [stretch(at, len(owners), leds) for at in run]
        if seat is not None:
            found.append((seat, range(parts[0].start, parts[-1].stop)))
    return found
