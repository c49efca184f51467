"""Frames and their times in, reports out. There is no thread or clock here, so it can run in video time."""

from itertools import chain, count

import cv2
import numpy as np

from overhand.engine.laid import Area, Laid, Status
from overhand.vision.geometry import Picture, Points, project
from overhand.vision.live import bump
from overhand.vision.live.areas import Areas, TokenKind, all_areas, as_piece, share_out, untaught_kind
from overhand.vision.live.change import Change, is_black, is_featureless, thumbnail
from overhand.vision.live.keeper import WHOLE, Keeper
from overhand.vision.live.masks import Mask, extent, grow, joined_to, share, stencil
from overhand.vision.live.motion import SETTLE_SECONDS, Motion
from overhand.vision.live.report import PictureStatus, Report
from overhand.vision.live.survey import Recognising, Survey
from overhand.vision.live.things import outline, sighting_of
from overhand.vision.sighting import SeenCard

FAINT_SECONDS = (
    1.0  # between readings of changes too faint to be motion, which a shaky camera never stops making
)
ARM_SECONDS = 0.5  # between second thoughts about a resting arm
NEW_LIGHT = 1.7  # a picture that is this much brighter is worth reading again
COVERED = "The camera sees nothing. Uncover it, or turn a light on."

# Ids are never used twice, whichever camera a game is seen through.
_IDS = map("c{}".format, count(1))


