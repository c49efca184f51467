"""Mortal Coil: a conflict through the camera path, and every screen with long names."""

import pytest
from playwright.sync_api import expect

from overhand.app.demo.table import TRAY, SimulatedTable
from tests.app.server.running import Overhand
from tests.app.tokens import hands, seen, sheet, submit
from tests.browser.forms import SIZES, answer, counts, done, fill
from tests.browser.screens import LONG_NAMES


def choose_actions(screen, character, *actions, tokens=None):
    """Without `tokens`, the form has a row for each spot, and the camera's counts stand."""
    screen.tap(f"allocate:{character}")
    for index, (faculty, aptitude) in enumerate(actions):
        if tokens and index:
            screen.button("Add to Actions").click()
        row = screen.page.get_by_role("group", name=f"Actions {index + 1}")
        fill(row, faculty=faculty, aptitude=aptitude, **({"action_tokens": tokens[index]} if tokens else {}))


def pool(screen, character):
    return screen.page.locator(f'[data-character="{character}"] .pool.kind-action')


@pytest.mark.parametrize("phones", [True, False], ids=["phones", "one screen"])
def test_a_conflict(tmp_path, recogniser, open_screen, phones):
    with Overhand(tmp_path, recogniser, SimulatedTable(), lan=phones) as overhand:
        overhand.setup.place(None, TRAY)
        overhand.setup.start("mortal-coil", ["Sam", "Ivy", "Jo"], {})
        for seat, who in [(1, sheet("Edda")), (2, sheet("Finch", 3, "Forger")), (0, sheet("Ferryman", 3))]:
            submit(overhand, "add_character", seat=seat, **who)
        display, players = open_screen(overhand.url + "#table", "tablet"), hands(overhand)
        gm, ivy, jo = (
            open_screen(f"{overhand.url}#code={overhand.code(seat)}", "phone") if phones else display
            for seat in range(3)
        )
        gm.tap("begin_session")
        answer(gm, "start_conflict")
        display.step("allocate")
        seen(overhand)

        # Edda goes all in, Finch will help her, and the Ferryman stands against her.
        edda, ferryman = [("Will", "Negotiator"), ("Force", "Pilot")], [("Will", "Negotiator")]
        if phones:
            choose_actions(ivy, 0, *edda, tokens=[5, 2])
            ivy.shows(".running", "All in")
            ivy.inspect("coil-own-form")
            done(ivy)
            ivy.shows(".own-choices", "5 tokens")
            ivy.inspect("coil-own-ready")
            choose_actions(gm, 2, *ferryman, tokens=[5])
            done(gm)
            expect(display.page.locator(".under-hand.ready")).to_have_count(2)
        players.put_forward({"forward-0-0": 5, "forward-0-1": 2, "forward-1-0": 3, "forward-2-0": 5})
        seen(overhand)
        expect(display.page.locator(".counter, .pool, .own-choices")).to_have_count(0)

        gm.tap("reveal")
        counts(display, "forward-1-0", 3)
        if phones:
            jo.inspect("coil-own-reveal")
        else:
            counts(display, "forward-0-1", 2)
            for character, actions in [(0, edda), (2, ferryman)]:
                choose_actions(display, character, *actions)
                done(display)
        choose_actions(jo, 1, ("Wits", "Forger"))
        done(jo)
        display.step("adjust")
        display.shows('[data-character="0"] .stake', "All in")

        answer(gm, "oppose:0", opposed_by="Ferryman")
        answer(gm, "oppose:1", or_a_number_to_beat=6)
        answer(gm, "oppose:3", or_a_number_to_beat=5, it_only_helps="Edda: Will")
        display.shows('[data-action="3"]', "+2 to Edda")
        display.shows(".headline", "14 against 11")

        # A chip that changes spot is offered as a reallocation.
        players.shift_chip("forward-0-1", "forward-0-0")
        ivy.button("Edda moved 1 token: reallocate").click()
        display.shows(".headline", "15 against 11")
        if phones:
            gm.inspect("coil-own-adjust")
        gm.tap("score")
        display.verdict("complete_success")
        expect(pool(display, 0)).to_have_accessible_name("Action: 0 available, 6 committed, 1 spent")
        gm.tap("end_conflict")
        expect(pool(display, 0)).to_have_accessible_name("Action: 5 available, 2 spent")
        expect(pool(display, 1)).to_have_accessible_name("Action: 6 available")
        if phones:
            ivy.inspect("coil-own-sheet")
        answer(gm, "rest")
        expect(pool(display, 0)).to_have_accessible_name("Action: 7 available")
        for screen in {display, gm, ivy, jo}:
            screen.page.close()


