"""The shipped weights, and what makes and measures them."""
