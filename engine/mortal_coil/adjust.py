"""The commands between the reveal and the score (MC-19, MC-21 to MC-23, MC-25)."""

from pydantic import Field

from overhand.engine.errors import RefusedError
from overhand.engine.game import Command, Turn, require
from overhand.engine.model import Text, counted
from overhand.engine.mortal_coil.conflict import MOST_ACTIONS, action_from
from overhand.engine.mortal_coil.scoring import Item
from overhand.engine.mortal_coil.sheet import Faculty
from overhand.engine.mortal_coil.state import Action, Choice, Conflict, Count, State, Step
from overhand.engine.mortal_coil.turns import (
    as_gm,
    as_owner,
    change,
    change_conflict,
    conflict_at,
    fact_at,
    sacrifice_power,
)


def _action(conflict: Conflict, index: int) -> Action:
    require(index in range(len(conflict.actions)), "There is no such action.")
    return conflict.actions[index]


class Oppose(Command[State]):
    """Say what an action is measured against, and whom it helps. It replaces what was said before."""

    type = "oppose"
    afterthought = True
    action: int
    against: int | None = Field(default=None, title="Opposed by")
    number: Count | None = Field(default=None, title="Or a number to beat")
    helps: int | None = Field(default=None, title="It only helps")

    def decide(self, turn: Turn[State]) -> None:
        conflict = conflict_at(turn, Step.ADJUST)
        as_gm(turn)
        action = _action(conflict, self.action)
        # A form starts with whatever opposes the action now, and a number or help is meant to replace that.
        parted = self.against == action.against and (self.number is not None or self.against == self.helps)
        against = None if parted else self.against
        require(against is None or self.number is None, "Give an opposing action or a number, not both.")
        text = (
            f"{action.label} is unopposed."
            if self.number is None
            else f"{action.label} must beat {self.number}."
        )
        kept = self.helps is not None and against == action.against
        if (
            action.against is not None
            and conflict.actions[action.against].against == self.action
            and not kept
        ):
            conflict = conflict.with_action(action.against, against=None)
        if against is not None:
            other = _action(conflict, against)
            require(other.character != action.character, "A character cannot oppose their own action.")
            text = f"{action.label} is against {other.label}."
            # Opposition is mutual, unless this is only help or the other is already measured.
            if self.helps is None and other.against is None and other.number is None:
                conflict = conflict.with_action(against, against=self.action)
        if self.helps is not None:
            helped = _action(conflict, self.helps)
            require(helped.character != action.character, "Help goes to another character.")
            chained = helped.helps is not None or any(it.helps == self.action for it in conflict.actions)
            require(not chained, "A helping action cannot itself be helped.")
            text += f" It helps {helped.label}."
        opposed = conflict.with_action(self.action, against=against, number=self.number, helps=self.helps)
        change_conflict(turn, opposed, text)


class Modify(Command[State]):
    """The modifiers that the table confirms for an action. They replace those confirmed before."""

    type = "modify"
    afterthought = True
    action: int
    narrower: bool = Field(default=False, title="The narrower aptitude (+2)")
    item: Item | None = Field(default=None, description="+2 for what it was made for, +1 for another use.")
    facts: tuple[int, ...] = Field(default=(), max_length=20, title="Active magical facts")

    def decide(self, turn: Turn[State]) -> None:
        conflict = conflict_at(turn, Step.ADJUST)
        action, facts = _action(conflict, self.action), tuple(sorted(set(self.facts)))
        if self.narrower and not action.aptitude:
            turn.warn("That action uses no aptitude, so it has no narrower one.")
        if self.narrower and action.against is not None and conflict.actions[action.against].narrower:
            turn.warn("Only one of two opposed aptitudes is the narrower.")
        for fact in (fact_at(turn.state, index) for index in facts):
            if not fact.active:
                turn.warn(f"This fact has not been activated: {fact.text}")
        modified = conflict.with_action(self.action, narrower=self.narrower, item=self.item, facts=facts)
        change_conflict(turn, modified, f"Modifiers are confirmed for {action.label}.")


