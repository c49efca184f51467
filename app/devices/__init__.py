"""Seat lights and the shuffler, driven by a game's cues."""
