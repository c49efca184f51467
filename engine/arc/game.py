"""The ARC Cycle behind the game interface."""

from collections.abc import Sequence

from pydantic import Field

from overhand.engine.arc import aftermath, cycle, events, track
from overhand.engine.arc.deck import FACES, parse_void_card, split_void_names
from overhand.engine.arc.settings import Settings
from overhand.engine.arc.show import ArcBoard, show
from overhand.engine.arc.state import Psychonaut, State
from overhand.engine.arc.turns import Amount
from overhand.engine.game import Game, Seat, Viewer, defined_in
from overhand.engine.laid import Laid
from overhand.engine.view import View


class Player(Seat):
    vajra: Amount | None = Field(
        default=None, description="What this player has earned. Empty takes the table's setting."
    )


class Arc(Game[State]):
    id = "arc"
    title = "The ARC Cycle"
    credit = "from Blood Red Dreaming, on the Professor Harbinger site"
    note = "Play with the Deck of Void, or with our stand-in: one standard pack without Kings or jokers."
    seats = range(2, 9)
    lead = "Storyteller"
    seat_type = Player
    settings_type = Settings
    board_type = ArcBoard
    faces = tuple(FACES)
    token_kinds = ("vajra",)
    commands = defined_in(cycle, aftermath, track)
    events = defined_in(events)

    def start(self, settings: Settings, seats: Sequence[Player]) -> State:
        psychonauts = tuple(
            Psychonaut(
                seat=seat, name=it.name, vajra=settings.starting_vajra if it.vajra is None else it.vajra
            )
            for seat, it in enumerate(seats[1:], start=1)
        )
        return State(settings=settings, storyteller=seats[0].name, psychonauts=psychonauts)

    def show(self, state: State, laid: Laid, viewer: Viewer) -> View[ArcBoard]:
        return show(state, laid, viewer)

    def split_faces(self, text: str) -> list[str]:
        return split_void_names(text)

    def read_face(self, text: str) -> str:
        return str(parse_void_card(text))
