"""A simulated table with chips on it, and characters to play with them."""

from overhand.app.demo.players import Players
from tests.app.server.running import until


def hands(overhand):
    return Players(overhand.session, overhand.source, seed=0)


def seen(overhand):
    """Wait until the camera has all that lies on the table, even while no screen may show it."""
    table, camera = overhand.source, overhand.session.camera

    def caught_up():
        report = camera.report
        count = len(report.pieces)
        steady = report.status == "steady" and all(it.status == "steady" for it in report.laid.areas.values())
        return not table.busy and steady and count == len(table.cards)

    until(caught_up, "the camera to see every piece")


def submit(overhand, kind, **values):
    with overhand.holding():
        overhand.session.announce(overhand.session.referee.submit({"type": kind, **values}))


def sheet(name, will=4, aptitude="Negotiator"):
    """A legal novice, with 3 + `will` action tokens."""
    return {
        "name": name,
        "level": "novice",
        "force": 2,
        "grace": 6 - will,
        "wits": 2,
        "will": will,
        "aptitudes": [{"name": aptitude, "rating": 3}, {"name": "Pilot", "rating": 4}],
        "passions": [
            {"kind": "duty", "description": "Keep the light lit", "rating": 3},
            {"kind": "fear", "description": "Deep water", "rating": 2},
        ],
    }
