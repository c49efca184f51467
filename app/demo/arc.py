"""Two scenes of the ARC Cycle: doubling, support, a late card, damage absorbed, a risk and the Sequels."""

from typing import NamedTuple

from overhand.app.demo.players import BLUE_CHIP, Players
from overhand.engine.arc.deck import ActionType
from overhand.engine.arc.game import Arc
from overhand.engine.arc.scoring import Consequence, band
from overhand.engine.arc.show import ArcBoard
from overhand.engine.arc.state import Action, Step
from overhand.engine.arc.tray import SIDES, STORYTELLER_CARD, SUPPORT
from overhand.engine.referee import Referee
from overhand.engine.view import View

ACTIVE = SIDES[0]


class Phase(NamedTuple):
    seat: int
    difficulty: int
    consequence: Consequence
    played: str
    doubled: ActionType
    drawn: str
    vajra: int = 0
    risk: int = 0
    support: str = ""
    late: str = ""


PHASES = (
    Phase(1, 4, Consequence.UGLY, "8H 6C", ActionType.SCOUNDREL, "5S", vajra=1, support="AD"),
    Phase(2, 7, Consequence.UGLY, "9S 4D", ActionType.HANDS, "7C", late="10H"),
    Phase(3, 9, Consequence.DISASTROUS, "10S 2H", ActionType.MIND, "8D", risk=2, support="3C"),
    Phase(1, 5, Consequence.MILD, "7D", ActionType.HERO, "4S", vajra=2, support="6H"),
)


def start() -> Referee:
    return Referee.start(Arc.id, ["Marisol", "Juniper", "Rook", "Tobias"])


def _lay_missing(players: Players, area: str, faces: str) -> bool:
    """One more of the cards that the script wants there, unless the visitor has laid as many."""
    lying = [card.face for card in players.lying_in(area)]
    missing = [face for face in faces.split() if face not in lying]
    if len(lying) >= len(faces.split()):
        return False
    players.lay((area, missing[0]), room=1 if area == STORYTELLER_CARD else 4)
    return True


def _commit(action: Action, phase: Phase, players: Players) -> float:
    side = action.sides[0]
    if _lay_missing(players, ACTIVE, phase.played):
        return 1
    if (vajra := phase.vajra - len(players.chips_in(ACTIVE))) > 0:
        players.put_forward({ACTIVE: vajra}, BLUE_CHIP)
    elif phase.doubled not in side.accepted:
        players.tap(f"accept_type:0:{phase.doubled}:accepted")
    elif side.risky != phase.risk:
        players.tap(f"take_risk:0:{phase.risk}")
    else:
        players.tap("close_commitment")
    return 2


def _bolster(view: View[ArcBoard], phase: Phase, players: Players) -> float:
    if view.board.late:
        late = [*players.lying_in(ACTIVE), *players.chips_in(ACTIVE)][-1]
        players.table.take(late.id)
        return 1
    drawn = players.lying_in(STORYTELLER_CARD)
    if not drawn and _lay_missing(players, ACTIVE, f"{phase.played} {phase.late}"):
        players.lay((STORYTELLER_CARD, phase.drawn))
        return 4
    if _lay_missing(players, STORYTELLER_CARD, phase.drawn) or _lay_missing(players, SUPPORT, phase.support):
        return 2
    players.tap("reveal", difficulty=phase.difficulty)
    return 6


def _choose(view: View[ArcBoard], action: Action, players: Players) -> float:
    offers, seat = {offer.id for offer in view.offers}, action.active[0]
    if "gain_element:0" in offers:
        players.tap("gain_element:0", name="A friend in the Bazaar", value=2)
    elif f"absorb:{seat}:1" in offers and not action.pledge(seat).absorbs:
        players.tap(f"absorb:{seat}:1")
    else:
        if "resolve:drawback" in offers:
            players.tap("resolve:drawback", drawback="The alarm is raised")
        else:
            players.tap("resolve")
        players.sweep()
    return 3


def move(view: View[ArcBoard], players: Players) -> float | None:
    """Make one move from wherever the game stands. Gives the seconds to linger, or None to start afresh."""
    if view.over or view.board.phase > len(PHASES):
        return None
    phase, action = PHASES[view.board.phase - 1], view.board.action
    if view.step == Step.SEQUEL:
        buying = f"buy_card:{phase.seat}"
        wanted = (
            any(it.id == buying for it in view.offers) and view.board.psychonauts[phase.seat - 1].vajra > 2
        )
        players.tap(buying if wanted else "end_sequel")
        return 3
    if action is None:
        if players.table.cards:
            players.sweep()
        else:
            announced = band(phase.difficulty)
            players.tap("set_action", active=[phase.seat], band=announced, consequence=phase.consequence)
        return 2
    if view.step == Step.COMMIT:
        return _commit(action, phase, players)
    if view.step == Step.BOLSTER:
        return _bolster(view, phase, players)
    if view.step == Step.RESCUE:
        players.tap("leave_shattered")
        return 2
    return _choose(view, action, players)
