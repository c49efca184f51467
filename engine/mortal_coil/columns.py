"""Reads the tray that play starts from: a column for each seat, with a spot for each faculty."""

from collections import Counter
from dataclasses import dataclass, field

from overhand.engine.laid import Kind, Laid, Origin
from overhand.engine.model import counted
from overhand.engine.mortal_coil import tally
from overhand.engine.mortal_coil.rounds import Intent, Play, Round, spot_of
from overhand.engine.mortal_coil.sheet import Character, Faculty
from overhand.engine.mortal_coil.state import Action, Conflict, State
from overhand.engine.view import AreaView, on_a_line, shown


def spots(state: State) -> dict[str, tuple[int, Faculty]]:
    return {spot_of(seat, faculty): (seat, faculty) for seat in state.present for faculty in Faculty}


def areas(state: State, laid: Laid) -> tuple[AreaView, ...]:
    width, depth = 1 / len(state.present), 1 / len(Faculty)
    return tuple(
        shown(
            laid[spot_of(seat, faculty)],
            id=spot_of(seat, faculty),
            label=f"{state.name_in(seat)}: {faculty.label}",
            box=(place * width, row * depth, width, depth),
            seat=seat,
            column=seat,
            counts=Kind.TOKEN,
        )
        for place, seat in enumerate(state.present)
        for row, faculty in enumerate(Faculty)
    )


def tokens_on(laid: Laid, spot: str) -> Counter[str]:
    """Taught kinds count as power and passion tokens, and all others as action tokens."""
    faces = (piece.face for piece in laid[spot].live(Kind.TOKEN))
    return Counter(face if face in ("power", "passion") else "action" for face in faces)


def as_shown(laid: Laid, seat: int) -> dict[str, int]:
    """The action tokens on each of a seat's spots that has an action."""
    lying = {spot_of(seat, it): tokens_on(laid, spot_of(seat, it)) for it in Faculty}
    return {spot: tokens["action"] for spot, tokens in lying.items() if tokens["action"] + tokens["power"]}


def first_shown(round_: Round, seat: int) -> dict[str, int]:
    return {spot: round_.shown[spot] for it in Faculty if (spot := spot_of(seat, it)) in round_.shown}


def seats_in(state: State, laid: Laid) -> list[int]:
    return [seat for seat in state.present if as_shown(laid, seat)]


def is_countable(state: State, laid: Laid) -> bool:
    return all(laid.is_clear(spot) and not laid[spot].uncounted for spot in spots(state))


@dataclass(slots=True)
class Reading:
    plays: tuple[Play, ...] = ()
    # Seats whose tokens have changed spot since the reveal.
    reallocated: list[int] = field(default_factory=list)
    # What must be tapped before there is a result: for each spot, "faculty", "aptitude", "passion" or "aim".
    asks: list[tuple[Play, str]] = field(default_factory=list)
    # What must be put right on the table.
    blockers: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def complete(self) -> bool:
        return any(it.verdict for it in self.plays) and not (self.asks or self.blockers)

    def of(self, seat: int) -> list[Play]:
        return [it for it in self.plays if it.seat == seat]


def _moves(state: State, laid: Laid, reading: Reading, seat: int) -> dict[str, str]:
    """Where the tokens went from each spot that they have all left."""
    before, now = first_shown(state.round, seat), as_shown(laid, seat)
    gains = {spot: now.get(spot, 0) - before.get(spot, 0) for spot in (*before, *now)}
    if not before:
        return {}
    lying = [piece for it in Faculty for piece in laid[spot_of(seat, it)].live(Kind.TOKEN)]
    if (added := sum(gains.values())) > 0 and all(piece.origin == Origin.SEEN for piece in lying):
        extra = counted(added, "action token")
        reading.warnings.append(
            f"{state.name_in(seat)} added {extra} after the reveal, which is not allowed."
        )
    if not min(gains.values()) < 0 < max(gains.values()):
        return {}
    reading.reallocated.append(seat)
    return {spot: max(gains, key=gains.__getitem__) for spot in before if spot not in now}


def _aims(state: State, live: dict[str, int], moved: dict[str, str]) -> dict[str, Intent]:
    """Each spot's intent. Opposition and help follow the tokens of an action that was moved whole."""
    intents = {spot: state.round.intent(spot) for spot in (*live, *moved)}
    pair = list(dict.fromkeys(moved.get(spot, spot) for spot in state.round.shown))
    for source, target in moved.items():
        if intents[source].aimed and not intents[target].aimed:
            aim = {name: getattr(intents[source], name) for name in ("aimed", "against", "number", "helps")}
            intents[target] = intents[target].but(**aim)
    pair = [spot for spot in pair if spot in live]
    if len(pair) == len({live[it] for it in pair}) == 2 and not any(intents[it].aimed for it in pair):
        intents |= {own: intents[own].but(against=other) for own, other in (pair, pair[::-1])}

    def followed(spot: str | None) -> str | None:
        return spot if (spot := spot and moved.get(spot, spot)) in live else None

    return {
        spot: intents[spot].but(against=followed(intents[spot].against), helps=followed(intents[spot].helps))
        for spot in live
    }


