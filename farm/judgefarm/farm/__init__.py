"""Runs batches on a fleet: the client, the Compose project, the server and its workers."""
