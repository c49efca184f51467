"""The commands that follow a reveal: choices, consequences and rescue (ARC-7, ARC-16 to ARC-24)."""

from pydantic import Field

from overhand.engine.arc import events, scoring
from overhand.engine.arc.aura import Aura
from overhand.engine.arc.scoring import FULL_HAND, Consequence, Result, Verdict
from overhand.engine.arc.state import LAST_PHASE, Action, Origin, Side, State, Step
from overhand.engine.arc.track import finish_phase
from overhand.engine.arc.turns import (
    Amount,
    action_at,
    as_active,
    as_psychonaut,
    as_storyteller,
    change,
    change_action,
    in_play,
    names,
    psychonaut,
    side_at,
    with_side,
    write_element,
)
from overhand.engine.errors import RefusedError
from overhand.engine.game import TABLE, Command, Turn, require
from overhand.engine.model import Model, Name, Word, counted


def verdict_of(side: Side) -> Verdict:
    if side.verdict is None:
        raise RefusedError("Nothing has been revealed yet.")
    return side.verdict


def reward_due(side: Side) -> bool:
    return verdict_of(side).result == Result.AMAZING and not side.rewarded


class BadDecision(Command[State]):
    type = "bad_decision"
    seat: int

    def decide(self, turn: Turn[State]) -> None:
        action = action_at(turn, Step.REVEAL)
        who, index = as_psychonaut(turn, self.seat), action.side_of(self.seat)
        require(self.seat in action.active, "Only an active player can make a Bad Decision.")
        verdict = verdict_of(action.sides[index]).after_bad_decision()
        text = f"{who.name} makes a Bad Decision: a Problematic Success."
        change_action(turn, with_side(action, index, verdict=verdict, bad_decision=True), text)
        write_element(
            turn,
            name=f"{who.name}'s Bad Decision",
            value=-verdict.story_penalties[-1],
            origin=Origin.BAD_DECISION,
            affects=(self.seat,),
            ongoing=True,
            presumed=True,
        )


class SacrificePlay(Command[State]):
    type = "sacrifice_play"
    seat: int

    def decide(self, turn: Turn[State]) -> None:
        action = action_at(turn, Step.REVEAL)
        who, index = as_psychonaut(turn, self.seat), action.side_of(self.seat)
        verdict = verdict_of(action.sides[index])
        require(verdict.result != Result.AMAZING, "It is already an Amazing Success.")
        text = f"{who.name} makes a Sacrifice Play and is out: an Amazing Success."
        change_action(turn, with_side(action, index, verdict=verdict.after_sacrifice()), text)
        change(turn, who.but(aura=Aura.LOST))


class Absorb(Command[State]):
    """Offer Vajra against the coming damage. It is paid only if the damage is dealt."""

    type = "absorb"
    simultaneous = afterthought = True
    seat: int
    vajra: Amount

    def decide(self, turn: Turn[State]) -> None:
        action = action_at(turn, Step.REVEAL)
        who = as_psychonaut(turn, self.seat)
        require(self.seat in action.active, "Supporters take no damage.")
        require(self.vajra <= who.vajra, f"{who.name} has only {who.vajra} Vajra.")
        damage = verdict_of(action.sides[action.side_of(self.seat)]).consequence
        aura = who.aura.after(damage, self.vajra)
        text = f"{who.name} will absorb {self.vajra} damage, to be left {aura}."
        change_action(turn, action.pledging(action.pledge(self.seat).but(absorbs=self.vajra)), text)


def _take_reward(turn: Turn[State], index: int) -> Side:
    action = action_at(turn, Step.REVEAL)
    side = side_at(action, index)
    as_active(turn, side)
    require(reward_due(side), "There is no Amazing reward to choose.")
    change_action(turn, with_side(action, index, rewarded=True))
    return side


class SkipNext(Command[State]):
    type = "skip_next"
    side: int = 0

    def decide(self, turn: Turn[State]) -> None:
        _take_reward(turn, self.side)
        require(turn.state.phase < LAST_PHASE and not turn.state.skip, "There is no challenge left to skip.")
        turn.add(events.SkipEarned(text="The next challenge will be skipped."))


class GainElement(Command[State]):
    type = "gain_element"
    side: int = 0
    name: Name = "An advantage"
    value: int = Field(default=1, ge=1, le=99)
    ongoing: bool = False

    def decide(self, turn: Turn[State]) -> None:
        _take_reward(turn, self.side)
        write_element(
            turn, name=self.name, value=self.value, origin=Origin.AMAZING_SUCCESS, ongoing=self.ongoing
        )


class Form(Word):
    """What a consequence can be besides Aura damage (ARC-18)."""

    HIGHER_DIFFICULTY = "higher_difficulty"
    PENALTY_ON_FURTHER_ATTEMPTS = "penalty_on_further_attempts"
    PENALTY_ON_RELATED_ACTIONS = "penalty_on_related_actions"


