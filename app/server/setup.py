"""What the host decides at set-up: the game, the camera and who may join. All of it is remembered."""

from collections.abc import Sequence

from pydantic import JsonValue

from overhand.app.saves.shelf import SavedGame, Shelf
from overhand.app.server.codes import new_code
from overhand.app.server.session import Session
from overhand.app.settings import Corners
from overhand.engine.errors import BadInputError
from overhand.engine.game import Viewer, require
from overhand.vision.live import Source, source_for


def _turned(corners: Corners) -> Corners:
    """The same patch of table after the picture is turned a quarter clockwise."""
    a, b, c, d = ((1 - y, x) for x, y in corners)
    return d, a, b, c


class Setup:
    def __init__(self, session: Session, shelf: Shelf) -> None:
        self.session, self.shelf, self.settings = session, shelf, session.settings
        self._saved: SavedGame | None = None

    def restore(self, source: Source | None = None) -> None:
        """Pick up where the last evening left off. A `source` stands in for the remembered camera."""
        remembered, troubles = self.settings.now, []
        self.session.camera.turn(remembered.turn)
        if not remembered.display_code:
            self.renew_code(None)
        try:
            if remembered.open_game:
                self.resume(remembered.open_game)
        except BadInputError as error:
            troubles.append(str(error))
            self.settings.change(open_game=None, seat_codes=())
        try:
            if source is None and remembered.camera:
                source = source_for(remembered.camera)
        except BadInputError as error:
            troubles.append(f"The last camera is not available. {error}")
        with self.session.changing():
            self.session.camera.use(source)
            self.session.trouble = " ".join(troubles)

    def close(self) -> None:
        with self.session.changing():
            self.session.play("", None)
            if self._saved:
                self._saved.close()
            self._saved = None

    def _put_on_table(self, saved: SavedGame, *, new: bool = False) -> None:
        seats, now = saved.referee.seats, self.settings.now
        # Seat 2 of another game is another person.
        same = not new and now.open_game == saved.id and len(now.seat_codes) == len(seats)
        try:
            self.settings.change(
                open_game=saved.id,
                seat_codes=now.seat_codes if same else [new_code() for _ in seats],
                players=now.players | {saved.referee.game.id: [s.model_dump(mode="json") for s in seats]},
            )
        except OSError:
            saved.close()
            raise
        before, self._saved = self._saved, saved
        self.session.play(saved.id, saved.referee)
        if before:
            before.close()

    def start(self, game: str, seats: Sequence[dict[str, JsonValue]], rules: dict[str, JsonValue]) -> None:
        with self.session.changing():
            saved = self.shelf.start(game, seats, rules)
            try:
                self._put_on_table(saved, new=True)
            except OSError:
                self.shelf.delete(saved.id)
                raise

    def resume(self, save_id: str) -> None:
        with self.session.changing():
            if save_id != self.session.game_id:
                self._put_on_table(self.shelf.open(save_id))

    def delete(self, save_id: str) -> None:
        with self.session.changing():
            if self.shelf.summary(save_id).id == self.session.game_id:
                self.settings.change(open_game=None, seat_codes=())
                self.close()
            self.shelf.delete(save_id)

    def choose_camera(self, address: str | None) -> None:
        source = None if address is None else source_for(address)
        with self.session.changing():
            self.settings.change(camera=source.address if source else None)
            self.session.camera.use(source)
            self.session.trouble = ""

    def turn_picture(self) -> None:
        with self.session.changing():
            now = self.settings.now
            places = {key: _turned(corners) for key, corners in now.places.items()}
            self.settings.change(turn=(now.turn + 90) % 360, tray=_turned(now.tray), places=places)
            self.session.camera.turn(self.settings.now.turn)

    def _followed(self, corners: Corners) -> Corners:
        """Where they are in the picture now, if the camera has been knocked."""
        a, b, c, d = (
            (min(max(x, 0), 1), min(max(y, 0), 1)) for x, y in self.session.camera.followed(corners)
        )
        return a, b, c, d

    def place(self, area: str | None, corners: Corners | None) -> None:
        """Move an area, or with None the tray. With no corners, an area goes back into the tray."""
        with self.session.changing():
            now = self.settings.now
            tray, places = (
                self._followed(now.tray),
                {key: self._followed(it) for key, it in now.places.items()},
            )
            if area is None:
                tray = corners or tray
            else:
                require(area in self.session.areas, "That area is no longer in use.")
                places.pop(self.session.place_key(area), None)
                places |= {self.session.place_key(area): corners} if corners else {}
            self.settings.change(tray=tray, places=places)
            self.session.camera.accept_move()

    def renew_code(self, seat: Viewer) -> None:
        """Revoke a seat's code, or with None the display's, and make another."""
        with self.session.changing():
            codes = list(self.settings.now.seat_codes)
            if seat is None:
                self.settings.change(display_code=new_code())
            else:
                require(seat in range(len(codes)), f"There is no seat {seat}.")
                codes[seat] = new_code()
                self.settings.change(seat_codes=codes)
