"""What the engine raises when it is given something it cannot use."""


class BadInputError(ValueError):
    """Something a person supplied cannot be used. The message is one line that names the cause."""


class UnknownCardError(BadInputError):
    """The text names no card."""


class TooManyCopiesError(BadInputError):
    """More copies of a card than the decks in play hold."""


class MalformedCommandError(BadInputError):
    """A command or a setting has the wrong shape, whatever the state of the game."""


class RefusedError(BadInputError):
    """A well-formed command that the game does not allow now. Nothing has changed."""
