"""The commands of steps 1 to 5, from setting an action to its reveal (ARC-10 to ARC-20, ARC-25)."""

from pydantic import Field

from overhand.engine.arc import events, scoring, tray
from overhand.engine.arc.deck import METHODS, VIRTUES, ActionType, parse_void_card
from overhand.engine.arc.scoring import MOST_RISK, Band, Consequence, Verdict
from overhand.engine.arc.state import STORYTELLER, Action, Origin, Pledge, Side, State, Step
from overhand.engine.arc.turns import (
    OPEN,
    Amount,
    Signed,
    Written,
    action_at,
    as_active,
    as_one_of,
    as_psychonaut,
    as_storyteller,
    between_actions,
    call_off,
    change,
    change_action,
    in_play,
    in_rows,
    names,
    presumed,
    side_at,
    with_side,
    write_element,
)
from overhand.engine.errors import RefusedError
from overhand.engine.game import Command, Turn, require
from overhand.engine.model import Name, listed

_LATE = "Active players may add nothing once the Storyteller's card is due."


def _side(turn: Turn[State], seats: tuple[int, ...], gap: int = 0) -> Side:
    state = turn.state
    for who in (in_play(state, seat) for seat in seats):
        if who not in state.may_act:
            turn.warn(f"{who.name}'s cracked Aura costs them this action.")
    return Side(seats=tuple(sorted(set(seats))), gap=gap, elements=presumed(state, seats))


def _begin(turn: Turn[State], action: Action, written: int | None, text: str) -> None:
    require(action.sides[0].seats, "Name at least one active player.")
    supporters = tuple(who.seat for who in turn.state.in_play if who.seat not in action.active)
    text = f"{text} The consequence is {action.consequence and action.consequence.label}."
    turn.add(events.ActionChanged(action=action.but(supporters=supporters), step=Step.COMMIT, text=text))
    turn.add(events.DifficultyWritten(difficulty=written))


class SetAction(Command[State]):
    """Give the secret `difficulty` from a private screen, or only its `band` and keep the number on paper."""

    type = "set_action"
    active: tuple[int, ...] = Field(max_length=10, title="Active players")
    difficulty: Written | None = Field(default=None, description="Only its band is announced.")
    band: Band | None = Field(
        default=None, description="Write the difficulty down: 1 to 5, 6 to 15, or 16 and up."
    )
    consequence: Consequence = Field(description="About half the difficulty is advised.")

    def decide(self, turn: Turn[State]) -> None:
        between_actions(turn, Step.SET)
        as_storyteller(turn)
        band = scoring.band(self.difficulty) if self.difficulty else self.band
        if band is None:
            raise RefusedError("Give the difficulty, or at least its band.")
        require(self.band in (None, band), "That difficulty is not in that band.")
        side = _side(turn, self.active)
        action = Action(band=band, consequence=self.consequence, sides=(side,), supporters=())
        text = f"The action is {band.label.lower()}, for {names(turn.state, side.seats)}."
        _begin(turn, action, self.difficulty, text)


class SetOpposed(Command[State]):
    type = "set_opposed"
    active: tuple[int, ...] = Field(max_length=10, title="Active players")
    opposing: tuple[int, ...] = Field(default=(), max_length=10, description="Leave empty for a non-player.")
    number: Amount | None = Field(
        default=None, title="A non-player's number", description="One drawn card is added."
    )
    gap: Signed = Field(
        default=0, title="Gap in skill", description="Below 0 when the active players are the weaker."
    )
    consequence: Consequence

    def decide(self, turn: Turn[State]) -> None:
        between_actions(turn, Step.SET)
        as_storyteller(turn)
        require(not set(self.active) & set(self.opposing), "Nobody can be on both sides.")
        sides = [_side(turn, self.active, max(-self.gap, 0))]
        if self.opposing:
            sides.append(_side(turn, self.opposing, max(self.gap, 0)))
        gap = 0 if self.opposing else max(self.gap, 0)
        action = Action(
            band=None, consequence=self.consequence, sides=tuple(sides), supporters=(), opponent_gap=gap
        )
        against = names(turn.state, sides[1].seats) if self.opposing else "a non-player"
        text = f"An opposed action: {names(turn.state, sides[0].seats)} against {against}."
        _begin(turn, action, None if self.opposing else self.number, text)


