"""The game on the table, its one owner, and who may act on it. It knows no game by name, and no route."""
