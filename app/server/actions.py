"""What a page can do to the game in progress, and the answer it gets."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, JsonValue

from overhand.engine.game import TABLE, Viewer, require
from overhand.engine.model import Model
from overhand.engine.referee import Referee

Short = Annotated[str, Field(max_length=100)]


class Body(Model):
    """The body of a request. FastAPI warns about one whose schema is built late."""

    model_config = ConfigDict(defer_build=False)


class Reply(Model):
    """A refusal is an ordinary turn of play, so it travels as an answer and not as an HTTP error."""

    problem: str = ""
    # Rules that the table may overrule by sending the action again.
    warnings: tuple[str, ...] = ()


def _check_reach(referee: Referee, actor: Viewer, area_id: str) -> None:
    owners = {area.id: area.seat for area in referee.view(actor).areas}
    require(area_id in owners, "That area is no longer in use.")
    require(actor is TABLE or owners[area_id] in (None, actor), "That area is another player's.")


class Submit(Model):
    do: Literal["submit"]
    command: dict[str, JsonValue]
    token: Short
    overrule: bool = False

    def carry_out(self, referee: Referee, actor: Viewer, action_id: str) -> tuple[str, ...]:
        return referee.submit(
            self.command, actor, command_id=action_id, token=self.token, overrule=self.overrule
        )


class Lay(Model):
    do: Literal["lay"]
    area: Short
    # One face, or several as typed.
    faces: tuple[Short] | Annotated[str, Field(max_length=500)]
    # Where the cards go on to once the area has all that it expects.
    following: tuple[Short, ...] = Field(default=(), max_length=50)

    def carry_out(self, referee: Referee, actor: Viewer, action_id: str) -> tuple[str, ...]:
        for area in (self.area, *self.following):
            _check_reach(referee, actor, area)
        return referee.lay(self.area, self.faces, self.following)


class Correct(Model):
    do: Literal["correct"]
    piece: Short
    # None is "not a card".
    face: Short | None

    def carry_out(self, referee: Referee, actor: Viewer, action_id: str) -> tuple[str, ...]:
        areas = {piece.id: area.id for area in referee.view(actor).areas for piece in area.pieces}
        require(self.piece in areas, "That card is no longer on the table.")
        _check_reach(referee, actor, areas[self.piece])
        return referee.correct(self.piece, self.face)


class Count(Model):
    do: Literal["count"]
    area: Short
    kind: Short
    change: Literal[-1, 1]

    def carry_out(self, referee: Referee, actor: Viewer, action_id: str) -> tuple[str, ...]:
        _check_reach(referee, actor, self.area)
        return referee.count_tokens(self.area, self.kind, self.change)


class Recount(Model):
    do: Literal["recount"]
    area: Short
    kind: Short
    total: int

    def carry_out(self, referee: Referee, actor: Viewer, action_id: str) -> tuple[str, ...]:
        _check_reach(referee, actor, self.area)
        return referee.recount(self.area, self.kind, self.total)


class Clear(Model):
    do: Literal["clear"]
    area: Short

    def carry_out(self, referee: Referee, actor: Viewer, action_id: str) -> tuple[str, ...]:
        _check_reach(referee, actor, self.area)
        return referee.clear(self.area)


Action = Annotated[Submit | Lay | Correct | Count | Recount | Clear, Field(discriminator="do")]
