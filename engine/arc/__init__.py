"""The ARC Cycle, from Blood Red Dreaming."""