class Watcher:
    """Follows one view. Every frame must be of the same size."""

    def __init__(
        self, recogniser: Recognising, first: Picture, token_kind: TokenKind = untaught_kind
    ) -> None:
        self._token_kind = token_kind
        self._last = first
        self._small, self._scale = thumbnail(first)
        self._motion = Motion()
        self._survey = Survey(recogniser, self._small, self._scale)
        self._keeper = Keeper(self._small, self._scale, _IDS)
        self._unread: Mask = np.full(self._small.shape[:2], 255, np.uint8)
        self._has_read = False
        self._faint_due = self._arm_due = np.inf
        self._faint_read = -np.inf
        self._moved = False
        self.size: tuple[int, int] = first.shape[1], first.shape[0]
        self.drift: Points = np.eye(3)  # from where the areas were drawn to where that is now, in pixels

    def interrupt(self) -> None:
        """There was a gap in the frames. Pieces that have not moved in it keep their ids."""
        self._motion = Motion()

    def reread(self) -> None:
        """Trust no earlier reading. Pieces keep their ids, or used ones would be scored again."""
        self._unread[:] = 255
        self._keeper.doubt()

    def accept_move(self) -> None:
        """From now on, areas are given in the picture as it is now."""
        self._moved, self.drift = False, np.eye(3)

    def see(self, picture: Picture, time: float, areas: Areas) -> Report:
        """`time` is in seconds. A frame must not be written to afterwards."""
        if picture is not self._last:
            self._last, self._small = picture, thumbnail(picture)[0]
        change = Change(self._survey.small, self._small)
        if self._is_hidden(change):
            self.interrupt()
            return Report(
                PictureStatus.HIDDEN, all_areas(areas, Status.LOST), size=self.size, message=COVERED
            )
        if change.gain > NEW_LIGHT:
            self._unread[:] = 255
        changed = change.faint | self._unread
        unchanged = not changed.any()
        unsettled = self._motion.see(self._small, time, unchanged=unchanged)
        if unchanged:
            self._faint_due = np.inf
        else:
            unsettled = unsettled | self._catch_up(change, changed, unsettled, time)
        if time >= self._arm_due:
            self._judge(time)
        return self._report(unsettled | self._keeper.covered, areas)

    def _is_hidden(self, change: Change) -> bool:
        if is_black(self._small):
            return True
        # An empty cloth is featureless too, but it is the cloth that was there before.
        return self._has_read and extent(change.faint) > WHOLE and is_featureless(self._small)

    def _catch_up(self, change: Change, changed: Mask, moving: Mask, time: float) -> Mask:
        """Read the changes that have come to rest. Gives those that must wait."""
        self._faint_due = min(self._faint_due, max(time + SETTLE_SECONDS, self._faint_read + FAINT_SECONDS))
        plain = change.plain | self._unread
        card = self._survey.card
        # What is only unread does not wait for motion elsewhere, which may never end.
        stirred = change.faint if self._has_read else grow(moving, card / 2)
        busy = joined_to(grow(stirred | moving, 0.06 * card), moving)
        ready = changed & ~busy
        if not (plain & ready).any():
            if time < self._faint_due or not ready.any():
                return plain
            self._faint_read, self._faint_due = time, np.inf
        if self._has_read and self._may_be_bumped(ready & change.faint):
            if moving.any() and extent(moving) > 0.02:
                return plain
            if self._follow_bump():
                ready = np.full_like(ready, 255)
                self._unread[:] = 255
        later = self._survey.read(self._last, self._small, change, ready, time)
        done = ready & ~later
        if done.any():
            self._judge(time)
            self._unread &= ~done
            self._has_read = True
        return np.asarray((plain | self._unread) & ~done)

    def _judge(self, time: float) -> None:
        before = self._keeper.pieces
        another_table = self._keeper.judge(self._survey, time, self._unread)
        self._moved |= (another_table and self._has_read) or bump.moved_as_one(before, self._keeper.pieces)
        self._arm_due = time + ARM_SECONDS if self._keeper.sees_arm else np.inf

    def _may_be_bumped(self, changed: Mask) -> bool:
        """A knock changes the picture from side to side, and leaves no piece where it was."""
        _, _, across, down = cv2.boundingRect(changed)
        if min(across / changed.shape[1], down / changed.shape[0]) < 0.3:
            return False
        return all(share(changed, outline(thing) / self._scale) for thing in self._survey.things)

    def _follow_bump(self) -> bool:
        keeper, small = self._keeper, self._small
        before = Change(keeper.clear, small).before
        pieces = stencil(small, (outline(piece.thing, 1.3) / self._scale for piece in keeper.pieces))
        matrix = bump.shift(before, small, ~pieces)
        if matrix is None or bump.distance(matrix, small) < 1.5:
            return False
        keeper.clear = bump.warped(before, matrix, small)
        enlarge = np.diag([self._scale, self._scale, 1.0])
        matrix = enlarge @ matrix @ np.linalg.inv(enlarge)
        keeper.follow(matrix)
        self._survey.follow(matrix)
        self.drift = matrix @ self.drift
        return True

    def _report(self, unsettled: Mask, areas: Areas) -> Report:
        pieces = self._keeper.pieces
        drawn = {name: np.array(polygon) * self.size for name, polygon in areas.items()}
        polygons = {name: project(self.drift, polygon) for name, polygon in drawn.items()}
        self._moved &= bool(areas)
        moved = self._moved or any(self._out_of_view(drawn[name], polygons[name]) for name in areas)
        laid, moving = {}, bool(unsettled.any())
        for name, lying in share_out(pieces, polygons).items():
            places = chain([polygons[name]], (outline(piece.thing, 0.8) for piece in lying))
            if moving and any(share(unsettled, place / self._scale) > 0.002 for place in places):
                laid[name] = Area(status=Status.COVERED)
            elif moved and not any(isinstance(piece.thing, SeenCard) for piece in lying):
                # The cards may only be out of sight, and an empty area would record them.
                laid[name] = Area(status=Status.LOST)
            else:
                laid[name] = Area(pieces=tuple(as_piece(piece, self._token_kind) for piece in lying))
        status = PictureStatus.MOVING if moving else PictureStatus.STEADY
        sighting = sighting_of(piece.thing for piece in pieces)
        return Report(status, Laid(areas=laid), sighting, self.size, moved=moved, pieces=tuple(pieces))

    def _out_of_view(self, drawn: Points, followed: Points) -> bool:
        """Whether following the camera has taken so much of an area out of the picture as to lose a card."""
        was, now = (np.maximum(-polygon, polygon - self.size).max() for polygon in (drawn, followed))
        return bool(now - max(was, 0) > self._survey.card * self._scale / 2)
