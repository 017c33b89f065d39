"""Attempts that were withdrawn."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "retractions",
        Column("attempt", Text, primary_key=True),
        Column("why", Text, nullable=False),
        Column("retracted_at", Text, nullable=False),
    )
