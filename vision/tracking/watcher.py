"""Frames and their times in, reports out. There is no thread or clock here, so it can run in video time."""

from math import inf

import cv2
import numpy as np

from overhand.engine.laid import Status
from overhand.vision.geometry import Picture, Points
from overhand.vision.sighting import Point
from overhand.vision.thresholds import THRESHOLDS
from overhand.vision.tracking.areas import Areas, TokenKind, all_areas, untaught_kind
from overhand.vision.tracking.change import Change, edges, is_blank
from overhand.vision.tracking.focus import Focus
from overhand.vision.tracking.homography import WHOLE_PICTURE
from overhand.vision.tracking.masks import above, count, extent, spread
from overhand.vision.tracking.motion import Motion
from overhand.vision.tracking.reading import Reader, Recognising
from overhand.vision.tracking.report import PictureStatus, Report
from overhand.vision.tracking.reporter import Reporter
from overhand.vision.tracking.schedule import Schedule
from overhand.vision.tracking.snapshot import INSIDE, Snapshot
from overhand.vision.tracking.things import Thing
from overhand.vision.tracking.viewpoint import Move, Viewpoint

COVERED = "The camera sees nothing. Uncover it, or turn a light on."


class Watcher:
    """Follows one camera."""

    def __init__(
        self, recogniser: Recognising, first: Picture, token_kind: TokenKind = untaught_kind
    ) -> None:
        self._recogniser, self._reporter, self._focus = recogniser, Reporter(token_kind), Focus()
        self._view, self._schedule = Viewpoint(first), Schedule()
        self._motion: Motion | None = None
        self._is_covered = self._sees_nothing()

    @property
    def drift(self) -> Points:
        """From where the areas were drawn to where that is now, in fractions of the picture."""
        return self._view.drift

    def interrupt(self) -> None:
        """There was a gap in the frames. Pieces that have not moved in it keep their ids."""
        self._motion = None

    def reread(self) -> None:
        """Trust no earlier reading. Pieces keep their ids, or used ones would be scored again."""
        self._view.scene.reread()
        self._schedule.read_now()

    def accept_move(self) -> None:
        """From now on, areas are given in the picture as it is now."""
        self._view.home = None
        self._view.scene.plane.redraw(np.eye(3))

    def reorient(self, turn: Points) -> None:
        """From now on, the picture and the areas are turned or flipped so, in fractions of the picture."""
        self._view.turn = turn @ self._view.turn

    def see(
        self, picture: Picture, time: float, areas: Areas, tray: tuple[Point, ...] = WHOLE_PICTURE
    ) -> Report:
        """`time` is in seconds. A frame must not be written to afterwards."""
        view = self._view
        if picture is not view.picture:
            view.see(picture)
            self._is_covered = self._sees_nothing()
        if self._is_covered:
            self.interrupt()
            return Report(
                PictureStatus.HIDDEN, all_areas(areas, Status.LOST), size=view.size, message=COVERED
            )
        view.scene.plane.aim(tray, view.scene.tracker.things)
        view.home = view.home if areas else None
        now = self._snapshot(time)
        view.scene.glimpse(now)
        # While the camera swings, a part that seems still is only a plain one.
        swings = view.stabiliser.is_lost and spread(now.moving) > THRESHOLDS.all_over
        swings &= not any(it.is_hand for it in view.scene.occluders)
        if not swings and (change := self._schedule.change_to_read(view.scene, now, view.stabiliser.rim)):
            self._read(change, now)
            now = self._snapshot(time) if view.move else now
        unseen = self._schedule.unseen(now.motion)
        return self._reporter.report(view.scene, now, unseen, areas, moved=view.home is not None)

    def _sees_nothing(self) -> bool:
        small = self._view.small
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        if is_blank(above(grey, THRESHOLDS.black)):
            return True
        # An empty cloth is featureless too, but it is the cloth that was there before.
        if self._schedule.read == -inf or not is_blank(edges(grey)):
            return False
        return extent(Change(self._view.scene.settled, small).faint) > THRESHOLDS.all_over

    def _snapshot(self, time: float) -> Snapshot:
        view = self._view
        if not self._motion or view.move is Move.JUMP:
            self._motion = Motion(view.small, time)
        elif view.move:
            self._motion.anchor, self._motion.shaken = view.small, time
            self._schedule.read_now()
        view.move = None
        self._motion.see(view.small, time, view.stabiliser.rim)
        # Under a low camera, a card is larger than any hand.
        side, known = min(view.small.shape[:2]), view.scene.card_height
        card = min(known / view.scale, side / 4) if known else side / 6
        moving = self._motion.since(time - THRESHOLDS.settle)
        return Snapshot(view.small, view.scale, card, time, self._motion, moving)

    def _read(self, settled: Change, now: Snapshot) -> None:
        view, scene = self._view, self._view.scene
        reader = Reader(self._recogniser, view.picture, view.shake, now)
        if cards := self._added_cards(reader, settled):
            if self._focus.is_hunting(view.picture, cards, now.time):
                return
            scene.add(cards, settled, now)
        else:
            all_changed = all(
                now.share(settled.faint, it) > THRESHOLDS.changed for it in scene.tracker.things
            )
            if all_changed and spread(settled.faint & ~scene.occluded) > THRESHOLDS.wide and view.search():
                return
            # The known height can hide a lone token, or every card after a zoom, so a last look does without.
            reading = reader.whole(scene.card_height if self._schedule.looks < THRESHOLDS.looks else None)
            by_hand = now.motion.reached > self._schedule.calm or any(it.is_hand for it in scene.occluders)
            if all_changed and view.reconsider(reading, now, by_hand=by_hand):
                return
            if self._focus.is_hunting(view.picture, scene.cards_in(reading, now), now.time):
                return
            scene.take_in(reading, settled, now)
        self._schedule.was_read(scene, now)
        view.was_shaken &= count(now.moving) > 0
        view.stabiliser.hold_to(now.small, view.raw, scene.occluded | now.moving)

    def _added_cards(self, reader: Reader, settled: Change) -> list[Thing]:
        """The commonest move, by the cheapest way: cards were laid on bare table, and that is all."""
        scene, now = self._view.scene, reader.now
        changed, taken = settled.faint & ~now.moving, now.stencil(scene.tracker.things, INSIDE)
        is_clear = not (scene.occluders or scene.tracker.landing or count(scene.unread | (changed & taken)))
        if not (is_clear and scene.card_height) or self._schedule.looks > 1:
            return []
        cards = reader.added_cards(changed, scene.card_height)
        fits = all(scene.plane.fits_a_card(it) and not now.share(now.moving | taken, it) for it in cards)
        return cards if fits else []
