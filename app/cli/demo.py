"""`overhand demo`."""

from overhand.app.cli.play import PORT, NoBrowser, Port, end_tidily_when_killed
from overhand.app.cli.recognition import load_recogniser


def demo(port: Port = PORT + 1, no_browser: NoBrowser = False) -> None:
    """Watch a round play itself on a simulated table, and take over. Nothing is saved."""
    recogniser = load_recogniser()

    from overhand.app.server.assembly import demonstration
    from overhand.app.server.network import listen
    from overhand.app.server.web import serve

    end_tidily_when_killed()
    with listen(port, lan=False) as listener, demonstration(recogniser) as app:
        serve(app, listener, browser=not no_browser)
