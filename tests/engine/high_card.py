"""A whole game in one file: lay a card, and the highest so far is remembered."""

from overhand.engine.game import Command, Event, Game, offer, require
from overhand.engine.model import Model
from overhand.engine.view import Cue, Light, View, shown


class Best(Model):
    players: int
    rank: int = 0


class Raised(Event[Best]):
    type = "raised"
    rank: int

    def apply(self, state):
        return state.but(rank=self.rank)


class Play(Command[Best]):
    type = "play"

    def decide(self, turn):
        require(is_ready(turn.laid), "Lay one card.")
        (card,) = turn.laid["middle"].cards[0].cards
        turn.use("middle")
        turn.add(Raised(rank=max(turn.state.rank, card.rank), text=f"{card.label} is played."))


def is_ready(laid):
    return [len(piece.cards) for piece in laid["middle"].cards] == [1]


class HighCard(Game[Best]):
    id = "high-card"
    title = "High Card"
    credit = "traditional"
    seats = range(1, 5)
    board_type = Best
    commands = {Play.type: Play}  # noqa: RUF012
    events = {Raised.type: Raised}  # noqa: RUF012

    def start(self, settings, seats):
        return Best(players=len(seats))

    def show(self, state, laid, viewer):
        ready = is_ready(laid)
        return View[Best](
            title=f"The best is {state.rank}",
            step="play",
            prompt="Lay a card.",
            cue=Cue(seats=(Light.ACTIVE,) * state.players),
            board=state,
            areas=(shown(laid["middle"], id="middle", label="Middle", box=(0, 0, 1, 1), expects=1),),
            offers=(offer(Play, "Play it", records=True),) if ready else (),
            holds=("middle",) if ready else (),
            when_cleared={"type": Play.type} if ready else None,
        )