class Resolve(Command[State]):
    type = "resolve"
    damage: bool = Field(default=True, title="Aura damage")
    form: Form | None = Field(default=None, title="Another form of consequence")
    drawback: Name | None = Field(default=None, title="Name of the Story Element")
    drawback_value: int = Field(default=1, ge=0, le=99, title="Its penalty")

    def decide(self, turn: Turn[State]) -> None:
        action = action_at(turn, Step.REVEAL)
        as_storyteller(turn)
        require(not any(map(reward_due, action.sides)), "The active player chooses the Amazing reward first.")
        upkeep = ["Discard the cards that were played."]
        for side in action.sides:
            verdict = verdict_of(side)
            if verdict.consequence:
                self._suffer(turn, action, side, Consequence(verdict.consequence))
            elif verdict.result == Result.PROBLEMATIC and self.drawback and not side.bad_decision:
                origin = Origin.PROBLEMATIC_SUCCESS
                write_element(
                    turn, name=self.drawback, value=-self.drawback_value, origin=origin, affects=side.seats
                )
            upkeep += filter(None, (_draw(turn, seat, verdict.result) for seat in side.seats))
        turn.add(
            events.CycleResolved(
                upkeep=tuple(upkeep), text=" ".join(["The action is resolved.", *upkeep[1:]])
            )
        )
        if not (turn.state.shattered and turn.state.in_play):
            finish_phase(turn)

    def _suffer(self, turn: Turn[State], action: Action, side: Side, level: Consequence) -> None:
        if not (self.damage or self.form):
            turn.warn("A failure has a consequence: Aura damage, another form, or both.")
        for who in map(turn.state.at, side.seats if self.damage else ()):
            absorbed = min(action.pledge(who.seat).absorbs, who.vajra, level)
            aura = who.aura.after(level, absorbed)
            sits_out = turn.state.phase + 1 if aura == Aura.CRACKED != who.aura else who.sits_out
            text = f"{who.name} takes {level.value} damage"
            text += f"{f' and absorbs {absorbed} with Vajra' if absorbed else ''}: the Aura is {aura}."
            change(turn, who.but(aura=aura, vajra=who.vajra - absorbed, sits_out=sits_out), text)
        if self.form:
            write_element(
                turn,
                name=self.drawback or self.form.label,
                value=-scoring.penalty_size(level, turn.state.settings),
                origin=Origin.CONSEQUENCE,
                affects=() if self.form == Form.HIGHER_DIFFICULTY else side.seats,
                ongoing=True,
                raises_difficulty=self.form == Form.HIGHER_DIFFICULTY,
                presumed=self.form != Form.PENALTY_ON_RELATED_ACTIONS,
            )


def _draw(turn: Turn[State], seat: int, result: Result) -> str:
    who = turn.state.at(seat)
    cards = scoring.redraw(result, who.hand or 0) if who.aura.in_play else 0
    if not cards:
        return ""
    if who.hand is None:
        return f"{who.name} draws {counted(cards, 'card')}, but never beyond {FULL_HAND} in hand."
    change(turn, who.but(hand=who.hand + cards))
    return f"{who.name} draws {counted(cards, 'card')}."


class Payment(Model):
    seat: int = Field(title="Who")
    vajra: Amount


class Rescue(Command[State]):
    """Reinforce a shattered Aura. With no payments, it is by a means that the Storyteller accepts."""

    type = "rescue"
    seat: int
    payments: tuple[Payment, ...] = Field(default=(), max_length=10)

    def decide(self, turn: Turn[State]) -> None:
        action = action_at(turn, Step.RESCUE)
        who, cost = psychonaut(turn.state, self.seat), turn.state.settings.rescue_cost
        require(who in turn.state.shattered, f"{who.name}'s Aura has not just shattered.")
        payers = [payment.seat for payment in self.payments]
        if not payers:
            as_storyteller(turn)
        elif (paid := sum(payment.vajra for payment in self.payments)) != cost:
            turn.warn(f"A rescue costs {cost} Vajra at this table, not {paid}.")
        require(not payers or turn.actor is TABLE or turn.actor in payers, "That is for a rescuer to do.")
        for payment in self.payments:
            payer = in_play(turn.state, payment.seat)
            require(payment.vajra <= payer.vajra, f"{payer.name} has only {payer.vajra} Vajra.")
            if payer.seat not in action.supporters:
                turn.warn(f"{payer.name} is not a supporter.")
            change(turn, payer.but(vajra=payer.vajra - payment.vajra))
        by = f" by {names(turn.state, dict.fromkeys(payers))}" if payers else ""
        rescued = who.but(aura=Aura.CRACKED, sits_out=turn.state.phase + 1)
        change(turn, rescued, f"{who.name} is rescued{by}: the Aura is cracked.")
        if not turn.state.shattered:
            finish_phase(turn)


class LeaveShattered(Command[State]):
    type = "leave_shattered"

    def decide(self, turn: Turn[State]) -> None:
        action_at(turn, Step.RESCUE)
        for who in turn.state.shattered:
            change(turn, who, f"{who.name} is out for the Incursion.")
        finish_phase(turn)
