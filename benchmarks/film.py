"""Draws the README's pictures: the simulated table, beside the display that scores it. It needs Chromium."""

import io
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from overhand.app.demo.table import PASS_SECONDS, TRAY, SimulatedTable
from overhand.engine.plain_table.rules import preset
from overhand.models.shipped import MODEL
from overhand.vision.recogniser import Recogniser
from tests.app.server.running import Overhand
from tests.app.tokens import hands, seen
from tests.engine.tables import SHAPERS, deal

HALF = 560, 315
DEAL = "9H", "KS", "4D", "KD"


def main(folder: Path) -> None:
    now, frames, lengths = [0.0], [], []
    table = SimulatedTable(clock=lambda: now[0])
    with (
        TemporaryDirectory() as data,
        Overhand(Path(data), Recogniser(MODEL), table) as overhand,
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")

        def shoot(milliseconds: int) -> None:
            frame = Image.new("RGB", (2 * HALF[0], HALF[1]))
            halves = Image.fromarray(table.picture()[..., ::-1]), Image.open(io.BytesIO(page.screenshot()))
            for place, half in enumerate(halves):
                frame.paste(half.resize(HALF, Image.Resampling.LANCZOS), (place * HALF[0], 0))
            frames.append(frame)
            lengths.append(milliseconds)

        def film_the_hand(pause: int) -> None:
            for _ in range(5):
                now[0] += PASS_SECONDS / 4.9
                shoot(120)
            seen(overhand)
            time.sleep(0.5)
            shoot(pause)

        overhand.setup.place(None, TRAY)
        overhand.setup.start("plain-table", ["Ana", "Bo", "Cy", "Goblins"], preset("initiative"))
        page.goto(overhand.url + "#view=tv")
        time.sleep(2)
        shoot(800)
        for seat, face in enumerate(DEAL):
            hands(overhand).lay((f"seat-{seat}", face))
            film_the_hand(3000 if face == DEAL[-1] else 300)
        table.sweep()
        film_the_hand(600)
        palette = Image.fromarray(np.vstack(frames[::4])).quantize(128)
        first, *rest = (it.quantize(palette=palette, dither=Image.Dither.NONE) for it in frames)
        first.save(folder / "play.gif", save_all=True, append_images=rest, duration=lengths, loop=0)

        overhand.setup.start("sex-magic", SHAPERS, {})
        with overhand.holding() as referee:
            deal(referee, "KS/9H", "8S/10H", "2S/3H")
            referee.submit({"type": "start_round"}, overrule=True)
        page.goto(overhand.url + "#table")
        for area, faces in {"difficulty": "7S 9D 10C", "played": "8H 10S JD"}.items():
            hands(overhand).lay(*((area, face) for face in faces.split()), room=3)
            film_the_hand(0)
        page.screenshot(path=folder / "display.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
