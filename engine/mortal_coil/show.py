"""The view of a campaign. While tokens are allocated, nobody is shown a count that is not their own."""

from collections.abc import Iterable

from overhand.engine.game import Viewer
from overhand.engine.laid import Area, Kind, Laid
from overhand.engine.model import Model, listed
from overhand.engine.mortal_coil import column_view, columns, following, tally, tray
from overhand.engine.mortal_coil.conflict_offers import in_conflict
from overhand.engine.mortal_coil.offers import in_the_open
from overhand.engine.mortal_coil.pools import Magic, Pool
from overhand.engine.mortal_coil.scoring import STAND_IN_NOTE, Result
from overhand.engine.mortal_coil.settings import MagicLevel, StandIns
from overhand.engine.mortal_coil.sheet import PASSION_POINTS, Faculty, Level, Sheet
from overhand.engine.mortal_coil.state import (
    GM,
    Allocation,
    Conflict,
    Fact,
    Score,
    State,
    Step,
    Theme,
)
from overhand.engine.mortal_coil.turns import BETWEEN_CONFLICTS, IN_THE_OPEN
from overhand.engine.view import AreaView, Light, Tally, View, shown

# A screen has so many of the newest supporting characters and facts, besides those in play.
_NEWEST = 6
_HOW = "When goals collide, put tokens down together on your faculties, or tap a spot."


class Pools(Model):
    action: Pool
    passion: Pool
    power: int


class CharacterView(Model):
    index: int
    seat: int
    sheet: Sheet
    # The ratings as harm has left them.
    faculties: dict[Faculty, int]
    modifier: int
    harm: tuple[str, ...]
    pools: Pools | None
    # Its action pool is not known until these are.
    unrated: tuple[Faculty, ...]
    sketched: bool


class FactView(Fact):
    index: int


class Campaign(Model):
    """Every character and fact, however many there have come to be."""

    characters: tuple[CharacterView, ...]
    facts: tuple[FactView, ...]


class Standing(Model):
    """A character's place in the conflict."""

    character: int
    goal: str
    ready: bool
    all_in: bool


class ResultBand(Model):
    """The margins that give a result. None is no limit."""

    result: Result
    name: str
    label: str
    least: int | None
    most: int | None
    help: int


class Points(Model):
    """What a new character has to share out."""

    faculties: int
    aptitudes: int
    passions: int


_POINTS = {
    level: Points(faculties=level.budget.faculties, aptitudes=level.budget.aptitudes, passions=PASSION_POINTS)
    for level in Level
}


def _bands(stand_ins: StandIns) -> tuple[ResultBand, ...]:
    complete, spectacular = stand_ins.complete_margin, stand_ins.spectacular_margin
    starts = (1 - spectacular, 1 - complete, 0, 1, complete, spectacular)
    ends = (*(start - 1 for start in starts), None)
    return tuple(
        ResultBand(
            result=result,
            name=result.label.partition(" (")[0],
            label=result.label,
            least=least,
            most=most,
            help=result.help_modifier,
        )
        for result, least, most in zip(Result, (None, *starts), ends, strict=True)
    )


class MortalCoilBoard(Model):
    """A count that this viewer may not see now is None."""

    session: int
    theme: Theme
    magic_level: MagicLevel
    # Those in play and the newest, as with the facts. The `Campaign` has them all.
    characters: tuple[CharacterView, ...]
    character_count: int
    unwritten: tuple[str, ...]
    magic: tuple[Magic | None, ...]
    gm_power: int | None
    main_power: int
    facts: tuple[FactView, ...]
    fact_count: int
    # None during a conflict that was started by a command, which has the rest in its place.
    table: column_view.Table | None
    standings: tuple[Standing, ...]
    # From the reveal on. Its scores are live until the round is scored.
    conflict: Conflict | None
    own_allocations: tuple[Allocation, ...]
    stand_ins: str
    bands: tuple[ResultBand, ...]
    points: dict[Level, Points]


def _foremost(conflict: Conflict, scores: tuple[Score, ...]) -> Score | None:
    """What the round turns on: the action furthest ahead of another or, with no such pair, of its number."""
    ranks = {
        (conflict.actions[it.action].against is not None, it.verdict.margin, -it.action): it
        for it in scores
        if it.verdict and conflict.actions[it.action].helps is None
    }
    return ranks[max(ranks)] if ranks else None


