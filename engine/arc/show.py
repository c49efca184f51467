"""The view of an Incursion. Only `_secret` reads the written difficulty, and only for the Storyteller."""

from overhand.engine.arc import cycle, tray
from overhand.engine.arc.aftermath import reward_due, verdict_of
from overhand.engine.arc.deck import FACES
from overhand.engine.arc.offers import offers
from overhand.engine.arc.scoring import FULL_HAND, Consequence, Result, advised_consequence
from overhand.engine.arc.state import (
    LAST_PHASE,
    STORYTELLER,
    Action,
    Place,
    Psychonaut,
    State,
    Step,
    StoryElement,
)
from overhand.engine.arc.track import CARD_PRICE
from overhand.engine.arc.turns import names
from overhand.engine.game import Viewer
from overhand.engine.laid import Area, Kind, Laid
from overhand.engine.model import Model
from overhand.engine.terms import Term, added_up, total
from overhand.engine.view import AreaView, Light, Tally, View, shown

_TRACK = tuple(Place.of(phase) for phase in range(1, LAST_PHASE + 1))
_SHORT_ACTS = {place.act: place.act.removeprefix("The ") for place in _TRACK}
_STAND_INS = {face: str(card.but(stand_in=None)) for face, card in FACES.items() if card.stand_in}
_LIGHTS = {Result.FAILURE: Light.LOSS, Result.PROBLEMATIC: Light.TIE}


class Secret(Model):
    written: int
    # With the Storyteller's card and every adjustment, once that card is there.
    total: int | None
    advised: Consequence | None


class ArcBoard(Model):
    track: tuple[Place, ...]
    # Each act's name as it fits on the track.
    short_acts: dict[str, str]
    phase: int
    passed: tuple[int, ...]
    skips_next: bool
    card_price: int
    psychonauts: tuple[Psychonaut, ...]
    elements: tuple[StoryElement, ...]
    action: Action | None
    # Each side's total so far, as the parts that make it up.
    efforts: tuple[tuple[Term, ...], ...]
    # Pieces that an active player added too late.
    late: tuple[str, ...]
    upkeep: tuple[str, ...]
    secret: Secret | None
    # What each card of the stand-in pack stands for: "8H" is "scoundrel-3".
    stand_ins: dict[str, str]


def _secret(state: State, reading: tray.Reading | None) -> Secret | None:
    action, written = state.action, state.written
    if not (action and reading) or written is None:
        return None
    running = None
    if card := reading.storyteller_card:
        running = total(cycle.against(state, action, written, card)) - action.sides[0].foolish_optimism
    return Secret(
        written=written, total=running, advised=advised_consequence(written) if action.band else None
    )


def _declared(state: State, action: Action, seats: tuple[int, ...], area: Area) -> dict[str, object]:
    """The Vajra committed in an area. Minus takes it back from whoever committed last."""
    pledges = [pledge for pledge in action.pledges if pledge.seat in seats and pledge.vajra]
    declared = sum(pledge.vajra for pledge in pledges)
    if not pledges or state.step not in cycle.OPEN:
        return {}
    fewer = {"type": cycle.Commit.type, "seat": pledges[-1].seat, "vajra": pledges[-1].vajra - 1}
    return {"declared": declared, "when_fewer": fewer if len(area.live(Kind.TOKEN)) <= declared else None}


def _areas(state: State, action: Action, laid: Laid) -> tuple[AreaView, ...]:
    rows = [(tray.SIDES[index], side.seats) for index, side in enumerate(action.sides)]
    rows += [(tray.SUPPORT, action.supporters)] if action.supporters else []
    left, height = 0.22 if action.has_storyteller_card else 0, 1 / len(rows)
    areas = [
        shown(
            laid[area],
            id=area,
            label=f"{area.capitalize()}: {names(state, seats)}",
            box=(left, index * height, 1 - left, height),
            seat=seats[0] if len(seats) == 1 else None,
            **_declared(state, action, seats, laid[area]),
        )
        for index, (area, seats) in enumerate(rows)
    ]
    if action.has_storyteller_card:
        area, label = tray.STORYTELLER_CARD, "Storyteller's card"
        areas.append(
            shown(laid[area], id=area, label=label, box=(0, 0, left, 1), seat=STORYTELLER, expects=1)
        )
    return tuple(areas)


def _open_prompt(state: State, action: Action, reading: tray.Reading) -> str:
    if reading.blockers:
        return reading.blockers[0]
    if state.step == Step.COMMIT:
        return f"{names(state, action.active)}: lay cards and Vajra, and declare anything else."
    if action.has_storyteller_card and not reading.storyteller_card:
        return "The Storyteller turns one card face up."
    if reading.warnings:
        return reading.warnings[0]
    return (
        "Supporters may bolster. Then the Storyteller reveals."
        if action.supporters
        else "The Storyteller reveals."
    )


