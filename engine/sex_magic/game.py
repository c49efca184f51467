"""Sex/Magic behind the game interface."""

from collections.abc import Sequence

from pydantic import Field

from overhand.engine.game import Game, Seat, Viewer, defined_in
from overhand.engine.laid import Laid
from overhand.engine.sex_magic import events, resolution, scenes, shapers
from overhand.engine.sex_magic.order import PLAYERS
from overhand.engine.sex_magic.ranking import Gender
from overhand.engine.sex_magic.settings import Settings
from overhand.engine.sex_magic.sheet import Sheet
from overhand.engine.sex_magic.show import SexMagicBoard, show
from overhand.engine.sex_magic.stages import Progress
from overhand.engine.sex_magic.state import State
from overhand.engine.view import View


class Player(Seat):
    gender: Gender = Field(
        title="Card category",
        description="The Shaper's, not the player's. Female promotes Queens, and neither promotes Jacks.",
    )


class SexMagic(Game[State]):
    id = "sex-magic"
    title = "Sex/Magic"
    credit = "by Adam Dray"
    note = "A game for adults. Overhand only scores the cards and keeps the sheets."
    seats = PLAYERS
    seat_type = Player
    settings_type = Settings
    board_type = SexMagicBoard
    commands = defined_in(scenes, resolution, shapers)
    events = defined_in(events)

    def start(self, settings: Settings, seats: Sequence[Player]) -> State:
        sheets = tuple(Sheet(name=seat.name, gender=seat.gender) for seat in seats)
        return State(settings=settings, sheets=sheets, progress=(Progress(),) * len(seats))

    def show(self, state: State, laid: Laid, viewer: Viewer) -> View[SexMagicBoard]:
        return show(state, laid)
