"""A farm's worker: it takes jobs from RQ, judges them on warm slots, and delivers."""