def test_a_long_campaign_keeps_the_screen_small_and_everything_in_reach(tmp_path, recogniser, open_screen):
    with Overhand(tmp_path, recogniser) as overhand:
        overhand.setup.start("mortal-coil", LONG_NAMES, {})
        for number, seat in enumerate([1, 2, 3, 4, *[0] * 40]):
            submit(overhand, "add_character", seat=seat, **sheet(f"Character {number}"))
        submit(overhand, "begin_session")
        with overhand.holding() as referee:
            referee.submit({"type": "correct_magic", "seat": 1, "available": 99, "spent": 0})
            for number in range(200):
                fact = {"text": f"Fact {number}: the drowned must honour a ticket", "price": "They keep it"}
                referee.submit({"type": "establish_fact", "seat": 1, "priced_by": 0, **fact})
                if number % 50 == 0:
                    referee.submit({"type": "correct_magic", "seat": 1, "available": 99, "spent": 0})
        assert len(overhand.screen().model_dump_json().encode()) < 40_000

        screen = open_screen(overhand.url + "#table")
        page = screen.page
        screen.inspect("coil-long", ["laptop", "phone"])
        screen.button("All 44 characters").click()
        screen.inspect("coil-cast", ["laptop", "phone"])
        screen.button("Open Character 4").click()
        screen.tap("begin_deed:4")
        screen.shows(".last-move p", "Character 4")
        screen.button("All 200 facts").click()
        page.get_by_role("button", name="End or correct: Fact 0:").click()
        screen.tap("correct_fact:0")
        page.get_by_role("textbox").first.fill("The drowned ride free")
        done(screen)
        assert overhand.session.referee.state.facts[0].text == "The drowned ride free"
        page.close()


CAST = [
    "Persephone Vandersloot-Achterberg",
    "Brother Bartimaeus of the Weir",
    "Oluwadamilare",
    "Mrs Cholmondeley",
    "The Harbourmaster's Widow",
]


def test_every_screen(tmp_path, recogniser, open_screen):
    with Overhand(tmp_path, recogniser) as overhand:
        overhand.setup.start("mortal-coil", LONG_NAMES, {})
        screen = open_screen(overhand.url + "#table", "tablet")
        page = screen.page
        screen.tap("add_character:1")
        page.get_by_role("textbox", name="Name").first.fill(CAST[0])
        fill(page, level="Novice", force=2, grace=2, wits=2, will=4)
        aptitude, passion = (page.get_by_role("group", name=f"{it} 1") for it in ("Aptitudes", "Passions"))
        aptitude.get_by_role("textbox").fill("Negotiator")
        fill(aptitude, rating=3)
        passion.get_by_label("Description").fill("Keep the light lit")
        fill(passion, kind="Duty", rating=5)
        screen.shows(".running", "Faculties 10 of 10Aptitudes 3 of 7Passions 5 of 5")
        screen.inspect("coil-sheet-form", SIZES)
        screen.button("Done").click()
        screen.button("Do it anyway").click()
        screen.shows(".character", CAST[0])
        screen.inspect("coil-set-up", SIZES)
        for seat, name in zip([2, 3, 4, 0], CAST[1:], strict=True):
            submit(overhand, "add_character", seat=seat, **sheet(name))
        setting = "A harbour town where the drowned still keep their appointments."
        submit(overhand, "write_theme", tone="Quiet and uncanny", setting=setting)
        screen.tap("begin_session")

        screen.button(f"{LONG_NAMES[2]}'s magic").click()
        screen.tap("establish_fact:2")
        boxes = page.get_by_role("textbox")
        boxes.nth(0).fill("The drowned must honour a ticket")
        boxes.nth(1).fill("They keep it")
        fill(page, who_set_the_price=LONG_NAMES[0])
        done(screen)
        screen.button(f"{LONG_NAMES[2]}'s magic").click()
        answer(screen, "activate:2", magical_fact="The drowned")
        screen.shows(".fact", "Active")
        magic = page.locator('[data-seat="2"] .pool')
        expect(magic).to_have_accessible_name("Magic: 10 available, 1 spent")
        screen.inspect("coil-play", SIZES)
        screen.button(f"Open {CAST[1]}").click()
        screen.inspect("coil-character", SIZES)
        screen.tap("raise_aptitude:1")
        page.get_by_role("textbox").fill("Diver")
        done(screen)
        screen.shows('[data-character="1"]', "Diver 1")

        screen.tap("start_conflict")
        page.get_by_role("textbox").first.fill("Passage for everyone still living, before the tide turns")
        screen.inspect("coil-goals", SIZES)
        done(screen)
        talk = {"what": "Talk her round", "faculty": "will", "aptitude": "Negotiator", "tokens": 5}
        hold = {"faculty": "force", "tokens": 2}
        for character, actions in enumerate([[talk, hold], [hold], [talk], [hold]]):
            submit(overhand, "allocate", character=character, actions=actions)
        screen.inspect("coil-allocate", SIZES)
        screen.tap("reveal")
        for _ in range(2):
            screen.button(f"One action more in {CAST[4]}: action 1").click()
        counts(screen, "forward-4-0", 2)
        screen.inspect("coil-reveal", SIZES)
        choose_actions(screen, 4, ("Will", "Pilot"))
        screen.inspect("coil-declare", SIZES)
        done(screen)
        submit(overhand, "oppose", action=0, against=5)
        submit(overhand, "oppose", action=2, number=3, helps=0)
        screen.shows(".headline", "13 against 10")
        screen.inspect("coil-adjust", SIZES)
        page.locator('[data-action="0"] .whole').click()
        screen.inspect("coil-action", SIZES)
        screen.tap("add_power:0")
        screen.shows(".headline", "14 against 10")
        screen.tap("change_stand_ins")
        fill(page, spectacular_margin=4)
        done(screen)
        screen.shows('.bands [aria-current="true"]', "Spectacular Success≥ +4")
        screen.tap("score")
        screen.button("Do it anyway").click()
        screen.verdict("spectacular_success")
        screen.inspect("coil-score", SIZES)
        page.close()
