"""Takes the measurements."""
