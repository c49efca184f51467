"""Forms that start at the present values."""

from playwright.sync_api import expect

from overhand.engine.sex_magic.sheet import Trait
from tests.app.server.running import Overhand
from tests.app.tokens import sheet, submit
from tests.browser.forms import done, fill
from tests.engine.tables import SHAPERS


def test_an_open_sheet_keeps_what_happened_meanwhile(tmp_path, recogniser, open_screen):
    with Overhand(tmp_path, recogniser) as overhand:
        overhand.setup.start("sex-magic", SHAPERS, {})
        submit(overhand, "edit_sheet", seat=0, body=1)
        screen = open_screen(overhand.url + "#table")
        page = screen.page
        screen.area("left-0").locator(".gap").click()
        page.get_by_label("Type the cards").press_sequentially("KS 9H 8S 10H 2S 3H\n")
        screen.tap("start_round")

        screen.button("Menu").click()
        screen.tap("edit_sheet:0")
        page.get_by_role("textbox", name="History").fill("Tired nurse")
        gained, ticked = Trait.BODY.abilities[:2]
        fill(page, abilities=ticked.label)
        submit(overhand, "edit_sheet", seat=0, body=2, abilities=[gained])
        expect(page.get_by_label(gained.label, exact=True)).to_be_checked()
        done(screen)
        ana = overhand.session.referee.state.sheets[0]
        assert (ana.history, ana.body, ana.abilities) == ("Tired nurse", 2, (gained, ticked))
        page.close()


def test_a_number_replaces_the_opposing_action(tmp_path, recogniser, open_screen):
    with Overhand(tmp_path, recogniser) as overhand:
        overhand.setup.start("mortal-coil", ["Sam", "Ivy", "Jo"], {})
        for seat, name in [(1, "Edda"), (2, "Finch")]:
            submit(overhand, "add_character", seat=seat, **sheet(name))
        submit(overhand, "begin_session")
        submit(overhand, "start_conflict", goals=[{"character": 0}, {"character": 1}])
        submit(overhand, "reveal")
        for character in range(2):
            submit(overhand, "allocate", character=character, actions=[{"faculty": "will", "tokens": 1}])
        screen = open_screen(overhand.url + "#table")
        screen.page.locator('[data-action="0"] .whole').click()
        screen.page.locator('dialog [data-offer="oppose:0"]').click()
        screen.page.get_by_role("group", name="Opposed by").get_by_role("radio", checked=True).click()
        fill(screen.page, or_a_number_to_beat=6)
        done(screen)
        action = overhand.session.referee.state.conflict.actions[0]
        assert (action.against, action.number) == (None, 6)
        screen.page.close()
