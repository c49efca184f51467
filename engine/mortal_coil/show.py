"""The view of a campaign."""

from collections.abc import Collection

from overhand.engine.core.commands import Viewer
from overhand.engine.core.model import Model, listed
from overhand.engine.mortal_coil import offers, questions
from overhand.engine.mortal_coil.actions import Play, Played, contests, summary
from overhand.engine.mortal_coil.bills import Bill
from overhand.engine.mortal_coil.judging import layout, read
from overhand.engine.mortal_coil.pools import Magic
from overhand.engine.mortal_coil.rounds import Round, round_of
from overhand.engine.mortal_coil.scoring import STAND_IN_NOTE, Result
from overhand.engine.mortal_coil.settings import MagicLevel, StandIns
from overhand.engine.mortal_coil.sheet import BUDGETS, Budget, Character, Faculty, Level
from overhand.engine.mortal_coil.state import Fact, State, Step, Theme
from overhand.engine.table.draft import Draft
from overhand.engine.view import Light, Tally, View, filled_in

# A screen has so many of the newest supporting characters and facts, besides those in play.
_NEWEST = 6
_HOW = "When goals collide, put tokens down together, side by side on your faculties, or tap a spot."


class CharacterView(Character):
    index: int
    # The ratings as harm has left them.
    faculties: dict[Faculty, int]


class FactView(Fact):
    index: int


class Campaign(Model):
    """Every character and fact, however many there have come to be."""

    characters: tuple[CharacterView, ...]
    facts: tuple[FactView, ...]


class ResultBand(Model):
    """It runs up to the next band's `least` margin. The lowest has none."""

    result: Result
    label: str
    least: int | None
    help: int


class Column(Model):
    seat: int
    name: str
    # None for an opponent with no sheet, and for a player who has nothing written down yet.
    character: int | None
    # It has tokens, which this viewer may not count yet.
    down: bool


class MortalCoilBoard(Campaign):
    """It has only the characters and facts that are in play, and the newest."""

    session: int
    theme: Theme
    magic_level: MagicLevel
    magic: tuple[Magic, ...]
    gm_power: int
    main_power: int
    fact_count: int
    bands: tuple[ResultBand, ...]
    points: dict[Level, Budget] = BUDGETS
    columns: tuple[Column, ...]
    # Verdicts are left out while something that bears on the round is unknown.
    plays: tuple[Play, ...]
    # Each contest by the spot that is ahead in it, and the action that this viewer's headline is about.
    contests: tuple[str, ...]
    leading: Play | None
    # What recording will cost.
    bills: tuple[Bill, ...]
    warnings: tuple[str, ...]
    last: Played | None


def _bands(stand_ins: StandIns) -> tuple[ResultBand, ...]:
    complete, spectacular = stand_ins.complete_margin, stand_ins.spectacular_margin
    starts = zip(Result, (None, 1 - spectacular, 1 - complete, 0, 1, complete, spectacular), strict=True)
    return tuple(ResultBand(result=it, label=it.label, least=n, help=it.help_modifier) for it, n in starts)


def _characters(state: State, indices: Collection[int | None]) -> tuple[CharacterView, ...]:
    return tuple(
        CharacterView(index=index, faculties={it: who.faculty(it) for it in Faculty}, **dict(who))
        for index, who in state.written.items()
        if index in indices
    )


def _facts(state: State, newest: int) -> tuple[FactView, ...]:
    first = len(state.facts) - newest
    return tuple(FactView(index=n, **dict(it)) for n, it in enumerate(state.facts) if it.active or n >= first)


def whole_campaign(state: State) -> Campaign:
    return Campaign(characters=_characters(state, state.written), facts=_facts(state, len(state.facts)))


def _leading(plays: tuple[Play, ...], viewer: Viewer) -> Play | None:
    """A player's own result comes before anyone else's."""
    own = [it for it in plays if it.seat == viewer]
    return next((play for play, _ in (*contests(own), *contests(plays))), None)


def _light(plays: tuple[Play, ...], seat: int) -> Light:
    for _, verdict in contests([it for it in plays if it.seat == seat]):
        return Light.WIN if verdict.margin > 0 else Light.LOSS if verdict.margin else Light.TIE
    return Light.ACTIVE


