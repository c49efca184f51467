"""The rules: cards, what is laid where, and one subpackage per game."""
