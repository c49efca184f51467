"""Who is asking, and the codes with which a phone or a display says so."""

import secrets
from typing import Literal

from overhand.app.settings import Settings
from overhand.engine.game import Viewer
from overhand.engine.model import Model

# Short enough to type with a TV's remote control, with no letters that look like digits: 50 bits.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LENGTH = 10
_AS_TYPED = str.maketrans("OIL", "011", " -")


class Who(Model):
    role: Literal["host", "display", "seat"]
    seat: Viewer = None
    code: str = ""


HOST = Who(role="host")


def new_code() -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))


def holder(typed: str, settings: Settings) -> Who | None:
    """Whose code this is now, if anyone's."""
    given = typed.upper().translate(_AS_TYPED).encode()
    for seat, code in ((None, settings.display_code), *enumerate(settings.seat_codes)):
        if code and secrets.compare_digest(given, code.encode()):
            return Who(role="display" if seat is None else "seat", seat=seat, code=code)
    return None


def still_holds(who: Who, settings: Settings) -> bool:
    return who == HOST or holder(who.code, settings) == who
