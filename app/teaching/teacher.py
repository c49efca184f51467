"""Takes the table's lessons, keeps them on the disk, and has the camera go by them."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from overhand.app.server.session import Session
from overhand.app.teaching.stored import load_lessons, save_lessons
from overhand.engine.cards import JOKER, quoted
from overhand.engine.errors import BadInputError, StaleOfferError
from overhand.engine.game import require
from overhand.engine.registry import GAMES
from overhand.engine.view import View
from overhand.vision.geometry import Picture
from overhand.vision.live.things import height
from overhand.vision.recognition.crops import Pyramid
from overhand.vision.sighting import Outlined, SeenToken
from overhand.vision.taught.faces import BACK, SMALLEST, face_picture
from overhand.vision.taught.kinds import token_picture
from overhand.vision.taught.lessons import Lessons
from overhand.vision.taught.recogniser import TaughtRecogniser


def id_of(picture: Picture) -> str:
    return sha256(picture.tobytes()).hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class Sample:
    """Something that lay on the table at the last look."""

    seen: Outlined | SeenToken
    picture: Picture


class Teacher:
    def __init__(self, session: Session, recogniser: TaughtRecogniser, data_dir: Path) -> None:
        self._session, self._recogniser, self._data_dir = session, recogniser, data_dir
        self.lessons = load_lessons(self._data_dir)
        self._samples: dict[str, Sample] = {}
        session.listeners.append(self._pass_on)
        session.refresh()

    @property
    def faces(self) -> tuple[str, ...]:
        """What a card can be taught as: a face of the game on the table or, with none, of any game."""
        referee = self._session.referee
        games = [referee.game] if referee and referee.game.faces else GAMES.values()
        return (*dict.fromkeys(face for game in games for face in game.faces), JOKER.value, BACK)

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of the game on the table. The same red chips may be something else in the next game."""
        referee = self._session.referee
        return referee.game.token_kinds if referee else ()

    def _pass_on(self, _view: View[Any] | None, _paused: bool) -> None:
        if self._recogniser.learn(
            self.lessons.faces, [it for it in self.lessons.kinds if it.name in self.kinds]
        ):
            self._session.camera.reread()

    def too_alike(self) -> list[tuple[str, str]]:
        return self._recogniser.kinds.too_alike()

    def look(self) -> list[Sample]:
        """What lies on the table now, row by row. Its pictures stay in memory until the next look."""
        require(not self._session.secret, "The picture is withheld until the reveal.")
        picture = self._session.camera.picture()
        if picture is None:
            raise BadInputError("There is no picture: choose a camera first.")
        sighting, pyramid = self._recogniser.teachable(picture), Pyramid(picture)
        samples = [Sample(card, face_picture(pyramid, card)) for card in (*sighting.cards, *sighting.backs)]
        samples += [Sample(token, token_picture(pyramid, token)) for token in sighting.tokens]
        self._samples = {id_of(sample.picture): sample for sample in _row_by_row(samples)}
        return list(self._samples.values())

    def teach(self, sample_id: str, name: str) -> None:
        sample = self._samples.get(sample_id)
        if sample is None:
            raise StaleOfferError("That is from an earlier look at the table: look again.")
        with self._session.changing():
            if isinstance(sample.seen, SeenToken):
                require(name in self.kinds, f"The game on the table has no token called {quoted(name)}.")
                self._keep(self.lessons.with_kind(name, sample.picture))
            else:
                require(name in self.faces, f"The game on the table has no card called {quoted(name)}.")
                require(
                    height(sample.seen) >= SMALLEST,
                    "That card is too small in the picture to be taught: bring the camera closer.",
                )
                self._keep(self.lessons.with_face(name, sample.picture))

    def forget(self, ids: set[str]) -> None:
        with self._session.changing():
            faces = [face for face in self.lessons.faces if id_of(face.picture) in ids]
            kinds = [kind for kind in self.lessons.kinds if kind.name in ids]
            self._keep(self.lessons.without(*faces, *kinds))

    def _keep(self, lessons: Lessons) -> None:
        save_lessons(self._data_dir, lessons)
        self.lessons = lessons


def _row_by_row(samples: list[Sample]) -> list[Sample]:
    rows: list[list[Sample]] = []
    for sample in sorted(samples, key=lambda it: it.seen.centre[1]):
        if not rows or sample.seen.centre[1] - rows[-1][0].seen.centre[1] > height(sample.seen) / 2:
            rows.append([])
        rows[-1].append(sample)
    return [sample for row in rows for sample in sorted(row, key=lambda it: it.seen.centre)]
