"""What the engine raises when it is given something it cannot use."""


class BadInputError(ValueError):
    """Something a person supplied cannot be used. The message is one line that names the cause."""


class UnknownCardError(BadInputError):
    """The text names no card."""


class TooManyCopiesError(BadInputError):
    """More copies of a card than the decks in play hold."""


class MalformedCommandError(BadInputError):
    """A command or a setting has the wrong shape, whatever the state of the game."""

    def __init__(self, cause: str, field: tuple[str | int, ...] = ()) -> None:
        super().__init__(f"{'.'.join(map(str, field))}: {cause}" if field else cause)
        # So that a form can put the cause beside the field. Rows count from 0.
        self.cause, self.field = cause, field


class RefusedError(BadInputError):
    """A well-formed command that the game does not allow now. Nothing has changed."""


class BrokenRuleError(RefusedError):
    """A refusal that names its rule, so that a program can tell one from another."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code


class StaleOfferError(RefusedError):
    """The command answers an offer that the game has moved on from."""


class OverrulableError(RefusedError):
    """The command goes against a rule. Send it again with `overrule` if the table wants it anyway."""

    def __init__(self, warnings: tuple[str, ...]) -> None:
        super().__init__(" ".join(warnings))
        self.warnings = warnings
