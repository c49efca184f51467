"""Hands that cross or rest, pieces on lines, odd orders and half-finished sweeps record no wrong result."""

from collections import Counter
from random import Random

from overhand.engine.arc.deck import FACES
from overhand.engine.cards import DECK
from overhand.engine.referee import Referee
from overhand.engine.sex_magic.contest import resolve
from tests.engine.tables import Camera, first_scene
from tests.engine.test_mortal_coil_columns import table

RESOLUTIONS = 200
STAND_INS = [face for face, card in FACES.items() if card.stand_in]


class Hands:
    """Does on the table what it is told, as clumsily as people do."""

    def __init__(self, game, rng):
        self.game, self.rng, self.camera, self.mishaps = game, rng, Camera(game), Counter()
        self.areas = [area.id for area in game.view(menu=False).areas]

    def happens(self, mishap, chance):
        happened = self.rng.random() < chance
        self.mishaps[mishap] += happened
        return happened

    def look(self, *changed):
        """A hand is over what has just changed, and an arm over other areas."""
        if self.happens("crossing", 0.3):
            self.camera.see(covered=[*changed, *self.rng.sample(self.areas, 2)])
        resting = [it for it in self.rng.sample(self.areas, 1) if it not in changed]
        self.camera.see(covered=resting if self.happens("resting", 0.2) else [])

    def put(self, area, text):
        self.camera.lying.setdefault(area, []).append((text, self.camera._piece(text)))

    def lay(self, area, text):
        if self.happens("on a line", 0.1):
            other = self.rng.choice([it for it in self.areas if it != area])
            seen_in, beside = self.rng.sample([area, other], 2)
            self.put(seen_in, f"{text}~{beside}")
            self.look(seen_in, beside)
            self.camera.lying[seen_in].pop()
            self.put(area, text)
            self.camera.see()
        else:
            self.put(area, text)
            self.look(area)

    def sweep(self):
        """Some pieces go, and then the rest may be dragged anywhere before they go too."""
        lying = [(area, text) for area, pairs in self.camera.lying.items() for text, _ in pairs]
        self.rng.shuffle(lying)
        self.camera.see()
        for left, (area, text) in enumerate(lying[: self.rng.randrange(len(lying))]):
            dragged = left > 0 and self.happens("dragged", 0.5)
            target = self.rng.choice(self.areas) if dragged else "off the tray"
            self.camera.push(area, target, text, followed=self.rng.random() < 0.5)
            self.look(area, target)
        self.camera.sweep()


def check(play):
    mishaps = Counter()
    for seed in range(RESOLUTIONS):
        hands, expected = play(Random(seed))
        hands.sweep()
        assert [(it.outcome, it.margin, it.who) for it in hands.game.results] == [expected], seed
        mishaps += hands.mishaps
    assert min(mishaps[it] for it in ("crossing", "resting", "on a line", "dragged")) > 30


def arc_action(rng):
    hands = Hands(Referee.start("arc", ["Sam", "Ana", "Bo", "Cy"]), rng)
    active, helper = rng.sample([1, 2, 3], 2)
    drawn, written, *cards = rng.sample(STAND_INS, 6)
    own = [(f"seat-{active}", it) for it in [*cards[: rng.randint(1, 3)], *["#blue"] * rng.randint(0, 2)]]
    support = [(f"seat-{helper}", it) for it in rng.sample([cards[3], "#blue"], rng.randint(0, 2))]
    rng.shuffle(own)
    order = rng.choice(["by the book", "drawn first", "shown first"])
    hands.lay("difficulty", written if order == "shown first" else "back")
    draw = [("storyteller", drawn)]
    for step in (draw, own, support) if order == "drawn first" else (own, draw, support):
        for area, text in step:
            hands.lay(area, text)
        # Each waits for the one before to take their hands away.
        hands.camera.see()
    hands.camera.see(difficulty=written)
    ours = sum(1 if text == "#blue" else FACES[text].value for _, text in own + support)
    margin = ours - FACES[written].stand_in.rank - FACES[drawn].value
    outcome = "amazing" if margin > 3 else "normal" if margin > 0 else "failure" if margin else "problematic"
    return hands, (outcome, margin, (hands.game.seats[active].name,))


def mortal_coil_duel(rng):
    hands = Hands(table()[0], rng)
    ratings = {"force": 2, "grace": 2, "wits": 3, "will": 3}
    sides = [
        (seat, rng.choice(list(ratings)), rng.randint(1, 5)) for seat in sorted(rng.sample([1, 2, 3], 2))
    ]
    spots = [f"seat-{seat}-{faculty}" for seat, faculty, count in sides for _ in range(count)]
    for spot in rng.sample(spots, len(spots)):
        hands.lay(spot, "#red")
    totals = {["Nell", "Otto", "Pim"][seat - 1]: ratings[it] + count for seat, it, count in sides}
    margin = max(totals.values()) - min(totals.values())
    outcome = ["tie", *(f"{it}_success" for it in ["narrow"] * 2 + ["complete"] * 2 + ["spectacular"])][
        margin
    ]
    return hands, (outcome, margin, tuple(name for name in totals if totals[name] == max(totals.values())))


def sex_magic_resolution(rng):
    hands, cards = Hands(first_scene(), rng), rng.sample(DECK, 6)
    for place in rng.sample(range(6), 6):
        hands.lay(["difficulty", "played"][place // 3], str(cards[place]))
    return hands, (resolve(cards[:3], cards[3:], gender="female").outcome, None, ("Ana",))


def test_the_arc_cycle():
    check(arc_action)


def test_mortal_coil():
    check(mortal_coil_duel)


def test_sex_magic():
    check(sex_magic_resolution)
