"""The farm's server: it owns the shared store, and enqueues the cases that wait in it."""
