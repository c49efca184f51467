"""“That was misread” keeps a card's picture, and only then is one kept."""

import json

from playwright.sync_api import expect

from overhand.app.cli.main import main
from overhand.app.demo.table import TRAY, SimulatedTable
from overhand.app.teaching.misread import FOLDER
from overhand.models.labelled import LABELS, read_folder
from tests.app.server.running import Overhand
from tests.app.tokens import hands


def test_a_misread_card_is_kept_for_evaluate_only_when_asked(tmp_path, recogniser, open_screen, capsys):
    with Overhand(tmp_path, recogniser, SimulatedTable()) as overhand:
        overhand.setup.place(None, TRAY)
        overhand.setup.start("plain-table", ["Ana", "Bo", "Cy"], {})
        screen = open_screen(overhand.url + "#table")
        hands(overhand).lay(("seat-0", "9H"), ("seat-0", "4C"), room=2)
        expect(screen.area("seat-0").locator(".piece")).to_have_count(2)
        screen.area("seat-0").locator(".piece").first.click()
        screen.page.locator('dialog [data-face="8H"]').click()
        screen.area("seat-0").get_by_role("button", name="8 of hearts").click()
        assert not (tmp_path / FOLDER).exists()
        screen.page.get_by_label("That was misread").check()
        screen.inspect("misread", ["laptop", "phone"])
        with screen.page.expect_response("**/misread") as answer:
            screen.page.locator('dialog [data-face="9H"]').click()
        assert answer.value.json()["problem"] == ""
        screen.page.close()
    assert [(it.image.name, it.cards) for it in read_folder(tmp_path / FOLDER)] == [("0001.png", ("9H",))]
    assert sorted(it.name for it in (tmp_path / FOLDER).iterdir()) == ["0001.png", LABELS]
    assert main(["read", str(tmp_path / FOLDER / "0001.png"), "--json"]) == 0
    assert [it["card"] for it in json.loads(capsys.readouterr().out)["cards"]] == ["9H"]
