"""Synthetic tables with exact labels: what the networks learn from."""
