"""`overhand demo`."""

from overhand.app.cli.play import NoBrowser, Port, end_tidily_when_killed


def demo(port: Port = 8738, no_browser: NoBrowser = False) -> None:
    """Watch a round play itself on a simulated table, and take over. Nothing is saved."""
    from overhand.app.demo.routes import demonstration
    from overhand.app.server.network import listen
    from overhand.app.server.web import serve
    from overhand.models.shipped import MODEL
    from overhand.vision.recogniser import Recogniser

    end_tidily_when_killed()
    with listen(port, lan=False) as listener, demonstration(Recogniser(MODEL)) as app:
        serve(app, listener, browser=not no_browser)
