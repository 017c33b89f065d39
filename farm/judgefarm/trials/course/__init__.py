"""The timed course."""
