"""The commands that carry a conflict from its goals to its end (MC-16, MC-17, MC-24)."""

from collections.abc import Sequence

from pydantic import Field

from overhand.engine.cards import quoted
from overhand.engine.errors import RefusedError
from overhand.engine.game import Command, Turn, require
from overhand.engine.laid import Laid
from overhand.engine.model import Model, Text, counted, listed
from overhand.engine.mortal_coil import events, tally
from overhand.engine.mortal_coil.pools import Pool
from overhand.engine.mortal_coil.rounds import Round
from overhand.engine.mortal_coil.sheet import Character
from overhand.engine.mortal_coil.state import Action, Allocation, Choice, Conflict, Party, State, Step
from overhand.engine.mortal_coil.tray import rests_on_a_heap, spots
from overhand.engine.mortal_coil.turns import (
    IN_CONFLICT,
    as_gm,
    as_owner,
    at,
    change,
    change_conflict,
    change_round,
    character_at,
    check_power,
    conflict_at,
    sacrifice_power,
)

MOST_ACTIONS = 6
MOST_PARTIES = 12


class Goal(Model):
    character: int
    goal: Text = Field(default="", description="What they get by winning. Someone who only helps needs none.")


def _joined(state: State, conflict: Conflict, goals: Sequence[Goal]) -> tuple[Conflict, str]:
    lines = []
    for goal in goals:
        name = character_at(state, goal.character).name
        require(goal.character in state.cast, f"{name}'s player is not playing now.")
        require(not conflict.party(goal.character), f"{name} is already in the conflict.")
        require(len(conflict.parties) < MOST_PARTIES, f"A conflict has at most {MOST_PARTIES} characters.")
        conflict = conflict.but(parties=(*conflict.parties, Party(character=goal.character, goal=goal.goal)))
        lines.append(f"{name} ({goal.goal})" if goal.goal else name)
    return conflict, listed(lines)


class StartConflict(Command[State]):
    type = "start_conflict"
    goals: tuple[Goal, ...] = Field(min_length=1, max_length=MOST_PARTIES, title="Who takes part")

    def decide(self, turn: Turn[State]) -> None:
        at(turn, Step.PLAY)
        require(not turn.state.round.all_in, "End the conflict in the columns first.")
        if turn.state.round != Round():
            change_round(turn, Round(), "")
        conflict, who = _joined(turn.state, Conflict(parties=()), self.goals)
        turn.add(
            events.ConflictChanged(conflict=conflict, step=Step.ALLOCATE, text=f"A conflict begins: {who}.")
        )
        if turn.state.stakes:
            turn.add(events.StakesSet(stakes=""))


class JoinConflict(Goal, Command[State]):
    type = "join_conflict"
    simultaneous = True

    def decide(self, turn: Turn[State]) -> None:
        conflict, who = _joined(turn.state, conflict_at(turn, Step.ALLOCATE), [self])
        as_owner(turn, self.character, or_gm=True)
        change_conflict(turn, conflict, f"{who} joins the conflict.")


def action_from(who: Character, index: int, spot: int, choice: Choice) -> Action:
    aptitude = who.sheet.aptitude(choice.aptitude or "")
    if choice.aptitude and not aptitude:
        raise RefusedError(f"{who.name} has no aptitude called {quoted(choice.aptitude)}.")
    require(choice.tokens + choice.power, "Every action needs at least one token.")
    means = choice.faculty.label + (f" + {aptitude.name}" if aptitude else "")
    return Action(
        character=index,
        spot=spot,
        label=f"{who.name}: {choice.what} ({means})" if choice.what else f"{who.name}: {means}",
        faculty=who.faculty(choice.faculty),
        aptitude=aptitude.rating if aptitude else 0,
        tokens=choice.tokens,
        power=choice.power,
        passion=0 if choice.passion is None else who.passion_at(choice.passion).rating,
        harm=who.modifier,
    )


def _declare(turn: Turn[State], conflict: Conflict, party: Party, choices: Sequence[Choice]) -> None:
    """Put a character's actions in the open, and take the tokens for them."""
    index, who = party.character, turn.state.characters[party.character]
    actions = [action_from(who, index, spot, choice) for spot, choice in enumerate(choices)]
    stake, pool = party.stake.assign(who.action, sum(action.tokens for action in actions))
    passion = who.passion.spend(sum(choice.passion is not None for choice in choices), "passion")
    lines = [f"{action.label}, with {counted(action.tokens + action.power, 'token')}." for action in actions]
    lines += [f"{who.name} is all in."] if stake.all_in and not party.stake.all_in else []
    conflict = conflict.with_party(party.but(stake=stake, declared=True)).but(
        actions=(*conflict.actions, *actions)
    )
    change_conflict(turn, conflict, " ".join(lines) or f"{who.name} takes no action.")
    change(turn, index, who.but(action=pool, passion=passion))
    sacrifice_power(turn, index, sum(action.power for action in actions))


def move_on_when_all_declared(turn: Turn[State]) -> None:
    conflict = conflict_at(turn, Step.REVEAL)
    if all(party.declared or party.character not in turn.state.cast for party in conflict.parties):
        if len(conflict.actions) == len({action.character for action in conflict.actions}) == 2:
            conflict = conflict.with_action(0, against=1).with_action(1, against=0)
        turn.add(events.ConflictChanged(conflict=conflict, step=Step.ADJUST))


