"""Duels of Mortal Coil, between two characters or against an opponent with no sheet."""

from random import Random
from typing import Any

from benchmarks.evenings.games.script import ANYWHERE, NAMES, Deal, Fractions, Lay, Script, Step, Tap
from benchmarks.evenings.host import Host
from benchmarks.evenings.stage import CHIP
from overhand.engine.mortal_coil.scoring import judge
from overhand.engine.view import Call

FACULTIES = {"force": 2, "grace": 2, "wits": 2, "will": 4}
APTITUDES = {"negotiator": 3, "pilot": 4}
CHARACTERS = {0: "Opposition", 1: "Edda", 2: "Finch"}
MOST_FATIGUE = 2  # with more, a character's tokens could be all that they have


class MortalCoil(Script):
    game = "mortal-coil"

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.habits = ANYWHERE | {"H13": 0.3, "H22": 0, "H26": 2}
        self.seats = [{"name": it} for it in ("Sam", *NAMES[:2])]
        self._spent = {1: 0, 2: 0}
        # Each seat's spot, tokens and total in the last deal.
        self._plays: dict[int, tuple[str, int, int]] = {}

    def prepare(self, host: Host, rounds: int) -> None:
        aptitudes = [{"name": name.title(), "rating": rating} for name, rating in APTITUDES.items()]
        passions = [{"kind": "duty", "description": "Keep the light lit", "rating": 5}]
        for seat in self._spent:
            sheet = {"level": "novice", **FACULTIES, "aptitudes": aptitudes, "passions": passions}
            host.prepare("add_character", seat=seat, name=CHARACTERS[seat], **sheet)
        host.prepare("begin_session")
        host.prepare("choose_opponent", character=None, name=CHARACTERS[0])

    def boxes(self) -> dict[str, Fractions]:
        spots = ((seat, row, faculty) for seat in CHARACTERS for row, faculty in enumerate(FACULTIES))
        return {f"seat-{seat}-{faculty}": (seat / 3, row / 4, 1 / 3, 1 / 4) for seat, row, faculty in spots}

    def sample(self) -> list[Lay]:
        return [Lay("seat-1-will", CHIP), Lay("seat-1-will", CHIP), Lay("seat-2-wits", CHIP)]

    def _call(self) -> Call:
        totals = {seat: total for seat, (_, _, total) in self._plays.items()}
        verdict = judge(max(totals.values()), min(totals.values()))
        who = tuple(CHARACTERS[seat] for seat in sorted(totals) if totals[seat] == verdict.total)
        return Call(outcome=verdict.result.value, margin=verdict.margin, who=who)

    def deal(self, habit: str | None) -> Deal:
        rng, lays, taps, self._plays = self.rng, list[Step](), list[Step](), {}
        for seat in rng.sample(list(CHARACTERS), 2):
            faculty, tokens = rng.choice(list(FACULTIES)), rng.randint(1, 4)
            spot, aptitude, standing = (
                f"seat-{seat}-{faculty}",
                rng.choice(list(APTITUDES)),
                rng.randint(4, 8),
            )
            lays += [Lay(spot, CHIP)] * tokens
            taps += [Tap(f"use_aptitude:{spot}:{aptitude if seat else standing}")]
            rating = FACULTIES[faculty] + APTITUDES[aptitude] if seat else standing
            self._plays[seat] = spot, tokens, rating + tokens
        return Deal([*lays, *taps], self._call())

    def reallocate(self) -> tuple[str, str, Call] | None:
        """The spots that one token moves from and to, and the result after that, if anyone can afford it."""
        for seat, (spot, tokens, total) in self._plays.items():
            if seat and tokens > 1 and self._spent[seat] < MOST_FATIGUE:
                self._spent[seat] += 1
                self._plays[seat] = spot, tokens - 1, total - 1
                others = [it for faculty in FACULTIES if (it := f"seat-{seat}-{faculty}") != spot]
                return spot, self.rng.choice(others), self._call()
        return None

    def faults(self, state: Any) -> list[str]:
        spent = {it.seat: it.action.spent for it in state.characters}
        return [] if spent == self._spent else [f"the seats have spent {spent} tokens, not {self._spent}"]
