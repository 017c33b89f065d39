"""The tables as they are now. `migrations/` leads every earlier store here."""

from sqlalchemy import (
    Boolean,
    Column,
    ForeignKey,
    ForeignKeyConstraint,
    Integer,
    MetaData,
    Table,
    Text,
)

REVISION = "0002"

metadata = MetaData()

batches = Table(
    "batches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("command", Text, nullable=False),
    Column("created_at", Text, nullable=False),
    Column("environment", Text, nullable=False),
    Column("finished_at", Text),
)

cases = Table(
    "cases",
    metadata,
    Column("batch", Text, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("task", Text, nullable=False, index=True),
    Column("key", Text, nullable=False, index=True),
    Column("record", Text, nullable=False),
    ForeignKeyConstraint(["batch"], ["batches.id"]),
)

attempts = Table(
    "attempts",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("batch", Text, nullable=False),
    Column("position", Integer, nullable=False),
    Column("key", Text, nullable=False, index=True),
    Column("status", Text, nullable=False),
    Column("first_failed", Text),
    Column("finished_at", Text, nullable=False),
    Column("record", Text, nullable=False),
    ForeignKeyConstraint(["batch", "position"], ["cases.batch", "cases.position"]),
)

# The other tables are a server's: see ledger.py.

lanes = Table(
    "lanes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("batch", Text, ForeignKey("batches.id"), nullable=False, index=True),
    Column("environment", Text, nullable=False),
    Column("trace", Boolean, nullable=False),
    Column("cancelled", Boolean, nullable=False),
    Column("total", Integer, nullable=False),
    Column("passed", Integer, nullable=False),
    Column("failed", Integer, nullable=False),
    Column("errors", Integer, nullable=False),
)

work = Table(
    "work",
    metadata,
    Column("lane", Integer, ForeignKey("lanes.id"), primary_key=True),
    Column("round", Integer, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("key", Text, nullable=False, index=True),
    Column("reuses", Boolean, nullable=False),
    Column("tries", Integer, nullable=False),
    Column("attempt", Text),
)

outcomes = Table(
    "outcomes",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("batch", Text, nullable=False, index=True),
    Column("position", Integer, nullable=False),
    Column("attempt", Text, ForeignKey("attempts.id"), nullable=False),
    Column("tries", Integer, nullable=False),
)
