"""A tap acts once, however it is doubled or held up, and a page that loses a request recovers."""

import pytest
from playwright.sync_api import expect

from tests.app.server.running import Overhand, until
from tests.browser.forms import counts
from tests.browser.test_history import at_a_scene
from tests.engine.tables import SHAPERS, faces


def hold_back(page):
    """Taps wait in the list until the test lets them go."""
    held = []
    page.route("**/api/act", lambda route: held.append(route))
    return held


def await_held(page, held, count):
    # Playwright hands a route over only during a call to it.
    until(lambda: page.title() and len(held) >= count, "the tap to be sent")


def test_a_double_tap_acts_once_and_a_repeat_counts(tmp_path, recogniser, open_screen):
    with Overhand(tmp_path, recogniser) as overhand:
        at_a_scene(overhand)
        screen = open_screen(overhand.url + "#table", clock=True)
        page, end = screen.page, screen.page.locator('[data-offer="end_scene"]')
        screen.step("resolution")
        end.click()
        screen.shows("h1", "Scene 2")
        page.clock.run_for(450)
        end.click(force=True)
        expect(page.locator("[aria-busy]")).to_have_count(0)
        page.clock.run_for(200)

        screen.area("difficulty").locator(".gap").first.click()
        held, king = hold_back(page), page.locator('dialog [data-face="KS"]')
        king.click()
        page.clock.run_for(2000)
        expect(king).to_have_attribute("aria-busy", "true")
        king.click(force=True)
        page.locator('dialog [data-face="2H"]').click()
        await_held(page, held, 2)
        for laid, route in enumerate(held, 1):
            route.continue_()
            expect(page.locator(".so-far [role=img]")).to_have_count(laid)
        assert faces(overhand.session.referee)["difficulty"] == "KS 2H"
        assert overhand.session.referee.state.scene_index == 1
        expect(page.locator("[aria-busy]")).to_have_count(0)
        page.keyboard.press("Escape")

        # A dialog that is opened while a tap is on its way outlasts the answer.
        page.clock.run_for(1000)
        end.click()
        screen.button("Menu").click()
        await_held(page, held, 3)
        held[-1].continue_()
        page.unroute("**/api/act")
        screen.shows("h1", "Scene 3")
        expect(page.locator("[aria-busy]")).to_have_count(0)
        screen.shows("dialog", "People and house rules")

        overhand.setup.start("arc", ["Sam", "Ivy"], {})
        page.get_by_role("button", name="One vajra more in Ivy").click(click_count=3)
        counts(screen, "seat-1", 3)
        page.close()


def test_a_tap_whose_answer_never_comes(tmp_path, recogniser, open_screen):
    with Overhand(tmp_path, recogniser) as overhand:
        at_a_scene(overhand)
        screen = open_screen(overhand.url + "#table", clock=True)
        page, end = screen.page, screen.page.locator('[data-offer="end_scene"]')
        held = hold_back(page)
        with screen.cut_off():
            end.click()
            await_held(page, held, 1)
            until(lambda: page.clock.run_for(2000) or page.locator(".problem.floating").count())
            screen.shows(".problem.floating", "Overhand is not answering")
            page.clock.resume()
            tries = len(held)
            end.click()
            await_held(page, held, tries + 1)
            assert len({route.request.post_data_json["id"] for route in held}) == 1
            page.unroute("**/api/act")
            screen.shows("h1", "Scene 2")
        page.close()


@pytest.mark.parametrize("lost", ["arc.css", "arc-tray.js"])
def test_a_games_page_that_fails_to_load_once(tmp_path, recogniser, open_screen, lost):
    with Overhand(tmp_path, recogniser) as overhand:
        screen, failed = open_screen(overhand.url + "#table"), []
        screen.page.route(f"**/games/{lost}", lambda route: failed.append(route.abort()), times=1)
        with screen.cut_off():
            overhand.setup.start("arc", [it["name"] for it in SHAPERS], {})
            expect(screen.page.locator(".psychonauts")).to_have_css("display", "grid")
        assert len(failed) == 1
        screen.page.close()
