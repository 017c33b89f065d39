"""Runs, verdicts and tasks as tables for other programs."""
