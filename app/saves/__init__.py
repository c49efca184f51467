"""Saved games: one append-only SQLite file each."""