def _tally(plays: tuple[Play, ...], viewer: Viewer) -> Tally | None:
    if not ((play := _leading(plays, viewer)) and play.verdict):
        return None
    headline = summary(plays) if contests(plays)[1:] else f"{play.name}: {play.verdict.result.label}"
    reasons = (*(it.told(plays) for it in plays), STAND_IN_NOTE)
    return Tally(headline=headline, outcome=play.verdict.result, reasons=reasons)


def _prompt(state: State, draft: Draft, round_: Round) -> str:
    judgement = questions.judge(state, draft)
    if round_.secret:
        return "Tap your tokens in on your phone, or lay them under a hand. Then the GM reveals."
    if judgement.call:
        swept = draft.laid.can_be_swept([it.id for it in layout(state)])
        ending = "sweep the tray" if swept else "record the result"
        return f"Move a token to reallocate, or add power or passion. Then {ending}."
    if judgement.asks:
        return "Tap an answer to each question." if judgement.answers else judgement.words
    if round_.down and state.step != Step.OVER:
        return f"{listed(map(state.name_in, round_.down))} has tokens down. Whoever opposes lays theirs."
    if state.round > 1:
        return f"Round {state.round}: lay your tokens together."
    return {
        Step.SET_UP: state.unwritten and f"Write up {listed(state.unwritten)}.",
        Step.PLAY: state.stakes and f"The magic starts a conflict: {state.stakes}",
        Step.BETWEEN_SESSIONS: "The campaign is saved. Begin the next session when you are ready.",
        Step.OVER: "The campaign is over.",
    }[state.step] or _HOW


def _title(state: State, round_: Round) -> str:
    if state.step in (Step.SET_UP, Step.PLAY) and (round_.shown or round_.secret):
        return f"Session {max(state.session, 1)} · Conflict, round {state.round}"
    if state.step == Step.BETWEEN_SESSIONS:
        return f"After session {state.session}"
    return {Step.SET_UP: "Set-up", Step.OVER: "The end"}.get(state.step, f"Session {state.session}")


def _board(state: State, draft: Draft, viewer: Viewer) -> MortalCoilBoard:
    round_, reading, call = round_of(state, draft), read(state, draft), questions.judge(state, draft).call
    plays = reading.plays if call else tuple(it.but(verdict=None) for it in reading.plays)
    last = None if round_.down or round_.secret else state.last
    down, seated = () if round_.shown else round_.down, {it: state.index_in(it) for it in state.members}
    return MortalCoilBoard(
        characters=_characters(state, {*seated.values(), *[*state.supporting][-_NEWEST:]}),
        facts=_facts(state, _NEWEST),
        session=state.session,
        theme=state.theme,
        magic_level=state.settings.magic_level,
        magic=state.magic,
        gm_power=state.gm_power,
        main_power=state.main_power,
        fact_count=len(state.facts),
        bands=_bands(state.settings),
        columns=tuple(
            Column(seat=it, name=state.name_in(it), character=seated[it], down=it in down)
            for it in state.present
        ),
        plays=plays,
        contests=tuple(it.spot for it, _ in contests(last.plays if last else reading.plays)),
        leading=_leading(last.plays if last else plays, viewer),
        bills=tuple(it for it in reading.bills if it.costs or it.all_in),
        warnings=(*reading.broken, *(reading.notes if round_.shown else ())),
        last=last,
    )


def show(state: State, draft: Draft, viewer: Viewer) -> View[MortalCoilBoard]:
    round_, board = round_of(state, draft), _board(state, draft, viewer)
    return View[MortalCoilBoard](
        title=_title(state, round_),
        round=state.round,
        step=state.step,
        prompt=_prompt(state, draft, round_),
        cue=state.cue({seat: _light(board.plays, seat) for seat in round_.down}),
        board=board,
        areas=filled_in(layout(state), draft.laid),
        tally=_tally(board.plays, viewer),
        verdict=questions.judge(state, draft).call,
        spoken=summary(board.plays),
        offers=(*questions.of_the_round(state, draft, viewer), *offers.in_the_open(state)),
        secret=round_.secret,
        veiled=round_.secret or (bool(round_.down) and not round_.shown),
        over=state.step == Step.OVER,
    )
