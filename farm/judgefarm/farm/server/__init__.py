"""The farm's server: it owns the shared store, and feeds the queues from it."""
