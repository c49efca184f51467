"""A display and two phones at once, each joined by its own code."""

from urllib.parse import urljoin

from playwright.sync_api import expect

from tests.app.server.running import Overhand
from tests.engine.tables import SHAPERS

SLEEP = """(hidden) => {
    Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});
    document.dispatchEvent(new Event('visibilitychange'));
}"""


def test_a_display_and_two_phones(tmp_path, recogniser, open_screen):
    with Overhand(tmp_path, recogniser, lan=True) as overhand:
        overhand.setup.start("sex-magic", SHAPERS, {})
        host = open_screen(overhand.url + "#screens")

        def link_for(name):
            host.page.get_by_role("button", name=name).click()
            host.shows(".invitation h2", name)
            return urljoin(
                overhand.url, host.page.get_by_role("link", name="another window").get_attribute("href")
            )

        ana, bo = open_screen(link_for("Ana"), "phone"), open_screen(link_for("Bo"), "phone")
        display = open_screen(link_for("A TV or tablet"), "tablet")
        expect(host.page.locator(".joined")).to_have_count(3)
        ana.shows(".you", "Ana")

        ana.tap_in("left-0", "KS 9H")
        bo.tap_in("left-1", "8S 10H")
        expect(bo.area("left-2").locator(".gap")).to_be_disabled()
        display.tap_in("left-2", "2S 3H")
        ana.tap("start_round")
        ana.shows(".you", "Spotlight")
        bo.shows(".you", "Challenger")

        # Each phone carries its own seat's buttons.
        bo.tap_in("difficulty", "7S 9D 10C")
        expect(bo.page.locator('[data-offer="thank_you"]')).to_be_visible()
        expect(ana.area("difficulty").locator(".piece")).to_have_count(3)
        expect(ana.page.locator('[data-offer="thank_you"]')).to_have_count(0)
        expect(bo.page.locator('[data-offer="end_scene"]')).to_have_count(0)
        bo.inspect("own-challenger")

        # Ana's phone sleeps through the trump, and catches up.
        ana.page.evaluate(SLEEP, True)
        expect(host.page.locator(".joined")).to_have_count(2)
        bo.tap("declare_trump:h")
        display.shows(".trump-panel", "Hearts are trump")
        ana.shows(".trump-panel", "No trump")
        ana.page.evaluate(SLEEP, False)
        ana.shows(".trump-panel", "Hearts are trump")

        # A sheet that is open while the game moves on is still accepted.
        bo.button("Open your sheet").click()
        bo.page.get_by_label("History").fill("Tired chemist")
        ana.tap_in("played", "2H 3H JS")
        display.verdict("win")
        ana.tap("end_scene")
        display.shows(".seat.spotlight", "Bo")
        bo.shows(".you", "Spotlight")
        bo.button("Done").click()
        bo.shows(".own-sheet", "Tired chemist")

        ana.button("Pause").click()
        display.shows("h1", "Paused")
        bo.button("Carry on").click()
        display.shows("h1", "Scene 2")

        # Bo sits out from his own phone, and the host looks at another game and comes back.
        bo.button("Menu").click()
        bo.tap("sit_out:1")
        bo.inspect("overrule")
        bo.button("Do it anyway").click()
        bo.shows(".sitting-out", "You are sitting out")
        display.shows(".seat.away", "Bo")
        bo.inspect("own-sitting-out")
        first = overhand.session.game_id
        overhand.setup.start("arc", ["Sam", "Ivy"], {})
        bo.shows("h1", "Your game is not on the table")
        bo.inspect("own-game-away")
        overhand.setup.resume(first)
        bo.button("I’m back").click()
        display.shows(".last-move", "Bo is back")
        expect(display.page.locator(".seat.away")).to_have_count(0)

        link_for("Bo")
        host.button("Revoke this code").click()
        bo.shows("main", "That code does not open this table")
        code = overhand.code(1).lower()
        bo.page.get_by_label("Code").fill(f"{code[:5]} {code[5:]}")
        bo.button("Join").click()
        bo.shows(".you", "Bo")
        for screen in (host, display, ana, bo):
            screen.page.close()


def test_a_screen_asks_as_itself_until_the_next_one_replaces_it(tmp_path, recogniser, open_screen):
    with Overhand(tmp_path, recogniser) as overhand:
        overhand.setup.start("sex-magic", SHAPERS, {})
        host = open_screen(overhand.url)
        host.shows("h1", "What are we playing?")
        library = host.page.evaluate(
            """async (code) => {
                const {get} = await import('/link.js');
                location.hash = `code=${code}`;
                return get('/api/setup/games');
            }""",
            overhand.code(0),
        )
        assert len(library["saved"]) == 1
        host.shows(".you", "Ana")
