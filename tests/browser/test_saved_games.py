"""The list of saved games in set-up."""

from playwright.sync_api import expect

from tests.app.server.running import Overhand
from tests.app.tokens import submit
from tests.browser.forms import done

SIZES = ["laptop", "phone"]


def test_rename_recap_export_import_and_recover(tmp_path, recogniser, open_screen):
    with Overhand(tmp_path / "data", recogniser) as overhand:
        overhand.setup.start("mortal-coil", ["Sam", "Ivy"], {})
        submit(overhand, "write_theme", tone="Quiet and uncanny")
        screen = open_screen(overhand.url + "#game")
        page, rows = screen.page, screen.page.locator(".saved")
        screen.button("Rename").click()
        page.get_by_role("textbox").fill("x" * 61)
        screen.button("Done").click()
        screen.shows(".fault", "Must be at most 60 characters long.")
        page.get_by_role("textbox").fill("The Weir")
        done(screen)
        screen.shows(".saved h3", "The Weir")
        screen.shows(".saved small", "Mortal Coil · Set-up · ")

        screen.button("Recap").click()
        screen.shows(".recap", "Quiet and uncanny")
        screen.inspect("recap", SIZES)
        with page.expect_download() as recap:
            screen.button("Save as Markdown").click()
        assert "Quiet and uncanny" in recap.value.path().read_text(encoding="utf-8")
        page.keyboard.press("Escape")

        with page.expect_download() as export:
            page.get_by_role("link", name="Export").click()
        data = export.value.path().read_bytes()
        for name, content in [("notes.overhand", b"Not a game"), ("weir.overhand", data)]:
            with page.expect_file_chooser() as chooser:
                screen.button("Import a game").click()
            chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
            if content != data:
                screen.shows(".problem", name)
        expect(rows).to_have_count(2)

        (overhand.setup.shelf.folder / "cut.overhand").write_bytes(data[:-1])
        page.reload()
        expect(rows).to_have_count(3)
        screen.inspect("saved-games", SIZES)
        screen.button("Recover into a copy").click()
        screen.button("Show all 4").click()
        expect(screen.button("Carry on")).to_have_count(3)
        page.close()
