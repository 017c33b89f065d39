"""Agent CLIs and browser tools: starting them, reading their logs, and a scripted model."""
