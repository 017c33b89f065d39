"""Makes and serves workspaces, and creates, rebases and mutates tasks."""
