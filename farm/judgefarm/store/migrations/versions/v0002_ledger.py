"""When a batch finished, and a server's ledger of work."""

from alembic import op
from sqlalchemy import Boolean, Column, ForeignKey, Integer, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("batches", Column("finished_at", Text))
    op.create_table(
        "lanes",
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
    op.create_table(
        "work",
        Column("lane", Integer, ForeignKey("lanes.id"), primary_key=True),
        Column("round", Integer, primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("key", Text, nullable=False, index=True),
        Column("reuses", Boolean, nullable=False),
        Column("tries", Integer, nullable=False),
        Column("attempt", Text),
    )
    op.create_table(
        "outcomes",
        Column("number", Integer, primary_key=True),
        Column("batch", Text, nullable=False, index=True),
        Column("position", Integer, nullable=False),
        Column("attempt", Text, ForeignKey("attempts.id"), nullable=False),
        Column("tries", Integer, nullable=False),
    )
