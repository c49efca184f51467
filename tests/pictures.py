"""Tables drawn by our own code, for tests that need no real photo."""

from collections import Counter

from overhand.models.scenes.staged import DrawnTable

__all__ = ["DrawnTable", "names", "two_rows"]


def two_rows(difficulty="7S 9D 10C", played="8H 10S JD"):
    return DrawnTable().row(difficulty, 170).row(played, 440)


def names(sighting):
    return Counter(str(seen.card) for seen in sighting.cards)
