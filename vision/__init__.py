"""Pictures in, what lies where out."""