class BackOut(Command[State]):
    """The action is called off at no cost, and the phase is still to be played."""

    type = "back_out"
    swept: bool = False

    def decide(self, turn: Turn[State]) -> None:
        as_one_of(turn, (STORYTELLER, *action_at(turn, *OPEN).active))
        if turn.state.step == Step.BOLSTER:
            turn.warn("It is too late to back out once the cards are committed.")
        swept = "The action was swept away before it had a result, so nothing is recorded."
        call_off(turn, swept if self.swept else "The action is called off.")


def reseat_action(turn: Turn[State], action: Action) -> None:
    """Whoever is absent drops out of the open action, and whoever is new supports it."""
    here = [who.seat for who in turn.state.in_play]
    sides = tuple(
        it.but(seats=tuple(seat for seat in it.seats if seat not in turn.state.absences))
        for it in action.sides
    )
    if not all(side.seats for side in sides):
        call_off(turn, "The action is called off.")
        return
    for seat in (it for it in (*action.active, *action.supporters) if it in turn.state.absences):
        area = tray.SIDES[action.side_of(seat)] if seat in action.active else tray.SUPPORT
        if any(not piece.used for piece in turn.laid[area].pieces):
            turn.warn(
                f"Whatever {turn.state.names[seat]} has laid would count for the others: take it off first."
            )
    supporters = tuple(seat for seat in here if seat not in action.active)
    pledges = tuple(it for it in action.pledges if it.seat not in turn.state.absences)
    if (after := action.but(sides=sides, supporters=supporters, pledges=pledges)) != action:
        change_action(turn, after)


def _check_counters(turn: Turn[State], action: Action, pledge: Pledge) -> None:
    """A row of one's own counts whatever lies in it, so declaring less would not be true."""
    for group in tray.read(turn.state, action, turn.glance).groups:
        if group.seats == (pledge.seat,) and (lying := group.vajra[pledge.seat]) > pledge.vajra:
            raise RefusedError(f"{lying} Vajra are counted on the table: take some off first.")


class Commit(Command[State]):
    """One psychonaut's part so far, in total. What is left out stays as it is."""

    type = "commit"
    simultaneous = afterthought = True
    seat: int
    vajra: Amount | None = None
    bonus: Amount | None = Field(default=None, title="Magick and artifacts")
    cards: Amount | None = Field(
        default=None, title="Cards played", description="Keeps the hand size in a shared area."
    )
    blind: bool | None = Field(
        default=None, title="Top card of the deck", description="Only with an empty hand."
    )

    def decide(self, turn: Turn[State]) -> None:
        action = action_at(turn, *OPEN)
        who = as_psychonaut(turn, self.seat)
        require(self.seat in (*action.active, *action.supporters), f"{who.name} has no part in this action.")
        before = action.pledge(self.seat)
        after = before.but(**{name: value for name, value in self if value is not None})
        if action.columns:
            require(after == before.but(bonus=after.bonus), "Cards and Vajra are counted in the column.")
        elif self.vajra is not None and self.vajra > before.vajra:
            _check_counters(turn, action, after)
        lowered = after.vajra < before.vajra
        require(lowered or after.vajra <= who.vajra, f"{who.name} has only {who.vajra} Vajra.")
        if after.blind and not before.blind and who.hand:
            turn.warn("Only a player with no cards may add the top card of the deck.")
        if turn.state.step == Step.BOLSTER:
            added = after.vajra > before.vajra or after.bonus > before.bonus or after.blind > before.blind
            if self.seat in action.active and added:
                turn.warn(_LATE)
            elif after.bonus > before.bonus and not turn.state.settings.support_magick:
                turn.warn("At this table, supporters may not bolster with magick or artifacts.")
        parts = [] if action.columns else [f"{after.vajra} Vajra"]
        parts += [f"{after.bonus:+} from magick and artifacts"] if after.bonus or action.columns else []
        parts += ["the top card of the deck"] if after.blind else []
        change_action(turn, action.pledging(after), f"{who.name} commits {listed(parts)}.")


