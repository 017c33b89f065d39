"""Verdicts in SQLite, and files by their hash."""
