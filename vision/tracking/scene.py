"""One view of a table: its pieces, and how it looks with them and without."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import isclose
from statistics import median

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points
from overhand.vision.sighting import SeenCard
from overhand.vision.thresholds import THRESHOLDS
from overhand.vision.tracking.change import Change, alike, edges
from overhand.vision.tracking.homography import Plane
from overhand.vision.tracking.masks import (
    Mask,
    above,
    blank,
    count,
    extent,
    grow,
    reaches_edge,
    stencil,
    union,
    window_round,
)
from overhand.vision.tracking.occlusion import Occluder, Occlusion, bared
from overhand.vision.tracking.reading import Reading
from overhand.vision.tracking.registration import enlarged, warped
from overhand.vision.tracking.snapshot import INSIDE, Snapshot
from overhand.vision.tracking.things import (
    Thing,
    height,
    is_nameless,
    is_sure_card,
    is_token,
    look_alike,
    outline,
    shifted,
)
from overhand.vision.tracking.tracker import Tracker


class Scene:
    def __init__(self, small: Picture, scale: int, size: tuple[int, int]) -> None:
        self.plane, self.scale = Plane(size), scale
        self.tracker = Tracker(self.plane)
        # Each part as it last was with nothing on it, if it ever was, and with nothing in front of it.
        self.bare = self.settled = small
        self.unread: Mask = ~blank(small)  # where no earlier reading counts
        self.occluders: list[Occluder] = []
        self.card_height: float | None = None  # in pixels, which saves the recogniser a search
        self.is_played_on = False
        self.is_learning = False  # the bare table has changed, and is yet to be seen at rest

    @property
    def occluded(self) -> Mask:
        return union(self.unread, (it.mask for it in self.occluders))

    @property
    def in_doubt(self) -> Mask:
        """The places of pieces that are in a hand, or under one."""
        return self.stencil(
            [*self.tracker.landing, *(it.thing for it in self.tracker.tracks if it.is_held)], 1
        )

    def stencil(self, things: Sequence[Thing], size: float) -> Mask:
        return stencil(self.bare, (outline(it, size) / self.scale for it in things))

    def follow(self, matrix: Points, small: Picture, scale: int, size: tuple[int, int]) -> None:
        """The camera has moved, and `small` is what it sees now. `matrix` is between the thumbnails."""
        self.bare, self.settled = warped(self.bare, matrix, small), warped(self.settled, matrix, small)
        self.unread = above(warped(self.unread, matrix, ~blank(small)), 0)
        self.occluders = [
            replace(it, mask=above(warped(it.mask, matrix, blank(small)), 0)) for it in self.occluders
        ]
        larger, self.scale = enlarged(matrix, self.scale, scale), scale
        self.plane.follow(larger, size)
        for track in self.tracker.tracks:
            track.thing = shifted(track.thing, larger)

    def reread(self) -> None:
        self.unread = ~blank(self.unread)
        for track in self.tracker.tracks:
            if not (track.under or track.is_hidden):
                track.forget_looks()

    def glimpse(self, now: Snapshot) -> None:
        """Amid motion, note whether each card shows or the table does, which tells a swap from a cover."""
        for track in self.tracker.tracks:
            track.unseen_for = max(track.unseen_for, now.time - track.glimpsed)
            shows = not track.is_held
            if not (is_token(track.thing) or track.under) and now.share(now.moving, track.thing):
                window = window_round(now.place(track.thing, 0.8))
                bare, settled, small = (it[window] for it in (self.bare, self.settled, now.small))
                track.was_bared |= extent(bared(bare, settled, small)) > THRESHOLDS.covered
                shows = extent(alike(settled, small)) > THRESHOLDS.touched
            track.glimpsed = now.time if shows else track.glimpsed

    def add(self, cards: Sequence[Thing], settled: Change, now: Snapshot) -> None:
        self.tracker.add(cards, now.time)
        self.settled = _renewed(settled, now.moving | self.occluded)

    def take_in(self, reading: Reading, settled: Change, now: Snapshot) -> None:
        tracker, bare = self.tracker, Change(self.bare, now.small)
        self.plane.measure([it for it in reading.things if not is_nameless(it)], tracker.things)
        things = [it for it in reading.things if self._may_be_piece(it, reading, bare, now)]
        known = now.stencil(tracker.things, 1.05)
        view = Occlusion(now, bare, settled, reading.hands, things, known, self.unread, self.plane)
        tracker.update([*things, *view.strange], view)
        self.plane.measure(tracker.things, tracker.things)
        self.is_played_on |= _make_a_table(tracker.things) or any(it.is_hand for it in view.occluders)
        heights = [height(it) for it in tracker.things if is_sure_card(it)]
        if heights and not isclose(median(heights), self.card_height or 0, rel_tol=THRESHOLDS.misfit):
            self.card_height = median(heights)
        pieces = now.stencil(tracker.things, 1.15)
        missed = [it.thing for it in tracker.tracks if it.read < now.time and not it.under]
        hidden = now.stencil(missed, 1.15)
        self.occluders = [
            it for it in view.occluders if not it.is_background(now.time) or count(it.mask & hidden)
        ]
        self.unread = self.unread & (now.moving | self.occluded)
        unseen = now.moving | grow(self.occluded | now.stencil(tracker.landing), now.finger)
        self.settled = _renewed(settled, unseen | now.stencil(missed))
        # While a hand is about, what looks like the table may be its shadow or its sleeve.
        self.is_learning = view.is_busy and not count(view.arms)
        stayed = union(pieces, (it.mask for it in view.occluders if it not in self.occluders))
        if count(learnt := stayed if view.is_busy else ~blank(pieces)):
            self.bare = _renewed(bare, ~learnt | unseen | grow(pieces, 3))

    def cards_in(self, reading: Reading, now: Snapshot) -> list[Thing]:
        """The still cards that were read, and those whose places look as they did from afar."""
        was, is_now = (cv2.blur(it, (15, 15)) for it in (self.settled, now.small))
        differs = ~alike(was, is_now)
        lying = (it for it in self.tracker.things if is_sure_card(it) and not now.share(differs, it, 0.5))
        named = (it for it in (*reading.things, *lying) if isinstance(it, SeenCard) and it.card)
        return [it for it in named if not now.share(now.moving, it)]

    def _may_be_piece(self, thing: Thing, reading: Reading, bare: Change, now: Snapshot) -> bool:
        """A phone, a sleeve at the edge and a box that is printed on the cloth are all very like backs."""
        if not is_nameless(thing):
            return True
        if not self.plane.fits_a_card(thing) or reaches_edge(now.stencil([thing])):
            return False
        faces = now.stencil(filter(is_sure_card, self.tracker.things))
        # Only its middle tells, since a knock blurs the lines that are remembered.
        is_table = now.share(faces, thing) > 0 or now.share(bare.plain, thing, 0.7) < THRESHOLDS.changed
        return not (is_table and _is_cloth(thing, reading.things, now))

    def is_shown(self, reading: Reading, now: Snapshot) -> bool:
        """Whether the picture is plainly of this table: a card lies where it lay, or little has changed."""
        if self.bare.shape != now.small.shape:
            return False
        cards = (
            it for it in product(self.tracker.things, filter(is_sure_card, reading.things)) if look_alike(*it)
        )
        return any(self.plane.apart(*it) < THRESHOLDS.in_place for it in cards) or (
            extent(grow(Change(self.settled, now.small).faint, now.finger)) < THRESHOLDS.wide
        )

    def is_another(self, reading: Reading, now: Snapshot) -> bool:
        """Whether the picture is of something else altogether: a cut, a placeholder, a camera turned away."""
        if self.is_shown(reading, now):
            return False
        change = Change(self.settled, now.small)
        # The black round a picture of another shape is no part of any view.
        lit = above(cv2.max(change.before, change.after), THRESHOLDS.noise)
        lit = lit.max(axis=0) & lit.max(axis=1, keepdims=True)
        table = lit & ~(
            now.stencil([*self.tracker.things, *reading.things]) | grow(reading.hands | self.occluded, 4)
        )
        whole, table = max(extent(table), 0.2), table & ~now.moving
        # Light can change the whole of a plain cloth, but it moves no edges.
        moved = change.plain & grow(edges(change.before), 1) & ~grow(~table, 3)
        if (
            _make_a_table(reading.things)
            and extent(grow(moved, 2 * now.finger) & table) > THRESHOLDS.wide * whole
        ):
            return True
        return extent(grow(change.faint, 2) & table) > THRESHOLDS.all_over * whole


def _is_cloth(thing: Thing, every: Sequence[Thing], now: Snapshot) -> bool:
    """Lettering or a printed box has the cloth's own colour in much of it."""
    inside, around = now.stencil([thing], INSIDE), now.stencil([thing], 3) & ~now.stencil(every, 1.15)
    if not (count(inside) and count(around)):
        return False
    unlike = np.abs(now.small[inside > 0] - np.median(now.small[around > 0], axis=0)).max(axis=1)
    return bool((unlike < 2 * THRESHOLDS.noise).mean() > THRESHOLDS.hidden)


def _renewed(change: Change, but: Mask) -> Picture:
    """The later picture, but for a part that is kept from the earlier."""
    return cv2.copyTo(change.exposed, but, change.after.copy())


def _make_a_table(things: Sequence[Thing]) -> bool:
    """Whether they are more than the recogniser might make of a picture of something else."""
    return len(things) > 2 or any(map(is_sure_card, things))
