"""Reads the tokens that were put forward. A count is only a proposal until someone confirms it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from overhand.engine.laid import Kind, Laid
from overhand.engine.mortal_coil.state import Choice, Conflict

SPOTS = 3
TOKEN_KINDS = ("action", "passion", "power", "magic")


def spots(character: int) -> tuple[str, ...]:
    return tuple(f"forward-{character}-{spot}" for spot in range(SPOTS))


def counts(laid: Laid, character: int) -> list[Counter[str]]:
    """The tokens on each spot, by kind. A colour that was never taught is taken for an action token."""
    return [
        Counter(
            piece.face if piece.face in TOKEN_KINDS else "action" for piece in laid[area].live(Kind.TOKEN)
        )
        for area in spots(character)
    ]


def rests_on_a_heap(laid: Laid, character: int, choices: Sequence[Choice]) -> bool:
    """Whether these choices take the camera's word for tokens that lie on one another."""
    lying = counts(laid, character)
    doubted = any(laid[area].uncounted for area in spots(character))
    seen = sum(spot["action"] + spot["power"] for spot in lying)
    return doubted and sum(choice.tokens + choice.power for choice in choices) == seen


class Shift(NamedTuple):
    source: int
    # None when the tokens went to a spot that has no action yet.
    target: int | None
    tokens: int


def shift(laid: Laid, conflict: Conflict, character: int) -> Shift | None:
    """Action tokens that have changed spot since they were declared."""
    if not all(laid[area].settled and not laid[area].uncounted for area in spots(character)):
        return None
    on_spot = {it.spot: index for index, it in enumerate(conflict.actions) if it.character == character}
    changes = [
        lying["action"] - (conflict.actions[on_spot[spot]].tokens if spot in on_spot else 0)
        for spot, lying in enumerate(counts(laid, character))
    ]
    if sum(changes) or not any(changes):
        return None
    source, target = changes.index(min(changes)), changes.index(max(changes))
    return Shift(on_spot[source], on_spot.get(target), min(-min(changes), max(changes)))
