"""Put the taught faces that were found in a picture in place of what the model made of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from overhand.vision.crops import Pyramid
from overhand.vision.geometry import Points, card_height, length, middle, on_card, shared_area
from overhand.vision.sighting import Outlined, Point, SeenCard, Sighting
from overhand.vision.taught.faces import BACK, SAME, STANDARD, Deck, Match
from overhand.vision.taught.finding import Finding

ASTRAY = 0.16  # how far the model's outline may be from the true one, in card heights


def reread(
    deck: Deck, pyramid: Pyramid, sighting: Sighting, expected_height: float | None = None
) -> Sighting:
    """The sighting with every taught face named, whether the model misread it or passed it over."""
    finding = Finding(deck, pyramid, sighting)
    finding.run(expected_height)
    known = finding.known
    if not known and not finding.doubtful:
        return sighting
    seen = [*sighting.cards, *sighting.backs]
    doubtful = _apart_from(finding.doubtful, known)
    pairs = _paired([*known, *doubtful], seen)
    cards = [
        _read(match, seen[pairs[n]] if n in pairs else None) for n, match in enumerate([*known, *doubtful])
    ]
    # What the model found within a known card is that card again, or its print.
    cards += [it for n, it in enumerate(seen) if n not in pairs.values() and not _within(it, known)]
    cards.sort(key=lambda card: card.centre[::-1])
    bare = [match.fit.outline for match in known if match.whole]
    return replace(
        sighting,
        cards=tuple(card for card in cards if isinstance(card, SeenCard)),
        backs=tuple(card for card in cards if not isinstance(card, SeenCard)),
        tokens=tuple(
            token
            for token in sighting.tokens
            if not any(np.abs(on_card(outline, np.array(token.centre))).max() < 0.9 for outline in bare)
        ),
    )


def corners(outline: Points) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in outline.tolist())


def _apart_from(doubtful: Sequence[Match], known: Sequence[Match]) -> list[Match]:
    """One doubt for each card that is not known. A known one may resemble itself, slipped by a pip."""
    kept: list[Match] = []
    for match in sorted(doubtful, key=lambda it: -it.fit.overall):
        rivals = [*kept, *known]
        if all(shared_area(match.fit.outline, other.fit.outline)[0] < 0.5 for other in rivals):
            kept.append(match)
    return kept


def _paired(matches: Sequence[Match], seen: Sequence[Outlined]) -> dict[int, int]:
    """For each match, the model's reading of the same card, if it has one."""
    choices = []
    for n, match in enumerate(matches):
        outline = match.fit.outline
        # Of a covered card, the model knows the corner that shows far better than the middle.
        in_view = outline[match.shows(0.9 * outline + 0.1 * middle(outline))]
        for m, card in enumerate(seen):
            off = length(middle(outline) - card.centre)
            corner = np.linalg.norm(in_view[:, None] - card.outline, axis=2).min(initial=off)
            off, agreed = (off + corner) / 2 / card_height(outline), _name(card) in match.names
            if off < ASTRAY * (1 + agreed):
                choices.append((off - agreed * ASTRAY, n, m))
    pairs: dict[int, int] = {}
    for _, n, m in sorted(choices):
        if n not in pairs and m not in pairs.values():
            pairs[n] = m
    return pairs


def _is_sure(seen: Outlined) -> bool:
    return isinstance(seen, SeenCard) and seen.sure


def _name(seen: Outlined) -> str:
    return str(seen.card) if isinstance(seen, SeenCard) else BACK


def _read(match: Match, seen: Outlined | None) -> Outlined:
    outline = corners(match.fit.outline)
    if not match.sure and seen and _stands(seen, match):
        return seen
    # A taught face seen badly and an untaught one very like it look the same: any name would be a guess.
    if not match.same or (BACK in match.names and len(match.names) > 1):
        return SeenCard(outline, None, False, 0.0)
    if BACK in match.names:
        return Outlined(outline)
    names = [*match.names, *_disputing(seen, match)]
    agreed_first = sorted(names, key=lambda name: seen is None or name != _name(seen))
    first, *others = (STANDARD.get(name, name) for name in agreed_first)
    sure = match.sure and not others
    return SeenCard(outline, first, sure, match.fit.overall / max(len(names), 2 - sure), tuple(others))


def _disputing(seen: Outlined | None, match: Match) -> list[str]:
    """Where only a strip shows, the model tells a club from a spade at least as well as a likeness does."""
    if seen is None or match.whole or not _is_sure(seen) or match.names[0] not in STANDARD:
        return []
    return [] if _name(seen) in match.names else [_name(seen)]


def _stands(seen: Outlined, match: Match) -> bool:
    """Whether the model's reading is as good as a match that is not sure."""
    if isinstance(seen, SeenCard) and not seen.sure:
        return not match.same and _name(seen) in match.names
    # It may be another of the same pack, if little shows or it plainly differs from the one it resembles.
    another = match.names[0] in STANDARD and (not match.whole or match.fit.difference > 2 * SAME)
    return another or _name(seen) in match.names


def _within(card: Outlined, known: Sequence[Match]) -> bool:
    """A sure card lies nearly within the next of its fan, and is no print of that."""
    holders = (it for it in known if it.whole or not _is_sure(card) or _name(card) in it.names)
    return any(shared_area(np.array(card.outline), match.fit.outline)[0] > 0.88 for match in holders)
