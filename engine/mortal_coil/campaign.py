"""The commands of set-up and sessions (MC-3 to MC-10, MC-14), and corrections to any count."""

from pydantic import Field

from overhand.engine.game import Command, Turn, check_names, require
from overhand.engine.model import counted, listed
from overhand.engine.mortal_coil import events
from overhand.engine.mortal_coil.pools import Magic, Pool
from overhand.engine.mortal_coil.rounds import Round
from overhand.engine.mortal_coil.settings import MagicLevel, StandIns
from overhand.engine.mortal_coil.sheet import Character, Sheet
from overhand.engine.mortal_coil.state import GM, Count, State, Step, Theme
from overhand.engine.mortal_coil.turns import (
    BETWEEN_CONFLICTS,
    IN_SESSION,
    IN_THE_OPEN,
    as_gm,
    as_owner,
    as_seat,
    at,
    change,
    change_sheet,
    character_at,
)
from overhand.engine.seating import RulesChanged

MOST_CHARACTERS = 40


class WriteTheme(Theme, Command[State]):
    type = "write_theme"
    magic_level: MagicLevel | None = Field(default=None, description="It sets the size of every magic pool.")

    def decide(self, turn: Turn[State]) -> None:
        theme, before = Theme(**{name: getattr(self, name) for name in Theme.model_fields}), turn.state
        turn.add(events.ThemeWritten(theme=theme, text="The theme document is written."))
        if self.magic_level and self.magic_level != before.settings.magic_level:
            at(turn, *IN_THE_OPEN)
            settings = before.settings.but(magic_level=self.magic_level).model_dump(mode="json")
            turn.add(RulesChanged(settings=settings, text=f"The magic level is now {self.magic_level}."))
            resize_pools(turn, before)


def _read_sheet(command: Sheet) -> Sheet:
    check_names(aptitude.name for aptitude in command.aptitudes)
    return Sheet(**{name: getattr(command, name) for name in Sheet.model_fields})


class AddCharacter(Sheet, Command[State]):
    """A player's character or, for the GM's seat, a supporting one."""

    type = "add_character"
    simultaneous = numbers = True
    seat: int

    def decide(self, turn: Turn[State]) -> None:
        at(turn, *IN_THE_OPEN)
        state = turn.state
        # Anyone may write up a supporting character.
        if self.seat != GM:
            player = as_seat(turn, self.seat, or_gm=True)
            require(state.character_of(self.seat) is None, f"{player} already has a character.")
        else:
            require(
                len(state.supporting) < MOST_CHARACTERS,
                f"A campaign has at most {MOST_CHARACTERS} supporting characters.",
            )
        sheet = _read_sheet(self)
        check_names([*(character.name for character in state.written.values()), sheet.name])
        turn.warn(*sheet.faults().values())
        whose = "a supporting character" if self.seat == GM else f"played by {state.names[self.seat]}"
        change(
            turn,
            len(state.characters),
            Character.new(sheet, self.seat),
            f"{sheet.name} is written up, {whose}.",
        )


class CorrectSheet(Sheet, Command[State]):
    type = "correct_sheet"
    simultaneous = True
    character: int

    def decide(self, turn: Turn[State]) -> None:
        at(turn, *IN_THE_OPEN)
        before, sheet = as_owner(turn, self.character, or_gm=True), _read_sheet(self)
        unrated = tuple(it for it in before.unrated if not sheet.rating(it))
        sketched = before.sketched and bool(unrated or sheet.faults())
        known = before.sheet.faults(new=not before.advanced).values()
        faults = sheet.faults(new=not (before.advanced or sketched)).values()
        turn.warn(*(fault for fault in faults if fault not in known))
        power = max(before.power + sheet.level.budget.power - before.sheet.level.budget.power, 0)
        after = before.revised(sheet=sheet, power=power, unrated=unrated, sketched=sketched)
        change_sheet(turn, self.character, after, f"{sheet.name}'s sheet is corrected.")
        check_names(character.name for character in turn.state.written.values())
        if sheet.name != before.name:
            _rename_in_passions(turn, before.name, sheet.name)


