"""Which pieces are on the table. A piece stays until its place is seen bare."""

from collections import deque
from collections.abc import Collection, Sequence
from math import inf

from overhand.vision.geometry import shared_area
from overhand.vision.sighting import SeenCard
from overhand.vision.thresholds import THRESHOLDS
from overhand.vision.tracking.association import Association
from overhand.vision.tracking.homography import Plane
from overhand.vision.tracking.occlusion import Occlusion
from overhand.vision.tracking.snapshot import Snapshot
from overhand.vision.tracking.things import (
    Thing,
    is_back,
    is_sure,
    is_sure_card,
    is_token,
    look_alike,
    outline,
)
from overhand.vision.tracking.track import Track, placed_like


class Tracker:
    def __init__(self, plane: Plane) -> None:
        self._plane = plane
        self.tracks: list[Track] = []  # from the bottom up
        self.landing: list[Thing] = []  # what was read in a hand, or on its way
        # Cards that have gone while a hand is on others, which it may be pushing over them.
        self._departed: list[Track] = []
        self._tokens_played: deque[Track] = deque(maxlen=50)

    @property
    def things(self) -> list[Thing]:
        return [track.thing for track in self.tracks]

    def add(self, cards: Sequence[Thing], time: float) -> None:
        """Cards that lie on bare table, with no hand near."""
        self.tracks += [Track(card, time, laid=time) for card in cards]

    def update(self, things: Sequence[Thing], view: Occlusion) -> None:
        """Weigh one reading of the whole picture."""
        time, association = view.now.time, Association(self.tracks, things, self._plane, view)
        seen, moved, self.landing = list[Track](), list[Track](), []
        for track, thing in association.pairs.items():
            apart, is_laid = self._plane.apart(track.thing, thing), track.laid is not None
            # A glimpse of a buried card's corner does not tell where the rest of it is.
            is_whole = not track.under or (is_sure_card(thing) and apart > THRESHOLDS.in_place)
            pushed = is_laid and is_whole and apart > THRESHOLDS.pushed
            if view.blurs(thing) or (pushed and view.moves(thing)):
                self.landing += [thing] if pushed else []
                continue
            # The outline of a card under fingers wavers, so it is compared with where it came down.
            if not is_laid and self._plane.apart(track.found_as, thing) > THRESHOLDS.in_place:
                track.born, track.stopped, track.found_as = time, view.last_stirred(thing), thing
            disturbed = is_whole and (not is_laid or association.is_disturbed(track, thing))
            if disturbed and pushed and not self._above(track):
                moved.append(track)
            if is_laid and apart < THRESHOLDS.in_place and view.is_topped(thing, since=track.read):
                track.top_with_another()
            # In the swing of a knock, a die can seem to have come.
            track.witnessed &= not (is_token(thing) and view.is_table(thing))
            track.see(thing, time, disturbed=disturbed)
            seen.append(track)
        for thing, came in association.arrivals():
            if view.blurs(thing):
                self.landing.append(thing)
            else:
                self.tracks.append(Track(thing, time, witnessed=came, stopped=view.last_stirred(thing)))
                seen.append(self.tracks[-1])
        self.tracks.sort(key=lambda it: (it.laid is None, it in moved))
        self._put_down(seen, view)
        come = [it for it in seen if it.laid == time or it in moved]
        shown = [it for it in seen if is_sure_card(association.pairs.get(it, it.thing))]
        self._judge(come, moved, shown, association.pairs, view)
        self._follow_slides(come, moved, view.now)
        self._compare_tokens([it for it in come if it not in moved])

    def _put_down(self, seen: Sequence[Track], view: Occlusion) -> None:
        """Pieces are laid in the order in which they came, though fingers stay on the first."""
        time = view.now.time
        for track in (it for it in self.tracks if it.laid is None and _is_dealt_onto(it, seen)):
            track.laid = time
        self.tracks = [
            it for it in self.tracks if it.laid is not None or it in seen or _is_passed_over(it, seen, view)
        ]
        waiting = [it for it in self.tracks if it.laid is None]
        # One look is enough for a sure piece that lies still. Anything else must be found again.
        lying = [it for it in waiting if it.born < time or (is_sure(it.thing) and not view.moves(it.thing))]
        first = min((it.born for it in lying), default=inf)
        firsts = [it for it in lying if it.born == first]
        if any(view.holds(it.thing) for it in firsts):
            # One reading found them all, so the first is the one that came to rest first.
            earliest = min(it.stopped for it in firsts)
            firsts = [it for it in firsts if it.stopped == earliest]
        for track in (it for it in firsts if it in seen):
            if time >= first + THRESHOLDS.held or not view.holds(track.thing):
                track.laid = time
        self.landing += [it.thing for it in waiting if it.laid is None]

    def _judge(
        self,
        come: Sequence[Track],
        moved: Sequence[Track],
        shown: Sequence[Track],
        found: Collection[Track],
        view: Occlusion,
    ) -> None:
        """Find what lies on what, and whether each piece that was not read is hidden or has gone."""
        now, laid = view.now, [it for it in self.tracks if it.laid is not None]
        free = ~now.stencil((it.thing for it in laid if it.read == now.time), 1.05)
        hands = view.arms | now.moving | now.stencil(self.landing)
        for track in reversed(laid):
            was_under, thing = track.under, track.thing
            hand = now.share(hands, thing)
            may_show = track in shown or (hand > THRESHOLDS.hidden and not was_under)
            track.under = None if track in come else self._cover_of(track, now, shows=may_show)
            if track.read == now.time:
                track.is_held = track.is_hidden = track.may_be_gone = False
                continue
            bare = view.bare_share(thing, free)
            is_gone = bare > THRESHOLDS.changed + min(hand, THRESHOLDS.covered) / 2
            if track.under and track.under in come and track.under is not was_under:
                # A card that lands can shift the one beneath it, so a strip of bare table proves no swap.
                unwatched = track.under not in moved and not was_under and track.unseen_for > THRESHOLDS.swap
                track.may_be_gone |= is_gone or unwatched
                is_turned = _is_turned(thing, track.under.thing) and not view.shows_more(thing, free)
                is_gone = track.was_bared or bare > THRESHOLDS.touched or (is_turned and not was_under)
            elif not (track.under or hand) and any(it.under is track for it in shown):
                # It was lifted off a pile.
                is_gone |= now.share(view.stirred, thing) > THRESHOLDS.changed / 2
            # A token has no face to be known again by, so one that is on the move keeps its track.
            is_gone &= not (is_token(thing) and track in found)
            track.is_held = hand > THRESHOLDS.hidden and not track.under
            track.is_hidden = now.share(view.mask, thing) > THRESHOLDS.hidden and not track.is_held
            track.belief -= not (track.witnessed or track.is_held or track.is_hidden or track in found)
            if is_gone or track.belief <= 0:
                track.under, track.glimpsed = was_under, now.time
                self.tracks.remove(track)
                self._departed += [track] if is_sure_card(thing) else []
        # A hand that stays while the cards round it are cleared may have cleared its own too.
        if sum(it.glimpsed == now.time for it in self._departed) > len(set(shown) - set(come)):
            for track in self.tracks:
                track.may_be_gone |= track.is_held or track.is_hidden

    def _above(self, track: Track) -> list[Track]:
        later = (it for it in self.tracks[self.tracks.index(track) + 1 :] if it.laid is not None)
        return [it for it in later if not is_token(it.thing) and _overlap(track, it)]

    def _cover_of(self, track: Track, now: Snapshot, *, shows: bool) -> Track | None:
        """What it lies under. One that `shows`, or would but for a hand, must be nearly covered."""
        over = self._above(track)
        least = THRESHOLDS.buried if shows else THRESHOLDS.covered
        if not over or now.share(now.stencil(it.thing for it in over), track.thing) < least:
            return None
        return max(over, key=lambda it: _overlap(track, it))

    def _follow_slides(self, come: Sequence[Track], moved: Sequence[Track], now: Snapshot) -> None:
        """A card that has turned up elsewhere is not where it was, and has taken along what it lay on."""
        departed = [it for it in self._departed if now.time - it.glimpsed < THRESHOLDS.resting]
        unseen = [it for it in self.tracks if it.is_held or it.is_hidden or it.under]
        became = {it: it for it in moved if is_sure_card(it.thing)}
        touched = now.motion.since(now.time - THRESHOLDS.patience)
        for track in (it for it in come if it not in moved):
            known = (*departed, *unseen) if is_sure_card(track.thing) else departed
            twins = (it for it in known if look_alike(it.thing, track.thing) and it not in became)
            if old := next((it for it in twins if now.share(touched, it.thing)), None):
                became[old] = track
                track.see(placed_like(old.thing, track.thing), now.time, disturbed=False)
        self.tracks = [it for it in self.tracks if became.get(it, it) is it]
        for track in (it for it in departed if it not in became):
            over = (
                new for old, new in became.items() if _overlap(track, new) or self._came_near(old, new, track)
            )
            if top := became.get(track.top) or next(over, None):
                track.may_be_gone |= track.top not in became
                track.thing, track.under, track.is_held = placed_like(track.thing, top.thing), top, False
                self.tracks.insert(self.tracks.index(top), track)
        for track in (it for it in self.tracks if it.under and it.under not in self.tracks):
            track.under, track.is_hidden = None, True
        is_calm = not (self.landing or any(it.is_held for it in self.tracks))
        self._departed = [it for it in departed if not is_calm and it not in (*became, *self.tracks)]

    def _came_near(self, old: Track, new: Track, other: Track) -> bool:
        """As one of two cards does that are pushed together."""
        return self._plane.apart(new.thing, other.thing) < min(self._plane.apart(old.thing, other.thing), 1)

    def _compare_tokens(self, new: Sequence[Track]) -> None:
        """A table's tokens look alike: one unlike all the others is asked about, and a twin is believed."""
        played, lying = self._tokens_played, [it for it in self.tracks if is_token(it.thing)]
        judged = [it for it in lying if it in new and it.witnessed] + [it for it in lying if not it.witnessed]
        sizes = {it: self._plane.length(it.thing) for it in (*played, *lying) if judged}
        for track in judged:
            others = (it for it in sizes if it.witnessed and it is not track)
            least, most = sizes[track] / THRESHOLDS.unlike, sizes[track] * THRESHOLDS.unlike
            alike = [it.thing for it in others if least < sizes[it] < most]
            is_on_card = any(_overlap(track, it) for it in self.tracks if it not in lying)
            came_with_card = is_on_card and not track.witnessed
            track.unfamiliar = not alike and (bool(played) or came_with_card)
            track.left_over = not alike and any(it not in lying for it in played)
            has_twin = any(is_sure(it) and look_alike(it, track.thing) for it in alike)
            track.familiar = has_twin and track.witnessed and not is_on_card
            if track.witnessed and track.is_surely_a_token and not track.unfamiliar:
                played.append(track)


