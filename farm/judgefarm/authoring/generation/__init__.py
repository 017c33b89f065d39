"""Makes checked tasks by breaking an app."""
