"""Computes reports from stored results, renders them, and exports data for other programs."""
