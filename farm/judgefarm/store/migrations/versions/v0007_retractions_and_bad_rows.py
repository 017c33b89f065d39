"""Adds retracted attempts, and the rows of a batch's file that could not be made cases."""

from alembic import op
from sqlalchemy import Column, ForeignKey, Integer, Text

revision = "0007"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "retractions",
        Column("attempt", Text, primary_key=True),
        Column("why", Text, nullable=False),
        Column("retracted_at", Text, nullable=False),
    )
    op.create_table(
        "bad_rows",
        Column("batch", Text, ForeignKey("batches.id"), primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("record", Text, nullable=False),
    )