class TakeRisk(Command[State]):
    type = "take_risk"
    afterthought = True
    side: int = 0
    risk: int = Field(ge=0, le=MOST_RISK)

    def decide(self, turn: Turn[State]) -> None:
        action = action_at(turn, *OPEN)
        as_active(turn, side_at(action, self.side))
        if turn.state.step == Step.BOLSTER:
            turn.warn(_LATE)
        text = f"A Risky Action adds {self.risk}." if self.risk else "No Risky Action."
        change_action(turn, with_side(action, self.side, risky=self.risk), text)


class FoolishOptimism(Command[State]):
    type = "foolish_optimism"
    afterthought = True
    side: int = 0
    declared: bool = True

    def decide(self, turn: Turn[State]) -> None:
        action = action_at(turn, *OPEN)
        side = side_at(action, self.side)
        as_active(turn, side)
        if self.declared and action.consequence:
            scoring.check_optimism(action.consequence)
        require(side.foolish_optimism != self.declared, "Foolish Optimism counts once for an action.")
        if turn.state.step == Step.BOLSTER:
            turn.warn(_LATE)
        text = "Foolish Optimism: difficulty −1, consequence +1." if self.declared else "No Foolish Optimism."
        change_action(turn, with_side(action, self.side, foolish_optimism=self.declared), text)


class AcceptType(Command[State]):
    """Cards of this type double. It replaces the virtue, or the method, accepted before."""

    type = "accept_type"
    afterthought = True
    side: int = 0
    kind: ActionType
    accepted: bool = True

    def decide(self, turn: Turn[State]) -> None:
        action = action_at(turn, *OPEN)
        as_storyteller(turn)
        rivals = (VIRTUES if self.kind in VIRTUES else METHODS) if self.accepted else (self.kind,)
        kept = [kind for kind in side_at(action, self.side).accepted if kind not in rivals]
        accepted = (*kept, self.kind) if self.accepted else tuple(kept)
        text = f"{self.kind.label} cards {'double' if self.accepted else 'do not double'}."
        change_action(turn, with_side(action, self.side, accepted=accepted), text)


class Rule(Command[State]):
    """The Storyteller's other calls on one side: cards that may not double, and a penalty."""

    type = "rule"
    afterthought = True
    side: int = 0
    refused: tuple[Name, ...] = Field(default=(), max_length=30, title="Cards that do not double")
    penalty: Amount = 0

    def decide(self, turn: Turn[State]) -> None:
        action = action_at(turn, *OPEN)
        as_storyteller(turn)
        side_at(action, self.side)
        cards = [parse_void_card(face) for face in self.refused]
        text = f"The Storyteller rules a penalty of {self.penalty}"
        text += f", and no doubling for {listed(card.label for card in cards)}." if cards else "."
        ruled = with_side(action, self.side, refused=tuple(map(str, cards)), penalty=self.penalty)
        change_action(turn, ruled, text)


class ApplyElement(Command[State]):
    type = "apply_element"
    afterthought = True
    side: int = 0
    element: int
    applies: bool = True

    def decide(self, turn: Turn[State]) -> None:
        action = action_at(turn, *OPEN)
        as_storyteller(turn)
        known = {element.id: element for element in turn.state.elements}
        require(self.element in known, "There is no such Story Element.")
        others = [it for it in side_at(action, self.side).elements if it != self.element]
        elements = (*others, self.element) if self.applies else tuple(others)
        text = f"{known[self.element].name} {'applies' if self.applies else 'does not apply'}."
        change_action(turn, with_side(action, self.side, elements=elements), text)


