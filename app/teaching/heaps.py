"""Which areas hold tokens that must be spread out before their count can be trusted."""

import cv2
import numpy as np

from overhand.app.server.session import Session
from overhand.engine.laid import Status
from overhand.vision.taught.heaps import heaped


def heaped_areas(session: Session) -> tuple[str, ...]:
    """Their ids. None while tokens are secret, since even a heap gives something away."""
    report, referee = session.camera.report, session.referee
    if session.secret or report.size is None or referee is None or not referee.game.token_kinds:
        return ()
    places = [np.divide(token.centre, report.size).tolist() for token in heaped(report.sighting.tokens)]

    def holds_one(area: str) -> bool:
        polygon = np.array(session.camera.followed(session.areas[area]), np.float32)
        return any(cv2.pointPolygonTest(polygon, place, False) >= 0 for place in places)

    return tuple(
        area for area in session.areas if report.laid[area].status == Status.STEADY and holds_one(area)
    )