def _revealed_prompt(state: State, action: Action) -> str:
    for side in action.sides:
        if reward_due(side):
            return f"{names(state, side.seats)}: choose the reward for an Amazing Success."
    for side in action.sides:
        if level := verdict_of(side).consequence:
            seen = " It is conspicuous." if level == Consequence.UGLY else ""
            return f"{names(state, side.seats)}: absorb the damage, take it, or turn the failure round.{seen}"
    if any(verdict_of(side).result == Result.PROBLEMATIC and not side.bad_decision for side in action.sides):
        return "The Storyteller names a new challenge or drawback."
    return "Tell how it went, and move on."


def _prompt(state: State, reading: tray.Reading | None, opening: bool) -> str:
    if state.action and reading:
        return _open_prompt(state, state.action, reading)
    if state.action and state.step == Step.REVEAL:
        return _revealed_prompt(state, state.action)
    if state.step == Step.RESCUE:
        return f"Supporters may reinforce a shattered Aura for {state.settings.rescue_cost} Vajra."
    if state.step == Step.SEQUEL:
        return "Talk, plan and buy cards. There are no checks."
    if state.step == Step.OVER or not state.in_play:
        return "The Incursion is over." if state.in_play else "Every psychonaut is out."
    deal = f"Shuffle, and deal {FULL_HAND} cards each. " if opening else ""
    return f"{deal}The Storyteller sets an action. What a player can do in real life needs no check."


def _live_tally(
    state: State, action: Action, reading: tray.Reading, efforts: list[tuple[Term, ...]]
) -> Tally:
    reasons = [added_up(names(state, s.seats), terms) for s, terms in zip(action.sides, efforts, strict=True)]
    kind = action.band.label if action.band else "Opposed"
    reasons.append(f"{kind}; the consequence is {action.consequence.label}.")
    if card := reading.storyteller_card:
        reasons.append(f"The Storyteller's card is {card.label}.")
    totals = " against ".join(str(total(terms)) for terms in efforts)
    return Tally(
        headline=f"At least {totals}" if reading.to_confirm else f"Total {totals}",
        outcome="unsure" if reading.to_confirm else None,
        reasons=(*reasons, *dict.fromkeys(reading.blockers + reading.warnings)),
        to_confirm=tuple(reading.to_confirm),
    )


def _final_tally(state: State, action: Action) -> Tally:
    verdicts = [(names(state, side.seats), verdict_of(side)) for side in action.sides]
    return Tally(
        headline="; ".join(f"{who}: {verdict.result.headline}" for who, verdict in verdicts),
        outcome=verdicts[0][1].result,
        reasons=tuple(reason for _, verdict in verdicts for reason in verdict.reasons),
    )


def _lights(state: State, reading: tray.Reading | None) -> dict[int, Light]:
    lights, action = {}, state.action
    if state.step in (Step.SET, Step.BOLSTER):
        lights[STORYTELLER] = Light.WAITING
    for side in action.sides if action else ():
        light = Light.UNSURE if reading and reading.to_confirm else Light.ACTIVE
        for seat in side.seats:
            lights[seat] = _LIGHTS.get(side.verdict.result, Light.WIN) if side.verdict else light
    for seat in action.supporters if action and state.step in (Step.BOLSTER, Step.RESCUE) else ():
        lights[seat] = Light.WAITING
    return lights


def show(state: State, laid: Laid, viewer: Viewer) -> View[ArcBoard]:
    action, place = state.action, Place.of(state.phase)
    reading, tally, efforts = None, None, []
    if action and state.step in cycle.OPEN:
        reading = tray.read(state, action, laid)
        sides = range(len(action.sides))
        efforts = [tray.effort(state, action, reading, index).terms(state.settings) for index in sides]
        tally = _live_tally(state, action, reading, efforts)
    elif action:
        tally = _final_tally(state, action)
    opening = state.phase == 1 and state.step == Step.SET
    titles = {Step.SEQUEL: f"{place.act}, scene {place.scene}, Sequel", Step.OVER: "The end"}
    return View[ArcBoard](
        title=titles.get(state.step, str(place)),
        step=state.step,
        prompt=_prompt(state, reading, opening),
        cue=state.cue(_lights(state, reading), shuffle=opening),
        board=ArcBoard(
            track=_TRACK,
            short_acts=_SHORT_ACTS,
            phase=state.phase,
            passed=state.passed,
            skips_next=state.skip,
            card_price=CARD_PRICE,
            psychonauts=state.psychonauts,
            elements=state.elements,
            action=action,
            efforts=tuple(efforts),
            late=tuple(reading.late) if reading else (),
            upkeep=state.upkeep,
            secret=_secret(state, reading) if viewer == STORYTELLER else None,
            stand_ins=_STAND_INS,
        ),
        areas=_areas(state, action, laid) if action else (),
        tally=tally,
        offers=tuple(offers(state, reading, viewer)),
        over=state.step == Step.OVER,
    )
