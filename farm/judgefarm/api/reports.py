"""The operations that read results: report and verify.

Importing this module loads NumPy and SciPy, so only those who need it do.
"""

from pathlib import Path

from pydantic import Field

from judgefarm.model.record import Record
from judgefarm.model.text import read_input
from judgefarm.reports.settings import PairOptions
from judgefarm.reports.sources import report_on
from judgefarm.reports.verify import first_difference, read_report

__all__ = ["PairOptions", "Verification", "report_on", "verify"]


class Verification(Record):
    ok: bool
    difference: str | None
    rows: int = Field(exclude=True)
    digest: str = Field(exclude=True)


def verify(file: str) -> Verification:
    """Computes a JSON report again from its rows."""
    document = read_report(read_input(Path(file)), file)
    difference, rows = first_difference(document), len(document["rows"])
    return Verification(
        ok=not difference, difference=difference, rows=rows, digest=str(document["digest"])
    )