class CloseCommitment(Command[State]):
    """The active players have put in all they will. Given again, it lets what came late count."""

    type = "close_commitment"

    def decide(self, turn: Turn[State]) -> None:
        action = in_rows(turn, *OPEN)
        as_one_of(turn, (STORYTELLER, *action.active))
        if turn.state.step == Step.BOLSTER:
            turn.warn(_LATE)
        reading = tray.read(turn.state.but(step=Step.COMMIT), action, turn.laid)
        if not all(turn.laid[area].settled for area in tray.SIDES):
            turn.warn("Something is over the cards, so they may have changed.")
        for index, group in enumerate(reading.groups[: len(action.sides)]):
            require(turn.state.step == Step.BOLSTER or not group.unclaimed, "Say whose Vajra that is first.")
            require(not group.uncounted, tray.UNCOUNTED)
            lying = tray.commitment(turn.laid[group.area])
            unseen = sum(action.pledge(seat).blind for seat in group.seats) - lying.count(None)
            action = with_side(action, index, committed=(*lying, *[None] * unseen))
            for seat, vajra in group.vajra.items():
                action = action.pledging(action.pledge(seat).but(vajra=vajra))
        turn.add(
            events.ActionChanged(action=action, step=Step.BOLSTER, text="The active players have committed.")
        )


class Reveal(Command[State]):
    type = "reveal"
    difficulty: int | None = Field(default=None, ge=0, description="The number that was written down.")

    def decide(self, turn: Turn[State]) -> None:
        action = in_rows(turn, Step.BOLSTER)
        as_storyteller(turn)
        reading = tray.read(turn.state, action, turn.laid)
        require(not reading.blockers, next(iter(reading.blockers), ""))
        turn.warn(*dict.fromkeys(reading.warnings))
        turn.use(*tray.AREAS)
        lay_open(turn, action, reading, self._verdicts(turn, action, reading))

    def _verdicts(self, turn: Turn[State], action: Action, reading: tray.Reading) -> tuple[Verdict, ...]:
        state = turn.state
        efforts = [tray.effort(state, action, reading, index) for index in range(len(action.sides))]
        level = action.consequence or Consequence.MILD
        if not action.has_storyteller_card:
            return scoring.opposed(efforts[0], efforts[1], level, state.settings)
        if reading.storyteller_card is None:
            raise RefusedError("The Storyteller turns one card face up first.")
        written = self.difficulty if state.written is None else state.written
        if written is None:
            raise RefusedError("Enter the number that was written down.")
        if action.band and scoring.band(written) != action.band:
            turn.warn(f"A difficulty of {written} is not {action.band.label.lower()}, as was announced.")
        opposition = tray.against(state, action, written, reading.storyteller_card)
        return (scoring.judge(efforts[0], opposition, level, state.settings),)


def lay_open(turn: Turn[State], action: Action, reading: tray.Reading, verdicts: tuple[Verdict, ...]) -> None:
    """Fix the verdicts, and take what the action cost whatever they are."""
    lines = []
    for index, verdict in enumerate(verdicts):
        action = with_side(action, index, verdict=verdict)
        lines += [f"{names(turn.state, action.sides[index].seats)}:", *verdict.reasons]
    turn.add(events.Revealed(action=action, text=" ".join(lines)))
    for group in reading.groups:
        _pay(turn, action, group)
    for element in turn.state.elements:
        if not element.ongoing and any(element.id in side.elements for side in action.sides):
            turn.add(events.ElementCleared(id=element.id, text=f"{element.name} is used up."))
    for side in action.sides:
        if side.risky:
            name = f"The risk taken by {names(turn.state, side.seats)}"
            write_element(turn, name=name, value=-side.risky, origin=Origin.RISKY_ACTION, affects=side.seats)


def _pay(turn: Turn[State], action: Action, group: tray.Group) -> None:
    """Committed Vajra is gone whatever the result, and played cards leave the hands they came from."""
    pledges = [action.pledge(seat) for seat in group.seats]
    unclaimed = len(group.cards) - sum(pledge.blind + (pledge.cards or 0) for pledge in pledges)
    silent = [p.seat for p in pledges if p.cards is None and turn.state.at(p.seat).hand != 0]
    for pledge in pledges:
        who = turn.state.at(pledge.seat)
        played = max(unclaimed, 0) if who.seat in silent else pledge.cards or 0
        unknown = who.hand is None or (played and who.seat in silent and len(silent) > 1)
        hand = None if unknown else max((who.hand or 0) - played, 0)
        if (paid := who.but(vajra=max(who.vajra - group.vajra[who.seat], 0), hand=hand)) != who:
            spent = group.vajra[who.seat]
            change(turn, paid, f"{who.name} spends {spent} Vajra." if spent else "")
