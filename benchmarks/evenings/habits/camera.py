"""What the camera sees: cards that are buried, covered, held or half out of the tray, and stacks."""

from itertools import takewhile

from benchmarks.evenings.games.arc import STORYTELLER, Arc
from benchmarks.evenings.games.script import Lay, Step
from benchmarks.evenings.habits.habit import Habit, InTheDeal
from benchmarks.evenings.host import told
from benchmarks.evenings.lens import CARD
from benchmarks.evenings.marking import same
from benchmarks.evenings.places import Box
from benchmarks.evenings.questions import ASIDE
from benchmarks.evenings.stage import CHIP, Thing

# In seconds: how long a card lies in plain view before anything is put on it.
READ = 1, 2


class _Burying(InTheDeal):
    needs_clear_table = True

    def later_cards(self) -> list[int]:
        """The steps that lay a card where one already lies face up."""
        deal = self.table.deal
        areas = [deal.steps[it].area for it in deal.cards]
        return [number for place, number in enumerate(deal.cards) if areas[place] in areas[:place]]

    def clear(self) -> None:
        """Nobody draws a card from under another, so each area's go together."""
        self.happens(Habit.name)
        table = self.table
        areas = list(dict.fromkeys(it.area for it in table.in_play()))
        for number, handful in enumerate([areas] if table.chance(0.6) else [[it] for it in areas]):
            if number:
                self.people.pause()
            table.remove(table.in_play(*handful))


class SquareUp(_Burying):
    name, about = "H14", "lay a card squarely on another, or square up a hand"

    def plan(self) -> None:
        self._laying = self.table.chance(0.5)
        # With no step, a hand is squared up once the verdict shows.
        self.step = self.rng.choice(self.later_cards() or [-1])
        if not self._laying and self.table.chance(0.5):
            self.step = -1

    def _askew(self) -> complex:
        return self.rng.uniform(0.01, 0.04) * CARD * 1j ** self.rng.uniform(0, 4)

    def _square_up(self, area: str) -> None:
        self.happens()
        cards = self.table.cards_up(area)
        under, *others = self.rng.sample(cards, len(cards))
        if len(others) == 1 and self.table.chance(0.5):
            self.people.push_together(under, others[0], self._askew())
            return
        for card in others:
            self.people.slide([card], under.at + self._askew() - card.at, degrees=self._in_line(under))

    def _in_line(self, under: Thing) -> float:
        return under.degrees + self.rng.uniform(-2, 2)

    def act(self, step: Lay) -> bool:
        if self._laying:
            self.happens()
            under = self.table.cards_up(step.area)[-1]
            self.people.wait(*READ)
            self.people.lay(Thing(step.face, step.area, under.at + self._askew(), self._in_line(under)))
        else:
            self.table.lay(step)
            self.people.wait(*READ)
            self._square_up(step.area)
        return True

    def shown(self) -> None:
        if self.step < 0 and (later := self.later_cards()):
            self._square_up(self.table.deal.steps[self.rng.choice(later)].area)
            self.table.look(2, 6)


class Cover(Habit):
    name, about = "H15", "put a phone, mug or sheet on a card"
    needs_clear_table = True
    _prop: Thing | None = None

    def plan(self) -> None:
        deal = self.table.deal
        later = [it + 1 for it in deal.cards if it + 1 in deal.cards]
        # With no step, it is put there once the verdict shows.
        self._step = self.rng.choice(later) if later and self.table.chance(0.5) else -1

    def interrupts(self, number: int) -> bool:
        return 0 <= self._step <= number

    def _cover(self) -> None:
        self.happens()
        card, name = self.rng.choice(self.table.cards_up()), self.rng.choice(("phone", "mug", "sheet"))
        self._prop = Thing(name, ASIDE, card.at + self.people.jitter(0.1), self.rng.uniform(-20, 20))
        self.table.note(f"{card.face} is to be covered")
        self.people.lay(self._prop)
        self._until = self.people.time + self.rng.uniform(2, 20)

    def _uncover(self) -> None:
        assert self._prop
        self.people.lift(self._prop)
        self._prop = None

    def _is_in_the_way(self, prop: Thing, step: Step) -> bool:
        """Of a card that is to be turned, or of the next to be laid."""
        people = self.people
        if any(it.face_down and people.gap(it.face, it.at, [prop]) < 0 for it in self.table.in_play()):
            return True
        return isinstance(step, Lay) and not people.has_room(step.face, self.table.boxes[step.area])

    def ahead_of(self, number: int) -> None:
        if number == self._step:
            self.people.wait(*READ)
            self._cover()
        if self._prop and self._is_in_the_way(self._prop, self.table.deal.steps[number]):
            self.people.wait(2)
            self._uncover()
        elif self._prop and self.people.time >= self._until:
            self._uncover()

    def shown(self) -> None:
        table = self.table
        if self._step < 0:
            self._cover()
        if not self._prop:
            return
        self.people.wait(max(self._until - self.people.time - 1.25, 0))
        table.glance()
        shown = self.host.view.verdict
        if table.deal.call and shown and shown.outcome != "unsure" and not same(shown, table.deal.call):
            table.round.faults.append(f"with a card covered, {told(shown)} was shown")
        self._uncover()
        self.people.pause()


