"""Marks format 1, the first that was released. A new store is created from `schema.py`."""

revision = "0005"
down_revision = None