def _rename_in_passions(turn: Turn[State], old: str, new: str) -> None:
    for index, who in turn.state.written.items():
        passions = [
            it.but(about=new) if it.about.casefold() == old.casefold() else it for it in who.sheet.passions
        ]
        if tuple(passions) != who.sheet.passions:
            change(turn, index, who.but(sheet=who.sheet.but(passions=tuple(passions))))


class RemoveCharacter(Command[State]):
    type = "remove_character"
    character: int

    def decide(self, turn: Turn[State]) -> None:
        at(turn, *BETWEEN_CONFLICTS)
        who = as_owner(turn, self.character, or_gm=True)
        require(turn.state.round == Round(), "End the conflict first.")
        change(turn, self.character, who.but(removed=True), f"{who.name} leaves the campaign.")


def _set_power(turn: Turn[State], gm_power: int, main_power: int) -> None:
    text = f"The GM has {gm_power} power tokens, and the main pool has {main_power}."
    turn.add(events.PowerChanged(gm_power=gm_power, main_power=main_power, text=text))


class BeginSession(Command[State]):
    type = "begin_session"

    def decide(self, turn: Turn[State]) -> None:
        require(turn.state.step in (Step.SET_UP, Step.BETWEEN_SESSIONS), "A session cannot begin now.")
        as_gm(turn)
        state = turn.state
        if state.without_character:
            turn.warn(
                f"There is no character yet for {listed(state.names[s] for s in state.without_character)}."
            )
        if state.unwritten:
            turn.warn(f"Everyone named in a passion needs a sheet: {listed(state.unwritten)}.")
        begin_session(turn)


def begin_session(turn: Turn[State]) -> None:
    pools, number = turn.state.table_pools, turn.state.session + 1
    turn.add(events.SessionChanged(session=number, step=Step.PLAY, text=f"Session {number}."))
    _set_power(turn, pools.gm_power, pools.main_power)


def resize_pools(turn: Turn[State], before: State) -> None:
    """Each pool gains or loses what a change of players or of rules makes of its size (MC-9, MC-10)."""
    state, old, new = turn.state, before.table_pools, turn.state.table_pools
    held = state.magic[GM].pool.available, state.gm_power, state.main_power
    power = (
        (new.gm_power - old.gm_power, new.main_power - old.main_power) if state.step in IN_SESSION else (0, 0)
    )
    # A loss that a pool cannot bear comes off its next gain, or leaving and coming back would make tokens.
    due = [
        has + more - owed
        for has, more, owed in zip(held, (new.gm_magic - old.gm_magic, *power), state.owed, strict=True)
    ]
    gm_magic, gm_power, main_power = (max(it, 0) for it in due)
    if (owed := (gm_magic - due[0], gm_power - due[1], main_power - due[2])) != state.owed:
        turn.add(events.PoolsOwe(owed=owed))
    for seat in range(len(state.seats)):
        more = gm_magic - held[0] if seat == GM else new.player_magic - old.player_magic
        if seat == len(before.seats):
            turn.add(events.MagicChanged(seat=seat, magic=Magic(pool=Pool(available=new.player_magic))))
        elif more:
            magic = state.magic[seat].but(pool=state.magic[seat].pool.grown(more))
            text = f"{state.names[seat]}'s magic pool is now {magic.pool.size}."
            turn.add(events.MagicChanged(seat=seat, magic=magic, text=text))
    if (gm_power, main_power) != held[1:]:
        _set_power(turn, gm_power, main_power)


