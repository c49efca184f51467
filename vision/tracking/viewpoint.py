"""Keep the table's scene in step with a picture that trembles, jumps, turns or is replaced."""

from collections.abc import Sequence
from enum import Enum, auto
from math import isclose

import numpy as np

from overhand.vision.geometry import Picture, Points
from overhand.vision.thresholds import THRESHOLDS
from overhand.vision.tracking.change import Change, thumbnail
from overhand.vision.tracking.masks import blank, count
from overhand.vision.tracking.reading import Reading
from overhand.vision.tracking.registration import Stabiliser, enlarged, moved_together, search, warped
from overhand.vision.tracking.scene import Scene
from overhand.vision.tracking.snapshot import Snapshot
from overhand.vision.tracking.things import Thing


class Move(Enum):
    DRIFT = auto()
    JUMP = auto()


class Viewpoint:
    def __init__(self, first: Picture) -> None:
        self._take(first)
        self.home: Scene | None = None  # the view that the areas were drawn on, once the camera has left it
        self.turn: Points = np.eye(3)  # by which the next frame is turned or flipped, in fractions of it
        self.move: Move | None = None  # how the scene was last moved, until the watcher has taken that in
        self.was_shaken = False  # since the table was last read at rest
        self._leave(None)

    @property
    def drift(self) -> Points:
        """From where the areas were drawn to where that is now, in fractions of the picture."""
        return (self.home or self.scene).plane.drift

    @property
    def shake(self) -> Points:
        """From the steadied picture to the camera's."""
        return enlarged(self.stabiliser.matrix, self.scale, self.scale)

    def _take(self, picture: Picture) -> None:
        self.picture, self.size = picture, (picture.shape[1], picture.shape[0])
        self.raw, self.scale = thumbnail(picture)

    def see(self, picture: Picture) -> None:
        size = self.size
        self._take(picture)
        if size != self.size or not np.array_equal(self.turn, np.eye(3)):
            self._reshape(self.home or self.scene)
        self.stabiliser.see(self.raw)
        self.was_shaken |= self.stabiliser.is_lost or self.stabiliser.distance > 0
        if self.stabiliser.distance > THRESHOLDS.tremble:
            self._follow(self.scene, self.stabiliser.matrix, self.move or Move.DRIFT)
        self.small: Picture = self.stabiliser.steadied(picture, self.raw)

    def search(self) -> bool:
        """Look for the table's grain anywhere in the picture, and follow it there."""
        scenes = self.home, self.scene if self.was_shaken else None
        return any(it and self._find(it, it.tracker.things) for it in scenes)

    def reconsider(self, reading: Reading, now: Snapshot, *, by_hand: bool) -> bool:
        """Whether a reading in which no piece lies as it did shows that the camera has moved."""
        scene, home = self.scene, self.home
        shown = [it.thing for it in scene.tracker.tracks if not (it.under or it.is_hidden)]
        if not by_hand and (knock := moved_together(shown, reading.things)) is not None:
            self._follow(scene, self.stabiliser.matrix @ enlarged(knock, 1 / self.scale, 1 / self.scale))
        elif home and home.is_shown(reading, now):
            self._follow(home, self.stabiliser.matrix)
        elif scene.is_another(reading, now):
            # A view that nobody has played on may be a virtual camera's placeholder, and is not missed.
            self._leave(home or (scene if scene.is_played_on else None))
        return self.move is not None

    def _reshape(self, scene: Scene) -> None:
        turn, self.turn = self.turn, np.eye(3)
        across, down = np.abs(turn[:2, :2]) @ scene.plane.size
        if not isclose(across / down, self.size[0] / self.size[1], rel_tol=0.02):
            # A phone was turned on its side, so only the table itself tells where it now is.
            if not self._find(scene):
                self._leave(scene)
            return
        matrix = np.diag([*self.size, 1]) @ turn @ np.linalg.inv(np.diag([*scene.plane.size, 1]))
        matrix = enlarged(matrix, 1 / scene.scale, 1 / self.scale)
        matrix[:2, 2] += (matrix[:2, :2].sum(axis=1) - 1) / 2  # a pixel's place is its middle
        drift, is_away = turn @ scene.plane.drift @ np.linalg.inv(turn), scene is self.home
        self._follow(scene, matrix)
        # The areas are turned with the picture.
        scene.plane.redraw(drift)
        scene.reread()
        if is_away:
            self._leave(scene)

    def _find(self, scene: Scene, ignoring: Sequence[Thing] = ()) -> bool:
        matrix = search(scene.settled, self.raw, ~(scene.stencil(ignoring, 1.3) | scene.occluded))
        if matrix is None:
            return False
        if scene is self.scene and scene.plane.size == self.size:
            # A repeating cloth fits itself a long way off, and what that brings into view explains nothing.
            shared = warped(~blank(self.raw), matrix, blank(self.raw))
            left = Change(warped(scene.settled, matrix, self.raw), self.raw)
            if count(left.plain) >= count(Change(scene.settled, self.small).plain & shared) / 2:
                return False
        self._follow(scene, matrix)
        return True

    def _follow(self, scene: Scene, matrix: Points, move: Move = Move.JUMP) -> None:
        scene.follow(matrix, self.raw, self.scale, self.size)
        self._enter(scene, None if scene is self.home else self.home, move)

    def _leave(self, home: Scene | None) -> None:
        self._enter(Scene(self.raw, self.scale, self.size), home, Move.JUMP)

    def _enter(self, scene: Scene, home: Scene | None, move: Move) -> None:
        self.scene, self.home, self.move = scene, home, move
        self.small, self.stabiliser = self.raw, Stabiliser(self.raw)
