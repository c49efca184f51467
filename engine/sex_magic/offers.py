"""The buttons on offer at each step. Nothing is asked before a rule needs it."""

from collections.abc import Iterator
from typing import Any

from overhand.engine.cards import Suit
from overhand.engine.forms import amended, filled, form
from overhand.engine.game import offer
from overhand.engine.model import counted
from overhand.engine.sex_magic import resolution, scenes, shapers
from overhand.engine.sex_magic.contest import Outcome
from overhand.engine.sex_magic.sheet import Ability, Target, Trait
from overhand.engine.sex_magic.stages import Stage
from overhand.engine.sex_magic.state import State, Step
from overhand.engine.sex_magic.tray import Rows
from overhand.engine.view import Offer


def is_closed(state: State) -> bool:
    """After a loss the scene has no further Resolution."""
    return state.step == Step.RESOLUTION and state.play.lost


def _endings(state: State, outcome: Outcome | None) -> Iterator[Offer]:
    """One tap ends the scene, whichever of the stage's goals it met."""
    progress, abilities = state.progress[state.scene.spotlight], state.spotlight.under(Trait.PSYCHE)
    succeeded = state.play.succeeded or outcome == Outcome.WIN
    psychic = state.play.succeeded_awake or (outcome == Outcome.WIN and state.spotlight.awakened)
    finished = succeeded or state.play.lost or outcome == Outcome.LOSS
    common: dict[str, Any] = {"group": "end_scene", "records": True}
    if state.step == Step.EPILOGUE:
        yield offer(scenes.EndScene, "End the epilogue", {"story_goal": True}, prominence="primary", **common)
        yield offer(scenes.EndScene, "End scene: the epilogue is still to come", prominence="menu", **common)
        return
    ready = (finished and state.step == Step.RESOLUTION) or outcome in (Outcome.WIN, Outcome.LOSS)
    common["prominence"] = "primary" if ready else "secondary"
    yield offer(scenes.EndScene, "End scene", **common)
    if state.stage == Stage.NORMAL_LIFE and finished and not progress.story_goal:
        yield offer(
            scenes.EndScene, "End scene: it was on the personal theme", {"story_goal": True}, **common
        )
    wants_psyche = state.stage == Stage.THREAT or (state.stage == Stage.INITIATION and psychic)
    if wants_psyche and not progress.used_psyche:
        for ability in abilities:
            yield offer(scenes.EndScene, f"End scene: used {ability.label}", {"ability": ability}, **common)
    if state.stage == Stage.THREAT and not progress.story_goal:
        ask = abilities and not progress.used_psyche
        fields = (form(scenes.EndScene)["ability"].among(abilities),) if ask else ()
        label = "End scene: rid of the threats"
        yield offer(scenes.EndScene, label, {"story_goal": True}, fields=fields, **common)


def _recordings(state: State, rows: Rows) -> Iterator[Offer]:
    if rows.played < rows.difficulty and not is_closed(state):
        yield offer(
            resolution.Record,
            "That's all I have",
            {"short": True},
            records=True,
            hint="With too few cards, the Spotlight loses.",
            prominence="primary"
            if rows.swept
            else "secondary"
            if rows.played or state.play.cards_called
            else "menu",
        )
    label = f"Record the {rows.outcome}" if rows.outcome else "Score the cards as they lie"
    primary = rows.outcome == Outcome.TIE or (rows.outcome and state.step == Step.DEVELOPMENT)
    yield offer(resolution.Record, label, records=True, prominence="primary" if primary else "secondary")
    yield offer(
        resolution.Concede, "Concede", prominence="secondary" if rows.played else "menu", by_the_book=True
    )


