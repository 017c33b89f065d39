"""The course's reference driver, in which a small model chooses each action."""
