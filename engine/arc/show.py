"""The view of an Incursion."""

from overhand.engine.arc import columns, offers
from overhand.engine.arc.action import Action
from overhand.engine.arc.columns import DIFFICULTY
from overhand.engine.arc.deck import FACES
from overhand.engine.arc.judging import About, Charge, Reading, against, effort, read
from overhand.engine.arc.scoring import FULL_HAND, Consequence, Result, advised_consequence
from overhand.engine.arc.state import (
    STORYTELLER,
    TRACK,
    Outcome,
    Place,
    Psychonaut,
    State,
    Step,
    StoryElement,
)
from overhand.engine.core.commands import Viewer
from overhand.engine.core.model import Model
from overhand.engine.core.terms import Term, added_up, total
from overhand.engine.laid import Kind, Laid, Status
from overhand.engine.table.draft import Draft
from overhand.engine.view import Light, Tally, View, filled_in

_STAND_INS = {face: str(card.but(stand_in=None)) for face, card in FACES.items() if card.stand_in}
_LIGHTS = {Result.FAILURE: Light.LOSS, Result.PROBLEMATIC: Light.TIE}


class Secret(Model):
    written: int
    # With the Storyteller's card and every adjustment, once that card is there.
    total: int | None
    advised: Consequence | None


class ArcBoard(Model):
    track: tuple[Place, ...]
    phase: int
    passed: tuple[int, ...]
    skips_next: bool
    psychonauts: tuple[Psychonaut, ...]
    elements: tuple[StoryElement, ...]
    # Those whom a cracked Aura keeps out of this action.
    sitting_out: tuple[int, ...]
    # The open action: each side's total so far, its outcomes, and what recording it will cost.
    action: Action | None
    efforts: tuple[tuple[Term, ...], ...]
    outcomes: tuple[Outcome, ...]
    charges: tuple[Charge, ...]
    # Pieces that count for nothing.
    late: tuple[str, ...]
    warnings: tuple[str, ...]
    secret: Secret | None
    # The last action of this scene, until the next one begins.
    last: tuple[Outcome, ...]
    upkeep: tuple[str, ...]
    # What each card of the stand-in pack stands for: "8H" is "scoundrel-3".
    stand_ins: dict[str, str]


def _secret(reading: Reading) -> Secret | None:
    action, written, card = reading.action, reading.written, reading.drawn
    if written is None or action.revealed:
        return None
    running = total(against(reading, written, card)) - action.sides[0].foolish_optimism if card else None
    advised = advised_consequence(written) if written and action.has_difficulty else None
    return Secret(written=written, total=running, advised=advised)


def _between_actions(reading: Reading, laid: Laid) -> str:
    state = reading.state
    lying = [it for area in laid.areas.values() if area.status != Status.LOST for it in area.pieces]
    if state.step == Step.OVER or not state.in_play:
        return "The Incursion is over." if state.in_play else "Every psychonaut is out."
    if not state.has_action_left:
        return f"Talk it over. This is the last Sequel{', so no piece counts' if lying else ''}."
    if any(piece.used for piece in lying):
        return "Clear the tray for the next action."
    if state.step == Step.SEQUEL:
        return "Talk, plan and buy cards. Laying the next difficulty ends the Sequel."
    deal = f"Shuffle, and deal {FULL_HAND} cards each. " if state.phase == 1 else ""
    return f"{deal}The Storyteller lays a difficulty face down. Whoever acts lays cards in their column."


def _after_the_reveal(reading: Reading) -> str:
    for outcome in sorted(reading.outcomes, key=lambda it: it.verdict.result != Result.AMAZING):
        who, level = reading.state.named(outcome.seats), outcome.verdict.consequence
        if outcome.verdict.result == Result.AMAZING:
            return f"{who}: choose the reward for an Amazing Success."
        if level:
            seen = " It is conspicuous." if level == Consequence.UGLY and reading.action.consequence else ""
            push = f"{who}: push" if reading.action.opposed else "Push"
            return f"{push} Vajra forward to absorb damage, or turn the failure round.{seen}"
    tied = any(it.verdict.margin == 0 for it in reading.outcomes)
    return "The Storyteller names a new challenge or drawback." if tied else "Tell how it went."


