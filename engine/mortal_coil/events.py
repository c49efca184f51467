"""What can happen in a campaign."""

from overhand.engine.game import Event
from overhand.engine.model import replaced
from overhand.engine.mortal_coil.pools import Magic
from overhand.engine.mortal_coil.settings import StandIns
from overhand.engine.mortal_coil.sheet import Character
from overhand.engine.mortal_coil.state import Allocation, Conflict, Fact, Score, State, Step, Theme


class ThemeWritten(Event[State]):
    type = "theme_written"
    theme: Theme

    def apply(self, state: State) -> State:
        return state.but(theme=self.theme)


class StandInsChanged(Event[State]):
    type = "stand_ins_changed"
    stand_ins: StandIns

    def apply(self, state: State) -> State:
        return state.but(settings=state.settings.but(**dict(self.stand_ins)))


class CharacterChanged(Event[State]):
    type = "character_changed"
    index: int
    character: Character

    def apply(self, state: State) -> State:
        return state.but(characters=replaced(state.characters, self.index, self.character))


class MagicChanged(Event[State]):
    type = "magic_changed"
    seat: int
    magic: Magic

    def apply(self, state: State) -> State:
        return state.but(magic=replaced(state.magic, self.seat, self.magic))


class PowerChanged(Event[State]):
    type = "power_changed"
    gm_power: int
    main_power: int

    def apply(self, state: State) -> State:
        return state.but(gm_power=self.gm_power, main_power=self.main_power)


class FactChanged(Event[State]):
    type = "fact_changed"
    index: int
    fact: Fact

    def apply(self, state: State) -> State:
        return state.but(facts=replaced(state.facts, self.index, self.fact))


class StakesSet(Event[State]):
    type = "stakes_set"
    stakes: str

    def apply(self, state: State) -> State:
        return state.but(stakes=self.stakes)


class SessionChanged(Event[State]):
    """A session begins or ends, or the campaign does."""

    type = "session_changed"
    heading = True
    session: int
    step: Step

    def apply(self, state: State) -> State:
        return state.but(session=self.session, step=self.step, stakes="")


class Allocated(Event[State]):
    type = "allocated"
    secret = True
    allocation: Allocation

    def apply(self, state: State) -> State:
        others = (it for it in state.allocations if it.character != self.allocation.character)
        return state.but(allocations=(*others, self.allocation))


class ActionScored(Event[State]):
    type = "action_scored"
    score: Score

    def apply(self, state: State) -> State:
        conflict = state.conflict
        return state.but(conflict=conflict and conflict.but(scores=(*conflict.scores, self.score)))


class ConflictChanged(Event[State]):
    type = "conflict_changed"
    conflict: Conflict | None
    step: Step

    @property
    def reveals(self) -> bool:
        parties = self.conflict.parties if self.conflict else ()
        return self.step == Step.REVEAL and not any(party.declared for party in parties)

    def apply(self, state: State) -> State:
        allocations = state.allocations if self.step == Step.ALLOCATE else ()
        return state.but(conflict=self.conflict, step=self.step, allocations=allocations)
