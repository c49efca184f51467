"""Play a recording to a game, in the recording's own time."""

from collections.abc import Callable, Iterable
from pathlib import Path

from pydantic import Field

from overhand.app.clips.file import ClipFile, Outcome
from overhand.app.clips.playback import played
from overhand.app.server.overview import Waiting
from overhand.app.settings import Corners, SettingsFile
from overhand.app.wiring import wired
from overhand.engine.core.model import Model
from overhand.engine.referee import Referee
from overhand.engine.view import Call
from overhand.vision.geometry import Picture
from overhand.vision.recogniser import Recogniser
from overhand.vision.sources.posted import Posted

MOVED = "The camera has moved. Nothing is scored until the tray is found again."
FOUND = "The tray was found again."


class Explained(Call):
    reasons: tuple[str, ...]


class Result(Explained):
    at: float


class Replayed(Model):
    results: tuple[Result, ...]
    unsettled: tuple[Waiting, ...]
    # What is on show when the recording ends.
    verdict: Explained | None
    # What the display would have said of the camera, and the second at which it first did.
    notices: dict[str, float] = Field(default={}, exclude=True)


class ReplayedClip(Replayed):
    # What came of each take at the table, and whether the replay agrees with all of it.
    recorded: tuple[Outcome, ...]
    same: bool


def _on_show(referee: Referee) -> Explained | None:
    view = referee.view(menu=False)
    reasons = (view.tally.headline, *view.tally.reasons) if view.tally else ()
    return Explained(**dict(view.verdict), reasons=reasons) if view.verdict else None


def replay_clip(file: ClipFile, recogniser: Recogniser, step: Callable[[], None]) -> ReplayedClip:
    takes, recorded = list(played(file, recogniser, step)), [it.outcome for it in file.clip.takes]
    verdicts, referee = (it for take in takes for it in take.verdicts), takes[-1].referee
    return ReplayedClip(
        results=tuple(Result(**dict(it.call), at=round(it.at or 0, 2), reasons=it.lines) for it in verdicts),
        unsettled=tuple(Waiting.of(it) for it in referee.unsettled),
        verdict=_on_show(referee),
        recorded=tuple(recorded),
        same=[it.outcome for it in takes] == recorded,
    )


def replay(
    frames: Iterable[tuple[float, Picture]],
    referee: Referee,
    recogniser: Recogniser,
    tray: Corners | None = None,
    data_dir: Path | None = None,
) -> Replayed:
    """Nobody taps, and nothing is saved. Without a `tray`, markers may place one."""
    settings = SettingsFile()
    if tray:
        settings.change(tray=tray)
    with wired(settings, recogniser, data_dir, by_markers=not tray) as (session, _, _):
        said: dict[tuple[float | None, Call], tuple[str, ...]] = {}

        def note_what_was_said(*_: object) -> None:
            for result in referee.recorded():
                said.setdefault(result, session.said)

        session.listeners.append(note_what_was_said)
        session.camera.use(Posted())
        session.change(session.play, "replay", referee)
        notices: dict[str, float] = {}
        for time, picture in frames:
            session.camera.take(picture, time)
            report = session.camera.report
            if notice := MOVED if report.moved else report.message or (MOVED in notices and FOUND):
                notices.setdefault(notice, time)
        verdict = _on_show(referee)
    # Only now, since the next few seconds can show that a round was not over.
    results = (
        Result(**dict(call), at=round(at or 0, 2), reasons=said[at, call]) for at, call in referee.recorded()
    )
    unsettled = (Waiting.of(it) for it in referee.unsettled)
    return Replayed(results=tuple(results), unsettled=tuple(unsettled), verdict=verdict, notices=notices)
