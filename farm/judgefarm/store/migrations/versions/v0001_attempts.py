"""Batches, their cases, and the attempts at them."""

from alembic import op
from sqlalchemy import Column, ForeignKeyConstraint, Integer, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "batches",
        Column("id", Text, primary_key=True),
        Column("command", Text, nullable=False),
        Column("created_at", Text, nullable=False),
        Column("environment", Text, nullable=False),
    )
    op.create_table(
        "cases",
        Column("batch", Text, primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("task", Text, nullable=False, index=True),
        Column("key", Text, nullable=False, index=True),
        Column("record", Text, nullable=False),
        ForeignKeyConstraint(["batch"], ["batches.id"]),
    )
    op.create_table(
        "attempts",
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
    for action in ("UPDATE", "DELETE"):
        op.execute(
            f"CREATE TRIGGER attempts_never_{action.lower()} BEFORE {action} ON attempts "
            "BEGIN SELECT RAISE(ABORT, 'verdicts are only ever added'); END"
        )