def _may_count(state: State, viewer: Viewer, seat: int) -> bool:
    return state.step != Step.ALLOCATE or seat == viewer


def _characters(state: State, viewer: Viewer, indices: Iterable[int]) -> tuple[CharacterView, ...]:
    return tuple(
        CharacterView(
            index=index,
            seat=who.seat,
            sheet=who.sheet,
            faculties={faculty: who.faculty(faculty) for faculty in Faculty},
            modifier=who.modifier,
            harm=who.harm,
            unrated=who.unrated,
            sketched=who.sketched,
            pools=Pools(action=who.action, passion=who.passion, power=who.power)
            if _may_count(state, viewer, who.seat)
            else None,
        )
        for index, who in ((index, state.characters[index]) for index in indices)
    )


def _facts(state: State, newest: int) -> tuple[FactView, ...]:
    first = len(state.facts) - newest
    return tuple(FactView(index=n, **dict(it)) for n, it in enumerate(state.facts) if it.active or n >= first)


def whole_campaign(state: State, viewer: Viewer) -> Campaign:
    characters = _characters(state, viewer, state.written)
    return Campaign(characters=characters, facts=_facts(state, len(state.facts)))


def _on_screen(state: State) -> list[int]:
    players = {*state.members} - {GM}
    played = [index for index, who in state.written.items() if who.seat in players]
    supporting = [*state.supporting][-_NEWEST:] + [it for it in [state.index_in(GM)] if it is not None]
    parties = [party.character for party in state.conflict.parties] if state.conflict else []
    return sorted({*played, *supporting, *parties})


def _board(state: State, scores: tuple[Score, ...], viewer: Viewer) -> MortalCoilBoard:
    conflict, settings = state.conflict, state.settings
    revealed = conflict if state.step != Step.ALLOCATE else None
    return MortalCoilBoard(
        session=state.session,
        theme=state.theme,
        magic_level=settings.magic_level,
        characters=_characters(state, viewer, _on_screen(state)),
        character_count=len(state.written),
        unwritten=state.unwritten,
        magic=tuple(
            magic if _may_count(state, viewer, seat) else None for seat, magic in enumerate(state.magic)
        ),
        gm_power=state.gm_power if _may_count(state, viewer, GM) else None,
        main_power=state.main_power,
        facts=_facts(state, _NEWEST),
        fact_count=len(state.facts),
        standings=tuple(
            Standing(
                character=party.character,
                goal=party.goal,
                ready=state.is_ready(party),
                all_in=party.stake.all_in,
            )
            for party in (conflict.parties if conflict else ())
        ),
        conflict=revealed.but(scores=scores) if revealed else None,
        table=None,
        own_allocations=tuple(
            it for it in state.allocations if state.characters[it.character].seat == viewer
        ),
        bands=_bands(settings),
        points=_POINTS,
        stand_ins=(
            f"{STAND_IN_NOTE} Complete from a margin of {settings.complete_margin}, "
            f"Spectacular or Abject from {settings.spectacular_margin}."
        ),
    )


def _areas(state: State, conflict: Conflict, laid: Laid) -> tuple[AreaView, ...]:
    width, areas = 1 / len(conflict.parties), []
    for column, party in enumerate(conflict.parties):
        who = state.characters[party.character]
        for spot, area in enumerate(tray.spots(party.character)):
            areas.append(
                shown(
                    Area() if state.step == Step.ALLOCATE else laid[area],
                    id=area,
                    label=f"{who.name}: action {spot + 1}",
                    box=(column * width, spot / tray.SPOTS, width, 1 / tray.SPOTS),
                    seat=who.seat,
                    counts=Kind.TOKEN,
                )
            )
    return tuple(areas)


def _prompt(state: State, board: MortalCoilBoard, scores: tuple[Score, ...]) -> str:
    waiting = listed(state.characters[it.character].name for it in board.standings if not it.ready)
    if state.step == Step.SET_UP and state.unwritten:
        return f"Write up {listed(state.unwritten)}."
    if state.step == Step.PLAY and state.stakes:
        return f"The magic starts a conflict: {state.stakes}"
    if state.step == Step.ALLOCATE and waiting:
        return f"Allocate in secret, on a phone or under a hand: {waiting}."
    if state.step == Step.ADJUST and not all(score.verdict for score in scores):
        return "The GM says what each action is up against."
    return {
        Step.SET_UP: _HOW,
        Step.PLAY: _HOW,
        Step.ALLOCATE: "Everyone is ready: reveal.",
        Step.REVEAL: f"Say what the tokens are for: {waiting}.",
        Step.ADJUST: "Reallocate, or use power or passion, if you wish. Then the GM scores the round.",
        Step.SCORE: "End the conflict or, if the outcome is still open, go another round.",
        Step.BETWEEN_SESSIONS: "The campaign is saved. The next tokens on the tray begin a session.",
        Step.OVER: "The campaign is over.",
    }[state.step]


