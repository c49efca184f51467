"""The commands that move the game from scene to scene and stage to stage (SM-11 to SM-16, SM-32 to SM-34)."""

from collections.abc import Sequence

from pydantic import Field

from overhand.engine.errors import RefusedError
from overhand.engine.game import TABLE, Command, Turn, require
from overhand.engine.laid import Laid
from overhand.engine.model import listed
from overhand.engine.sex_magic import events
from overhand.engine.sex_magic.order import Scene, pair_up, who_must_draw
from overhand.engine.sex_magic.resolution import (
    CONTESTED,
    Record,
    as_spotlight,
    at,
    leave_tie,
    skip_development,
)
from overhand.engine.sex_magic.sheet import Ability, Trait
from overhand.engine.sex_magic.stages import Stage
from overhand.engine.sex_magic.state import State, Step
from overhand.engine.sex_magic.tray import ORDER_CARDS, ROWS, order_areas, read_order, read_rows

IN_SCENE = (*CONTESTED, Step.TARGET, Step.EPILOGUE)


def _begin_scene(turn: Turn[State], index: int) -> None:
    state = turn.state
    scene = state.scenes[index]
    text = (
        f"Round {state.round}, scene {index + 1}: {state.sheets[scene.spotlight].name} has the spotlight "
        f"and {state.sheets[scene.challenger].name} challenges."
    )
    step = Step.EPILOGUE if state.stage == Stage.EPILOGUE else Step.RESOLUTION
    turn.add(events.SceneBegan(index=index, step=step, text=text))


def _set_order(turn: Turn[State], number: int, spotlights: Sequence[int], challengers: Sequence[int]) -> None:
    text = f"The spotlight order is {listed(turn.state.sheets[seat].name for seat in spotlights)}."
    scenes = pair_up(spotlights, challengers)
    turn.add(events.OrderSet(round=number, scenes=scenes, challengers=tuple(challengers), text=text))
    _begin_scene(turn, 0)


class StartRound(Command[State]):
    type = "start_round"

    def decide(self, turn: Turn[State]) -> None:
        state = turn.state
        require(not state.in_scene, "A round is already under way.")
        at(turn, Step.ORDER)
        cards, order = read_order(state, turn.laid)
        require(all(cards.piles), "Everyone needs two order cards.")
        if order is None:
            raise RefusedError("An unsure card could change the order: confirm it.")
        require(order.scenes, who_must_draw(state.names, order, ORDER_CARDS))
        if not cards.settled:
            turn.warn("Something is over the cards, so they may have changed.")
        turn.use(*order_areas(state))
        _set_order(turn, state.round + 1, order.left.seats, order.right.seats)


class SwapScenes(Command[State]):
    """Let the second Spotlight go first, so that nobody has two scenes running."""

    type = "swap_scenes"

    def decide(self, turn: Turn[State]) -> None:
        state = turn.state
        require(state.runs_on, "Nobody is about to have two scenes running.")
        first, second, *rest = (scene.spotlight for scene in state.scenes)
        _set_order(turn, state.round, [second, first, *rest], state.challengers)


class DealAgain(Command[State]):
    type = "deal_again"

    def decide(self, turn: Turn[State]) -> None:
        at(turn, *IN_SCENE)
        turn.warn("The round is not finished: its remaining scenes will be dropped.")
        turn.use(*ROWS)
        turn.add(events.RoundEnded(text="The table drops the round and deals again."))


def _begin_stage(turn: Turn[State], stage: Stage) -> None:
    turn.add(events.StageBegan(stage=stage, text=f"{stage.label}."))


def end_after_the_epilogues(turn: Turn[State]) -> bool:
    state = turn.state
    if ends := state.stage == Stage.EPILOGUE and state.stage_is_done and state.step != Step.OVER:
        turn.add(events.GameEnded(text="Every Shaper has had an epilogue. The game is over."))
    return ends


