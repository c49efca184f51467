"""People come and go from the menu, in every game."""

import pytest
from playwright.sync_api import expect

from tests.app.server.running import Overhand
from tests.browser.forms import done, fill
from tests.browser.screens import LONG_NAMES

NAMES = [*LONG_NAMES[:2], "Cy", "Di", "Ed"]


@pytest.mark.parametrize("game", ["sex-magic", "arc", "mortal-coil"])
def test_the_roster_follows(tmp_path, recogniser, open_screen, game):
    shaper = {"gender": "neither"} if game == "sex-magic" else {}
    with Overhand(tmp_path, recogniser) as overhand:
        overhand.setup.start(game, [{"name": name, **shaper} for name in NAMES], {})
        screen = open_screen(overhand.url + "#table")
        page, people = screen.page, ".roster" if shaper else ".tray"
        expect(page.locator(people).get_by_text("Di", exact=True)).to_have_count(1)

        def from_the_menu(offer):
            expect(page.locator("dialog")).to_have_count(0)
            screen.button("Menu").click()
            screen.tap(offer)

        from_the_menu("sit_out:2")
        screen.shows(".seat.away, .absent", "Cy")
        screen.shows(".seat.away, .absent", "Sitting out")
        from_the_menu("remove_player:3")
        page.get_by_role("dialog", name="Remove Di?").get_by_role("button", name="Remove").click()
        expect(page.locator(people).get_by_text("Di", exact=True)).to_have_count(0)
        for offer, name in [("rename_player:4", "Eddie"), ("add_player", "Flo")]:
            from_the_menu(offer)
            page.get_by_role("textbox", name="Name").fill(name)
            if shaper and offer == "add_player":
                page.get_by_label("Female", exact=True).check()
            done(screen)
            screen.shows(people, name)
        screen.inspect(f"people-{game}", ["laptop", "phone"])
        if game == "arc":
            screen.button("Menu").click()
            expect(page.locator(".person bdi")).to_have_text([*NAMES[:3], "Eddie", "Flo"])
            screen.inspect("people-menu", ["laptop", "phone"])
            screen.tap("change_rules")
            fill(page, rescue_cost=3)
            done(screen)
            assert overhand.session.referee.settings.rescue_cost == 3
        page.close()
