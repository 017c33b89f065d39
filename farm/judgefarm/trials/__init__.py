"""Trials, in which drivers operate sites."""