class Allocate(Command[State]):
    """Secret before the reveal. After it, this declares what lay under someone's hand."""

    type = "allocate"
    simultaneous = afterthought = True
    character: int
    actions: tuple[Choice, ...] = Field(max_length=MOST_ACTIONS)

    def decide(self, turn: Turn[State]) -> None:
        conflict = conflict_at(turn, Step.ALLOCATE, Step.REVEAL)
        state, who = turn.state, as_owner(turn, self.character)
        if (party := conflict.party(self.character)) is None:
            raise RefusedError(f"{who.name} is not in the conflict.")
        require(not party.declared, f"{who.name}'s actions are already shown.")
        if not self.actions and (who.action.available or party.stake.tokens):
            turn.warn("Everyone in a conflict picks at least one action.")
        if state.step == Step.REVEAL:
            if rests_on_a_heap(turn.laid, self.character, self.actions):
                turn.warn(f"{who.name}'s tokens lie on one another, so there may be more than were counted.")
            _declare(turn, conflict, party, self.actions)
            move_on_when_all_declared(turn)
            return
        # Tried on a copy: no count may move before the reveal.
        _declare(Turn(turn.game, state, turn.actor, Laid()), conflict, party, self.actions)
        # The GM's characters share the GM's pool, so their allocations must fit in it together.
        others = [it for it in state.allocations if it.character != self.character]
        for it in others:
            if (other := state.characters[it.character]).seat == who.seat:
                borrowed = max(sum(choice.power for choice in it.choices) - other.power, 0)
                state = state.but(gm_power=state.gm_power - borrowed)
        check_power(state, who, sum(choice.power for choice in self.actions))
        allocation = Allocation(character=self.character, choices=self.actions)
        turn.add(events.Allocated(allocation=allocation, text=f"{who.name} is ready."))


class Reveal(Command[State]):
    """Whoever has not allocated on a screen has tokens under a hand, and declares them next."""

    type = "reveal"

    def decide(self, turn: Turn[State]) -> None:
        conflict, state = conflict_at(turn, Step.ALLOCATE), turn.state
        as_gm(turn)
        turn.add(
            events.ConflictChanged(conflict=conflict, step=Step.REVEAL, text="Everyone shows their tokens.")
        )
        for party in conflict.parties:
            if allocation := state.allocation(party.character):
                _declare(turn, conflict_at(turn, Step.REVEAL), party, allocation.choices)
        move_on_when_all_declared(turn)


def _tire(turn: Turn[State], index: int, pool: Pool, cause: str) -> None:
    who = turn.state.characters[index]
    tired = pool.spent - who.action.spent
    if pool != who.action:
        text = f"{who.name} spends {counted(tired, 'action token')} {cause}." if tired else ""
        change(turn, index, who.but(action=pool), text)


class ScoreRound(Command[State]):
    type = "score"

    def decide(self, turn: Turn[State]) -> None:
        conflict = conflict_at(turn, Step.ADJUST)
        as_gm(turn)
        scores = tally.scores(turn.state, conflict)
        if unopposed := [conflict.actions[score.action].label for score in scores if not score.verdict]:
            turn.warn(f"With no opposing action or number, there is no result for {listed(unopposed)}.")
        pools = {}
        for party in conflict.parties:
            stake, pools[party.character] = party.stake.end_round(
                turn.state.characters[party.character].action
            )
            conflict = conflict.with_party(party.but(stake=stake))
        text = f"Round {conflict.round} is scored."
        turn.add(events.ConflictChanged(conflict=conflict, step=Step.SCORE, text=text))
        for score in scores:
            turn.add(events.ActionScored(score=score, text=tally.explain(conflict, score)))
        for index, pool in pools.items():
            _tire(turn, index, pool, "for reallocating")


class NextRound(Command[State]):
    type = "next_round"

    def decide(self, turn: Turn[State]) -> None:
        conflict = conflict_at(turn, Step.SCORE)
        as_gm(turn)
        parties = tuple(party.but(declared=False) for party in conflict.parties)
        fresh = Conflict(parties=parties, round=conflict.round + 1)
        text = f"The outcome is still open: round {fresh.round}."
        turn.add(events.ConflictChanged(conflict=fresh, step=Step.ALLOCATE, text=text))


class EndConflict(Command[State]):
    """Before a round is scored, this abandons the conflict. Fatigue is owed either way."""

    type = "end_conflict"

    def decide(self, turn: Turn[State]) -> None:
        conflict = conflict_at(turn, *IN_CONFLICT)
        as_gm(turn)
        text = "The conflict ends." if turn.state.step == Step.SCORE else "The conflict is abandoned."
        turn.use(*(area for party in conflict.parties for area in spots(party.character)))
        turn.add(events.ConflictChanged(conflict=None, step=Step.PLAY, text=text))
        for party in conflict.parties:
            pool = party.stake.end_conflict(turn.state.characters[party.character].action)
            _tire(
                turn, party.character, pool, "for going all in" if party.stake.all_in else "for reallocating"
            )
