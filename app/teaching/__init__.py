"""Teaching at set-up: the routes, the file, and telling the camera."""
