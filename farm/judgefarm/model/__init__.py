"""Frozen records: what the other packages hand to each other."""
