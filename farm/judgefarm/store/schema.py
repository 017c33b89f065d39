"""The tables as they are now. `migrations/` leads every earlier store here."""

from sqlalchemy import Column, ForeignKeyConstraint, Integer, MetaData, Table, Text

REVISION = "0001"

metadata = MetaData()

batches = Table(
    "batches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("command", Text, nullable=False),
    Column("created_at", Text, nullable=False),
    Column("environment", Text, nullable=False),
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
