"""The camera as the rest of the program sees it: a source, its threads and the latest report."""

import logging
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from overhand.engine.errors import BadInputError
from overhand.engine.laid import Area, Laid, Status
from overhand.vision.geometry import Picture, project
from overhand.vision.live.areas import Areas, Polygon, TokenKind, all_areas, checked, untaught_kind
from overhand.vision.live.capture import STARTING, Capture, Frame
from overhand.vision.live.check import Check, check_picture
from overhand.vision.live.reading import Recognising
from overhand.vision.live.report import PictureStatus, Report
from overhand.vision.live.sources import Source, Webcam
from overhand.vision.live.watcher import Watcher
from overhand.vision.sighting import Point

TURNS = {0: None, 90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}
WATCHDOG_SECONDS = 0.25
UNREADABLE = "The camera's picture could not be read."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Wishes:
    """What the camera has been told. A report made under other wishes is out of date."""

    areas: Areas
    source: Source | None = None
    degrees: int = 0
    paused: bool = False
    moves_accepted: int = 0
    rereads: int = 0


class Camera:
    """Any thread may call any method. `on_report` is called on the analysis thread, with no lock held."""

    def __init__(
        self,
        recogniser: Recognising,
        on_report: Callable[[Report], None] | None = None,
        token_kind: TokenKind = untaught_kind,
    ) -> None:
        self._recogniser, self._on_report, self._token_kind = recogniser, on_report, token_kind
        self._lock = threading.RLock()
        self._news = threading.Event()
        self._wishes = _Wishes({})
        self._report = Report()
        self._running = False
        self._capture: Capture | None = None
        self._analysis = threading.Thread(target=self._analyse, name="analysis", daemon=True)
        # Only the analysis thread writes these.
        self._watcher: Watcher | None = None
        self._watched = self._wishes
        self._frame: Frame | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        with self._lock:
            self._running = True
            self._recapture()
            self._analysis.start()

    def stop(self) -> None:
        with self._lock:
            self._running = False
            self._recapture()
        if self._capture:
            self._capture.join(1)
        if self._analysis.is_alive() and self._analysis is not threading.current_thread():
            # Not for ever: `on_report` may be waiting for a lock that the caller holds.
            self._analysis.join(3)

    @property
    def report(self) -> Report:
        return self._report

    @property
    def source(self) -> Source | None:
        return self._wishes.source

    def use(self, source: Source | None) -> None:
        if isinstance(source, Webcam):
            source.ask_permission()
        with self._lock:
            if source is not self._wishes.source:
                self._wishes = replace(self._wishes, source=source)
                self._recapture()

    def pause(self) -> None:
        self._set_paused(True)

    def resume(self) -> None:
        self._set_paused(False)

    def turn(self, degrees: int) -> None:
        if degrees not in TURNS:
            raise BadInputError("The picture can be turned by 0, 90, 180 or 270 degrees.")
        with self._lock:
            self._wishes = replace(self._wishes, degrees=degrees)

    def set_areas(self, areas: Mapping[str, Polygon]) -> None:
        wanted = {name: checked(polygon) for name, polygon in areas.items()}
        with self._lock:
            before, report = self._wishes.areas, self._report
            if wanted == before:
                return
            self._wishes = replace(self._wishes, areas=wanted)
            if self._wishes.source is not None:
                seeing = report.status in (PictureStatus.STEADY, PictureStatus.MOVING)
                new = Area(status=Status.COVERED if seeing else Status.LOST)
                laid = {
                    name: report.laid[name] if before.get(name) == wanted[name] else new for name in wanted
                }
                self._report = replace(report, laid=Laid(areas=laid))
        self._news.set()

    def accept_move(self) -> None:
        """Say that the areas are right for the picture as it is now."""
        with self._lock:
            self._wishes = replace(self._wishes, moves_accepted=self._wishes.moves_accepted + 1)
            self._report = replace(self._report, moved=False)

    def reread(self) -> None:
        """Read every piece again, since the recogniser would now give another."""
        with self._lock:
            self._wishes = replace(self._wishes, rereads=self._wishes.rereads + 1)
        self._news.set()

    def followed(self, polygon: Polygon) -> tuple[Point, ...]:
        """Where a polygon now lies, after the knocks that were followed since `accept_move`."""
        corners, watcher = np.array(checked(polygon)), self._watcher
        if watcher and self._watched.moves_accepted == self._wishes.moves_accepted:
            corners = project(watcher.drift, corners * watcher.size) / watcher.size
        return tuple((x, y) for x, y in corners.round(6).tolist())

    def preview(self, width: int = 960) -> bytes | None:
        """The newest frame as a JPEG."""
        picture = self.picture()
        if picture is None:
            return None
        if 0 < width < picture.shape[1]:
            size = width, max(picture.shape[0] * width // picture.shape[1], 1)
            picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()

    def check(self) -> Check:
        return check_picture(self.picture(), self._report.sighting)

    def picture(self) -> Picture | None:
        frame = self._capture.newest() if self._capture else None
        return _turned(frame.picture, self._wishes.degrees) if isinstance(frame, Frame) else None

    def _set_paused(self, paused: bool) -> None:
        with self._lock:
            if paused != self._wishes.paused:
                self._wishes = replace(self._wishes, paused=paused)
                self._recapture()

    def _recapture(self) -> None:
        wishes = self._wishes
        if self._capture:
            self._capture.stop()
        if self._running and wishes.source is not None and not wishes.paused:
            self._capture = Capture(wishes.source, self._news.set, after=self._capture)
        self._report = _without_picture(wishes, STARTING)
        self._news.set()

    def _analyse(self) -> None:
        told = None
        while self._running:
            self._news.wait(WATCHDOG_SECONDS)
            self._news.clear()
            with self._lock:
                wishes, capture = self._wishes, self._capture
            report = self._look(wishes, capture.newest() if capture else STARTING)
            with self._lock:
                if report and wishes is self._wishes:
                    self._report = report
                report = self._report
            if self._running and self._on_report and report != told:
                told = report
                try:
                    self._on_report(report)
                except Exception:
                    log.exception("A report from the camera could not be taken in")

    def _look(self, wishes: _Wishes, frame: Frame | str) -> Report | None:
        """None when there is nothing new to look at."""
        was, self._watched = self._watched, wishes
        if wishes.source is not was.source or wishes.degrees != was.degrees:
            self._watcher = None
        if self._watcher and wishes.moves_accepted != was.moves_accepted:
            self._watcher.accept_move()
        if self._watcher and wishes.rereads != was.rereads:
            self._watcher.reread()
        if isinstance(frame, str):
            self._frame = None
            if self._watcher:
                self._watcher.interrupt()
            return _without_picture(wishes, frame)
        if frame is self._frame and wishes is was:
            return None
        self._frame = frame
        picture = _turned(frame.picture, wishes.degrees)
        try:
            if self._watcher is None or self._watcher.size != picture.shape[1::-1]:
                self._watcher = Watcher(self._recogniser, picture, self._token_kind)
            return self._watcher.see(picture, frame.time, wishes.areas)
        except Exception:
            # One bad frame must not end the camera for the evening.
            log.exception(UNREADABLE)
            self._watcher = None
            return _without_picture(wishes, UNREADABLE)


def _turned(picture: Picture, degrees: int) -> Picture:
    turn = TURNS[degrees]
    return picture if turn is None else cv2.rotate(picture, turn)


def _without_picture(wishes: _Wishes, cause: str) -> Report:
    if wishes.source is None:
        return Report(paused=wishes.paused)
    lost = all_areas(wishes.areas, Status.LOST)
    if wishes.paused:
        return Report(laid=lost, paused=True)
    if cause == STARTING:
        return Report(PictureStatus.MOVING, all_areas(wishes.areas, Status.COVERED), message=cause)
    return Report(PictureStatus.CAMERA_LOST, lost, message=f"{cause} Trying again…")
