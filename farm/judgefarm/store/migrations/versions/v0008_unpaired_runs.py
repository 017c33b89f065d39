"""Adds the arm of a launch that has a single run."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("launches", Column("arm", Text))