class EndScene(Command[State]):
    """Record whatever is complete, tick what the scene did for the stage's goal, and move on."""

    type = "end_scene"
    story_goal: bool = Field(default=False, title="Rid of the threats")
    ability: Ability | None = Field(default=None, title="Psyche Ability used")

    def decide(self, turn: Turn[State]) -> None:
        at(turn, *IN_SCENE)
        as_spotlight(turn)
        self._close_resolution(turn)
        self._tick(turn)
        state = turn.state
        finished = state.stage_is_done
        if end_after_the_epilogues(turn):
            return
        if finished:
            _begin_stage(turn, Stage(state.stage + 1))
        if state.scene_index + 1 == len(state.scenes) or (finished and turn.state.stage == Stage.EPILOGUE):
            turn.add(events.RoundEnded())
        else:
            _begin_scene(turn, state.scene_index + 1)

    def _close_resolution(self, turn: Turn[State]) -> None:
        state = turn.state
        if state.step in CONTESTED and not (state.play.lost and state.step == Step.RESOLUTION):
            rows = read_rows(state, turn.laid)
            if rows.difficulty == rows.played == rows.expected:
                Record().decide(turn)
            elif rows.played:
                turn.warn("The cards on the table are not complete, and will not be recorded.")
        if turn.state.step == Step.TIED:
            leave_tie(turn)
        elif turn.state.step in (Step.TARGET, Step.DEVELOPMENT):
            skip_development(turn)
        turn.use(*ROWS)

    def _tick(self, turn: Turn[State]) -> None:
        state = turn.state
        seat, name, play = state.scene.spotlight, state.spotlight.name, state.play
        if self.story_goal:
            require(state.stage not in (Stage.INITIATION, Stage.EXPLORATION), "This stage has no story goal.")
            if state.stage == Stage.NORMAL_LIFE and not (play.succeeded or play.lost):
                turn.warn("The goal needs a Resolution that was won or lost.")
        if self.ability:
            require(self.ability.trait == Trait.PSYCHE, f"{self.ability.label} is not a Psyche Ability.")
            if self.ability not in state.spotlight.abilities:
                turn.warn(f"{name} does not have {self.ability.label}.")
            if state.stage == Stage.INITIATION and not play.succeeded_awake:
                turn.warn("The goal needs a Resolution that succeeded after the awakening.")
        before = state.progress[seat]
        after = before.but(
            had_scene=True,
            story_goal=before.story_goal or self.story_goal,
            used_psyche=before.used_psyche or self.ability is not None,
        )
        met = after.meets_goal(state.stage, state.spotlight) and not (
            before.had_scene and state.meets_goal(seat)
        )
        used = f", having used {self.ability.label}" if self.ability else ""
        text = f"{name} ends the scene{used}." + (f" {name} has met this stage's goal." if met else "")
        turn.add(events.SceneEnded(seat=seat, progress=after, text=text))


class PassCards(Command[State]):
    """Nobody ended the scene, and the cards on the table are already the next one's."""

    type = "pass_cards"
    afterthought = True

    def decide(self, turn: Turn[State]) -> None:
        at(turn, *IN_SCENE)
        require(any(turn.laid[row].cards for row in ROWS), "There are no cards on the table.")
        without_them = Turn(turn.game, turn.state, TABLE, Laid())
        EndScene().decide(without_them)
        require(without_them.state.step == Step.RESOLUTION, "No other Resolution follows in this round.")
        for event in without_them.events:
            turn.add(event)


def reseat_round(turn: Turn[State]) -> None:
    """Whoever is absent loses their scene and hands on their challenges. Whoever is new plays last."""
    state, now = turn.state, turn.state.scene_index
    challengers = [
        seat for seat in dict.fromkeys((*state.challengers, *state.present)) if seat in state.present
    ]
    waiting = {it.spotlight: it.challenger for it in state.scenes[now:] if it.spotlight in state.present}
    waiting |= {seat: seat for seat in state.present if all(it.spotlight != seat for it in state.scenes)}
    scenes = list(state.scenes[:now])
    for spotlight, challenger in waiting.items():
        if challenger == spotlight or challenger not in state.present:
            duties = [*waiting.values(), *(it.challenger for it in scenes)]
            challenger = min((seat for seat in challengers if seat != spotlight), key=duties.count)
        scenes.append(Scene(spotlight=spotlight, challenger=challenger))
    if waiting and tuple(scenes) != state.scenes:
        turn.add(events.OrderSet(round=state.round, scenes=tuple(scenes), challengers=tuple(challengers)))
    if state.scene.spotlight not in state.present:
        turn.use(*ROWS)
        if waiting:
            _begin_scene(turn, now)
        else:
            turn.add(events.RoundEnded())


class SetStage(Command[State]):
    """A correction: go to another stage, with its goals unmet."""

    type = "set_stage"
    stage: Stage

    def decide(self, turn: Turn[State]) -> None:
        state = turn.state
        require(state.stage != self.stage, f"It is already {self.stage.label}.")
        turn.warn(f"Progress in {state.stage.label} will be dropped.")
        _begin_stage(turn, self.stage)
        if Stage.EPILOGUE in (state.stage, self.stage):
            turn.use(*ROWS)
            turn.add(events.RoundEnded())
