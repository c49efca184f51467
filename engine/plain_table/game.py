"""The plain table behind the game interface."""

from collections.abc import Iterator, Sequence

from overhand.engine.cards import DECK, JOKER, parse_face
from overhand.engine.forms import form
from overhand.engine.game import Command, Event, Preset, Seat, Turn, Viewer, defined_in, offer
from overhand.engine.laid import Kind, Laid
from overhand.engine.model import Model, listed
from overhand.engine.plain_table import play, scoring
from overhand.engine.plain_table.play import Reading, State
from overhand.engine.plain_table.rules import PRESETS, Points, Rules, preset
from overhand.engine.seating import AddPlayer, SeatedGame
from overhand.engine.view import Call, Light, Offer, Tally, View


class PlainTableBoard(Model):
    # Areas by their ids: in turn order once there is one, and the running score if there is one.
    order: tuple[str, ...]
    done: tuple[str, ...]
    points: dict[str, int] | None
    counts_tokens: bool
    last: str


def _lights(verdict: scoring.Verdict, due: Sequence[str]) -> dict[str, Light]:
    if verdict.order:
        return dict.fromkeys(due[:1], Light.SPOTLIGHT)
    lean = Light.TIE if verdict.outcome == "tie" else Light.LOSS if (verdict.margin or 0) < 0 else Light.WIN
    return dict.fromkeys(verdict.who, lean)


def _prompt(state: State, reading: Reading, due: Sequence[str], laid: Laid) -> str:
    names = play.labels(state)
    if state.over:
        best = min if state.settings.lowest_wins and state.settings.points == Points.MEASURE else max
        ahead = [name for it, name in names.items() if state.points.get(it) == best(state.points.values())]
        return f"The game goes to {listed(ahead)}."
    if reading.verdict is None:
        return f"{'Shuffle. ' if state.shuffle else ''}{reading.wait}"
    ending = "Sweep the cards" if laid.can_be_swept(list(names)) else "Tap"
    if reading.verdict.outcome == "tie" and "draw" in state.settings.ties:
        return f"{listed(names[it] for it in reading.verdict.who)} draw again."
    return f"{f'{names[due[0]]} has the turn. ' if due else ''}{ending} to end the round."


def _offers(state: State, due: Sequence[str]) -> Iterator[Offer]:
    yield offer(play.PassTurn, "Next turn", prominence="primary")
    yield offer(play.Record, "End the round", prominence="secondary" if due else "primary", records=True)
    label = "The number to beat" if state.number is None else f"Against {state.number}: change it"
    yield offer(play.SetNumber, label, fields=(form(play.SetNumber)["number"].starting(state.number),))
    if state.settings.seat_areas:
        yield offer(AddPlayer, "Add a seat", id="add_seat", fields=tuple(form(Seat).values()))


class PlainTable(SeatedGame[State]):
    id = "plain-table"
    title = "The plain table"
    credit = "for any card game"
    note = "Deal for initiative, cut for high card or add up a row, by rules that you can change."
    gist = "Any card game whose rules fit in a short file. Here everyone draws a card for initiative."
    seats = range(1, 13)
    settings_type = Rules
    board_type = PlainTableBoard
    faces = tuple(map(str, (*DECK, JOKER)))
    token_kinds = ("token",)
    commands = defined_in(play, kind=Command)
    events = defined_in(play, kind=Event)

    @property
    def presets(self) -> tuple[Preset, ...]:
        return tuple(Preset(id=name, rules=preset(name).model_dump(mode="json")) for name in PRESETS)

    def start(self, settings: Rules, seats: Sequence[Seat]) -> State:
        return State(settings=settings, seats=tuple(seats))

    def read_face(self, text: str) -> str:
        return str(parse_face(text))

    def follow(self, turn: Turn[State], before: State) -> None:
        old, new = ({it.id: it.box for it in play.areas(state, Laid())} for state in (before, turn.state))
        if old != new and turn.glance.can_be_swept(list(old)):
            turn.warn("The areas will move, so move the cards with them.")
        turn.use(*(it for it in old if it not in new))

    def show(self, state: State, laid: Laid, viewer: Viewer) -> View[PlainTableBoard]:
        rules, names, areas = state.settings, play.labels(state), tuple(play.areas(state, laid))
        reading = Reading(dealt=False) if state.over else play.read(state, laid)
        verdict, tally, call, spoken = reading.verdict, None, None, ""
        order = verdict.order if verdict else ()
        due, lights = [it for it in order if it not in state.done], {}
        if verdict:
            headline = scoring.headline(verdict, names)
            tally = Tally(headline=headline, outcome=verdict.outcome, reasons=reading.reasons)
            call, lights = play.call_of(state, verdict), _lights(verdict, due)
            spoken = listed(names[it] for it in due[:1]) if state.done else headline
        elif reading.doubtful:
            tally = Tally(headline="Unsure", outcome="unsure", to_confirm=reading.doubtful)
            call = Call(outcome="unsure", who=())
        bare = not any(it.in_play for it in areas)
        return View[PlainTableBoard](
            title=f"{rules.name} · Round {state.round}",
            step="over" if state.over else "play",
            prompt=_prompt(state, reading, due, laid),
            cue=state.cue(
                {it.seat: lights[it.id] for it in areas if it.seat is not None and it.id in lights},
                shuffle=bare and (state.shuffle or state.round == 1),
            ),
            board=PlainTableBoard(
                order=order,
                done=state.done,
                points=None if rules.points == Points.NONE else state.points,
                counts_tokens=bool(rules.token_value),
                last=state.last,
            ),
            areas=areas,
            tally=tally,
            verdict=call,
            order=tuple(names[it] for it in order),
            spoken=spoken,
            offers=tuple(_offers(state, due)),
            holds=tuple(names) if reading.dealt else (),
            grips=(Kind.CARD, Kind.TOKEN) if rules.token_value else (),
            when_cleared={"type": play.Record.type} if verdict else None,
            over=state.over,
        )
