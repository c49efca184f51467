"""The view of a game of Sex/Magic. Hands are never known, so every viewer sees the same table."""

from collections.abc import Iterator

from overhand.engine.cards import Suit
from overhand.engine.game import offer
from overhand.engine.laid import Laid
from overhand.engine.model import Model, counted, listed
from overhand.engine.sex_magic import offers
from overhand.engine.sex_magic.contest import Outcome, Pair
from overhand.engine.sex_magic.order import Scene, who_must_draw
from overhand.engine.sex_magic.ranking import strength
from overhand.engine.sex_magic.resolution import CONTESTED, TOPICS, Record
from overhand.engine.sex_magic.scenes import StartRound
from overhand.engine.sex_magic.sheet import Sheet, Trait
from overhand.engine.sex_magic.stages import Progress, Stage
from overhand.engine.sex_magic.state import Recorded, Result, State, Step
from overhand.engine.sex_magic.tray import (
    DIFFICULTY,
    ORDER_CARDS,
    PLAYED,
    ROWS,
    Rows,
    order_areas,
    read_order,
    read_rows,
)
from overhand.engine.view import AreaView, Call, Light, NextRow, Tally, View, shown

_CONFIRM = "Tap the unsure card and say what it is."
_COVERED = "Waiting for a clear view of the cards."


class Shaper(Model):
    sheet: Sheet
    progress: Progress
    meets_goal: bool
    missing: tuple[str, ...]


class Draw(Model):
    """What the Spotlight draws for a Trait, before the one bonus card. None: not on the sheet yet."""

    trait: Trait
    cards: int | None


class SexMagicBoard(Model):
    stage: Stage
    stage_label: str
    goal: str
    # The stage has changed, and no scene of it has ended yet.
    new_stage: bool
    round: int
    shapers: tuple[Shaper, ...]
    # The round in play or, while the order cards lie complete, the round they give.
    scenes: tuple[Scene, ...]
    scene_index: int | None
    trump: Suit | None
    topic: str | None
    powering_up: bool
    escalations: int
    developing: str | None
    draws: tuple[Draw, ...] = ()
    # Indices count the unused cards of the two areas.
    pairs: tuple[Pair, ...] = ()
    # The tally's reasons, but for the trump.
    reasons: tuple[str, ...] = ()
    last: Recorded | None
    # The last result's text, without its pairs.
    last_headline: str


def _headline(last: Recorded) -> str:
    pairs = last.verdict.pairs if last.verdict else ()
    return last.text.partition(f" {pairs[0].reason}.")[0] if pairs else last.text


def _board(state: State) -> SexMagicBoard:
    trump = None if state.step in (Step.TARGET, Step.DEVELOPMENT) else state.play.trump
    return SexMagicBoard(
        stage=state.stage,
        stage_label=state.stage.label,
        goal=state.stage.goal,
        new_stage=state.stage > Stage.NORMAL_LIFE and not any(it.had_scene for it in state.progress),
        round=state.round + (state.step == Step.ORDER),
        shapers=tuple(
            Shaper(
                sheet=sheet,
                progress=state.progress[seat],
                meets_goal=state.meets_goal(seat),
                missing=tuple(sheet.missing()),
            )
            for seat, sheet in enumerate(state.sheets)
        ),
        scenes=state.scenes,
        scene_index=state.scene_index if state.in_scene else None,
        trump=trump,
        topic=TOPICS[trump] if trump else None,
        powering_up=state.play.power_up is not None,
        escalations=state.play.ties,
        developing=state.spotlight.describe(state.play.target) if state.play.target else None,
        last=state.last,
        last_headline=_headline(state.last) if state.last else "",
    )


def _how_to_record(state: State, laid: Laid, outcome: Outcome) -> str:
    """It names the gold button, which after a win or a loss ends the scene."""
    ends = outcome != Outcome.TIE and state.step != Step.DEVELOPMENT
    if laid.can_be_swept(ROWS):
        return f"Clear the cards away to record the {outcome}, or {'end the scene' if ends else 'tap'}."
    return f"{'End the scene' if ends else 'Tap'} to record the {outcome}."


def _promotions(state: State, laid: Laid) -> Iterator[str]:
    """Why a Jack or a Queen stands above a King in the order."""
    for area, seat in zip(
        order_areas(state), (seat for seat in state.present for _ in ORDER_CARDS), strict=True
    ):
        gender = state.sheets[seat].gender
        cards = (piece.cards[0] for piece in laid[area].cards if piece.cards)
        for card in cards if area.startswith("left") or state.settings.challenger_uses_gender else ():
            if strength(card, gender).is_promoted:
                yield f"{state.names[seat]}'s {card.label} beats a King, promoted for “{gender}”."


def _order_areas(state: State, laid: Laid, must_draw: set[str]) -> tuple[AreaView, ...]:
    width = 1 / len(state.present)
    areas = []
    for index, area in enumerate(order_areas(state)):
        column, side = divmod(index, 2)
        seat = state.present[column]
        areas.append(
            shown(
                laid[area],
                id=area,
                label=f"{state.sheets[seat].name}: {ORDER_CARDS[side]} card",
                box=(column * width, side / 2, width, 0.5),
                seat=seat,
                expects=max(len(laid[area].cards) + (area in must_draw), 1),
            )
        )
    return tuple(areas)


