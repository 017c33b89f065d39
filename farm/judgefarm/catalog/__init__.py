"""Reads and validates apps, tasks, suites and candidates, and makes cases of them."""
