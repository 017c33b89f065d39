"""What every report has."""

from typing import Literal

from judgefarm.model.record import Record


class BaseReport(Record):
    format: Literal[1] = 1
    rules: Literal[2] = 2
    """The version of the rules by which its figures follow from its rows."""
    source: str
    digest: str
    """The hash of the rows."""
