"""Turns patches, edits and workspaces into trees."""
