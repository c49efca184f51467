"""Serial lights and the card shuffler."""
