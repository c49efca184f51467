"""All that one page is sent, whenever any of it changes."""

from typing import TYPE_CHECKING, Any, Literal, TypeAlias, Union

from overhand.app.devices.rig import RigView
from overhand.app.settings import Degrees
from overhand.engine.game import About, Viewer
from overhand.engine.model import Model
from overhand.engine.registry import GAMES
from overhand.engine.view import View
from overhand.vision.letters import Deck
from overhand.vision.live import Certificate, PictureStatus

if TYPE_CHECKING:
    AnyView: TypeAlias = View[Any]
else:
    # Spelt out, so that every game's board is in the schema that the pages are checked against.
    AnyView = Union[tuple(View[game.board_type] for game in GAMES.values())]  # noqa: UP007

Polygon: TypeAlias = tuple[tuple[float, float], ...]


class Playing(Model):
    # Sent back with every action, so that a screen left on one game cannot act in the next.
    id: str
    about: About
    has_page: bool
    names: tuple[str, ...]
    view: AnyView
    # What the last action or sweep did.
    said: tuple[str, ...]
    history: tuple[str, ...]


class Sight(Model):
    """How the camera is doing, without anything that it sees."""

    status: PictureStatus
    message: str
    moved: bool
    # There is no picture yet, and nothing is wrong.
    starting: bool


class Framing(Model):
    """How the camera is set up, and where things are in its picture."""

    camera: str | None
    turn: Degrees
    flipped: bool
    flips_by_itself: bool
    deck: Deck
    # What stands between the chosen camera and its picture.
    certificate: Certificate | None
    tray: Polygon
    areas: dict[str, Polygon]


class DemoCard(Model):
    id: str
    face: str
    at: tuple[float, float]
    size: tuple[float, float]


class Demo(Model):
    playing: bool
    # The games that can play themselves, with their titles.
    games: dict[str, str]
    cards: tuple[DemoCard, ...]
    hand: tuple[str, ...]


class Screen(Model):
    role: Literal["host", "display", "seat"]
    seat: Viewer
    paused: bool
    sight: Sight
    game: Playing | None
    # A failure that no tap of anyone's caused, such as a full disk at a sweep.
    trouble: str
    devices: RigView | None = None
    # For the host alone.
    framing: Framing | None = None
    joined: tuple[Viewer, ...] = ()
    demo: Demo | None = None
