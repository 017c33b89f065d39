"""A script in place of a model, for the real agent CLIs to talk to."""
