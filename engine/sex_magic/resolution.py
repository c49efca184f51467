"""The commands of a Resolution and its Development (SM-17 to SM-30)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import BeforeValidator

from overhand.engine.cards import Card, Suit, parse_suit
from overhand.engine.errors import RefusedError
from overhand.engine.game import Command, Turn, require
from overhand.engine.model import counted, listed
from overhand.engine.sex_magic import events
from overhand.engine.sex_magic.contest import Outcome, Verdict
from overhand.engine.sex_magic.sheet import Target, Trait
from overhand.engine.sex_magic.state import Result, State, Step
from overhand.engine.sex_magic.tray import ROWS, read_rows

TOPICS = {
    Suit.HEARTS: "loved ones",
    Suit.DIAMONDS: "money and work",
    Suit.SPADES: "enemies",
    Suit.CLUBS: "health",
}
CONTESTED = (Step.RESOLUTION, Step.TIED, Step.DEVELOPMENT)

_WHY_NOT = {
    Step.ORDER: "Deal the order cards first.",
    Step.RESOLUTION: "That does not belong in a Resolution.",
    Step.TIED: "The tie comes first: raise the stakes or let it stand.",
    Step.TARGET: "Name a Development target first, or skip it.",
    Step.DEVELOPMENT: "Finish the Development first.",
    Step.EPILOGUE: "The Epilogue has no Resolution.",
    Step.OVER: "The game is over.",
}


def at(turn: Turn[State], *steps: Step) -> None:
    require(turn.state.step in steps, _WHY_NOT[turn.state.step])


def as_spotlight(turn: Turn[State]) -> None:
    turn.only(turn.state.scene.spotlight, f"the Spotlight, {turn.state.spotlight.name},")


def as_challenger(turn: Turn[State]) -> None:
    turn.only(turn.state.scene.challenger, f"the Challenger, {turn.state.challenger.name},")


def _warn_after_loss(turn: Turn[State]) -> None:
    if turn.state.play.lost and turn.state.step == Step.RESOLUTION:
        turn.warn("After a loss there is no further Resolution in the scene.")


def kept_after_development(hand: Sequence[Card], drawn: Card, played: Sequence[Card]) -> tuple[Card, ...]:
    """Played cards are discarded and the rest are kept (SM-29)."""
    held = Counter([*hand, drawn])
    require(Counter(played) <= held, "A played card is not in that hand.")
    return tuple((held - Counter(played)).elements())


def _cleanup(state: State, result: Result) -> Iterator[str]:
    """SM-25, and then the reward of SM-30."""
    name, limit = state.spotlight.name, Trait(state.settings.hand_limit)
    whole_hand = result != Result.SATISFIED and state.settings.spotlight_discards_all
    yield "Discard the cards on the table."
    if whole_hand:
        yield f"{name} discards their whole hand."
    others = [sheet for sheet in state.sheets if not (whole_hand and sheet is state.spotlight)]
    known = [f"{sheet.name} {sheet.score(limit)}" for sheet in others if sheet.score(limit) is not None]
    who = "Everyone else" if whole_hand else "Everyone"
    yield f"{who} discards down to their {limit.label}" + (f": {listed(known)}." if known else ".")
    if state.play.power_up and result in (Result.WIN, Result.SATISFIED):
        yield f"Then {name} draws {counted(state.play.power_up, 'card')} for powering up."


def clean_up(turn: Turn[State], result: Result, text: str = "") -> None:
    turn.add(events.CleanedUp(cleanup=tuple(_cleanup(turn.state, result)), text=text))


def _told(verdict: Verdict | None) -> str:
    if verdict is None:
        return ""
    trump = f" Trump: {verdict.trump.word}." if verdict.trump else ""
    return "".join(f" {pair.reason}." for pair in verdict.pairs) + trump


def settle(turn: Turn[State], result: Result, verdict: Verdict | None, how: str = "") -> None:
    """Record how the cards came out, in a Resolution or in a Development."""
    state = turn.state
    seat, sheet, target = state.scene.spotlight, state.spotlight, state.play.target
    turn.use(*ROWS)
    if target:
        won = result == Result.WIN
        text = f"{sheet.name} {'gains' if won else 'fails to gain'} {sheet.describe(target)}.{_told(verdict)}"
        # The sheet may have been corrected since the target was named.
        after = sheet.gaining(target) if won and not sheet.out_of_reach(target) else sheet
        turn.add(events.Developed(seat=seat, result=result, verdict=verdict, sheet=after, text=text))
        clean_up(turn, Result.SATISFIED)
        return
    _warn_after_loss(turn)
    how = how or {Result.WIN: "wins", Result.TIE: "ties", Result.LOSS: "loses"}[result]
    step = Step.TIED if result == Result.TIE else Step.RESOLUTION
    text = f"{sheet.name} {how}.{_told(verdict)}"
    turn.add(events.Resolved(seat=seat, result=result, verdict=verdict, step=step, text=text))
    if result != Result.TIE:
        clean_up(turn, result)


class Record(Command[State]):
    """Record the rows as they lie. With `short`, the Spotlight has no more cards to play (SM-21)."""

    type = "record"
    short: bool = False

    def decide(self, turn: Turn[State]) -> None:
        at(turn, *CONTESTED)
        rows = read_rows(turn.state, turn.laid)
        require(rows.difficulty, "No difficulty has been laid.")
        if rows.verdict is None:
            raise RefusedError(f"{rows.played} cards are played against {rows.difficulty}: take some back.")
        if self.short:
            as_spotlight(turn)
        require(
            self.short or rows.played == rows.difficulty, f"{rows.played} of {rows.difficulty} are played."
        )
        require(rows.verdict.outcome != Outcome.UNSURE, rows.verdict.reason)
        if not rows.cards.settled:
            turn.warn("Something is over the cards, so they may have changed.")
        if rows.difficulty != rows.expected:
            turn.warn(f"The difficulty should be {counted(rows.expected, 'card')}, not {rows.difficulty}.")
        settle(turn, Result(rows.verdict.outcome), rows.verdict)


class Concede(Command[State]):
    type = "concede"

    def decide(self, turn: Turn[State]) -> None:
        at(turn, *CONTESTED)
        as_spotlight(turn)
        settle(turn, Result.LOSS, None, "concedes")


class DeclareTrump(Command[State]):
    type = "declare_trump"
    afterthought = True
    suit: Annotated[Suit, BeforeValidator(lambda text: parse_suit(str(text)))] | None

    def decide(self, turn: Turn[State]) -> None:
        require(turn.state.step not in (Step.TARGET, Step.DEVELOPMENT), "Development has no trump.")
        at(turn, Step.RESOLUTION, Step.TIED)
        as_challenger(turn)
        name, suit = turn.state.challenger.name, self.suit
        text = f"{name} declares {suit.word} trump: {TOPICS[suit]}." if suit else f"{name} declares no trump."
        turn.add(events.TrumpDeclared(suit=suit, text=text))


class PowerUp(Command[State]):
    type = "power_up"

    def decide(self, turn: Turn[State]) -> None:
        at(turn, Step.RESOLUTION)
        as_spotlight(turn)
        sheet = turn.state.spotlight
        require(turn.state.play.power_up is None, f"{sheet.name} is already powering up.")
        _warn_after_loss(turn)
        text = f"{sheet.name} powers up{'' if sheet.psyche else ', which at Psyche 0 draws no cards'}."
        turn.add(events.PowerUpDeclared(psyche=sheet.psyche, text=text))


class DrawCards(Command[State]):
    """Optional: laying the played cards says the same."""

    type = "draw_cards"

    def decide(self, turn: Turn[State]) -> None:
        at(turn, Step.RESOLUTION, Step.TIED)
        as_challenger(turn)
        require(not turn.state.play.cards_called, "It has already gone to cards.")
        _warn_after_loss(turn)
        turn.add(events.CardsCalled(text=f"{turn.state.challenger.name} says: draw cards."))


class ThankYou(Command[State]):
    """The challenge was satisfied. What it was is never asked."""

    type = "thank_you"

    def decide(self, turn: Turn[State]) -> None:
        at(turn, Step.RESOLUTION, Step.TIED)
        as_challenger(turn)
        _warn_after_loss(turn)
        state = turn.state
        text = f"{state.challenger.name} says thank you: {state.spotlight.name} succeeds."
        turn.use(*ROWS)
        turn.add(
            events.Resolved(seat=state.scene.spotlight, result=Result.SATISFIED, step=Step.TARGET, text=text)
        )


def leave_tie(turn: Turn[State]) -> None:
    seat, text = turn.state.scene.spotlight, "The tie stands: nothing is settled."
    turn.use(*ROWS)
    turn.add(events.Resolved(seat=seat, result=Result.UNRESOLVED, step=Step.RESOLUTION, text=text))
    clean_up(turn, Result.UNRESOLVED)


class LetTieStand(Command[State]):
    type = "let_tie_stand"

    def decide(self, turn: Turn[State]) -> None:
        require(turn.state.step == Step.TIED, "There is no tie.")
        as_challenger(turn)
        leave_tie(turn)


class Develop(Command[State]):
    type = "develop"
    target: Target

    def decide(self, turn: Turn[State]) -> None:
        require(turn.state.step == Step.TARGET, "Only a satisfied challenge earns a Development.")
        as_spotlight(turn)
        sheet = turn.state.spotlight
        if reason := sheet.out_of_reach(self.target):
            raise RefusedError(reason)
        if reason := sheet.barred(self.target, turn.state.stage):
            turn.warn(reason)
        text = f"{sheet.name} tries for {sheet.describe(self.target)}."
        turn.add(events.TargetNamed(target=self.target, text=text))


def skip_development(turn: Turn[State]) -> None:
    turn.use(*ROWS)
    clean_up(turn, Result.SATISFIED, f"{turn.state.spotlight.name} skips Development.")


class SkipDevelopment(Command[State]):
    type = "skip_development"

    def decide(self, turn: Turn[State]) -> None:
        require(turn.state.step in (Step.TARGET, Step.DEVELOPMENT), "There is no Development to skip.")
        as_spotlight(turn)
        skip_development(turn)