class Reallocate(Command[State]):
    """Move committed tokens to another action or, given a faculty, to a new one."""

    type = "reallocate"
    afterthought = True
    source: int
    tokens: int = Field(ge=1, le=99)
    target: int | None = Field(default=None, title="To this action")
    what: Text = Field(default="", title="Or to a new action")
    faculty: Faculty | None = None
    aptitude: Text | None = None

    def decide(self, turn: Turn[State]) -> None:
        conflict = conflict_at(turn, Step.ADJUST)
        source = _action(conflict, self.source)
        who = as_owner(turn, source.character)
        require(source.tokens, "That action has no action tokens.")
        require(self.tokens <= source.tokens, f"That action has {counted(source.tokens, 'action token')}.")
        if self.target is not None:
            target = _action(conflict, self.target)
            require(
                target is not source and target.character == source.character,
                f"Pick another of {who.name}'s actions.",
            )
            conflict = conflict.with_action(self.target, tokens=target.tokens + self.tokens)
        elif self.faculty:
            spot = sum(action.character == source.character for action in conflict.actions)
            require(spot < MOST_ACTIONS, f"A character has at most {MOST_ACTIONS} actions in a round.")
            choice = Choice(what=self.what, faculty=self.faculty, aptitude=self.aptitude, tokens=self.tokens)
            target = action_from(who, source.character, spot, choice)
            conflict = conflict.but(actions=(*conflict.actions, target))
        else:
            raise RefusedError("Say which action the tokens go to, or give a new action's faculty.")
        for party in conflict.parties:
            if party.character == source.character:
                conflict = conflict.with_party(party.but(stake=party.stake.but(reallocated=True)))
        text = f"{counted(self.tokens, 'token')} reallocated to {target.label}."
        conflict = conflict.with_action(self.source, tokens=source.tokens - self.tokens)
        if conflict.actions[self.source].dropped:
            conflict = _handed_on(
                conflict, self.source, len(conflict.actions) - 1 if self.target is None else self.target
            )
        change_conflict(turn, conflict, text)


def _handed_on(conflict: Conflict, dropped: int, heir: int) -> Conflict:
    """Opposition follows the tokens of an action that was moved whole."""
    old, new = conflict.actions[dropped], conflict.actions[heir]
    if new.against is None and new.number is None and new.helps is None:
        conflict = conflict.with_action(heir, against=old.against, number=old.number)
    for index, it in enumerate(conflict.actions):
        conflict = conflict.with_action(index, against=heir) if it.against == dropped else conflict
    return conflict


class AddPower(Command[State]):
    type = "add_power"
    afterthought = True
    action: int

    def decide(self, turn: Turn[State]) -> None:
        conflict = conflict_at(turn, Step.ADJUST)
        action = _action(conflict, self.action)
        as_owner(turn, action.character)
        text = f"A power token is sacrificed for {action.label}."
        change_conflict(turn, conflict.with_action(self.action, power=action.power + 1), text)
        sacrifice_power(turn, action.character, 1)


class CallOnPassion(Command[State]):
    type = "call_on_passion"
    afterthought = True
    action: int
    passion: int

    def decide(self, turn: Turn[State]) -> None:
        conflict = conflict_at(turn, Step.ADJUST)
        action = _action(conflict, self.action)
        who = as_owner(turn, action.character)
        require(not action.passion, "Only one passion can drive an action.")
        left, passion = who.passion.spend(1, "passion"), who.passion_at(self.passion)
        text = f"{who.name} spends a passion token ({passion.label})."
        change_conflict(turn, conflict.with_action(self.action, passion=passion.rating), text)
        change(turn, action.character, who.but(passion=left))


class PayFatigue(Command[State]):
    """Sacrifice a power token in place of an action token that fatigue is about to spend."""

    type = "pay_fatigue"
    character: int

    def decide(self, turn: Turn[State]) -> None:
        conflict = conflict_at(turn, Step.ADJUST, Step.SCORE)
        who, party = as_owner(turn, self.character), conflict.party(self.character)
        if party is None or not party.stake.owed:
            raise RefusedError(f"{who.name} owes no fatigue.")
        paid = conflict.with_party(party.but(stake=party.stake.but(paid=party.stake.paid + 1)))
        change_conflict(turn, paid, f"{who.name} sacrifices a power token in place of fatigue.")
        sacrifice_power(turn, self.character, 1)
