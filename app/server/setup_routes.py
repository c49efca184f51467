"""The routes of the set-up pages. They answer the host's own machine alone."""

from typing import Annotated

import segno
from fastapi import APIRouter, Depends, Request
from pydantic import Field, JsonValue

from overhand.app.saves.shelf import Summary
from overhand.app.server.access import TheSession, host_only
from overhand.app.server.actions import Body, Reply, Short
from overhand.app.server.network import lan_addresses
from overhand.app.server.screen import Polygon
from overhand.app.server.setup import Setup
from overhand.app.settings import Quad
from overhand.engine.game import About, Viewer
from overhand.engine.model import Model
from overhand.engine.registry import GAMES
from overhand.vision.letters import Deck
from overhand.vision.live import CameraError, Certificate, CertificateError, list_cameras

router = APIRouter(prefix="/api/setup", dependencies=[Depends(host_only)])


async def _setup(request: Request) -> Setup:
    setup: Setup = request.app.state.setup
    return setup


TheSetup = Annotated[Setup, Depends(_setup)]


class Library(Model):
    games: tuple[About, ...]
    saved: tuple[Summary, ...]
    players: dict[str, tuple[dict[str, JsonValue], ...]]


class NewGame(Body):
    game: Short
    seats: tuple[dict[str, JsonValue], ...]
    rules: dict[str, JsonValue]


class SavedId(Body):
    id: Annotated[str, Field(max_length=255)]


@router.get("/games")
def games(setup: TheSetup) -> Library:
    return Library(
        games=tuple(game.about for game in GAMES.values()),
        saved=tuple(setup.shelf.summaries()),
        players=setup.settings.now.players,
    )


@router.post("/start")
def start(body: NewGame, setup: TheSetup) -> Reply:
    setup.start(body.game, body.seats, body.rules)
    return Reply()


@router.post("/resume")
def resume(body: SavedId, setup: TheSetup) -> Reply:
    setup.resume(body.id)
    return Reply()


@router.post("/delete")
def delete(body: SavedId, setup: TheSetup) -> Reply:
    setup.delete(body.id)
    return Reply()


class Webcam(Model):
    name: str
    address: str
    chosen: bool


class CameraChoice(Body):
    address: Annotated[str, Field(max_length=2000)] | None
    # One that an earlier try at this address named, and that is now accepted.
    certificate: Certificate | None = None


class Tried(Reply):
    certificate: Certificate | None = None


class Acceptance(Body):
    certificate: Certificate


class Flipping(Body):
    # None leaves it to the cards in the picture.
    flipped: bool | None


class DeckChoice(Body):
    deck: Deck


class Placing(Body):
    area: Short | None
    corners: Quad | None


class Found(Model):
    face: str | None
    sure: bool
    outline: Polygon


class Checked(Model):
    ok: bool = False
    advice: tuple[str, ...]
    cards: tuple[Found, ...] = ()


@router.get("/cameras")
def cameras(session: TheSession) -> list[Webcam]:
    chosen = source.address if (source := session.camera.source) else None
    return [Webcam(name=it.name, address=it.address, chosen=it.address == chosen) for it in list_cameras()]


@router.post("/camera")
def choose_camera(body: CameraChoice, setup: TheSetup) -> Tried:
    try:
        setup.choose_camera(body.address, body.certificate)
    except CertificateError as error:
        return Tried(problem=str(error), certificate=error.certificate)
    except CameraError as error:
        return Tried(problem=f"{error} Nothing was changed.")
    return Tried()


@router.post("/certificate")
def accept_certificate(body: Acceptance, setup: TheSetup) -> Reply:
    setup.accept_certificate(body.certificate)
    return Reply()


@router.post("/flip")
def flip(body: Flipping, setup: TheSetup) -> Reply:
    setup.flip_picture(body.flipped)
    return Reply()


@router.post("/deck")
def choose_deck(body: DeckChoice, setup: TheSetup) -> Reply:
    setup.choose_deck(body.deck)
    return Reply()


@router.post("/turn")
def turn(setup: TheSetup) -> Reply:
    setup.turn_picture()
    return Reply()


@router.post("/place")
def place(body: Placing, setup: TheSetup) -> Reply:
    setup.place(body.area, body.corners)
    return Reply()


@router.get("/check")
def check(session: TheSession) -> Checked:
    if session.secret:
        return Checked(advice=("The picture is withheld until the reveal.",))
    camera, watched = session.camera, (session.as_shown(session.settings.now.tray), *session.areas.values())
    checked = camera.check([camera.followed(polygon) for polygon in watched])
    width, height = camera.report.size or (1, 1)
    cards = tuple(
        Found(
            face=None if seen.card is None else str(seen.card),
            sure=seen.sure,
            outline=tuple((x / width, y / height) for x, y in seen.outline),
        )
        for seen in checked.cards
    )
    return Checked(ok=checked.ok, advice=tuple(advice.text for advice in checked.advice), cards=cards)


class Invitation(Model):
    seat: Viewer
    code: str
    # A picture of the link, as a data URI. None when no other device could follow it.
    qr: str | None


class Invitations(Model):
    lan: bool
    # This machine's addresses on the local network, and the one that the QR codes lead to.
    addresses: tuple[str, ...]
    address: str | None
    invitations: tuple[Invitation, ...]


class SeatChoice(Body):
    seat: Viewer


@router.get("/invitations")
def invitations(request: Request, session: TheSession, address: str = "") -> Invitations:
    lan, now = request.app.state.lan, session.settings.now
    addresses = tuple(f"{ip}:{request.scope['server'][1]}" for ip in lan_addresses()) if lan else ()
    chosen = address if address in addresses else next(iter(addresses), None)

    def invite(seat: Viewer, code: str) -> Invitation:
        # After the #, the code is never sent in a request line, so it reaches no log.
        qr = segno.make_qr(f"http://{chosen}/#code={code}").svg_data_uri(light="#fff", omitsize=True)
        return Invitation(seat=seat, code=code, qr=qr if chosen else None)

    codes = (*enumerate(now.seat_codes), (None, now.display_code))
    return Invitations(
        lan=lan, addresses=addresses, address=chosen, invitations=tuple(invite(*pair) for pair in codes)
    )


@router.post("/revoke")
def revoke(body: SeatChoice, setup: TheSetup) -> Reply:
    setup.renew_code(body.seat)
    return Reply()
