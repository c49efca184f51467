"""Wires the rest together: command line, server, pages and saved games."""
