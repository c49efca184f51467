"""A game that plays itself on a simulated table."""
