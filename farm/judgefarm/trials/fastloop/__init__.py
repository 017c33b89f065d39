"""fastloop, a driver in which a small model chooses each action."""
