"""The timed course: five events that a person or a driver does against the clock."""
