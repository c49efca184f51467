"""What the host decides at set-up: the game, the camera and who may join. All of it is remembered."""

from collections.abc import Sequence

from pydantic import JsonValue

from overhand.app.saves.shelf import SavedGame, Shelf
from overhand.app.server.codes import new_code
from overhand.app.server.session import Session
from overhand.app.settings import Corners, turned
from overhand.engine.errors import BadInputError, StaleOfferError
from overhand.engine.game import Viewer, require
from overhand.vision.letters import Deck
from overhand.vision.live import Certificate, Source, Stream, accepting, source_for, try_out


class Setup:
    def __init__(self, session: Session, shelf: Shelf) -> None:
        self.session, self.shelf, self.settings = session, shelf, session.settings
        self._saved: SavedGame | None = None

    def restore(self, source: Source | None = None) -> None:
        """Pick up where the last evening left off. A `source` stands in for the remembered camera."""
        remembered, troubles = self.settings.now, []
        self.session.camera.turn(remembered.turn)
        self.session.camera.flip(remembered.flipped, by_itself=remembered.flips_by_itself)
        self.session.camera.choose_deck(remembered.deck)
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
            self.session.camera.use(source and accepting(source, remembered.certificates))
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

    def choose_camera(self, address: str | None, certificate: Certificate | None = None) -> None:
        """Raises CameraError, and keeps the camera in use, unless the new one gives a picture."""
        camera, accepted = self.session.camera, self._accepted_with(certificate)
        source = None if address is None else accepting(source_for(address), accepted)
        same = bool(source and camera.source and source.address == camera.source.address)
        if source and not same:
            try_out(source)
        with self.session.changing():
            now = self.settings.now
            # What was noticed of one camera says nothing of the next.
            flipped = camera.flipped and (same or not now.flips_by_itself)
            self.settings.change(camera=source and source.address, certificates=accepted, flipped=flipped)
            camera.use(accepting(camera.source, accepted) if same and camera.source else source)
            camera.flip(flipped, by_itself=now.flips_by_itself)
            self.session.trouble = ""

    def _accepted_with(self, certificate: Certificate | None) -> dict[str, str]:
        return self.settings.now.certificates | (
            {certificate.host: certificate.fingerprint} if certificate else {}
        )

    def accept_certificate(self, certificate: Certificate) -> None:
        """For the camera in use, which is being tried again and again."""
        with self.session.changing():
            source = self.session.camera.source
            if not (isinstance(source, Stream) and source.refused == certificate):
                raise StaleOfferError("The camera no longer shows that certificate.")
            self.settings.change(certificates=self._accepted_with(certificate))
            accepting(source, self.settings.now.certificates)

    def turn_picture(self) -> None:
        with self.session.changing():
            now = self.settings.now
            turn: int = now.turn
            tray, places = now.tray, now.places
            # Through a flip, three quarters look like one.
            for _ in range(3 if self.session.camera.flipped else 1):
                turn, tray, places = turn + 90, turned(tray), {key: turned(it) for key, it in places.items()}
            self.settings.change(turn=turn % 360, tray=tray, places=places)
            self.session.camera.turn(self.settings.now.turn)

    def flip_picture(self, flipped: bool | None) -> None:
        """With None, the cards in the picture decide."""
        with self.session.changing():
            camera = self.session.camera
            self.settings.change(
                flipped=camera.flipped if flipped is None else flipped, flips_by_itself=flipped is None
            )
            camera.flip(self.settings.now.flipped, by_itself=flipped is None)

    def choose_deck(self, deck: Deck) -> None:
        with self.session.changing():
            self.settings.change(deck=deck)
            self.session.camera.choose_deck(deck)

    def _followed(self, corners: Corners) -> Corners:
        """Where they are in the picture now, if the camera has been knocked."""
        session = self.session
        a, b, c, d = (
            (min(max(x, 0), 1), min(max(y, 0), 1))
            for x, y in session.camera.followed(session.as_shown(corners))
        )
        return session.as_shown((a, b, c, d))

    def place(self, area: str | None, corners: Corners | None) -> None:
        """Move an area, or with None the tray. With no corners, an area goes back into the tray."""
        with self.session.changing():
            now, corners = self.settings.now, corners and self.session.as_shown(corners)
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
