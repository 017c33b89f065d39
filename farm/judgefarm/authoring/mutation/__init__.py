"""Puts small faults into a reference, to test its judge."""