class AcrossTheEdge(InTheDeal):
    name, about = "H16", "lay a card across the tray's outer edge"
    needs_clear_table = needs_room = True

    def plan(self) -> None:
        self.step = self.rng.choice(self.table.deal.cards)

    def _lines(self, step: Lay, inside: float) -> list[Box]:
        """Where its centre may be, along each edge that its area shares with the tray."""
        tray, box = self.table.tray, self.table.boxes[step.area]
        inward = (inside - 0.5) * self.people.stage.size_of(step.face)
        (first, _, last, _), (tray_first, _, tray_last, _) = box.corners, tray.corners
        lines = []
        for own, outer, way in ((first, tray_first, 1), (last, tray_last, -1)):
            if abs(own.real - outer.real) < 1:
                lines.append(box._replace(left=own.real + way * inward.real, width=0))
            if abs(own.imag - outer.imag) < 1:
                lines.append(box._replace(top=own.imag + way * inward.imag, height=0))
        return lines

    def act(self, step: Lay) -> bool:
        inside = self.rng.uniform(0.35, 0.65)
        lines = [it for it in self._lines(step, inside) if self.people.has_room(step.face, it)]
        if not lines:
            return False
        self.happens()
        self.table.note(f"{step.face} is to lie {inside:.0%} inside")
        self.table.astride = self.people.new(step.face, step.area, self.rng.choice(lines))
        self.people.lay(self.table.astride)
        return True


class HoldOn(InTheDeal):
    name, about = "H18", "keep their fingers on a card while another is laid"
    needs_clear_table = True

    def _pairs(self) -> list[tuple[int, int]]:
        """The steps of the held card and of the other. Where their order matters, only such pairs."""
        deal, script = self.table.deal, self.table.script
        pairs = [(a, b) for a in deal.cards for b in deal.cards if a < b]
        if isinstance(script, Arc):
            # Whoever lays after the Storyteller is a supporter.
            return [it for it in pairs if deal.steps[it[0]].area == STORYTELLER][:1]
        if not deal.call:
            # An order card, and the one that breaks its tie.
            return sorted(it for it in pairs if deal.steps[it[0]].area == deal.steps[it[1]].area)[-1:]
        return [(a, b) for a, b in pairs if b == a + 1]

    def plan(self) -> None:
        self.step, self._other = self.rng.choice(self._pairs() or [(-1, -1)])

    def act(self, step: Lay) -> bool:
        self.happens()
        people = self.people
        hand = people.lay_and_hold(people.new(step.face, step.area, self.table.boxes[step.area]))

        def let_go() -> None:
            people.wait(0.3, 2)
            self.table.note(f"let go of {step.face}")
            people.leave(hand)

        self.table.pending.append((self._other + 1, let_go))
        return True


class RestBeside(Habit):
    name, about = "H19", "rest a hand beside the place of a card that is taken"
    _done = False

    def _take(self, card: Thing, things: list[Thing]) -> float:
        """How long the hand rested after they had gone."""
        self.happens()
        table, place, seconds = self.table, card.at, self.rng.uniform(3, 8)
        self._done, hand = True, self.people.rest_beside(card)
        table.remove(things)
        self.people.wait(seconds)
        if any(abs(it - place) < 0.3 * CARD for it in table.questions.places().values()):
            table.round.faults.append(f"{card.face} was still listed {seconds:.0f} s after it was taken")
        self.people.leave(hand)
        return seconds

    def shown(self) -> None:
        table = self.table
        if table.chance(0.5):
            area = self.rng.choice(table.cards_up(*table.script.own_areas())).area
            misdealt = table.lay(Lay(area, table.spare_card()))
            self.people.wait(0.6, 1.5)
            # People look on for as long as after any other misdeal, and the rest is part of that.
            left = max(5.5 - self._take(misdealt[0], misdealt), 1)
            table.look(left, left + 1)

    def clear(self) -> None:
        if self._done:
            super().clear()
        else:
            self._take(self.rng.choice(self.table.cards_up()), self.table.in_play())


class DealOntoPile(_Burying):
    name, about = "H20", "deal onto one pile, a card every 0.8 s"

    def plan(self) -> None:
        """The longest hand is dealt all at once, in the turn of its first card."""
        deal = self.table.deal
        areas = [deal.steps[it].area for it in deal.cards]
        area = max(self.rng.sample(areas, len(areas)), key=areas.count)
        self.step, *rest = numbers = [it for it in deal.cards if deal.steps[it].area == area]
        self._faces = [deal.steps[it].face for it in numbers]
        deal.steps = [step for number, step in enumerate(deal.steps) if number not in rest]

    def act(self, step: Lay) -> bool:
        self.happens()
        people = self.people
        at = people.free_place(step.face, self.table.boxes[step.area])
        people.deal_onto(
            [Thing(it, step.area, at + people.jitter(0.06), self.rng.uniform(-7, 7)) for it in self._faces]
        )
        return True


class Stack(Habit):
    name, about = "H22", "stack their tokens"
    needs_clear_table = True
    _laid = 0  # the steps before this one have been taken

    def instead_of(self, number: int) -> bool:
        table, step = self.table, self.table.deal.steps[number]
        if number < self._laid or not isinstance(step, Lay) or step.face != CHIP:
            return number < self._laid
        chips = [it for it in table.in_play(step.area) if it.face == CHIP]
        first, more = len(chips), len(list(takewhile(step.__eq__, table.deal.steps[number:])))
        foot = chips[0].at if chips else self.people.free_place(CHIP, table.boxes[step.area])
        for level in range(first, first + more):
            at = foot + self.people.jitter(0.02)
            chips.append(Thing(CHIP, step.area, at, self.rng.uniform(0, 360), level=level))
        if len(chips) > 1 and self.name not in table.round.habits:
            self.happens()
        self._laid = number + more
        self.people.lay(*chips[first:])
        return True


HABITS = SquareUp, Cover, AcrossTheEdge, HoldOn, RestBeside, DealOntoPile, Stack