def _tally(state: State, conflict: Conflict, scores: tuple[Score, ...]) -> Tally | None:
    if not scores:
        return None
    reasons = (*(tally.explain(conflict, score) for score in scores), STAND_IN_NOTE)
    main = _foremost(conflict, scores)
    if not (main and main.verdict):
        return Tally(headline="Nothing is opposed", reasons=reasons)
    verdict, action = main.verdict, conflict.actions[main.action]
    name = state.characters[action.character].name
    if state.step != Step.SCORE:
        return Tally(headline=f"{name}: {verdict.total} against {verdict.opposing} so far", reasons=reasons)
    return Tally(headline=f"{name}: {verdict.result.label}", outcome=verdict.result, reasons=reasons)


def _lights(state: State, board: MortalCoilBoard) -> dict[int, Light]:
    lights = {}
    for standing in sorted(board.standings, key=lambda it: not it.ready):
        lights[state.characters[standing.character].seat] = Light.ACTIVE if standing.ready else Light.WAITING
    margins: dict[int, int] = {}
    conflict = state.conflict
    for score in conflict.scores if conflict else ():
        if conflict and score.verdict:
            seat = state.characters[conflict.actions[score.action].character].seat
            margins[seat] = margins.get(seat, 0) + score.verdict.margin
    for seat, margin in margins.items():
        lights[seat] = Light.WIN if margin > 0 else Light.LOSS if margin else Light.TIE
    return lights


def show(state: State, laid: Laid, viewer: Viewer) -> View[MortalCoilBoard]:
    conflict, scores = state.conflict, state.conflict.scores if state.conflict else ()
    if conflict and state.step == Step.ADJUST:
        scores = tally.scores(state, conflict)
    board = _board(state, scores, viewer)
    titles = {
        Step.SET_UP: "Set-up",
        Step.BETWEEN_SESSIONS: f"After session {state.session}",
        Step.OVER: "The end",
    }
    title = titles.get(state.step, f"Session {state.session}")
    view = View[MortalCoilBoard](
        title=f"{title} · Conflict, round {conflict.round}" if conflict else title,
        step=state.step,
        prompt=_prompt(state, board, scores),
        cue=state.cue(_lights(state, board)),
        board=board,
        areas=_areas(state, conflict, laid) if conflict else (),
        tally=_tally(state, conflict, scores) if conflict else None,
        verdict=state.call_of(conflict) if conflict else None,
        offers=(
            *(in_conflict(state, conflict, laid, viewer) if conflict else ()),
            *(in_the_open(state) if state.step in IN_THE_OPEN else ()),
        ),
        secret=state.step == Step.ALLOCATE,
        over=state.step == Step.OVER,
    )
    return _with_columns(view, state, laid, viewer) if state.step in BETWEEN_CONFLICTS else view


def _with_columns(
    view: View[MortalCoilBoard], state: State, laid: Laid, viewer: Viewer
) -> View[MortalCoilBoard]:
    it, round_ = column_view.shown(state, laid, viewer), state.round
    session = state.session + (state.step != Step.PLAY)
    called = it.call and f"{listed(it.call.who)}: {Result(it.call.outcome).label}"
    return view.but(
        title=f"Session {session} · Conflict, round {round_.number}" if round_.shown else view.title,
        prompt=it.prompt or view.prompt,
        cue=state.cue(it.lights),
        board=view.board.but(table=it.table),
        areas=it.areas,
        tally=it.tally,
        verdict=it.call,
        spoken=called or "",
        offers=(*it.offers, *view.offers),
        holds=tuple(columns.spots(state)) if round_.shown else (),
        grips=(Kind.TOKEN,),
        when_cleared={"type": following.RecordRound.type} if it.call else None,
        when_dropped={"type": following.CallOff.type, "swept": True} if round_.shown else None,
        secret=round_.secret,
        veiled=it.veiled,
    )
