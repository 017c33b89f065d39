"""Exports runs, verdicts and tasks as tables for other programs."""
