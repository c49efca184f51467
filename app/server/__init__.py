"""The web server behind `play` and `demo`. It knows no game by name."""
