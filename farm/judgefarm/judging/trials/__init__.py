"""What a slot does for a trial: it serves a site, and runs a driver on it."""
