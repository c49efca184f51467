"""Joins the devices to an evening: they follow its cues, show on its screens and are kept in its settings."""

import sys
from collections.abc import Callable
from threading import Lock
from typing import Any, Self

from overhand.app.devices.choices import Choices
from overhand.app.devices.rig import Rig
from overhand.app.server.session import Session
from overhand.engine.game import parse
from overhand.engine.model import one_line
from overhand.engine.view import View

Rechoose = Callable[[Choices], Choices]


class Devices:
    def __init__(self, session: Session, rechoose: Rechoose | None = None, *, virtual: bool = False) -> None:
        """`rechoose` changes the remembered choices before any port is opened."""
        self._session = session
        self._choosing = Lock()
        self._printed: set[str] = set()
        if rechoose:
            session.settings.change(devices=rechoose(session.settings.now.devices))
        self.rig = Rig(self._announce, virtual=virtual)
        self.rig.use(session.settings.now.devices)
        with session.changing():
            session.listeners.append(self._follow)
            session.parts["devices"] = lambda _: self.rig.view()

    def _follow(self, view: View[Any] | None, paused: bool) -> None:
        referee = self._session.referee
        names = [seat.name for seat in referee.seats] if referee else []
        self.rig.follow(names, view.cue if view else None, paused=paused)

    def _announce(self) -> None:
        self._session.refresh()
        view = self.rig.view()
        messages = {it.message for it in (view.lights, view.board) if it and it.message}
        for message in messages - self._printed:
            print(f"overhand: {one_line(message)}", file=sys.stderr)
        self._printed = messages

    def change(self, **changes: object) -> None:
        with self._choosing:
            choices = parse(Choices, dict(self.rig.choices) | changes)
            with self._session.changing():
                self._session.settings.change(devices=choices)
            # Outside the game's lock, since letting go of a stalled device takes seconds.
            self.rig.use(choices)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.rig.close()
