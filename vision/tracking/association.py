"""Tell which of the things that were just read are known pieces, which are new, and which are neither."""

from collections.abc import Mapping, Sequence
from itertools import product

from overhand.vision.sighting import SeenCard, SeenToken
from overhand.vision.thresholds import THRESHOLDS
from overhand.vision.tracking.homography import Plane
from overhand.vision.tracking.masks import filled
from overhand.vision.tracking.occlusion import Occlusion
from overhand.vision.tracking.things import Thing, is_back, is_nameless, is_sure_card, is_token, look_alike
from overhand.vision.tracking.track import Track

ONE_PIP = 0.005  # of a card


class Association:
    def __init__(
        self, tracks: Sequence[Track], things: Sequence[Thing], plane: Plane, view: Occlusion
    ) -> None:
        self._view = view
        apart = plane.distances([it.thing for it in tracks], things)
        near = [
            (track, thing, float(apart[row, column]))
            for (row, track), (column, thing) in product(enumerate(tracks), enumerate(things))
            if apart[row, column] < 1
        ]
        lain = ((track, it) for track, it, far in near if track.laid is not None and far < THRESHOLDS.pushed)
        unmoved = [it for track, it in lain if look_alike(track.thing, it)]
        self._fresh = [it for it in things if it not in unmoved and not isinstance(it, SeenToken)]
        self.pairs: dict[Track, Thing] = {}
        # On a pile, a card that reads otherwise is the likeliest thing there or none of them.
        likeliest = {
            track: thing
            for track, thing, far in sorted(near, key=lambda it: _trust(it[1]))
            if far < THRESHOLDS.nudge and is_token(track.thing) == is_token(thing)
        }
        for track, thing, far in sorted(near, key=_unlikeness):
            sure = [it for other, it, _ in near if other is track and is_sure_card(it)]
            if track.under and not is_sure_card(track.thing) and sure == [thing]:
                # A pile's only sure card is its top one, and the buried guess was a misreading.
                continue
            if look_alike(track.thing, thing):
                may_be = far < THRESHOLDS.nudge or (
                    is_sure_card(thing) and self._is_undisturbed(track, thing)
                )
            else:
                may_be = far < THRESHOLDS.in_place and self._is_misread(track, thing, likeliest)
            if may_be and track not in self.pairs and thing not in self.pairs.values():
                self.pairs[track] = thing
        self.new = [it for it in things if it not in self.pairs.values()]

    def is_disturbed(self, track: Track, thing: Thing) -> bool:
        """Whether its place has changed, other than by what has come to lie over it."""
        over = (it for it in self._fresh if it is not thing and (track.under or is_sure_card(it)))
        now = self._view.now
        return now.share(self._view.stirred & ~now.stencil(over, 1.1), track.thing) > ONE_PIP

    def _is_undisturbed(self, track: Track, thing: Thing) -> bool:
        hidden = self._view.now.share(self._view.mask, track.thing) > THRESHOLDS.hidden
        return not (hidden or track.under or self._view.moves(track.thing) or self.is_disturbed(track, thing))

    def _is_misread(self, track: Track, thing: Thing, likeliest: Mapping[Track, Thing]) -> bool:
        """Whether it is the same piece under another name, and not one that has taken its place."""
        old = track.thing
        if track.under or is_token(old) != is_token(thing):
            return False
        if self._is_undisturbed(track, thing):
            return True
        return likeliest[track] is thing and (_leaves_room_for(old, thing) or _leaves_room_for(thing, old))

    def arrivals(self) -> list[tuple[Thing, bool]]:
        """The new things that are believed, the likeliest last, each with whether it was seen to come.

        Nothing but a sure card is believed where nothing has changed, or where another accounts for that.
        """
        view, now, believed = self._view, self._view.now, []
        cards = [it for track, it in self.pairs.items() if is_sure_card(it) and not track.under]
        foreground = filled(view.bare.plain, now.finger / 2)
        for thing in sorted(self.new, key=_trust, reverse=True):
            own = view.settled.plain & view.bare.faint
            own &= ~now.stencil((it for it in cards if not is_token(thing) or it in self._fresh), 1.1)
            # Print on the cloth can pass for a back, or for a card that cannot be read.
            came = now.share(own, thing, 1) > _least_change(thing)
            came &= not is_nameless(thing) or now.share(foreground, thing) > 1 - THRESHOLDS.hidden
            carried = view.changed | view.unread if isinstance(thing, SeenToken) else view.unread
            found = now.share(carried, thing) > THRESHOLDS.hidden
            if came or found or is_sure_card(thing):
                believed.append((thing, came))
                cards += [] if isinstance(thing, SeenToken) else [thing]
        return believed[::-1]


def _least_change(thing: Thing) -> float:
    """One card on another changes little but the pips. An untidy pile's corners pass for unlikely cards."""
    if isinstance(thing, SeenCard) and thing.card:
        return THRESHOLDS.changed / 2 if thing.confidence >= THRESHOLDS.likely else THRESHOLDS.touched
    return THRESHOLDS.changed


def _unlikeness(offer: tuple[Track, Thing, float]) -> tuple[float, ...]:
    track, thing, apart = offer
    return not look_alike(track.thing, thing), apart > THRESHOLDS.in_place, bool(track.under), apart


def _leaves_room_for(card: Thing, reading: Thing) -> bool:
    """Whether a poor reading leaves room for its being of that card."""
    if not (isinstance(card, SeenCard) and isinstance(reading, SeenCard)) or reading.sure:
        return False
    return reading.card is None or card.card in reading.alternatives


def _trust(thing: Thing) -> float:
    """Cards come before backs, and tokens, which may lie on either, come last."""
    if isinstance(thing, SeenCard):
        return thing.sure + thing.confidence
    return -1 if is_back(thing) else -2
