"""The buttons on offer outside the steps of a conflict."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from overhand.engine.errors import BrokenRuleError
from overhand.engine.forms import Field, filled, form
from overhand.engine.game import TABLE, Viewer, offer
from overhand.engine.model import counted
from overhand.engine.mortal_coil import campaign, life, magic
from overhand.engine.mortal_coil.conflict import StartConflict
from overhand.engine.mortal_coil.settings import StandIns, magic_rate
from overhand.engine.mortal_coil.sheet import FACULTY_COST, Faculty, Sheet, aptitude_cost, faculty_cost
from overhand.engine.mortal_coil.state import GM, State, Step
from overhand.engine.mortal_coil.turns import IN_SESSION
from overhand.engine.view import Offer


def _everyone(state: State) -> dict[int, str]:
    return {index: character.name for index, character in enumerate(state.characters)}


def _sessions(state: State) -> Iterator[Offer]:
    if state.step in (Step.SET_UP, Step.BETWEEN_SESSIONS):
        prominence = "secondary" if state.without_character or state.unwritten else "primary"
        yield offer(
            campaign.BeginSession, f"Begin session {state.session + 1}", seat=GM, prominence=prominence
        )
    if state.step == Step.BETWEEN_SESSIONS:
        yield offer(campaign.EndCampaign, "End the campaign", seat=GM, prominence="menu")
    if state.step != Step.PLAY:
        return
    if state.characters:
        rows = form(StartConflict)["goals"]
        character, goal = rows.fields
        fields = (rows.but(fields=(character.among(_everyone(state)), goal.starting(state.stakes))),)
        yield offer(StartConflict, "Start a conflict", fields=fields, hint=state.stakes, prominence="primary")
    if tired := {index: it.name for index, it in enumerate(state.characters) if it.action.spent}:
        who, tokens = form(life.Rest).values()
        yield offer(life.Rest, "Rest", fields=(who.among(tired), tokens), seat=GM)
    yield offer(campaign.EndSession, "End the session", seat=GM)


def _writing(state: State, viewer: Viewer) -> Iterator[Offer]:
    setting_up = state.step == Step.SET_UP
    fields = filled(campaign.WriteTheme, **dict(state.theme))
    yield offer(
        campaign.WriteTheme, "Theme document", fields=fields, prominence="secondary" if setting_up else "menu"
    )
    name, *rest = form(Sheet).values()
    for seat in state.without_character:
        if viewer in (TABLE, GM, seat):
            label = f"{state.names[seat]}'s character"
            yield offer(
                campaign.AddCharacter, label, {"seat": seat}, fields=(name, *rest), prominence="primary"
            )
    wanted = next(iter(state.unwritten), None)
    yield offer(
        campaign.AddCharacter,
        f"Write up {wanted}" if wanted else "Add a supporting character",
        {"seat": GM},
        fields=(name.starting(wanted), *rest),
        prominence="primary" if wanted and setting_up else "secondary" if wanted or setting_up else "menu",
    )


def _magic(state: State, seat: int) -> Iterator[Offer]:
    name, given = state.names[seat], {"seat": seat}
    common: dict[str, Any] = {"seat": seat, "group": f"magic-{seat}"}
    tokens, power = state.magic[seat].pool.available, magic.power_at(state, seat)
    with_power: list[Field] = [form(magic.Activate)["with_power"].starting(not tokens)] if power else []
    if state.step in IN_SESSION and (tokens or power):
        facts = {index: fact.text for index, fact in enumerate(state.facts)}
        which = [form(magic.Activate)["fact"].among(facts)] if facts else []
        yield offer(magic.Activate, f"{name} works magic", given, fields=(*which, *with_power), **common)
        fields = (form(magic.UseItem)["item"], form(magic.UseItem)["price"], *with_power)
        yield offer(magic.UseItem, f"{name} uses an item", given, fields=fields, prominence="menu", **common)
    if tokens:
        *wording, _, priced_by = form(magic.EstablishFact).values()
        others = {other: who for other, who in enumerate(state.names) if other != seat}
        asked = (*wording, priced_by.among(others))
        yield offer(
            magic.EstablishFact, f"{name} makes a new fact", given, fields=asked, prominence="menu", **common
        )
    if seat != GM and power >= (rate := magic_rate(state.settings)):
        label = f"{name} buys a magic token for {counted(rate, 'power token')}"
        yield offer(magic.BuyMagic, label, given, prominence="menu", **common)


def _advancement(state: State, index: int) -> Iterator[Offer]:
    who, given = state.characters[index], {"character": index}
    power = state.power_of(who)
    common: dict[str, Any] = {"seat": who.seat, "group": f"character-{index}", "prominence": "menu"}
    for it in who.sheet.aptitudes:
        with suppress(BrokenRuleError):
            if (cost := aptitude_cost(it.rating, it.rating + 1)) <= power:
                label = f"{who.name}: {it.name} to {it.rating + 1}, for {cost} power"
                yield offer(life.RaiseAptitude, label, given | {"aptitude": it.name}, **common)
    if power:
        fields = (form(life.RaiseAptitude)["aptitude"],)
        yield offer(
            life.RaiseAptitude, f"{who.name}: a new aptitude, for 1 power", given, fields=fields, **common
        )
    for faculty in Faculty if power >= FACULTY_COST else ():
        about = f"{faculty.label}, for {FACULTY_COST} power"
        if faculty in who.lowered:
            yield offer(
                life.RestoreFaculty, f"{who.name}: restore {about}", given | {"faculty": faculty}, **common
            )
        with suppress(BrokenRuleError):
            faculty_cost(who.sheet.level, faculty, who.sheet.rating(faculty), who.raised)
            yield offer(
                life.RaiseFaculty, f"{who.name}: raise {about}", given | {"faculty": faculty}, **common
            )


def _character(state: State, index: int, viewer: Viewer) -> Iterator[Offer]:
    who, given = state.characters[index], {"character": index}
    menu: dict[str, Any] = {"group": f"character-{index}", "prominence": "menu"}
    if state.step == Step.PLAY and who.action.available:
        yield offer(life.BeginDeed, f"{who.name} commits a token to a deed", given, seat=who.seat, **menu)
    elif state.step == Step.PLAY and state.power_of(who):
        label = f"{who.name} sacrifices a power token for a deed"
        yield offer(life.BeginDeed, label, given | {"with_power": True}, seat=who.seat, **menu)
    yield from _advancement(state, index)
    for faculty in dict.fromkeys(who.lowered):
        label = f"Take back a point of harm to {who.name}'s {faculty.label}"
        yield offer(life.RestoreFaculty, label, given | {"faculty": faculty, "free": True}, seat=GM, **menu)
    if viewer not in (TABLE, GM, who.seat):
        return
    if who.busy:
        yield offer(life.FinishDeed, f"{who.name}'s deed is done", given, group=f"character-{index}")
    yield offer(
        campaign.CorrectSheet, f"{who.name}'s sheet", given, fields=filled(Sheet, **dict(who.sheet)), **menu
    )
    fields = filled(
        campaign.CorrectPools,
        action_available=who.action.available,
        action_spent=who.action.spent,
        passion_available=who.passion.available,
        passion_spent=who.passion.spent,
        power=who.power,
    )
    yield offer(campaign.CorrectPools, f"Correct {who.name}'s pools", given, fields=fields, **menu)


def _table(state: State, viewer: Viewer) -> Iterator[Offer]:
    menu: dict[str, Any] = {"prominence": "menu"}
    if state.characters:
        character, *rest = form(life.Harm).values()
        prominence = "secondary" if state.step == Step.SCORE else "menu"
        fields = (character.among(_everyone(state)), *rest)
        yield offer(life.Harm, "Record harm", fields=fields, seat=GM, prominence=prominence)
    if state.characters and state.main_power:
        character, count = form(campaign.AwardPower).values()
        fields = (character.among(_everyone(state)), count.but(maximum=state.main_power))
        yield offer(campaign.AwardPower, "Award a power token", fields=fields)
    for index, fact in enumerate(state.facts):
        if fact.active:
            yield offer(magic.EndEffect, f"End: {fact.text}", {"fact": index}, group="facts")
        fields = filled(magic.CorrectFact, **{k: v for k, v in fact if k not in ("author", "active")})
        yield offer(
            magic.CorrectFact, f"Correct: {fact.text}", {"fact": index}, fields=fields, group="facts", **menu
        )
    for seat, name in enumerate(state.names):
        if viewer in (TABLE, GM, seat):
            pool = state.magic[seat].pool
            fields = filled(campaign.CorrectMagic, available=pool.available, spent=pool.spent)
            label, group = f"Correct {name}'s magic pool", f"magic-{seat}"
            yield offer(campaign.CorrectMagic, label, {"seat": seat}, fields=fields, group=group, **menu)
    fields = filled(campaign.CorrectPower, gm_power=state.gm_power, main_power=state.main_power)
    yield offer(campaign.CorrectPower, "Correct the power pools", fields=fields, seat=GM, **menu)
    fields = filled(StandIns, **{name: getattr(state.settings, name) for name in StandIns.model_fields})
    yield offer(campaign.ChangeStandIns, "Replace our stand-in rules", fields=fields, seat=GM, **menu)


def in_the_open(state: State, viewer: Viewer) -> Iterator[Offer]:
    yield from _sessions(state)
    yield from _writing(state, viewer)
    for seat in range(len(state.names)):
        yield from _magic(state, seat)
    for index in range(len(state.characters)):
        yield from _character(state, index, viewer)
    yield from _table(state, viewer)
