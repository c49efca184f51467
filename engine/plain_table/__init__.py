"""The plain table: any card game whose rules fit in a short file."""
