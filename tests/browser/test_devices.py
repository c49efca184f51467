"""Lights and shuffler from the pages, with the firmware in its simulator."""

from playwright.sync_api import expect

from overhand.app.demo.routes import demonstration
from tests.app.server.running import Overhand, serving, until
from tests.browser.screens import LONG_NAMES
from tests.hardware.uno import Uno

SIZES = ["tv", "tablet", "phone"]


def lit(uno):
    return [led for led, pixel in enumerate(uno.pixels) if any(pixel)]


def connect(screen, port):
    lights = screen.page.get_by_role("region", name="Lights")
    lights.get_by_label("Port").select_option("another")
    lights.get_by_label("Path", exact=True).fill(port)
    lights.get_by_label("Overhand board").check()
    lights.get_by_label("Number of LEDs").fill("30")
    screen.inspect("devices-empty", SIZES)
    lights.get_by_role("button", name="Connect").click()
    expect(lights).to_contain_text("Connected: 30 LEDs")
    shuffler = screen.page.get_by_role("region", name="Shuffler")
    shuffler.get_by_label("Port").select_option(port)
    shuffler.get_by_role("button", name="Connect").click()
    shuffler.get_by_label("Runs for").fill("8")
    expect(shuffler).to_contain_text("Runs for 8 seconds")


def shuffle(uno, overhand, button):
    """On a busy machine the simulated board can miss a tap. The display says so, and one taps again."""
    asked = overhand.app.state.devices.rig.view

    def tapped():
        with button.page.expect_response(lambda response: response.request.method == "POST"):
            button.click()
        until(lambda: uno.running or not asked().shuffler.running)
        return uno.running

    until(tapped, "the motors")


def test_set_up_assign_seats_shuffle_stop_and_lose_the_board(
    open_screen, recogniser, tmp_path, tmp_path_factory
):
    with Uno(tmp_path_factory) as uno, Overhand(tmp_path, recogniser) as overhand:
        overhand.setup.start("sex-magic", [{"name": name, "gender": "neither"} for name in LONG_NAMES], {})
        host = open_screen(overhand.url + "#devices")
        connect(host, uno.port)

        host.button("Assign seats").click()
        host.button("More stretches").click()
        owners = [*LONG_NAMES[:1:-1], None, *LONG_NAMES[:2]]
        for stretch, owner in enumerate(owners):
            until(lambda stretch=stretch: lit(uno) == list(range(stretch * 5, stretch * 5 + 5)))
            if owner is None:
                host.inspect("devices-asking", SIZES)
            host.button(owner or "Nobody’s").click()
        until(lambda: lit(uno) == [*range(15), *range(20, 30)])
        assert overhand.session.settings.now.devices.owners == tuple(owners)
        host.shows(".owners", "Dark")
        host.inspect("devices-connected", SIZES)

        phone = open_screen(f"{overhand.url}#code={overhand.code(1)}", "phone")
        host.page.get_by_role("link", name="To the table").click()
        host.shows(".notices", "Time to shuffle")
        host.inspect("shuffle-offered", SIZES)
        phone.button("Menu").click()
        assert not uno.runs
        shuffle(uno, overhand, host.button("Shuffle"))
        phone.button("Stop the shuffler").click()
        host.shows(".notices", "was stopped")

        shuffle(
            uno, overhand, phone.page.get_by_role("dialog").get_by_role("button", name="Shuffle", exact=True)
        )
        expect(host.button("Stop the shuffler")).to_be_visible()
        uno.do("noise 500")
        host.shows(".notices", "It is not known whether the shuffler ran")
        host.shows(".device-trouble", "Lights and shuffler: The device on")
        host.inspect("shuffle-unknown", SIZES)
        host.button("Play without").click()
        host.button("OK").click()
        expect(host.page.locator(".device-notice")).to_have_count(0)
        assert len(uno.runs) == 2 and not uno.running
        for screen in (host, phone):
            screen.page.goto("about:blank")


def test_the_demo_has_virtual_lights_and_a_virtual_shuffler(open_screen, recogniser):
    with demonstration(recogniser) as app, serving(app) as port:
        screen = open_screen(f"http://127.0.0.1:{port}/")
        for light in ("spotlight", "challenger"):
            expect(screen.page.locator(f'.strip [data-light="{light}"]')).to_have_count(1)
        screen.button("Take over").click()
        screen.inspect("virtual-lights", ["tv", "upright", "phone"])
        screen.page.locator(".virtual").get_by_role("button", name="Shuffle").click()
        expect(screen.page.locator(".riffle.running")).to_be_visible()
        screen.inspect("virtual-shuffling")
        screen.shows(".notices", "The shuffler has run")
        screen.page.goto("about:blank")
