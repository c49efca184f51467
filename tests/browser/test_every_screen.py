"""Every screen with five long names, at every size."""

from playwright.sync_api import expect

from overhand.app.demo.table import SimulatedTable
from tests.app.server.running import Overhand
from tests.browser.screens import LONG_NAMES

SIZES = ["tv", "upright", "phone", "tablet"]
PLAYERS = [
    {"name": name, "gender": gender}
    for name, gender in zip(LONG_NAMES, ["female", "male", "neither", "female", "female"], strict=True)
]


def lay(overhand, **areas):
    with overhand.holding():
        for area, faces in areas.items():
            overhand.session.referee.lay(area.replace("_", "-"), faces)


def test_the_display_through_a_game(tmp_path, recogniser, open_screen):
    with Overhand(tmp_path, recogniser) as overhand:
        overhand.setup.start("sex-magic", PLAYERS, {})
        screen = open_screen(overhand.url + "#table", "tablet")
        screen.step("order")
        lay(overhand, left_0="KS", left_1="9H", left_2="9D", left_3="4C", left_4="2H")
        lay(overhand, right_0="3S", right_1="QD", right_2="7C", right_3="10H", right_4="AS")
        lay(overhand, left_1="JC")
        screen.shows(".tally", "Tie-break")
        screen.inspect("tie-break", SIZES)
        lay(overhand, left_2="5S")
        screen.verdict("ordered")
        screen.inspect("order", SIZES)

        screen.tap("start_round")
        screen.step("resolution")
        screen.area("difficulty").locator(".gap").first.click()
        screen.inspect("picker", SIZES)
        lay(overhand, difficulty="7S KD 10C")
        screen.tap("declare_trump:c")
        screen.shows(".trump-panel", "Clubs are trump")
        screen.inspect("challenge", SIZES)
        lay(overhand, played="8H QC QD")
        screen.verdict("win")
        screen.inspect("verdict", SIZES)

        screen.button("Menu").click()
        screen.inspect("menu", SIZES)
        screen.page.get_by_role("button", name="Lay it flat").click()
        expect(screen.page.locator(".edge")).to_contain_text([f"{LONG_NAMES[0]} wins"] * 3)
        screen.inspect("flat", ["upright", "tablet"])
        screen.button("Menu").click()
        screen.page.get_by_role("button", name="Stand it up").click()

        screen.tap("record")
        screen.shows(".last-result", "discards their whole hand")
        screen.inspect("cleanup", SIZES)
        screen.button(f"{LONG_NAMES[0]}'s sheet").click()
        for group, choice in [("Mind", "3"), ("Body", "2"), ("Abilities", "Plan"), ("Abilities", "Move")]:
            screen.page.get_by_role("group", name=group).get_by_label(choice).check()
        screen.button("Add to Bonds").click()
        screen.inspect("sheet", SIZES)
        screen.button("Remove").click()
        screen.button("Done").click()
        screen.tap("thank_you")
        screen.step("target")
        screen.inspect("target", SIZES)

        screen.button("History").click()
        screen.inspect("history", SIZES)
        screen.page.get_by_role("dialog", name="History").get_by_role("button", name="Pause").click()
        screen.shows("h1", "Paused")
        screen.inspect("paused", SIZES)
        screen.page.close()

        phone = open_screen(f"{overhand.url}#code={overhand.code(0)}", "phone")
        phone.button("Carry on").click()
        phone.tap("develop:mind")
        lay(overhand, difficulty="7S 2D 10C 4H", played="JH 4S")
        phone.shows(".tally", "2 of 4")
        phone.inspect("own-development")
        with overhand.holding():
            overhand.session.referee.submit({"type": "skip_development"})
            overhand.session.referee.submit({"type": "set_stage", "stage": 5}, overrule=True)
        phone.shows("h1", "Epilogue")
        phone.inspect("own-epilogue")
        phone.page.close()


def test_the_set_up_pages(tmp_path, recogniser, open_screen):
    table = SimulatedTable()
    table.lay(("9D", (0.3, 0.3)), ("KS", (0.5, 0.3)), ("4H", (0.7, 0.7)))
    with Overhand(tmp_path, recogniser, table, lan=True) as overhand:
        overhand.setup.start("sex-magic", PLAYERS, {})
        screen = open_screen(overhand.url, "tablet")
        screen.page.get_by_role("button", name="Sex/Magic").click()
        expect(screen.page.get_by_role("textbox", name="Player 5")).to_have_value(LONG_NAMES[4])
        screen.page.get_by_text("House rules").click()
        screen.inspect("setup-game", SIZES)

        screen.page.get_by_role("link", name="Camera").click()
        expect(screen.page.locator(".found > span")).to_have_count(3)
        expect(screen.page.locator(".handle")).to_have_count(4)
        screen.inspect("setup-camera", SIZES)

        screen.page.get_by_role("link", name="Phones and TV").click()
        screen.button(LONG_NAMES[1]).click()
        screen.inspect("setup-screens", SIZES)

        screen.page.get_by_role("link", name="Tray guide").click()
        expect(screen.page.locator(".cut.names b")).to_have_text(LONG_NAMES)
        screen.inspect("guide", SIZES)
        for paper in ("A4", "Letter"):
            assert screen.page.pdf(format=paper).count(b"/Type /Page\n") == 1

        with screen.cut_off():
            screen.page.goto(overhand.url + "#code=WRONG")
            screen.shows("main", "That code does not open this table")
        screen.inspect("join", SIZES)
        screen.page.close()
