"""What can happen in an Incursion."""

from overhand.engine.arc.state import Action, Psychonaut, State, Step, StoryElement
from overhand.engine.game import Event
from overhand.engine.model import replaced


class DifficultyWritten(Event[State]):
    type = "difficulty_written"
    secret = True
    difficulty: int | None

    def apply(self, state: State) -> State:
        return state.but(written=self.difficulty)


class ActionChanged(Event[State]):
    type = "action_changed"
    action: Action | None
    step: Step

    def apply(self, state: State) -> State:
        return state.but(
            action=self.action, step=self.step, upkeep=state.upkeep if self.step == Step.RESCUE else ()
        )


class Revealed(Event[State]):
    type = "revealed"
    action: Action

    @property
    def reveals(self) -> bool:
        return True

    def apply(self, state: State) -> State:
        return state.but(action=self.action, step=Step.REVEAL, written=None)


class PsychonautChanged(Event[State]):
    type = "psychonaut_changed"
    psychonaut: Psychonaut

    def apply(self, state: State) -> State:
        who = self.psychonaut
        return state.but(psychonauts=replaced(state.psychonauts, who.seat - 1, who)).renamed(
            who.seat, who.name
        )


class ElementWritten(Event[State]):
    type = "element_written"
    element: StoryElement

    def apply(self, state: State) -> State:
        elements = {element.id: element for element in (*state.elements, self.element)}
        return state.but(
            elements=tuple(elements.values()), elements_made=max(state.elements_made, self.element.id)
        )


class ElementCleared(Event[State]):
    type = "element_cleared"
    id: int

    def apply(self, state: State) -> State:
        return state.but(elements=tuple(element for element in state.elements if element.id != self.id))


class SkipEarned(Event[State]):
    type = "skip_earned"

    def apply(self, state: State) -> State:
        return state.but(skip=True)


class CycleResolved(Event[State]):
    type = "cycle_resolved"
    upkeep: tuple[str, ...]

    def apply(self, state: State) -> State:
        return state.but(step=Step.RESCUE, upkeep=self.upkeep)


class PhasePassed(Event[State]):
    type = "phase_passed"
    phase: int

    def apply(self, state: State) -> State:
        return state.but(phase=self.phase, passed=tuple(sorted({*state.passed, self.phase})), skip=False)


class TrackMoved(Event[State]):
    """A phase or a Sequel begins, or the Incursion ends."""

    type = "track_moved"
    heading = True
    phase: int
    step: Step

    def apply(self, state: State) -> State:
        return state.but(phase=self.phase, step=self.step, action=None, written=None)