class EndSession(Command[State]):
    type = "end_session"

    def decide(self, turn: Turn[State]) -> None:
        at(turn, Step.PLAY)
        as_gm(turn)
        state = turn.state
        require(state.round == Round(), "End the conflict first.")
        text = f"Session {state.session} ends, and every spent token returns."
        turn.add(events.SessionChanged(session=state.session, step=Step.BETWEEN_SESSIONS, text=text))
        for index, it in enumerate(state.characters):
            rested = it.but(action=Pool(available=it.action.size), passion=it.passion.recover(), busy=0)
            if rested != it:
                change(turn, index, rested)
        for seat, magic in enumerate(state.magic):
            if magic.refresh() != magic:
                turn.add(events.MagicChanged(seat=seat, magic=magic.refresh()))
        for index, fact in enumerate(state.facts):
            if fact.active:
                turn.add(events.FactChanged(index=index, fact=fact.but(active=False)))


class EndCampaign(Command[State]):
    type = "end_campaign"

    def decide(self, turn: Turn[State]) -> None:
        require(turn.state.step == Step.BETWEEN_SESSIONS, "A campaign ends between sessions.")
        as_gm(turn)
        text = f"The campaign ends after {counted(turn.state.session, 'session')}."
        turn.add(events.SessionChanged(session=turn.state.session, step=Step.OVER, text=text))


class AwardPower(Command[State]):
    type = "award_power"
    character: int
    count: int = Field(default=1, ge=1, le=99)

    def decide(self, turn: Turn[State]) -> None:
        at(turn, *IN_THE_OPEN)
        state, character = turn.state, character_at(turn.state, self.character)
        require(
            self.count <= state.main_power, f"The main pool has {counted(state.main_power, 'power token')}."
        )
        text = f"{character.name} gets {counted(self.count, 'power token')} from the main pool."
        change(turn, self.character, character.but(power=character.power + self.count), text)
        turn.add(events.PowerChanged(gm_power=state.gm_power, main_power=state.main_power - self.count))


class ChangeStandIns(StandIns, Command[State]):
    type = "change_stand_ins"

    def decide(self, turn: Turn[State]) -> None:
        as_gm(turn)
        bonus = "its rating" if self.passion_bonus == "rating" else self.passion_bonus
        text = (
            f"From now on a Complete result takes a margin of {self.complete_margin}, a Spectacular one "
            f"{self.spectacular_margin}, and a passion adds {bonus}."
        )
        turn.add(events.StandInsChanged(stand_ins=StandIns(**dict(self)), text=text))


class CorrectPools(Command[State]):
    """Committed tokens stay where they are."""

    type = "correct_pools"
    character: int
    action_available: Count
    action_spent: Count
    passion_available: Count
    passion_spent: Count
    power: Count

    def decide(self, turn: Turn[State]) -> None:
        at(turn, *IN_THE_OPEN)
        before = as_owner(turn, self.character, or_gm=True)
        after = before.but(
            action=before.action.but(available=self.action_available, spent=self.action_spent),
            passion=Pool(available=self.passion_available, spent=self.passion_spent),
            power=self.power,
        )
        change(turn, self.character, after, f"{after.name}'s pools are corrected.")


class CorrectMagic(Command[State]):
    type = "correct_magic"
    seat: int
    available: Count
    spent: Count

    def decide(self, turn: Turn[State]) -> None:
        at(turn, *IN_THE_OPEN)
        text = f"{as_seat(turn, self.seat, or_gm=True)}'s magic pool is corrected."
        magic = turn.state.magic[self.seat].but(pool=Pool(available=self.available, spent=self.spent))
        turn.add(events.MagicChanged(seat=self.seat, magic=magic, text=text))


class CorrectPower(Command[State]):
    type = "correct_power"
    gm_power: Count = Field(title="The GM's power pool")
    main_power: Count = Field(title="The main power pool")

    def decide(self, turn: Turn[State]) -> None:
        at(turn, *IN_THE_OPEN)
        as_gm(turn)
        _set_power(turn, self.gm_power, self.main_power)
