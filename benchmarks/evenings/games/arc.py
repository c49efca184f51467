"""The last phases of an Incursion, played in the columns."""

from itertools import islice
from random import Random
from typing import Any

from benchmarks.evenings.games.script import (
    NAMES,
    WITH_CARDS,
    Deal,
    Fractions,
    Lay,
    Pack,
    Script,
    Step,
    Tap,
    TurnOver,
)
from benchmarks.evenings.host import Host
from benchmarks.evenings.stage import CHIP
from overhand.engine.arc.aura import Aura
from overhand.engine.arc.deck import stand_in
from overhand.engine.arc.scoring import Effort, resolve
from overhand.engine.cards import DECK, Rank
from overhand.engine.view import Call

DIFFICULTY, STORYTELLER = "difficulty", "storyteller"
LAST_PHASE, VAJRA = 12, 20


class Arc(Script):
    game, record = "arc", "resolve"

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.habits = WITH_CARDS | {"H12": 4, "H13": 0.3, "H14": 2, "H18": 4, "H22": 0, "H26": 3.5}
        self.pack = Pack(rng, [it for it in DECK if it.rank != Rank.KING])
        self.seats = [{"name": it} for it in ("Sam", *NAMES[: rng.choice((2, 3))])]
        self.rules = {"starting_vajra": VAJRA}
        self._vajra = dict.fromkeys(range(1, len(self.seats)), VAJRA)
        self._auras = dict.fromkeys(self._vajra, Aura.STABLE)
        self._phase = 0
        self.in_sequel = False
        self.active = "seat-1"

    def prepare(self, host: Host, rounds: int) -> None:
        self._phase = LAST_PHASE - rounds
        host.prepare("go_to_phase", phase=self._phase + 1)

    def boxes(self) -> dict[str, Fractions]:
        width = 1 / len(self._vajra)
        columns = {f"seat-{seat}": ((seat - 1) * width, 1 / 3, width, 2 / 3) for seat in self._vajra}
        return {DIFFICULTY: (0, 0, 0.5, 1 / 3), STORYTELLER: (0.5, 0, 0.5, 1 / 3), **columns}

    def own_areas(self) -> list[str]:
        return [f"seat-{seat}" for seat in self._vajra]

    def is_possible(self, habit: str) -> bool:
        return habit in self.habits and (habit != "H12" or self._phase % 2 == 1)

    def sample(self) -> list[Lay]:
        cards = self.pack.shuffled()
        return [Lay(area, str(next(cards))) for area in ("seat-1", STORYTELLER, DIFFICULTY)]

    def deal(self, habit: str | None) -> Deal:
        rng = self.rng
        seat, supporter = rng.sample(list(self._vajra), 2)
        own, aura = f"seat-{seat}", self._auras[seat]
        self.active, self._phase = own, self._phase + 1
        self.in_sequel = self._phase % 2 == 0
        if self._phase == LAST_PHASE - 1:
            self.habits["H27"] = 10
        # A card is laid on another of the same hand.
        counts = (2,) if habit == "H14" else (1, 2)
        while True:
            cards, vajra = self.pack.shuffled(), rng.choice((0, 0, 1, 2))
            vajra = min(vajra + 2, self._vajra[seat] // 4) if habit == "H22" else vajra
            difficulty, drawn, *played = islice(cards, 2 + rng.choice(counts))
            support = list(islice(cards, int(habit == "H18" or (habit != "H13" and rng.random() < 0.3))))
            effort = Effort(cards=tuple(map(stand_in, (*played, *support))), vajra=vajra, aura=aura)
            verdict = resolve(effort, int(difficulty.rank), stand_in(drawn), 1)
            # Nobody's Aura cracks, which would cost them their turns.
            if verdict.consequence < 2:
                break
        absorbs = int(bool(verdict.consequence) and (aura != Aura.STABLE or rng.random() < 0.4))
        self._vajra[seat] -= vajra + absorbs
        self._auras[seat] = aura.after(verdict.consequence, absorbs)
        on_paper = rng.random() < 0.2
        steps: list[Step] = [] if on_paper else [Lay(DIFFICULTY, str(difficulty), face_down=True)]
        steps += [Lay(DIFFICULTY, CHIP)] * verdict.consequence
        steps += [Lay(own, str(it)) for it in played]
        steps += [*[Lay(own, CHIP)] * vajra, Lay(STORYTELLER, str(drawn))]
        steps += [Lay(f"seat-{supporter}", str(it)) for it in support]
        steps += [Tap(f"show_difficulty:{int(difficulty.rank)}") if on_paper else TurnOver(DIFFICULTY)]
        steps += [Lay(own, CHIP)] * absorbs
        call = Call(outcome=verdict.result.value, margin=verdict.margin, who=(self.seats[seat]["name"],))
        return Deal(steps, call)

    def closing_taps(self) -> list[str]:
        return ["end_sequel"] if self.in_sequel else []

    def faults(self, state: Any) -> list[str]:
        books = ((state.at(seat), vajra, self._auras[seat]) for seat, vajra in self._vajra.items())
        return [
            f"{who.name} has {who.vajra} Vajra and is {who.aura}, not {vajra} and {aura}"
            for who, vajra, aura in books
            if (who.vajra, who.aura) != (vajra, aura)
        ]
