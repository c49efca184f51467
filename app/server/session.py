"""The evening in progress: one game, one camera, and everyone who is told when either changes."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any, TypeAlias

from overhand.app.server.actions import Action, Correct, Submit
from overhand.app.server.codes import HOST, Who, still_holds
from overhand.app.server.screen import Framing, Playing, Polygon, Screen, Sight
from overhand.app.settings import Corners, SettingsFile, flipped
from overhand.engine.errors import BadInputError, StaleOfferError
from overhand.engine.game import Viewer, require
from overhand.engine.laid import Area, Laid, Status
from overhand.engine.referee import Referee
from overhand.engine.view import View
from overhand.vision.letters import Deck, deck_meaning
from overhand.vision.live import Camera, PictureStatus, Report, Stream, in_tray
from overhand.vision.live.reading import Recognising
from overhand.vision.taught.recogniser import taught_kind

PAGES = Path(__file__).parents[1] / "pages"
_REMEMBERED_ACTIONS = 1000

# Gets the shared display's view (None with no game) and whether the table is paused. It must not block.
Listener: TypeAlias = Callable[[View[Any] | None, bool], None]


class Session:
    """Any thread may call it. Every change is made inside `changing`."""

    def __init__(self, settings: SettingsFile, recogniser: Recognising) -> None:
        self.settings = settings
        self.camera = Camera(recogniser, self._on_report, taught_kind)
        self.listeners: list[Listener] = []
        # Further fields of `Screen`, by name. After one changes, call `refresh`.
        self.parts: dict[str, Callable[[Who], object]] = {}
        self.referee: Referee | None = None
        self.game_id = ""
        self.view: View[Any] | None = None
        self.paused = False
        self.trouble = ""
        self.areas: dict[str, Polygon] = {}
        self._said: tuple[str, ...] = ()
        self._last_seen = Laid()
        self._framing = 0
        self._done: deque[str] = deque(maxlen=_REMEMBERED_ACTIONS)
        # The last button that was pressed, by whom, and the state that it led to.
        self._last_tap: tuple[Viewer, Submit, object] | None = None
        self._lock = RLock()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Hold the table still; afterwards aim the camera at the areas in use, and tell everyone."""
        with self._lock:
            try:
                yield
            finally:
                self._aim()
                if self._look():
                    self._aim()
                for listener in self.listeners:
                    listener(self.view, self.paused)

    def refresh(self) -> None:
        with self.changing():
            pass

    def _on_report(self, _: Report) -> None:
        with self.changing():
            self._remember()

    def _remember(self) -> None:
        """Keep for the next evening what the camera has found out."""
        now, camera = self.settings.now, self.camera
        try:
            if (now.flipped, now.deck) != (camera.flipped, camera.deck):
                self.settings.change(flipped=camera.flipped, deck=camera.deck)
        except OSError as error:
            self.trouble = str(error)

    def as_shown(self, corners: Corners) -> Corners:
        """From the settings to the picture as it is shown, or back."""
        return flipped(corners) if self.camera.flipped else corners

    def place_key(self, area_id: str) -> str:
        if self.referee is None:
            raise BadInputError("Start a game before placing its areas.")
        return f"{self.referee.game.id}/{len(self.referee.seats)}/{area_id}"

    def _aim(self) -> None:
        settings = self.settings.now
        self.view = self.referee.view() if self.referee else None
        tray, places = self.as_shown(settings.tray), settings.places
        self.areas = {
            area.id: self.as_shown(own)
            if (own := places.get(self.place_key(area.id)))
            else in_tray(tray, area.box)
            for area in (self.view.areas if self.view else ())
        }
        self.camera.set_areas(self.areas)

    def _look(self) -> bool:
        """Hand the referee the camera's reading, if there is a new one."""
        report = self.camera.report
        seen, reframed = report.laid, report.framing > self._framing
        if self.camera.source is None and self._last_seen.areas:
            # A camera that is switched off has not seen the cards leave.
            seen = Laid(areas=dict.fromkeys(self.areas, Area(status=Status.LOST)))
        if self.referee is None or seen.areas.keys() != self.areas.keys():
            return False
        if reframed:
            self._framing = report.framing
            self.referee.reframe()
        elif seen == self._last_seen:
            return False
        self._last_seen = seen
        try:
            self.announce(self.referee.see(seen))
        except (OSError, BadInputError) as error:
            self._not_recorded(error)
        return True

    def _not_recorded(self, error: Exception) -> None:
        """The reading stays held, and the next change on the table tries again."""
        self.trouble = f"The cards were not recorded. {error}"

    def announce(self, lines: tuple[str, ...]) -> None:
        """Show what was just recorded, if anything was."""
        if lines:
            self._said, self.trouble = lines, ""

    def play(self, game_id: str, referee: Referee | None) -> None:
        with self.changing():
            self.game_id, self.referee, self.trouble = game_id, referee, ""
            self._said = referee.history(1) if referee else ()
            self._last_seen, self._last_tap = Laid(), None

    def act(self, who: Who, game_id: str, action_id: str, action: Action) -> None:
        """Carry out an action once, however often it is sent."""
        with self.changing():
            require(still_holds(who, self.settings.now), "That code no longer opens this table.")
            if self.referee is None or game_id != self.game_id:
                raise StaleOfferError("That game is no longer on the table.")
            # An offer that several people answer at once outlasts a tap, so it would take a second one.
            if action_id in self._done or self._last_tap == (who.seat, action, self.referee.state):
                return
            answered = self._deck_named_by(action)
            try:
                self.announce(action.carry_out(self.referee, who.seat, action_id))
            except OSError as error:
                if isinstance(action, Submit):
                    raise
                # The card was laid or corrected. What failed is a sweep that was waiting to be recorded.
                self._not_recorded(error)
            if answered:
                self.camera.answer_deck(answered)
                self._remember()
            self._done.append(action_id)
            self._last_tap = (who.seat, action, self.referee.state) if isinstance(action, Submit) else None

    def _deck_named_by(self, action: Action) -> Deck | None:
        """Saying what one V is answers for the others."""
        if not (isinstance(action, Correct) and action.face and self.view):
            return None
        letters = {piece.id: piece.letter for area in self.view.areas for piece in area.pieces}
        return deck_meaning(letter, action.face) if (letter := letters.get(action.piece)) else None

    def pause(self, paused: bool) -> None:
        with self.changing():
            self.paused = paused
            (self.camera.pause if paused else self.camera.resume)()

    @property
    def secret(self) -> bool:
        """The camera's picture would give something away."""
        view = self.view
        return bool(view and view.secret)

    def screen(self, who: Who) -> Screen | None:
        """None once their code has been revoked."""
        with self._lock:
            settings, report, source = self.settings.now, self.camera.report, self.camera.source
            if not still_holds(who, settings):
                return None
            framing = Framing(
                camera=source.label if source else None,
                turn=settings.turn,
                flipped=self.camera.flipped,
                flips_by_itself=settings.flips_by_itself,
                deck=self.camera.deck,
                certificate=source.refused if isinstance(source, Stream) else None,
                tray=self.camera.followed(self.as_shown(settings.tray)),
                areas={name: self.camera.followed(polygon) for name, polygon in self.areas.items()},
            )
            starting = report.status == PictureStatus.MOVING and report.size is None
            shown = {
                "role": who.role,
                "seat": who.seat,
                "paused": self.paused,
                "sight": Sight(
                    status=report.status, message=report.message, moved=report.moved, starting=starting
                ),
                "game": self._playing(self.referee, who) if self.referee else None,
                "trouble": self.trouble,
                "framing": framing if who == HOST else None,
            }
            return Screen.model_validate(shown | {name: part(who) for name, part in self.parts.items()})

    def _playing(self, referee: Referee, who: Who) -> Playing:
        return Playing(
            id=self.game_id,
            about=referee.game.about,
            has_page=(PAGES / "games" / f"{referee.game.id}.js").is_file(),
            names=tuple(seat.name for seat in referee.seats),
            view=referee.view(who.seat),
            said=self._said,
            history=referee.history(),
        )
