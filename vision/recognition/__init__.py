"""One picture: find the pieces in it, and read them."""
