"""Mortal Coil, by Brennan Taylor. Result bands, passion bonuses, harm and recovery are our stand-ins."""