def prompt(reading: Reading, laid: Laid) -> str:
    action = reading.action
    if not reading.is_open:
        return _between_actions(reading, laid)
    if reading.questions and reading.questions[0].about != About.DIFFICULTY:
        return reading.questions[0].words
    if reading.outcomes:
        return _after_the_reveal(reading) + (
            " Then sweep the tray." if laid.can_be_swept([*laid.areas]) else ""
        )
    if action.opposed:
        return "Each side lays Vajra and then cards in its columns. Tap a name to change its side."
    if not action.active:
        return "Whoever acts lays cards and Vajra side by side in their own column, or taps their name."
    if reading.step == Step.COMMIT:
        who = reading.state.named(action.active)
        return f"{who}: lay all you will. Then the Storyteller lays one card face up."
    alone = len(reading.columns) == len(action.active)
    verb = "turns the difficulty over" if laid[DIFFICULTY].live(Kind.BACK) else "shows the difficulty"
    return f"{'The' if alone else 'Supporters may add to their columns. Then the'} Storyteller {verb}."


def _tally(reading: Reading, efforts: tuple[tuple[Term, ...], ...]) -> Tally:
    action, remarks = reading.action, (*reading.warnings, *reading.notes)
    if reading.outcomes:
        sums = (reason for it in reading.outcomes for reason in it.verdict.reasons)
        told = (*sums, *(it.words for it in reading.charges), *remarks)
        return Tally(headline=reading.headline, outcome=reading.outcomes[0].verdict.result, reasons=told)
    sides = zip(action.sides, efforts, strict=True)
    reasons = [added_up(reading.state.named(side.seats) or "Total", terms) for side, terms in sides]
    reasons += [f"{action.band.label}."] if action.band else []
    reasons += [f"The consequence is {action.consequence.label}."] if action.consequence else []
    reasons += [f"The Storyteller's card is {reading.drawn.label}."] if reading.drawn else []
    totals = " against ".join(str(total(terms)) for terms in efforts)
    doubtful = tuple(piece for question in reading.questions for piece in question.doubtful)
    return Tally(
        headline=f"At least {totals}" if doubtful else f"Total {totals}",
        outcome="unsure" if doubtful else None,
        reasons=(*reasons, *remarks),
        to_confirm=doubtful,
    )


def _lights(reading: Reading) -> dict[int, Light]:
    if reading.outcomes:
        return {
            seat: _LIGHTS.get(it.verdict.result, Light.WIN) for it in reading.outcomes for seat in it.seats
        }
    waiting = {Step.SET: [STORYTELLER], Step.BOLSTER: [STORYTELLER, *reading.columns]}.get(reading.step, [])
    light = Light.UNSURE if any(it.doubtful for it in reading.questions) else Light.ACTIVE
    return dict.fromkeys(waiting, Light.WAITING) | dict.fromkeys(reading.action.active, light)


def _late(reading: Reading) -> tuple[str, ...]:
    """With counters that came after the reveal and absorb nothing."""
    absorbs = {it.seat: it.absorbs for it in reading.charges}
    spare = ((*it.late, *it.absorbing[absorbs.get(seat, 0) :]) for seat, it in reading.columns.items())
    return tuple(piece.id for pieces in spare for piece in pieces)


def show(state: State, draft: Draft, viewer: Viewer) -> View[ArcBoard]:
    reading = read(state, draft)
    state, action, place, is_open = (
        reading.state,
        reading.action,
        Place.of(reading.state.phase),
        reading.is_open,
    )
    efforts = tuple(effort(reading, it).terms(state.settings) for it in range(len(action.sides)) if is_open)
    recent = not is_open and (state.last_phase + 1) // 2 == (state.phase + 1) // 2
    return View[ArcBoard](
        title={Step.SEQUEL: place.sequel, Step.OVER: "The end"}.get(state.step, str(place)),
        step=reading.step,
        prompt=prompt(reading, draft.laid),
        cue=state.cue(_lights(reading), shuffle=state.phase == 1 and reading.step == Step.SET),
        board=ArcBoard(
            track=TRACK,
            phase=state.phase,
            passed=state.passed,
            skips_next=state.skip,
            psychonauts=state.psychonauts,
            elements=state.elements,
            sitting_out=tuple(who.seat for who in state.in_play if who not in state.may_act),
            action=action if is_open else None,
            efforts=efforts,
            outcomes=reading.outcomes,
            charges=reading.charges,
            late=_late(reading),
            warnings=(*reading.warnings, *reading.notes),
            secret=_secret(reading) if viewer == STORYTELLER else None,
            last=state.last if recent else (),
            upkeep=state.upkeep if recent else (),
            stand_ins=_STAND_INS,
        ),
        areas=filled_in(columns.layout(state), draft.laid),
        tally=_tally(reading, efforts) if is_open else None,
        verdict=state.call_of(reading.outcomes[0]) if reading.outcomes else None,
        spoken=reading.headline,
        offers=tuple(offers.on_screen(reading, viewer)),
        over=state.step == Step.OVER,
    )
