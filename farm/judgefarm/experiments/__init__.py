"""Runs and pairs: their schedule, their budget, and resuming them."""