def _resolution(state: State, rows: Rows) -> Iterator[Offer]:
    if not rows.played:
        prominence = "primary" if rows.difficulty and not state.play.cards_called else "secondary"
        yield offer(resolution.ThankYou, "Thank you", group="challenge", prominence=prominence)
        yield offer(resolution.DrawCards, "Draw cards", group="challenge", prominence=prominence)
    for suit in (None, *Suit):
        yield offer(
            resolution.DeclareTrump,
            f"{suit.symbol} {suit.word.capitalize()}" if suit else "No trump",
            {"suit": suit},
            hint=resolution.TOPICS[suit].capitalize() if suit else "",
            group="trump",
            selected=suit == state.play.trump,
        )
    if not rows.outcome:
        yield offer(resolution.LetTieStand, "Let the tie stand")
    if not rows.played:
        psyche = state.spotlight.psyche
        hint = f"Face {counted(psyche + 1, 'card')}, and draw {psyche} on a success."
        yield offer(resolution.PowerUp, "Power up", hint=hint, prominence="secondary" if psyche else "menu")


def _targets(state: State) -> Iterator[Offer]:
    seat, sheet = state.scene.spotlight, state.spotlight
    # Until the sheet has its Abilities, how many are held under Mind or Body is not known.
    known = [trait for trait in Trait if trait == Trait.PSYCHE or sheet.under(trait)]
    targets: list[Target] = [*Trait, *(ability for ability in Ability if ability.trait in known)]
    if sheet.mind is None or sheet.body is None or len(known) < len(Trait):
        yield offer(
            shapers.EditSheet,
            "Fill in Traits and Abilities",
            {"seat": seat},
            id=f"edit_sheet:{seat}:traits",
            fields=amended(shapers.EditSheet, mind=sheet.mind, body=sheet.body, abilities=sheet.abilities),
            prominence="primary",
        )
    for target in targets:
        cards, label = sheet.cards_for(target), sheet.describe(target)
        hint = f"{counted(cards, 'card')} to beat."
        if cards > 1:
            hint += f" You draw only one, so you need {cards - 1} in hand."
        yield offer(
            resolution.Develop, label, {"target": target}, hint=hint, group="develop", by_the_book=True
        )


def in_scene(state: State, rows: Rows | None) -> Iterator[Offer]:
    yield from _endings(state, rows.outcome if rows and not is_closed(state) else None)
    if rows:
        yield from _recordings(state, rows)
    if rows and not is_closed(state):
        yield from _resolution(state, rows)
    if state.step == Step.TARGET:
        yield from _targets(state)
    yield offer(resolution.SkipDevelopment, "Skip Development")
    if state.stage != Stage.EPILOGUE:
        ability, avatar = form(shapers.Awaken).values()
        fields = (ability.among(Trait.PSYCHE.abilities), avatar.starting(state.spotlight.avatar))
        yield offer(shapers.Awaken, "Awaken", fields=fields, by_the_book=True)
    for scene in state.scenes[state.scene_index + 1 :][:1]:
        name, likely = state.names[scene.spotlight], state.step == Step.RESOLUTION and state.play.results
        prominence = "primary" if likely else "secondary"
        yield offer(scenes.PassCards, f"These are {name}'s cards", prominence=prominence, records=True)
        if not (rows and rows.outcome):
            yield offer(scenes.SwapScenes, f"Let {name} go first")
    yield offer(scenes.DealAgain, "Deal the order again", prominence="menu")


def corrections(state: State) -> Iterator[Offer]:
    for seat, sheet in enumerate(state.sheets):
        menu: dict[str, Any] = {"given": {"seat": seat}, "prominence": "menu"}
        fields = amended(shapers.EditSheet, **{name: value for name, value in sheet if name != "developed"})
        yield offer(shapers.EditSheet, f"{sheet.name}'s sheet", fields=fields, group="sheets", **menu)
        fields, label = (
            filled(shapers.CorrectProgress, **dict(state.progress[seat])),
            f"Correct {sheet.name}'s progress",
        )
        yield offer(shapers.CorrectProgress, label, fields=fields, group="progress", **menu)
    stages = {stage: stage.label for stage in Stage if stage != state.stage}
    fields = (form(scenes.SetStage)["stage"].among(stages),)
    yield offer(scenes.SetStage, "Go to another stage", fields=fields, prominence="menu")
