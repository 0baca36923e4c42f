"""Jobs of several calls. Each is written once, in `catalogue`, and the `runners` translate it."""