def _taken_as_read(state: State, who: Character | None, intent: Intent, passions: int) -> Intent:
    """What a written sheet leaves no choice about."""
    aptitudes, drives = (who.sheet.aptitudes, who.sheet.passions) if who else ((), ())
    if intent.rating is None and who and not who.sketched and len(aptitudes) < 2:
        only = next(iter(aptitudes), None)
        intent = intent.but(aptitude=only.name if only else "", rating=only.rating if only else 0)
    ratings = {it.rating for it in drives} if state.settings.passion_bonus == "rating" else {1}
    if intent.passion is None and len(ratings) == 1:
        intent = intent.but(passion=ratings.pop())
    return intent if passions else intent.but(passion=0)


def _scored(state: State, plays: list[Play]) -> tuple[Play, ...]:
    places: dict[str | None, int] = {play.spot: place for place, play in enumerate(plays)}
    actions = []
    for play in plays:
        who, intent = state.character_in(play.seat), play.intent
        actions.append(
            Action(
                character=play.seat,
                spot=0,
                label=play.label,
                faculty=who.faculty(play.faculty) if who else 0,
                aptitude=intent.rating or 0,
                tokens=play.tokens,
                power=play.power,
                passion=intent.passion or 0,
                harm=who.modifier if who else 0,
                narrower=intent.narrower,
                item=intent.item,
                facts=intent.facts,
                against=places.get(intent.against),
                number=intent.number,
                helps=places.get(intent.helps),
            )
        )
    scores = {it.action: it for it in tally.scores(state, Conflict(parties=(), actions=tuple(actions)))}
    return tuple(it.but(terms=scores[n].terms, verdict=scores[n].verdict) for n, it in enumerate(plays))


def _ask(state: State, reading: Reading) -> None:
    """An action that nothing is measured against needs no rating."""
    matters = {it.spot for it in reading.plays if it.verdict} | {it.intent.against for it in reading.plays}
    for play in reading.plays:
        who = state.character_in(play.seat)
        if play.spot in matters:
            unknown = {
                "faculty": who and play.faculty in who.unrated,
                "aptitude": play.intent.rating is None,
                "passion": play.intent.passion is None,
            }
            reading.asks += [(play, what) for what, lacking in unknown.items() if lacking][:1]
        if not play.verdict and (play.intent.helps or not any(matters)):
            reading.asks.append((play, "aim"))
        elif play.spot not in matters:
            reading.warnings.append(f"Nothing opposes {play.label}, so it has no result.")


def _check_pools(state: State, reading: Reading, seat: int) -> None:
    plays, who, name = reading.of(seat), state.character_in(seat), state.name_in(seat)
    has = {"power": state.power_in(seat)}
    if who and not who.sketched:
        has["passion"] = who.passion.available
    if who and not who.unrated:
        has["action"] = who.action.available
    used = {
        "action": sum(it.tokens for it in plays),
        "power": sum(it.power for it in plays),
        "passion": sum(it.passions > 0 for it in plays),
    }
    for kind in (kind for kind in has if used[kind] > has[kind]):
        reading.warnings.append(f"{name} has only {counted(has[kind], f'{kind} token')}, not {used[kind]}.")
    if any(it.passions > 1 for it in plays):
        reading.warnings.append(f"Only one of {name}'s passion tokens counts for an action.")


def read(state: State, laid: Laid) -> Reading:
    """Of a round that has been revealed."""
    reading, where, moved = Reading(), spots(state), dict[str, str]()
    for seat in state.present:
        moved |= _moves(state, laid, reading, seat)
    live = {spot: seat for seat in state.present for spot in as_shown(laid, seat)}
    plays = []
    for spot, intent in _aims(state, live, moved).items():
        (seat, faculty), tokens = where[spot], tokens_on(laid, spot)
        plays.append(
            Play(
                spot=spot,
                seat=seat,
                name=state.name_in(seat),
                faculty=faculty,
                tokens=tokens["action"],
                power=tokens["power"],
                passions=tokens["passion"],
                intent=_taken_as_read(state, state.character_in(seat), intent, tokens["passion"]),
            )
        )
    reading.plays = _scored(state, plays)
    _ask(state, reading)
    for seat in dict.fromkeys(live.values()):
        _check_pools(state, reading, seat)
    if any(spot not in live and tokens_on(laid, spot) for spot in where):
        reading.warnings.append("A passion token counts only beside an action token.")
    reading.blockers += filter(None, [in_the_way(state, laid)])
    return reading


def in_the_way(state: State, laid: Laid) -> str:
    """Why the tokens cannot be counted as they lie, if they cannot."""
    lying = areas(state, laid)
    if any(area.uncounted for area in lying):
        return "Spread the tokens out, or say how many there are."
    return on_a_line(lying) or (
        "" if all(it.settled for it in lying) else "Waiting for a clear view of the tokens."
    )


def fatigue(state: State, reading: Reading, seat: int) -> tuple[bool, bool]:
    """Whether a seat owes a token for reallocating, and for going all in (MC-23, MC-24)."""
    index, tokens = state.index_in(seat), sum(it.tokens for it in reading.of(seat))
    who = state.character_in(seat)
    if who is None:
        return False, False
    tired = seat in reading.reallocated
    spare = tokens > tired or seat in state.round.paying
    all_in = not who.unrated and 0 < who.action.available <= tokens and spare
    return tired, all_in or index in state.round.all_in