def _show_order(state: State, laid: Laid) -> View[SexMagicBoard]:
    cards, order = read_order(state, laid)
    names = state.names
    dealt, scenes = sum(map(bool, cards.piles)), order.scenes if order and cards.settled else ()
    tally = Tally(headline=f"{dealt} of {len(cards.piles)}", reasons=cards.notes)
    must_draw = {area for area, pile in zip(order_areas(state), cards.piles, strict=True) if not pile}
    if must_draw:
        prompt = "Everyone draws two cards and lays them in their column: Spotlight first, then Challenger."
        if state.round == 0 and not dealt:
            prompt = f"Shuffle two packs together. {prompt}"
    elif not cards.settled:
        prompt = _COVERED
    elif order is None:
        prompt = _CONFIRM
        tally = tally.but(headline="Unsure", outcome="unsure", to_confirm=cards.doubtful)
    elif not scenes:
        prompt, tally = who_must_draw(names, order, ORDER_CARDS), tally.but(headline="Tie-break")
        must_draw = {f"left-{seat}" for seat in order.left.must_draw}
        must_draw |= {f"right-{seat}" for seat in order.right.must_draw}
    else:
        how = "Clear the cards away, or tap," if laid.can_be_swept(order_areas(state)) else "Tap"
        prompt = f"{how} to start the round."
        reasons = tuple(f"{names[s.spotlight]}, challenged by {names[s.challenger]}" for s in scenes)
        tally = Tally(headline=f"{names[scenes[0].spotlight]} goes first", outcome="ordered", reasons=reasons)
    areas = _order_areas(state, laid, must_draw)
    lights = {}
    for index, area in enumerate(areas):
        if area.id in must_draw:
            lights[state.present[index // 2]] = Light.WAITING
        elif any(piece.id in tally.to_confirm for piece in area.pieces):
            lights[state.present[index // 2]] = Light.UNSURE
    if scenes:
        lights[scenes[0].spotlight], lights[scenes[0].challenger] = Light.SPOTLIGHT, Light.CHALLENGER
    return View[SexMagicBoard](
        title=f"{state.stage.label} · Round {state.round + 1}",
        step=state.step,
        prompt=prompt,
        cue=state.cue(lights, shuffle=state.round == 0 and not dealt),
        board=_board(state).but(scenes=scenes, reasons=tuple(_promotions(state, laid)) if scenes else ()),
        order=tuple(names[it.spotlight] for it in scenes),
        spoken=tally.headline if scenes else "",
        areas=areas,
        tally=tally,
        offers=(offer(StartRound, "Start the round", prominence="primary", records=True, by_the_book=True),),
        holds=order_areas(state) if tally.outcome else (),
        when_cleared={"type": StartRound.type} if scenes else None,
    )


def _before_difficulty(state: State) -> str:
    spotlight, challenger, size = state.spotlight.name, state.challenger.name, state.size
    lay = f"lays {counted(size.lay, 'card')}"
    if size.draw > size.lay:
        lay = f"draws {size.draw} cards and lays {size.lay}"
    if state.step == Step.DEVELOPMENT:
        return f"Development: {challenger} {lay}."
    if state.step == Step.TIED:
        return f"A tie. To raise the stakes, discard both rows; {challenger} then {lay}."
    if state.play.results:
        return f"Clean up. {spotlight} narrates and ends the scene, unless {challenger} {lay} again."
    if state.runs_on:
        return f"{spotlight} closed the last round and opens this one: swap, or play on."
    return f"{spotlight} opens the scene. For a Resolution, {challenger} names a Trait and {lay}."


def _draw_line(state: State) -> str:
    sheet = state.spotlight
    scores = [
        trait.label + ("" if sheet.score(trait) is None else f" {sheet.score(trait)}") for trait in Trait
    ]
    return (
        f"{sheet.name} draws {listed(scores, 'or')}, plus one bonus card at most, and plays {state.size.lay}."
    )


def _rows_prompt(state: State, rows: Rows, laid: Laid) -> str:
    spotlight, challenger = state.spotlight.name, state.challenger.name
    if offers.is_closed(state):
        return f"{challenger} has the last word. Clean up, and {spotlight} ends the scene."
    if not rows.difficulty:
        return _before_difficulty(state)
    if rows.difficulty != rows.expected:
        return f"{challenger} lays {counted(rows.expected, 'card')}; the difficulty has {rows.difficulty}."
    if rows.played > rows.expected:
        return f"{spotlight} plays exactly {counted(rows.expected, 'card')}: take some back."
    if rows.played == rows.expected:
        if rows.outcome is None:
            return _COVERED
        return _CONFIRM if rows.in_doubt else _how_to_record(state, laid, rows.outcome)
    if rows.short and rows.swept:
        return f"Only {rows.played} of {rows.expected} were played. Was that all that {spotlight} had?"
    return _before_the_play(state, rows)


def _before_the_play(state: State, rows: Rows) -> str:
    spotlight, challenger = state.spotlight.name, state.challenger.name
    if rows.played:
        return f"{spotlight} plays {counted(rows.expected - rows.played, 'more card')}."
    if state.step == Step.DEVELOPMENT:
        return f"{spotlight} draws one card and plays {rows.expected}."
    if state.play.cards_called:
        return _draw_line(state)
    return f"{challenger} puts a challenge, then says thank you or draw cards. Declining is always allowed."


def _tally(state: State, rows: Rows) -> Tally | None:
    if not (rows.difficulty or rows.played):
        return None
    if rows.verdict is None or rows.outcome is None:
        landed = rows.played if rows.difficulty == rows.expected else rows.difficulty
        return Tally(headline=f"{landed} of {rows.expected}", reasons=rows.cards.notes)
    name, trump = state.spotlight.name, rows.verdict.trump
    headlines = {Outcome.WIN: f"{name} wins", Outcome.LOSS: f"{name} loses", Outcome.TIE: "A tie"}
    return Tally(
        headline=headlines.get(rows.outcome, "Unsure"),
        outcome=rows.outcome,
        reasons=(
            rows.verdict.reason,
            f"{trump.word.capitalize()} are trump." if trump else "No trump.",
            *rows.cards.notes,
        ),
        to_confirm=rows.cards.doubtful if rows.in_doubt else (),
    )


def _lights(state: State, rows: Rows | None) -> dict[int, Light]:
    spotlight = Light.SPOTLIGHT
    if rows and rows.outcome:
        spotlight = Light(rows.outcome)
    elif state.play.results and state.last and not (rows and rows.difficulty):
        special = {Result.SATISFIED: Light.WIN, Result.UNRESOLVED: Light.TIE}
        spotlight = special.get(state.last.result) or Light(state.last.result)
    return {state.scene.spotlight: spotlight, state.scene.challenger: Light.CHALLENGER}


def _spoken(state: State, verdict: Tally | None, *, begun: bool) -> str:
    if verdict:
        return "" if verdict.to_confirm else verdict.headline
    return (
        ""
        if state.play.results or begun
        else f"{state.spotlight.name}, challenged by {state.challenger.name}"
    )


def _show_scene(state: State, laid: Laid) -> View[SexMagicBoard]:
    rows = read_rows(state, laid) if state.step in CONTESTED else None
    name, board = state.spotlight.name, _board(state)
    if rows:
        prompt = _rows_prompt(state, rows, laid)
        verdict = (rows.verdict.reason,) if rows.verdict and rows.outcome else ()
        pairs = rows.verdict.pairs if rows.verdict and rows.played else ()
        board = board.but(pairs=pairs, reasons=(*verdict, *rows.cards.notes))
    elif state.step == Step.TARGET:
        prompt = f"{name} succeeds, and may name one thing to develop."
    else:
        prompt = f"{name} plays an epilogue. There is no Resolution."
    if state.step in (Step.RESOLUTION, Step.TIED):
        board = board.but(draws=tuple(Draw(trait=t, cards=state.spotlight.score(t)) for t in Trait))
    expects = rows.expected if rows and not offers.is_closed(state) else None
    areas = (
        shown(
            laid[DIFFICULTY],
            id=DIFFICULTY,
            label="Difficulty",
            box=(0, 0, 1, 0.5),
            seat=state.scene.challenger,
            expects=expects,
        ),
        shown(
            laid[PLAYED],
            id=PLAYED,
            label="Played",
            box=(0, 0.5, 1, 0.5),
            seat=state.scene.spotlight,
            expects=expects,
        ),
    )
    outcome = rows.outcome if rows and not offers.is_closed(state) else None
    tally, short = _tally(state, rows) if rows else None, rows and rows.short and not offers.is_closed(state)
    escalated = state.playing(ties=state.play.ties + 1).size
    return View[SexMagicBoard](
        title=f"{state.stage.label} · Round {state.round} · Scene {state.scene_index + 1}",
        step=state.step,
        prompt=prompt,
        cue=state.cue(_lights(state, rows)),
        board=board,
        areas=() if state.step == Step.EPILOGUE else areas,
        tally=tally,
        verdict=Call(outcome=outcome, who=(name,)) if outcome else None,
        order=tuple(state.names[it.spotlight] for it in state.scenes),
        spoken=_spoken(state, tally if outcome else None, begun=tally is not None),
        offers=tuple(offers.in_scene(state, rows)),
        holds=ROWS if outcome or short else (),
        when_cleared={"type": Record.type} if outcome and outcome != Outcome.UNSURE else None,
        next_row=NextRow(area=DIFFICULTY, cards=escalated.lay) if outcome == Outcome.TIE else None,
    )


def show(state: State, laid: Laid) -> View[SexMagicBoard]:
    if state.step == Step.ORDER:
        return _show_order(state, laid)
    if state.in_scene:
        return _show_scene(state, laid)
    return View[SexMagicBoard](
        title="The end",
        step=state.step,
        prompt="Every Shaper has had an epilogue. The game is over.",
        cue=state.cue({}),
        board=_board(state),
        over=True,
    )
