"""A pretend camera, and short ways to get a game going."""

from itertools import count

from overhand.engine.laid import Area, Kind, Laid, Piece, Status
from overhand.engine.referee import Record, Referee, opening

SHAPERS = [
    {"name": "Ana", "gender": "female"},
    {"name": "Bo", "gender": "neither"},
    {"name": "Cy", "gender": "male"},
]


def tap(referee, offer_id, actor=None, *, overrule=False, **values):
    """Press a button that this viewer is shown, as a page would."""
    offer = referee.offer(offer_id, actor)
    assert set(values) <= {field.name for field in offer.fields}
    return referee.submit(offer.command | values, actor, token=offer.token, overrule=overrule)


def offered(referee, viewer=None):
    return {offer.id for offer in referee.view(viewer).offers}


def deal(referee, *hands):
    """Type in order cards, `"KS/9H"` for each seat."""
    for seat, hand in enumerate(hands):
        for side, cards in zip(("left", "right"), hand.split("/"), strict=True):
            referee.lay(f"{side}-{seat}", cards)


def first_scene(**settings):
    """Ana has the spotlight and Bo challenges; then Bo against Cy, and Cy against Ana."""
    referee = Referee.start("sex-magic", SHAPERS, settings)
    deal(referee, "KS/9H", "8S/10H", "2S/3H")
    tap(referee, "start_round")
    return referee


def faces(referee):
    """The cards that count in each area."""
    return {area.id: " ".join(it.face for it in area.cards) for area in referee.view(menu=False).areas}


class Kept:
    """A game whose log outlasts its referee."""

    def __init__(self, game_id, seats):
        self.log = [opening(game_id, seats)]
        self.referee = Referee(self.log[:], self.log.append, resumed=False)

    def restart(self):
        self.referee = Referee(
            [Record.model_validate_json(it.model_dump_json()) for it in self.log], self.log.append
        )
        return self.referee


class Camera:
    """Keeps a card's id while it stays in its area.

    `8H?9H` is unsure, `?` unread, `#red` a token and `#red?` the top of a stack.
    `8H~seat-2` lies on the line with that area.
    """

    def __init__(self, referee):
        self.referee = referee
        self.lying = {}
        self._numbers = count()

    def _piece(self, text):
        text, _, line = text.partition("~")
        return self._read(text, f"seen-{next(self._numbers)}").but(or_in=line or None)

    def _read(self, text, name):
        if text.startswith("#"):
            return Piece(id=name, kind=Kind.TOKEN, face=text.strip("#?"), sure="?" not in text)
        if text == "back":
            return Piece(id=name, kind=Kind.BACK)
        face, *others = text.split("?")
        return Piece(id=name, face=face or None, sure=not others, alternatives=tuple(filter(None, others)))

    def see(self, *, covered=(), lost=False, bumped=False, **areas):
        """Change the named areas; the others stay as they were."""
        for area, faces in areas.items():
            area = area.replace("_", "-")
            before = [] if bumped else list(self.lying.get(area, ()))
            self.lying[area] = []
            for text in faces.split():
                same = next((pair for pair in before if pair[0] == text), None)
                if same:
                    before.remove(same)
                self.lying[area].append(same or (text, self._piece(text)))
        seen = {}
        for area in self.referee.view(menu=False).areas:
            status = Status.LOST if lost else Status.COVERED if area.id in covered else Status.STEADY
            pieces = [piece for _, piece in self.lying.get(area.id, ()) if status == Status.STEADY]
            seen[area.id] = Area(status=status, pieces=tuple(pieces))
        return self.referee.see(Laid(areas=seen))

    def push(self, source, target, text, *, followed=False):
        """Move one piece. The camera keeps its id only if it `followed` it."""
        pair = next(pair for pair in self.lying[source] if pair[0] == text)
        self.lying[source].remove(pair)
        self.lying.setdefault(target, []).append(pair if followed else (text, self._piece(text)))

    def sweep(self):
        self.lying = {}
        return self.see()
