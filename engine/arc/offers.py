"""The buttons on offer at each step of the cycle."""

from collections.abc import Iterator
from typing import Any

from overhand.engine.arc import aftermath, cycle, track
from overhand.engine.arc.deck import FITS, VIRTUES, ActionType
from overhand.engine.arc.scoring import FULL_HAND, MOST_RISK, Consequence, Result
from overhand.engine.arc.state import LAST_PHASE, STORYTELLER, Action, Place, Side, State, Step
from overhand.engine.arc.tray import Reading
from overhand.engine.arc.turns import names
from overhand.engine.forms import amended, filled, form
from overhand.engine.game import TABLE, Viewer, offer
from overhand.engine.view import Offer

_LEVELS = {level: level.label for level in Consequence}


def _setting(state: State, viewer: Viewer) -> Iterator[Offer]:
    able = {who.seat: who.name for who in state.may_act}
    if able:
        private, ask = viewer == STORYTELLER, form(cycle.SetAction)
        active = ask["active"].among(able).starting(list(able) if len(able) == 1 else None)
        # No level is preselected: with the band it could give the difficulty away (ARC-12).
        fields = (
            active,
            ask["difficulty" if private else "band"].but(required=True),
            ask["consequence"].among(_LEVELS),
        )
        yield offer(cycle.SetAction, "Set the action", fields=fields, seat=STORYTELLER, prominence="primary")
        ask = form(cycle.SetOpposed)
        number = [ask["number"]] if private else []
        opposed = (
            active,
            ask["opposing"].among(able),
            *number,
            ask["gap"],
            ask["consequence"].among(_LEVELS),
        )
        yield offer(cycle.SetOpposed, "Set an opposed action", fields=opposed, seat=STORYTELLER)
    label = "Pass the phase without a check" if able else "End the Incursion"
    yield offer(track.PassPhase, label, seat=STORYTELLER, prominence="menu" if able else "primary")


def _declarations(action: Action, index: int) -> Iterator[Offer]:
    side = action.sides[index]
    for risk in range(MOST_RISK + 1):
        label = f"Risky Action +{risk}" if risk else "No risk"
        given = {"side": index, "risk": risk}
        yield offer(cycle.TakeRisk, label, given, group=f"risk-{index}", selected=risk == side.risky)
    if action.consequence != Consequence.APOCALYPTIC:
        yield offer(
            cycle.FoolishOptimism,
            "Foolish Optimism",
            {"side": index, "declared": not side.foolish_optimism},
            hint="Difficulty −1, consequence +1.",
            selected=side.foolish_optimism,
        )


def _rulings(state: State, side: Side, index: int, reading: Reading) -> Iterator[Offer]:
    for kind in ActionType:
        accepted = kind in side.accepted
        yield offer(
            cycle.AcceptType,
            kind.label,
            {"side": index, "kind": kind, "accepted": not accepted},
            hint=FITS[kind],
            seat=STORYTELLER,
            group=f"{'virtue' if kind in VIRTUES else 'method'}-{index}",
            selected=accepted,
        )
    for element in state.elements:
        applies = element.id in side.elements
        given = {"side": index, "element": element.id, "applies": not applies}
        label = f"{element.name} ({element.value:+})"
        yield offer(
            cycle.ApplyElement, label, given, seat=STORYTELLER, group=f"elements-{index}", selected=applies
        )
    doubled = {
        str(c): c.label for group in reading.groups_of(index) for c in group.cards if c.type in side.accepted
    }
    refused, penalty = filled(
        cycle.Rule, refused=[f for f in side.refused if f in doubled], penalty=side.penalty
    )
    fields = (refused.among(doubled), penalty) if doubled else (penalty,)
    label = f"Penalty or refused card for {names(state, side.seats)}"
    yield offer(cycle.Rule, label, {"side": index}, fields=fields, seat=STORYTELLER, prominence="menu")


