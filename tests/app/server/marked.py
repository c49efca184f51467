"""Plain cards with one coloured mark, and a stand-in recogniser that knows each by it.

Frames go through the real camera, watcher and referee, whatever the model can or cannot read.
"""

import time
from contextlib import contextmanager
from dataclasses import replace

import cv2
import numpy as np

from overhand.engine.cards import parse_card
from overhand.vision.letters import MEANINGS, decks_with, in_deck
from overhand.vision.sighting import SeenCard, SeenToken, Sighting
from tests.app.server.running import Overhand, until
from tests.app.server.test_session import begin_scene
from tests.engine.tables import SHAPERS

SIZE, CARD, RADIUS = (960, 540), (35, 50), 16
CLOTH = cv2.resize(np.random.default_rng(0).integers(40, 110, (54, 96, 3), np.uint8), SIZE)
TOKEN, STACK = "token", "stack"


class MarkedTable:
    """A source and its recogniser. A face is `9D`, one with a letter such as `VH`, `?`, TOKEN or STACK."""

    label, address, can_freeze = "A marked table", "", False

    def __init__(self, mirrored=False):
        self.mirrored, self.always_mirrored, self.shift = mirrored, False, 0
        self._faces = []
        self.show()

    def show(self, *pieces):
        """Each is a face, an x and a y."""
        self.pieces, picture = pieces, CLOTH.copy()
        for face, *at in pieces:
            self._faces += [face] * (face not in self._faces)
            centre = np.multiply(at, SIZE).astype(int)
            colour = (12 * self._faces.index(face), 0, 255)
            if face in (TOKEN, STACK):
                cv2.circle(picture, centre, RADIUS, colour, cv2.FILLED)
            else:
                cv2.rectangle(picture, centre - CARD, centre + CARD, (255, 255, 255), cv2.FILLED)
                cv2.rectangle(picture, centre - (28, 42), centre - (4, 4), colour, cv2.FILLED)
                cv2.circle(picture, centre + (0, 25), 8, (0, 0, 0), cv2.FILLED)  # noqa: RUF005 - an array
        picture = np.roll(picture, self.shift, axis=1)
        self.picture = cv2.flip(picture, 1) if self.mirrored else picture

    def open(self):
        return self

    def read(self):
        time.sleep(0.05)
        return self.picture

    def close(self):
        """There is nothing to let go of."""

    def recognise(self, picture, card_height=None):
        _, labels, boxes, _ = cv2.connectedComponentsWithStats((picture[..., 2] > 200).astype(np.uint8))
        cards, tokens = [], []
        for label, (left, top, across, down, _) in list(enumerate(boxes.tolist()))[1:]:
            ys, xs = np.nonzero((labels == label) & (picture[..., 1] < 50))
            if not len(xs):
                continue
            face = self._faces[round(np.median(picture[ys, xs, 0]) / 12)]
            x, y = left + across / 2, top + down / 2
            if face in (TOKEN, STACK):
                tokens.append(SeenToken((x, y), RADIUS, "red", (50, 70, 50), stacked=face == STACK))
            elif min(across, down) > 2 * CARD[0] - 2 and max(across, down) > 2 * CARD[1] - 2:
                corners = [(left, top), (left + across, top), (left + across, top + down), (left, top + down)]
                outline = tuple(corners if down > across else corners[1:] + corners[:1])
                mirrored = (xs.mean() - x) * (ys.mean() - y) * (down - across) < 0
                cards.append(replace(_read(face, outline), mirrored=bool(mirrored or self.always_mirrored)))
        return in_deck(Sighting(tuple(cards), (), tuple(tokens)))


def _read(face, outline):
    letter, suit = face[:-1], face[-1]
    if face == "?":
        return SeenCard(outline, None, False, 0)
    if decks := decks_with(letter):
        return SeenCard(outline, parse_card(MEANINGS[decks[0]][letter] + suit), True, 1, letter=letter)
    return SeenCard(outline, parse_card(face), True, 1)


@contextmanager
def playing(data_dir, table):
    with Overhand(data_dir, table, table) as overhand:
        yield overhand


def at_a_scene(overhand):
    overhand.setup.start("sex-magic", SHAPERS, {})
    caught_up(overhand)
    begin_scene(overhand)
    caught_up(overhand)
    return overhand


def row(faces, y):
    return [(face, 0.3 + 0.2 * n, y) for n, face in enumerate(faces.split())]


def lying(overhand, area):
    """What the game has in an area, with a question mark on each doubt."""
    (shown,) = (it for it in overhand.session.view.areas if it.id == area)
    return sorted(f"{it.face or ''}{'' if it.sure else '?'}" for it in shown.pieces if not it.gone)


def caught_up(overhand, after=-1):
    """Wait until the game has a steady reading of the whole table, in a framing later than `after`."""
    session, table = overhand.session, overhand.source

    def steady():
        report, areas = session.camera.report, session.view.areas if session.view else ()
        everything = len(report.pieces) == len(table.pieces) and report.framing > after
        told = not areas or (session._last_seen == report.laid and session._framing == report.framing)
        return everything and told and all(it.status == "steady" for it in (report, *areas))

    until(lambda: session.read(steady), "a steady reading")


def lay(overhand, *pieces):
    """The number of pieces must change."""
    overhand.source.show(*pieces)
    caught_up(overhand)


@contextmanager
def reframing(overhand):
    before = overhand.session.camera.report.framing
    yield
    caught_up(overhand, before)
