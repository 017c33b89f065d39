"""Defines the tables of a new store. `migrations/` brings a released store to the same ones."""

from sqlalchemy import (
    Boolean,
    Column,
    Connection,
    Float,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    exists,
)

REVISION = "0008"

metadata = MetaData()

batches = Table(
    "batches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("command", Text, nullable=False),
    Column("created_at", Text, nullable=False, index=True),
    Column("environment", Text, nullable=False),
    Column("finished_at", Text),
)

cases = Table(
    "cases",
    metadata,
    Column("batch", Text, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("task", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("record", Text, nullable=False),
    Column("candidate", Text),
    # The outcome, in words, that the case had before a rejudge, or else is expected to have.
    Column("foreseen", Text),
    # How it ended in this batch, and whether that is not as foreseen: see `verdicts.end_cases`.
    Column("attempt", Text),
    Column("outcome", Text),
    Column("differs", Boolean),
    ForeignKeyConstraint(["batch"], ["batches.id"]),
    Index("cases_by_key", "key", "batch"),
    Index("cases_by_candidate", "candidate", "task", "key"),
    # A batch is counted and filtered from this alone, without reading any record.
    Index("cases_in_brief", "batch", "position", "task", "outcome", "differs"),
)

bad_rows = Table(
    "bad_rows",
    metadata,
    Column("batch", Text, ForeignKey("batches.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("record", Text, nullable=False),
)

attempts = Table(
    "attempts",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("batch", Text, nullable=False),
    Column("position", Integer, nullable=False),
    Column("key", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("first_failed", Text),
    Column("finished_at", Text, nullable=False),
    Column("record", Text, nullable=False),
    ForeignKeyConstraint(["batch", "position"], ["cases.batch", "cases.position"]),
    Index("attempts_by_key", "key", "status", "first_failed"),
)

GUARDED_ACTIONS = ("update", "delete")


def create_triggers(connection: Connection) -> None:
    """Makes the database refuse every change to a stored attempt."""
    for action in GUARDED_ACTIONS:
        connection.exec_driver_sql(
            f"CREATE TRIGGER attempts_never_{action} BEFORE {action.upper()} ON attempts "
            "BEGIN SELECT RAISE(ABORT, 'verdicts are only ever added'); END"
        )


retractions = Table(
    "retractions",
    metadata,
    Column("attempt", Text, primary_key=True),
    Column("why", Text, nullable=False),
    Column("retracted_at", Text, nullable=False),
)

IS_RETRACTED = exists().where(retractions.c.attempt == attempts.c.id)

experiments = Table(
    "experiments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("created_at", Text, nullable=False),
    Column("record", Text, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("experiment", Text, ForeignKey("experiments.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("task", Text, nullable=False),
    Column("record", Text, nullable=False),
    Index("runs_by_task", "experiment", "task", "position"),
)

launches = Table(
    "launches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("experiment", Text, ForeignKey("experiments.id"), nullable=False, index=True),
    Column("task", Text, nullable=False),
    Column("rep", Integer, nullable=False),
    Column("started_at", Text, nullable=False),
    Column("spend", Float, nullable=False),
    Column("outcome", Text),
    Column("record", Text),
    # Null for a pair, which has a run of each arm.
    Column("arm", Text),
)

# The results of the timed course.
entries = Table(
    "entries",
    metadata,
    Column("id", Text, primary_key=True),
    Column("synthetic", Boolean, nullable=False),
    Column("events", Integer, nullable=False),
    Column("seconds", Float, nullable=False),
    Column("record", Text, nullable=False),
)

# The remaining tables are a server's ledger: see farm/server/ledger.py.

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
