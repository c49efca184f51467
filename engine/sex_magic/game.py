"""Sex/Magic behind the game interface (SM-1). Award cards pass unseen, so nothing offers one (SM-31)."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from pydantic import Field

from overhand.engine.game import Seat, Turn, Viewer, defined_in
from overhand.engine.laid import Laid
from overhand.engine.seating import SeatedGame
from overhand.engine.sex_magic import events, offers, resolution, scenes, shapers
from overhand.engine.sex_magic.order import PLAYERS
from overhand.engine.sex_magic.ranking import Gender
from overhand.engine.sex_magic.settings import Settings
from overhand.engine.sex_magic.sheet import Sheet
from overhand.engine.sex_magic.show import SexMagicBoard, show
from overhand.engine.sex_magic.stages import Progress
from overhand.engine.sex_magic.state import State
from overhand.engine.sex_magic.tray import order_areas
from overhand.engine.view import Offer, View


class Player(Seat):
    gender: Gender = Field(
        title="Card category",
        description="The Shaper's, not the player's. Female promotes Queens, and neither promotes Jacks.",
    )


class SexMagic(SeatedGame[State]):
    id = "sex-magic"
    title = "Sex/Magic"
    credit = "by Adam Dray"
    note = "A game for adults. Overhand only scores the cards and keeps the sheets."
    gist = "Each player in turn tries to beat a row of cards, pair by pair."
    seats = PLAYERS
    # The one category that promotes no card.
    plain_seat: ClassVar = {"gender": Gender.MALE}
    seat_type = Player
    settings_type = Settings
    board_type = SexMagicBoard
    commands = defined_in(scenes, resolution, shapers)
    events = defined_in(events)

    def start(self, settings: Settings, seats: Sequence[Player]) -> State:
        sheets = tuple(Sheet(name=seat.name, gender=seat.gender) for seat in seats)
        return State(
            settings=settings, seats=tuple(seats), sheets=sheets, progress=(Progress(),) * len(seats)
        )

    def show(self, state: State, laid: Laid, viewer: Viewer) -> View[SexMagicBoard]:
        return show(state, laid)

    def menu(self, state: State, laid: Laid, viewer: Viewer) -> Iterator[Offer]:
        yield from offers.corrections(state)
        yield from super().menu(state, laid, viewer)

    def follow(self, turn: Turn[State], before: State) -> None:
        seat, player = len(before.seats), turn.state.seats[-1]
        if seat < len(turn.state.seats):
            turn.add(events.SheetChanged(seat=seat, sheet=Sheet(**dict(player))))
            turn.add(events.ProgressCorrected(seat=seat, progress=Progress()))
        scenes.end_after_the_epilogues(turn)
        if turn.state.in_scene:
            scenes.reseat_round(turn)
        else:
            turn.use(*(area for area in order_areas(before) if area not in order_areas(turn.state)))
