"""A round for four through the camera path: drawn frames, the real model and the real settling."""

from dataclasses import replace

from playwright.sync_api import expect

from overhand.app.demo.table import TRAY, SimulatedTable, places
from overhand.engine.cards import parse_card
from tests.app.server.running import Overhand, until

PLAYERS = [
    {"name": "Adam", "gender": "male"},
    {"name": "Bobby", "gender": "neither"},
    {"name": "Chris", "gender": "male"},
    {"name": "Dani", "gender": "female"},
]


class Misreading:
    """The real recogniser, except that it takes the 8 of clubs for a doubtful 3."""

    def __init__(self, recogniser):
        self._recogniser = recogniser

    def recognise(self, *arguments, **options):
        sighting, eight = self._recogniser.recognise(*arguments, **options), parse_card("8C")
        cards = [
            replace(seen, card=parse_card("3C"), sure=False, others=(eight,)) if seen.card == eight else seen
            for seen in sighting.cards
        ]
        return replace(sighting, cards=tuple(cards))


class Hands:
    """Lays cards on the simulated table, and waits until the display has them."""

    def __init__(self, overhand, screen):
        self.overhand, self.table, self.screen = overhand, overhand.source, screen

    def lay(self, start=0, room=None, **areas):
        counts, cards = {}, []
        for name, text in areas.items():
            area, faces = name.replace("_", "-"), text.split()
            counts[area] = start + len(faces)
            spots = places(self.overhand.session.areas[area], room or counts[area])[start:]
            cards += zip(faces, spots, strict=False)
        self.table.lay(*cards)
        for area, count in counts.items():
            expect(self.screen.area(area).locator(".piece:not(.gone)")).to_have_count(count)

    def confirm_doubts(self):
        """The model may be unsure of a card and ask. It may not be wrong."""
        page = self.screen.page
        for face in [piece.get_attribute("data-face") for piece in page.locator(".piece.doubt").all()]:
            assert face in [card.face for card in self.table.cards]
            page.locator(f'.piece[data-face="{face}"]').click()
            page.locator(".likeliest button").first.click()

    def sweep(self):
        self.table.sweep()
        expect(self.screen.page.locator(".piece, .used")).to_have_count(0)
        until(lambda: not self.table.busy and self.overhand.session.camera.report.status == "steady")


def test_a_round_for_four(tmp_path, recogniser, open_screen):
    with Overhand(tmp_path, Misreading(recogniser), SimulatedTable()) as overhand:
        overhand.setup.place(None, TRAY)
        overhand.setup.start("sex-magic", PLAYERS, {})
        screen = open_screen(overhand.url + "#table")
        hands, page = Hands(overhand, screen), screen.page
        screen.shows(".sight", "Reading")

        # The game's own example: Bobby's Jack wins the tie-break against Chris's King.
        hands.lay(room=2, left_0="2S", left_1="4C", left_2="4D", left_3="10S")
        hands.lay(right_0="10H", right_1="JH", right_2="QC", right_3="6H")
        screen.shows(".prompt", "Bobby and Chris")
        hands.lay(start=1, left_1="JD", left_2="KS")
        screen.shows(".tally", "Dani goes first")
        expect(page.locator(".roster .name")).to_have_text(["Dani", "Bobby", "Chris", "Adam"])
        hands.sweep()
        screen.shows("h1", "Scene 1")
        screen.shows(".seat.challenger", "Chris")
        assert screen.taps == 0

        # An ordinary scene, with a hand that lingers over it.
        hands.lay(difficulty="7S 9D 10C")
        hands.lay(room=3, played="8H 10S")
        screen.shows(".tally", "2 of 3")
        hands.table.rest_hand((0.5, 0.7))
        screen.shows(".sight", "Hand over the table")
        expect(screen.area("played").locator(".piece")).to_have_count(2)
        hands.table.lift_hand()
        hands.lay(start=2, played="JD")
        screen.verdict("win")
        screen.shows(".reasons", "J♦ beats 10♣")
        hands.sweep()
        screen.shows(".last-result", "Dani discards their whole hand")
        screen.tap("end_scene")
        screen.shows(".seat.spotlight", "Bobby")
        assert screen.taps == 1

        # A misread that could change the verdict is a question, and two taps answer it.
        hands.lay(difficulty="5S 9H QS")
        hands.lay(played="8C 10D KH")
        screen.verdict("unsure")
        screen.shows(".sight", "Unsure")
        page.locator(".piece.doubt").click()
        screen.inspect("correction", ["tv", "phone", "tablet"])
        page.get_by_role("group", name="Likeliest").get_by_role("button", name="8 of clubs").click()
        screen.verdict("win")
        assert screen.taps == 3

        # Undo brings the swept cards back, and the trump that was forgotten makes it a loss.
        hands.sweep()
        screen.shows(".last-move", "Bobby wins")
        screen.tap("undo")
        expect(page.locator(".piece.gone")).to_have_count(6)
        screen.tap("declare_trump:s")
        screen.verdict("loss")
        screen.tap("end_scene")
        screen.shows(".seat.spotlight", "Chris")

        # A tie, then a restart with the longer row on the table.
        hands.lay(difficulty="4S 6D 9C")
        hands.lay(played="4H 7D QH")
        hands.confirm_doubts()
        screen.verdict("tie")
        hands.sweep()
        screen.step("tied")
        hands.lay(difficulty="2C 3D 5H 6S")
        with screen.cut_off():
            overhand.__exit__()
            screen.shows(".offline", "Reconnecting")
            overhand.__enter__()
            expect(page.locator(".offline")).to_have_count(0)
        screen.shows(".stakes", "Stakes raised")
        expect(screen.area("difficulty").locator(".piece")).to_have_count(4)
        hands.lay(played="7C 9S JS KD")
        hands.confirm_doubts()
        screen.verdict("win")
        screen.tap("end_scene")
        screen.shows(".seat.spotlight", "Adam")
        expect(page.locator(".used button")).to_have_count(8)
        hands.sweep()

        # A satisfied challenge, and its Development.
        hands.lay(difficulty="KC QD JC")
        screen.tap("thank_you")
        screen.tap("edit_sheet:0:traits")
        page.get_by_role("group", name="Mind").get_by_label("1").check()
        page.get_by_role("group", name="Body").get_by_label("4").check()
        screen.button("Done").click()
        screen.tap("develop:mind")
        hands.sweep()
        hands.lay(difficulty="4S JH")
        hands.lay(played="QS 10H")
        hands.confirm_doubts()
        screen.verdict("win")
        hands.sweep()
        screen.shows(".seat.spotlight", "Mind 2")
        screen.tap("end_scene")
        screen.shows("h1", "Round 2")
        page.close()

        verdicts = [line.split(".")[0] for line in overhand.session.referee.history() if "♠" in line]
        assert verdicts == ["Dani wins", "Bobby loses", "Chris ties", "Chris wins", "Adam gains Mind 2"]
