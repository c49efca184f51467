"""What a table teaches Overhand: the faces of its own deck, and its kinds of token."""