def _pledges(state: State, action: Action, reading: Reading) -> Iterator[Offer]:
    for group in reading.groups:
        for who in map(state.at, group.seats):
            pledge, common = action.pledge(who.seat), {"seat": who.seat}
            closed = state.step == Step.BOLSTER and who.seat in action.active
            if not who.aura.in_play or (closed and not (reading.late or pledge.vajra)):
                continue
            if group.unclaimed and (share := min(pledge.vajra + group.unclaimed, who.vajra)) > pledge.vajra:
                label = f"{share} Vajra from {who.name}"
                yield offer(
                    cycle.Commit, label, common | {"vajra": share}, seat=who.seat, prominence="primary"
                )
            asked: dict[str, Any] = {"vajra": min(group.vajra[who.seat], who.vajra)}
            if state.step == Step.COMMIT or state.settings.support_magick:
                asked["bonus"] = pledge.bonus
            if len(group.seats) > 1:
                asked["cards"] = pledge.cards
            if not who.hand:
                asked["blind"] = pledge.blind
            vajra, *rest = amended(cycle.Commit, **asked)
            fields = (vajra.but(maximum=who.vajra), *rest)
            yield offer(
                cycle.Commit, f"{who.name} commits", common, fields=fields, seat=who.seat, group="commit"
            )


def _open(state: State, action: Action, reading: Reading, viewer: Viewer) -> Iterator[Offer]:
    committing = state.step == Step.COMMIT
    if committing and not any(it.unclaimed or it.uncounted for it in reading.groups[: len(action.sides)]):
        yield offer(cycle.CloseCommitment, "That is all we commit", prominence="primary", records=True)
    if (
        not committing
        and not reading.blockers
        and (reading.storyteller_card or not action.has_storyteller_card)
    ):
        on_paper = action.has_storyteller_card and state.written is None
        number = form(cycle.Reveal)["difficulty"].but(required=True, minimum=1 if action.band else 0)
        fields = (number,) if on_paper else ()
        yield offer(
            cycle.Reveal, "Reveal", fields=fields, seat=STORYTELLER, prominence="primary", records=True
        )
    if reading.late:
        yield offer(cycle.CloseCommitment, "Let the late play count", records=True)
    yield from _pledges(state, action, reading)
    for index, side in enumerate(action.sides):
        if committing and (viewer is TABLE or viewer in side.seats):
            yield from _declarations(action, index)
        yield from _rulings(state, side, index, reading)
    yield offer(cycle.BackOut, "Back out", prominence="secondary" if committing else "menu")


def _choices(state: State, action: Action) -> Iterator[Offer]:
    for who in state.in_play:
        verdict, given = aftermath.verdict_of(action.sides[action.side_of(who.seat)]), {"seat": who.seat}
        if verdict.consequence and who.seat in action.active:
            for vajra in range(min(verdict.consequence, who.vajra) + 1 if who.vajra else 0):
                yield offer(
                    aftermath.Absorb,
                    f"{who.name} absorbs {vajra}",
                    given | {"vajra": vajra},
                    hint=f"The Aura would be {who.aura.after(verdict.consequence, vajra)}.",
                    seat=who.seat,
                    group=f"absorb-{who.seat}",
                    selected=vajra == action.pledge(who.seat).absorbs,
                )
            hint = f"A Problematic Success, for a lasting penalty of {verdict.consequence}."
            yield offer(aftermath.BadDecision, f"{who.name}: Bad Decision", given, hint=hint, seat=who.seat)
        if verdict.result != Result.AMAZING:
            yield offer(
                aftermath.SacrificePlay,
                f"{who.name}: Sacrifice Play",
                given,
                hint=f"An Amazing Success, and {who.name} is out for the session.",
                seat=who.seat,
                prominence="secondary" if verdict.consequence else "menu",
            )


def _revealed(state: State, action: Action, viewer: Viewer) -> Iterator[Offer]:
    due = [index for index, side in enumerate(action.sides) if aftermath.reward_due(side)]
    for index in due:
        if viewer is TABLE or viewer in action.sides[index].seats:
            if aftermath.can_skip(state):
                yield offer(
                    aftermath.SkipNext, "Skip the next challenge", {"side": index}, prominence="primary"
                )
            fields = tuple(form(aftermath.GainElement).values())[1:]
            label = "Gain a Story Element"
            yield offer(aftermath.GainElement, label, {"side": index}, fields=fields, prominence="primary")
    if not due:
        results = {aftermath.verdict_of(side).result for side in action.sides if not side.bad_decision}
        failed, ask = Result.FAILURE in results, form(aftermath.Resolve)
        label = "Deal the Aura damage" if failed else "Move on"
        yield offer(aftermath.Resolve, label, seat=STORYTELLER, prominence="primary")
        if failed:
            fields = (ask["damage"].starting(False), ask["form"].but(required=True), ask["drawback"])
            yield offer(aftermath.Resolve, "Another consequence", fields=fields, seat=STORYTELLER).but(
                id="resolve:form"
            )
        if Result.PROBLEMATIC in results:
            fields = (ask["drawback"].but(required=True), ask["drawback_value"])
            yield offer(aftermath.Resolve, "Write a drawback", fields=fields, seat=STORYTELLER).but(
                id="resolve:drawback"
            )
    yield from _choices(state, action)


