"""Creates the tables of format 1, the first that was released."""

from pathlib import Path

from alembic import op

revision = "0005"
down_revision = None


def upgrade() -> None:
    for statement in Path(__file__).with_suffix(".sql").read_text("utf-8").split(";\n\n"):
        op.execute(statement)
