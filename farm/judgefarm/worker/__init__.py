"""A farm's worker: it takes orders from RQ, judges them on warm slots, and delivers."""
