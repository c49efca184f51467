"""A session of Mortal Coil: magic, then a conflict with help, a reallocation and an all-in, then rest."""

from overhand.app.demo.players import Players
from overhand.engine.mortal_coil.game import MortalCoil
from overhand.engine.mortal_coil.show import MortalCoilBoard
from overhand.engine.mortal_coil.state import GM, Conflict, Step
from overhand.engine.mortal_coil.tray import spots
from overhand.engine.referee import Referee
from overhand.engine.view import View

_THEME = {
    "tone": "Quiet and uncanny",
    "setting": "A harbour town where the drowned still keep their appointments.",
    "situation": "The tide has not gone out for three days.",
}
_CHARACTERS = [
    (1, "Edda Marsh", (2, 2, 2, 4), {"Negotiator": 3, "Pilot": 2, "Medium": 2}, "duty", "Keep the light lit"),
    (2, "Finch", (2, 3, 3, 2), {"Forger": 3, "Gossip": 2, "Climber": 2}, "fear", "Deep water"),
    (GM, "The Ferryman", (2, 2, 3, 3), {"Haggler": 3, "Boatman": 4}, "hate", "An unpaid fare"),
]
_GOALS = ["Passage for the living", "", "Edda's name in his ledger"]
# For each character, its actions: what, faculty, aptitude and tokens. Edda goes all in.
_ACTIONS = [
    [("Talk him round", "will", "Negotiator", 5), ("Hold the boat", "force", "Pilot", 2)],
    [("Show a false ticket", "wits", "Forger", 3)],
    [("Name his price", "wits", "Haggler", 5)],
]
_TALK, _HOLD, _TICKET, _PRICE = range(4)
_OPPOSITION = {_TALK: {"against": _PRICE}, _HOLD: {"number": 4}, _TICKET: {"number": 6, "helps": _TALK}}


def start() -> Referee:
    referee = Referee.start(MortalCoil.id, ["Marisol", "Juniper", "Rook"])
    referee.submit({"type": "write_theme", **_THEME})
    for seat, name, faculties, aptitudes, kind, passion in _CHARACTERS:
        sheet = {
            "name": name,
            "level": "novice",
            **dict(zip(("force", "grace", "wits", "will"), faculties, strict=True)),
            "aptitudes": [{"name": aptitude, "rating": rating} for aptitude, rating in aptitudes.items()],
            "passions": [{"kind": kind, "description": passion, "rating": 5}],
        }
        referee.submit({"type": "add_character", "seat": seat, **sheet})
    referee.submit({"type": "begin_session"})
    return referee


def _between_conflicts(board: MortalCoilBoard, players: Players) -> float:
    if players.table.cards:
        players.sweep()
    elif not board.facts:
        fact = {"text": "The drowned must honour a ticket", "price": "They keep it", "priced_by": GM}
        players.tap("establish_fact:2", **fact)
    elif any(who.pools and who.pools.action.spent for who in board.characters):
        players.tap("rest")
        players.tap("end_session")
    elif not board.facts[0].active:
        players.tap("activate:2", fact=0)
    else:
        players.tap("start_conflict", goals=[{"character": n, "goal": goal} for n, goal in enumerate(_GOALS)])
    return 3.5


def _adjust(view: View[MortalCoilBoard], conflict: Conflict, players: Players) -> float:
    for index, opposition in _OPPOSITION.items():
        if view.offer(f"oppose:{index}").prominence == "primary":
            players.tap(f"oppose:{index}", **opposition)
            return 2.5
    moved = [it.id for it in view.offers if it.id.startswith("reallocate:") and not (it.group or it.fields)]
    talk, hold, _ = spots(0)
    if moved:
        players.tap(moved[0])
    elif not conflict.parties[0].stake.reallocated and len(players.chips_in(hold)) > 1:
        players.shift_chip(hold, talk)
    else:
        players.tap("score")
        return 8
    return 3.5


def move(view: View[MortalCoilBoard], players: Players) -> float | None:
    """Make one move from wherever the game stands. Gives the seconds to linger, or None to start afresh."""
    board = view.board
    if view.step == Step.PLAY:
        return _between_conflicts(board, players)
    if [it.character for it in board.standings] != list(range(len(_ACTIONS))):
        return None
    if view.step == Step.ALLOCATE:
        if players.table.cards:
            players.tap("reveal")
            return 3.5
        players.put_forward(
            {
                spot: tokens
                for character, actions in enumerate(_ACTIONS)
                for spot, (*_, tokens) in zip(spots(character), actions, strict=False)
            }
        )
        return 0.5
    if view.step == Step.REVEAL:
        character = next(it.character for it in board.standings if not it.ready)
        actions = [
            {"what": what, "faculty": faculty, "aptitude": aptitude, "tokens": len(players.chips_in(spot))}
            for spot, (what, faculty, aptitude, _) in zip(spots(character), _ACTIONS[character], strict=False)
        ]
        players.tap(f"allocate:{character}", actions=actions)
        return 2
    if view.step == Step.ADJUST and board.conflict:
        return _adjust(view, board.conflict, players)
    players.tap("end_conflict")
    return 2
