"""Teaching at set-up: the file, and telling the camera."""
