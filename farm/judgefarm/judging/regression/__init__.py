"""Regression checks: what worked on a candidate's base and on the reference must still work."""
