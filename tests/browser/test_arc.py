"""The ARC Cycle: a scene through the camera path, and every screen with long names."""

import pytest
from playwright.sync_api import expect

from overhand.app.demo.table import TRAY, SimulatedTable
from tests.app.server.running import Overhand
from tests.app.tokens import hands, seen, submit
from tests.browser.forms import SIZES, answer, counts, done, fill
from tests.browser.screens import LONG_NAMES


@pytest.mark.parametrize("phones", [True, False], ids=["phones", "one screen"])
def test_a_scene_and_its_sequel(tmp_path, recogniser, open_screen, phones):
    with Overhand(tmp_path, recogniser, SimulatedTable(), lan=phones) as overhand:
        overhand.setup.place(None, TRAY)
        overhand.setup.start("arc", ["Sam", "Ivy", "Jo"], {})
        display, players = open_screen(overhand.url + "#table", "tablet"), hands(overhand)
        sam, ivy, jo = (
            open_screen(f"{overhand.url}#code={overhand.code(seat)}", "phone") if phones else display
            for seat in range(3)
        )

        def set_action(who, difficulty, band):
            known = {"difficulty": difficulty} if phones else {"band": band}
            answer(sam, "set_action", active_players=[who], consequence="Ugly", **known)
            display.shows(".sealed", band)
            seen(overhand)

        def reveal(difficulty):
            seen(overhand)
            if phones:
                sam.tap("reveal")
            else:
                answer(sam, "reveal", difficulty=difficulty)

        # Cards, a Vajra and a doubled type; then a late card, which does not count, and support, which does.
        set_action("Ivy", 4, "Possible")
        players.lay(("active", "8H"), ("active", "6C"), room=4)
        players.put_forward({"active": 1})
        counts(display, "active", 1)
        display.shows(".headline", "Total 6")
        sam.tap("accept_type:0:hands:accepted")
        display.shows(".piece.doubled", "Hands 2×2")
        sam.tap("accept_type:0:hands:false")
        sam.tap("accept_type:0:scoundrel:accepted")
        for screen in (display, ivy):
            screen.shows(".headline", "Total 9")
        seen(overhand)
        ivy.tap("close_commitment")
        display.step("bolster")
        players.lay(("active", "10H"), room=4)
        players.lay(("storyteller", "5S"), ("support", "AD"))
        expect(display.page.locator(".piece.late")).to_have_attribute("data-face", "10H")
        display.shows(".headline", "Total 10")
        overhand.source.take(players.lying_in("active")[-1].id)
        expect(display.page.locator(".piece.late")).to_have_count(0)
        if phones:
            expect(sam.page.locator(".secret dd")).to_have_text(["4", "6", "+4"])
            sam.inspect("arc-storyteller")
            jo.shows(".headline", "Total 10")
            jo.inspect("arc-supporter")
        for screen in (display, ivy, jo):
            expect(screen.page.locator(".secret")).to_have_count(0)
        reveal(4)
        display.verdict("amazing")
        expect(display.page.locator(".sum")).to_have_text(["10", "6"])
        ivy.tap("gain_element:0")
        done(ivy)
        sam.tap("resolve")
        display.shows(".upkeep", "Ivy draws 2 cards")
        display.shows(".story-element", "An advantage")
        display.shows('[data-seat="1"]', "4 Vajra")
        players.sweep()

        # A failure by 3 steps up to Disastrous. Vajra absorbs one point, so the Aura cracks but holds.
        set_action("Jo", 7, "Impossible")
        players.lay(("active", "9S"), room=4)
        jo.tap("take_risk:0:2")
        sam.shows(".headline", "Total 5")
        sam.tap("apply_element:0:1:applies")
        for screen in (display, jo):
            screen.shows(".headline", "Total 6")
        seen(overhand)
        jo.tap("close_commitment")
        display.step("bolster")
        players.lay(("storyteller", "7C"))
        reveal(7)
        display.verdict("failure")
        display.shows(".tally", "Disastrous")
        jo.tap("absorb:2:1")
        jo.shows(".turnabout", "The Aura would be cracked")
        if phones:
            jo.inspect("arc-own-failure")
        sam.tap("resolve")

        display.step("sequel")
        display.shows('[data-seat="2"]', "Cracked")
        display.shows(".story-element", "The risk taken by Jo")
        jo.tap("buy_card:2")
        display.shows('[data-seat="2"]', "2 Vajra4 cards")
        sam.tap("end_sequel")
        display.shows("h1", "The Pursuit, scene")
        for screen in {display, sam, ivy, jo}:
            screen.page.close()


def test_every_screen(tmp_path, recogniser, open_screen):
    with Overhand(tmp_path, recogniser) as overhand:

        def lay(**areas):
            with overhand.holding():
                for area, faces in areas.items():
                    overhand.session.referee.lay(area, faces)

        overhand.setup.start("arc", LONG_NAMES, {})
        screen = open_screen(overhand.url + "#table", "tablet")
        submit(overhand, "add_element", name="The Bazaar's guards know their faces", value=-2, ongoing=True)
        screen.tap("set_action")
        fill(screen.page, active_players=LONG_NAMES[1:3], band="Beyond", consequence="Ugly")
        screen.inspect("arc-set", SIZES)
        done(screen)
        lay(active="8H 6C hero-3 2D 9S", support="AD")
        screen.tap("accept_type:0:scoundrel:accepted")
        screen.page.get_by_role("button", name="One vajra more in Active").click()
        screen.tap("commit:1:1")
        screen.shows(".headline", "Total 18")
        screen.inspect("arc-commit", SIZES)
        screen.tap("close_commitment")
        screen.step("bolster")
        lay(active="10H", storyteller="5S")
        screen.shows(".piece.late", "Late")
        screen.inspect("arc-late", SIZES)
        screen.tap("close_commitment")
        screen.button("Do it anyway").click()
        screen.shows(".headline", "Total 22")
        answer(screen, "reveal", difficulty=23)
        screen.verdict("failure")
        screen.inspect("arc-reveal", SIZES)
        screen.button("Bad Decision").click()
        screen.tap("bad_decision:2")
        screen.verdict("problematic")
        screen.tap("undo")
        screen.tap("absorb:1:2")
        screen.tap("resolve")
        screen.step("rescue")
        screen.inspect("arc-rescue", SIZES)
        screen.tap("rescue:2:3")

        screen.step("set")
        submit(overhand, "set_opposed", active=[1], opposing=[3], consequence=1)
        lay(active="10S", opposing="JD 5C", support="2C")
        screen.shows(".sealed", "Opposed")
        screen.inspect("arc-opposed", SIZES)
        screen.button(LONG_NAMES[3]).click()
        screen.tap("take_risk:1:1")
        screen.shows(".headline", "Total 4 against 3")
        screen.tap("close_commitment")
        screen.tap("reveal")
        expect(screen.page.locator(".sum")).to_have_text(["4", "3"])
        screen.tap("resolve")
        screen.step("sequel")
        screen.inspect("arc-sequel", SIZES)

        screen.button("Card values").click()
        screen.inspect("arc-crib", ["tv", "phone", "tablet"])
        screen.page.get_by_role("link", name="Print it").click()
        expect(screen.page.locator(".crib").first.locator("tbody tr").nth(7)).to_have_text("83ScoundrelBody")
        screen.inspect("arc-guide", ["phone", "tablet"])
        for paper in ("A4", "Letter"):
            assert screen.page.pdf(format=paper).count(b"/Type /Page\n") == 2
        screen.page.close()