def _rescues(state: State, action: Action, viewer: Viewer) -> Iterator[Offer]:
    cost = state.settings.rescue_cost
    helpers = [who for who in state.in_play if who.seat in action.supporters]
    for who in state.shattered:
        for helper in helpers:
            if helper.vajra >= cost:
                given = {"seat": who.seat, "payments": [{"seat": helper.seat, "vajra": cost}]}
                label = f"{helper.name} rescues {who.name} for {cost} Vajra"
                alone = offer(aftermath.Rescue, label, given, seat=helper.seat, prominence="primary")
                yield alone.but(id=f"rescue:{who.seat}:{helper.seat}")
        if len(helpers) > 1 and (viewer is TABLE or viewer in action.supporters):
            rows = form(aftermath.Rescue)["payments"]
            payer = rows.fields[0].among({helper.seat: helper.name for helper in helpers})
            fields = (rows.but(required=True, fields=(payer, rows.fields[1])),)
            shared = offer(
                aftermath.Rescue, f"Share the cost of rescuing {who.name}", {"seat": who.seat}, fields=fields
            )
            yield shared.but(id=f"rescue:{who.seat}:shared")
        label = f"{who.name} is rescued by magick or an artifact"
        yield offer(aftermath.Rescue, label, {"seat": who.seat}, seat=STORYTELLER)
    yield offer(aftermath.LeaveShattered, "No rescue")


def _sequel(state: State) -> Iterator[Offer]:
    label = "End the Incursion" if state.phase == LAST_PHASE else "Next scene"
    yield offer(track.EndSequel, label, seat=STORYTELLER, prominence="primary")
    for who in state.in_play:
        if who.vajra >= track.CARD_PRICE and (who.hand or 0) < FULL_HAND:
            label = f"{who.name} buys a card for {track.CARD_PRICE} Vajra"
            yield offer(track.BuyCard, label, {"seat": who.seat}, seat=who.seat, group="buy")


def _corrections(state: State, viewer: Viewer) -> Iterator[Offer]:
    for who in state.psychonauts:
        if viewer in (TABLE, STORYTELLER, who.seat):
            values = {
                "name": who.name,
                "vajra": who.vajra,
                "aura": who.aura,
                "hand": who.hand,
                "notes": who.notes,
            }
            fields = amended(track.CorrectPsychonaut, **values)
            label = f"{who.name}'s record"
            yield offer(
                track.CorrectPsychonaut,
                label,
                {"seat": who.seat},
                fields=fields,
                prominence="menu",
                group="records",
            )
    menu: dict[str, Any] = {"seat": STORYTELLER, "prominence": "menu"}
    name, value, affects, ongoing = form(track.AddElement).values()
    fields = (name, value, affects.among({who.seat: who.name for who in state.psychonauts}), ongoing)
    yield offer(track.AddElement, "Add a Story Element", fields=fields, group="elements", **menu)
    for it in state.elements:
        fields = filled(track.CorrectElement, name=it.name, value=it.value, ongoing=it.ongoing)
        yield offer(
            track.CorrectElement,
            f"Correct {it.name}",
            {"element": it.id},
            fields=fields,
            group="elements",
            **menu,
        )
        yield offer(track.ClearElement, f"Clear {it.name}", {"element": it.id}, group="elements", **menu)
    if state.step in (Step.SET, Step.SEQUEL, Step.OVER):
        phases = {phase: str(Place.of(phase)) for phase in range(1, LAST_PHASE + 1)}
        yield offer(
            track.GoToPhase,
            "Go to another phase",
            fields=(form(track.GoToPhase)["phase"].among(phases),),
            **menu,
        )


def offers(state: State, reading: Reading | None, viewer: Viewer) -> Iterator[Offer]:
    if state.step == Step.SET:
        yield from _setting(state, viewer)
    elif state.step == Step.SEQUEL:
        yield from _sequel(state)
    elif state.action and reading:
        yield from _open(state, state.action, reading, viewer)
    elif state.action and state.step == Step.REVEAL:
        yield from _revealed(state, state.action, viewer)
    elif state.action:
        yield from _rescues(state, state.action, viewer)
    yield from _corrections(state, viewer)