def _is_dealt_onto(track: Track, seen: Sequence[Track]) -> bool:
    """In a fast deal, the next card covers one before the fingers have been on it for long."""
    later = (it for it in seen if it.born > track.read and is_sure_card(it.thing))
    is_covered = any(_overlap(track, it) > THRESHOLDS.buried for it in later)
    return is_covered and is_sure_card(track.thing) and track.read > track.born


def _is_passed_over(track: Track, seen: Sequence[Track], view: Occlusion) -> bool:
    """A card that has come to rest keeps its turn while another's arm crosses it."""
    thing, is_recent = track.thing, view.now.time - track.read < THRESHOLDS.resting
    has_gone = any(look_alike(thing, it.thing) for it in seen) or not (view.holds(thing) or view.moves(thing))
    return is_sure_card(thing) and track.has_rested and is_recent and not has_gone


def _is_turned(was: Thing, now: Thing) -> bool:
    """Whether one is a face and the other a back, whose pattern can pass for an unlikely face."""
    if isinstance(was, SeenCard) and was.confidence >= THRESHOLDS.likely:
        return is_back(now)
    return not is_token(was) and isinstance(now, SeenCard)


def _overlap(track: Track, other: Track) -> float:
    """How much of the first the other covers, if that is more than a sliver."""
    share = shared_area(outline(track.thing), outline(other.thing))[0]
    return share if share > THRESHOLDS.touched else 0
