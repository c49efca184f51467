"""Scores a round of a conflict: helping actions first, then the rest (MC-17 to MC-21)."""

from collections import Counter

from overhand.engine.mortal_coil.scoring import Effort, judge
from overhand.engine.mortal_coil.state import Action, Conflict, Score, State
from overhand.engine.terms import Term, added_up, total


def _terms(state: State, action: Action, help_given: int) -> tuple[Term, ...]:
    return Effort(
        faculty=action.faculty,
        aptitude=action.aptitude,
        action_tokens=action.tokens,
        power_tokens=action.power,
        passion_rating=action.passion,
        narrower=action.narrower,
        item=action.item,
        facts=sum(state.facts[index].modifier for index in action.facts),
        help=help_given,
        harm=action.harm,
    ).terms(state.settings)


def scores(state: State, conflict: Conflict) -> tuple[Score, ...]:
    live = {index: action for index, action in enumerate(conflict.actions) if not action.dropped}
    helped: Counter[int] = Counter()

    def score(index: int) -> Score:
        action, opposing = live[index], live[index].number
        if action.against is not None and action.against in live:
            opposing = total(_terms(state, live[action.against], helped[action.against]))
        terms = _terms(state, action, helped[index])
        verdict = None if opposing is None else judge(total(terms), opposing, state.settings)
        return Score(action=index, terms=terms, verdict=verdict)

    # Every helper is scored before any help is added, so their order cannot matter.
    helpers = [score(index) for index, action in live.items() if action.helps is not None]
    for it in helpers:
        if it.verdict and (target := live[it.action].helps) is not None:
            helped[target] += it.verdict.result.help_modifier
    return (*helpers, *(score(index) for index, action in live.items() if action.helps is None))


def explain(conflict: Conflict, score: Score) -> str:
    action = conflict.actions[score.action]
    line = f"{action.label}. {added_up('Total', score.terms)}"
    if score.verdict is None:
        return f"{line} Nothing opposes it."
    if action.helps is None:
        return f"{line} {score.verdict.reason}"
    helped = conflict.actions[action.helps].label
    return f"{line} {score.verdict.reason} That is {score.verdict.result.help_modifier:+} for {helped}."
