"""Which round each piece belongs to, and when a round is over. One follower serves every game.

A round is the table as it stood after its last laying. It closes when the table stays clear, or when a new
card lands in an area that the round's own cards have left.
"""

from dataclasses import replace

from overhand.engine.laid import Kind, Laid, Piece
from overhand.engine.table import closing, gaps
from overhand.engine.table.burial import in_play
from overhand.engine.table.round import Round, Why
from overhand.engine.table.run import Run
from overhand.engine.table.sight import Expected, Sight
from overhand.engine.table.table import Rules, Table


def wait(table: Table, rules: Rules, at: float | None) -> None:
    """Let the time until a reading pass."""
    table.pace = table.pace.at(at, steady=table.sight.is_steady, whole=table.run(rules).is_quiet)
    if table.pace.is_timed and not table.gap:
        _follow(table, rules)


def see(table: Table, rules: Rules, seen: Laid) -> None:
    boxes = {name: area.box for name, area in rules.layout.items()}
    if table.boxes not in (None, boxes):
        table.reframe()
    table.boxes, before, active = boxes, table.sight, table.behind or table.round
    areas = {
        name: area.but(pieces=_doubted(table, in_play(table, rules, name, area)))
        for name, area in seen.areas.items()
        if name in rules.layout
    }
    if not (areas and gaps.can_compare(table, areas)):
        table.sight = replace(before, statuses={name: area.status for name, area in areas.items()})
        return
    expected = active.expected(before, table.run(rules, active), table.piles)
    table.sight = before.after(areas, expected, table.name)
    if table.sight.whereabouts != before.whereabouts:
        table.pace = table.pace.changed()
        if table.behind:
            closing.close(table, rules)
    _sort_arrivals(table, rules, before, expected)
    gaps.pick_up(table, rules, before, areas)
    _follow(table, rules)


def _doubted(table: Table, pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
    """From above, a neat stack is just like one token, so a table that stacks is asked about a lone one."""
    tokens = [it for it in pieces if it.kind == Kind.TOKEN]
    return tuple(it.but(sure=False) if table.stacking and tokens == [it] else it for it in pieces)


def _sort_arrivals(table: Table, rules: Rules, before: Sight, expected: Expected) -> None:
    """Each was put back, has joined a pile, or waits to be taken into a round."""
    round_, lying = table.round, table.sight.lying
    arrived = [key for key in lying if key not in before.lying]
    round_ = round_.with_back(arrived, table.sight)
    if back := [key for key in arrived if key in round_.draft.taken_back]:
        round_ = round_.confirmed(round_.draft.put_back(back))
    new = [key for key in arrived if key not in round_.draft.pieces]
    piled = {key for key in new if expected.is_discarded(lying[key])}
    if piled and (buried := round_.found - lying.keys()) and rules.judge(round_.draft.without(buried)).call:
        rivals = (*round_.rivals, round_.draft)
        round_ = replace(
            round_, draft=round_.draft.without(buried), rivals=rivals, found=round_.found - buried
        )
    table.piles, table.strangers = (table.piles | piled) & set(lying), table.strangers & set(lying)
    waiting = (key for key in (*round_.waiting, *new) if key in lying and key not in piled)
    table.round = replace(round_, waiting=tuple(waiting))


def _follow(table: Table, rules: Rules) -> None:
    if table.behind:
        return
    if turned := table.round.turned(table.sight):
        table.round, table.pace = table.round.confirmed(table.round.draft.then(turned)), table.pace.laid()
        if table.run(rules).is_slight:
            table.take(rules)
    table.round = table.round.reread(table.run(rules), has_verdict=table.judged(rules).call is not None)
    run, due = table.run(rules), table.due
    if _was_next_deal(table, rules, run):
        pass
    elif table.judged(rules).is_round:
        table.last = table.last and replace(table.last, corrected=None)
        _follow_round(table, rules, run)
    elif run.gone or run.moved or run.new:
        _follow_deal(table, run)
    # A token that still waits came before its area was seen, so it is not late.
    waiting = (it.area for key, it in run.new.items() if it.is_token and key in table.round.waiting)
    table.round = replace(table.round, draft=table.round.draft.seen_but({*table.sight.covered, *waiting}))
    if run.new and table.due is due:
        closing.look_back(table, rules)
    closing.doubt_last(table)


def _was_next_deal(table: Table, rules: Rules, run: Run) -> bool:
    """Swaps that passed for corrections have by now replaced every card."""
    before = table.round.before_swap
    if not before or before.cards.keys() & table.sight.lying.keys():
        return False
    since = table.round.draft.without(before.pieces).whole
    is_dealt = run.new_cards or (since.cards.keys() <= run.lying.keys() and rules.judge(since).call)
    return bool(is_dealt) and closing.close_before_swap(table, rules)


def _follow_deal(table: Table, run: Run) -> None:
    """With no round to lose, the draft is simply the table."""
    round_ = replace(table.round.taking(run), lifted=frozenset()).live()
    taps = round_.draft.edited(lambda step: step if step.tap else None)
    table.round, table.pace = round_ if round_.draft.pieces else Round(taps), table.pace.laid()


def _follow_round(table: Table, rules: Rules, run: Run) -> None:
    round_, pace = table.round, table.pace
    calls = (rules.judge(it).call for it in (round_.draft, *round_.rivals))
    shown = next(filter(None, calls), None) if pace.was_shown else None
    if round_.why == Why.UNDONE and all(run.keeps(it.area) for it in run.lying.values()):
        if run.new:
            closing.close(table, rules)
    elif round_.is_over(run, shown):
        closing.close_for_new_deal(table, rules)
    elif run.is_laying:
        table.round = round_.going_on(run, rules.judge)
        table.pace = pace if rules.judge(round_.draft).agrees_with(table.judged(rules)) else pace.laid()
    elif run.moved and run.is_quiet and not run.new:
        before = round_.before_move or (round_.draft if pace.is_timed else None)
        table.round = replace(round_.taking(run), before_move=before)
        table.pace = pace if round_.before_move else pace.laid()
    elif round_.is_cleared(run, pace) and round_.why != Why.UNDONE:
        closing.close(table, rules)
    elif pace.has_rested:
        table.round = round_.looked_on(run, rules.judge, pace)
    elif pace.has_paused or (pace.has_stayed_long and not table.judged(rules).call):
        table.round = round_.paused(run, rules.judge)
