"""Workspaces and new tasks."""
