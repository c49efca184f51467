"""The `overhand` command."""
