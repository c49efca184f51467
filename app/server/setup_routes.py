"""The routes that set up the camera and the codes. They answer the host's own machine alone."""

from typing import Annotated

import segno
from fastapi import APIRouter, Depends, Request
from pydantic import Field

from overhand.app.server.access import TheSession, TheSetup, host_only
from overhand.app.server.network import lan_addresses
from overhand.app.server.replies import Body, Reply, queued
from overhand.app.session.actions import Short
from overhand.app.session.session import Polygon
from overhand.app.settings import Quad
from overhand.engine.game import Viewer
from overhand.engine.model import Model
from overhand.vision.letters import Deck
from overhand.vision.live import CameraError, Certificate, CertificateError, list_cameras

router = APIRouter(prefix="/api/setup", dependencies=[Depends(host_only)])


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
    return queued(setup.session, setup.accept_certificate, body.certificate)


@router.post("/flip")
def flip(body: Flipping, setup: TheSetup) -> Reply:
    return queued(setup.session, setup.flip_picture, body.flipped)


@router.post("/deck")
def choose_deck(body: DeckChoice, setup: TheSetup) -> Reply:
    return queued(setup.session, setup.choose_deck, body.deck)


@router.post("/turn")
def turn(setup: TheSetup) -> Reply:
    return queued(setup.session, setup.turn_picture)


@router.post("/place")
def place(body: Placing, setup: TheSetup) -> Reply:
    return queued(setup.session, setup.place, body.area, body.corners)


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

    seats = [(seat, it.code) for seat, it in enumerate(now.codes.get(session.game_id, ())) if it.code]
    codes = (*seats, (None, now.display_code))
    return Invitations(
        lan=lan, addresses=addresses, address=chosen, invitations=tuple(invite(*pair) for pair in codes)
    )


@router.post("/revoke")
def revoke(body: SeatChoice, setup: TheSetup) -> Reply:
    return queued(setup.session, setup.renew_code, body.seat)
