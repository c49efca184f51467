"""The buttons on offer during a conflict that was started by a command."""

from collections.abc import Iterator

from overhand.engine.forms import Field, filled, form
from overhand.engine.game import TABLE, Viewer, offer
from overhand.engine.laid import Laid
from overhand.engine.model import counted
from overhand.engine.mortal_coil import adjust, tray
from overhand.engine.mortal_coil import conflict as commands
from overhand.engine.mortal_coil.sheet import Character
from overhand.engine.mortal_coil.state import GM, Conflict, Party, State, Step
from overhand.engine.view import Offer


def _aptitudes(who: Character) -> dict[str, str]:
    return {aptitude.name: f"{aptitude.name} {aptitude.rating}" for aptitude in who.sheet.aptitudes}


def _passions(who: Character) -> dict[int, str]:
    return {index: f"{passion.label} ({passion.rating})" for index, passion in enumerate(who.sheet.passions)}


def _allocation_form(state: State, party: Party, start: object) -> tuple[Field]:
    who, rows = state.characters[party.character], form(commands.Allocate)["actions"]
    what, faculty, aptitude, tokens, power, passion = rows.fields
    fields = [
        what,
        faculty,
        aptitude.among(_aptitudes(who)),
        tokens.but(maximum=who.action.available + party.stake.tokens),
        power.but(maximum=state.power_of(who)),
    ]
    fields += [passion.among(_passions(who))] if who.passion.available else []
    return (rows.but(fields=tuple(fields)).starting(start),)


def _allocate(state: State, conflict: Conflict, viewer: Viewer) -> Iterator[Offer]:
    ready = all(state.is_ready(party) for party in conflict.parties)
    for party in conflict.parties:
        who, allocation = state.characters[party.character], state.allocation(party.character)
        if viewer == who.seat:
            yield offer(
                commands.Allocate,
                f"Change {who.name}'s actions" if allocation else f"Choose {who.name}'s actions",
                {"character": party.character},
                fields=_allocation_form(state, party, allocation.choices if allocation else ()),
                prominence="secondary" if allocation else "primary",
            )
    hint = "" if ready else "Whoever is not ready on a phone lifts a hand from their tokens."
    primary = ready or not state.allocations
    yield offer(commands.Reveal, "Reveal", hint=hint, prominence="primary" if primary else "secondary")
    outside = {
        index: name
        for index, name in state.cast.items()
        if not conflict.party(index) and viewer in (TABLE, GM, state.characters[index].seat)
    }
    character, goal = form(commands.JoinConflict).values()
    yield offer(commands.JoinConflict, "Join the conflict", fields=(character.among(outside), goal))


def _declarations(state: State, conflict: Conflict, laid: Laid) -> Iterator[Offer]:
    for party in conflict.parties:
        lying, given = tray.counts(laid, party.character), {"character": party.character}
        seen = [{"tokens": spot["action"], "power": spot["power"]} for spot in lying if spot.total()]
        label, fields = (
            f"Declare {state.characters[party.character].name}'s actions",
            _allocation_form(state, party, seen),
        )
        yield offer(commands.Allocate, label, given, fields=fields, prominence="primary")


def _opposition(state: State, conflict: Conflict, index: int) -> Iterator[Offer]:
    action, given, group = conflict.actions[index], {"action": index}, f"action-{index}"
    others = {
        i: it.label
        for i, it in enumerate(conflict.actions)
        if it.character != action.character and not it.dropped
    }
    # A dropped action is not among the choices, so it could not be unticked.
    opposed, helped = (it if it in others else None for it in (action.against, action.helps))
    against, number, helps = filled(adjust.Oppose, against=opposed, number=action.number, helps=helped)
    measured = action.number is not None or action.against in others
    yield offer(
        adjust.Oppose,
        f"What opposes {action.label}",
        given,
        fields=(against.among(others), number, helps.among(others)) if others else (number,),
        group=group,
        prominence="secondary" if measured else "primary",
    )
    facts = {
        i: f"{fact.text} ({fact.modifier:+})"
        for i, fact in enumerate(state.facts)
        if fact.modifier and (fact.active or i in action.facts)
    }
    narrower, item, chosen = filled(
        adjust.Modify, narrower=action.narrower, item=action.item, facts=action.facts
    )
    fields = (narrower, item, chosen.among(facts)) if facts else (narrower, item)
    yield offer(adjust.Modify, f"Modifiers for {action.label}", given, fields=fields, group=group)


def _new_action(who: Character) -> tuple[Field, Field, Field]:
    ask = form(adjust.Reallocate)
    return ask["what"], ask["faculty"], ask["aptitude"].among(_aptitudes(who))


def _boosts(state: State, conflict: Conflict, index: int) -> Iterator[Offer]:
    action, group = conflict.actions[index], f"action-{index}"
    who, ask = state.characters[action.character], form(adjust.Reallocate)
    own = {
        i: it.label
        for i, it in enumerate(conflict.actions)
        if it.character == action.character and i != index
    }
    target = [ask["target"].among(own)] if own else []
    yield offer(
        adjust.Reallocate,
        f"Reallocate from {action.label}",
        {"source": index},
        fields=(ask["tokens"].but(maximum=action.tokens), *target, *_new_action(who)),
        hint="One of the moved tokens is spent.",
        group=group,
    )
    yield offer(adjust.AddPower, f"Power token for {action.label}", {"action": index}, group=group)
    fields = (form(adjust.CallOnPassion)["passion"].among(_passions(who)),)
    yield offer(
        adjust.CallOnPassion, f"Passion for {action.label}", {"action": index}, fields=fields, group=group
    )


def _seen_moves(state: State, conflict: Conflict, laid: Laid) -> Iterator[Offer]:
    for party in conflict.parties:
        # After a reallocation by a tap, tokens that nobody moved would seem to have moved back.
        if not party.stake.reallocated and (shift := tray.shift(laid, conflict, party.character)):
            who = state.characters[party.character]
            what, faculty, aptitude = _new_action(who)
            yield offer(
                adjust.Reallocate,
                f"{who.name} moved {counted(shift.tokens, 'token')}: reallocate",
                shift._asdict(),
                fields=(what, faculty.but(required=True), aptitude) if shift.target is None else (),
                prominence="primary",
            )


def in_conflict(state: State, conflict: Conflict, laid: Laid, viewer: Viewer) -> Iterator[Offer]:
    if state.step == Step.ALLOCATE:
        yield from _allocate(state, conflict, viewer)
    elif state.step == Step.REVEAL:
        yield from _declarations(state, conflict, laid)
    elif state.step == Step.ADJUST:
        yield from _seen_moves(state, conflict, laid)
        yield offer(commands.ScoreRound, "Score the round", prominence="primary")
        for index, action in enumerate(conflict.actions):
            if not action.dropped:
                yield from _opposition(state, conflict, index)
                yield from _boosts(state, conflict, index)
    if state.step == Step.SCORE:
        yield offer(commands.EndConflict, "End the conflict", prominence="primary")
    else:
        yield offer(commands.EndConflict, "Abandon the conflict", prominence="menu")
    yield offer(commands.NextRound, "Another round")
    for party in conflict.parties:
        label = f"{state.characters[party.character].name} pays fatigue with a power token"
        yield offer(adjust.PayFatigue, label, {"character": party.character})
