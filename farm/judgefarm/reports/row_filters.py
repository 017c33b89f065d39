"""Selects the rows that a figure of a report on predictions or variants counts."""

from collections.abc import Sequence
from dataclasses import dataclass

from judgefarm.model.reports.batches import EarlierVerdict, PredictionRow, VariantRow
from judgefarm.reports.audit import finding

Row = PredictionRow | VariantRow


@dataclass(frozen=True)
class RowFilter:
    """What a row must have. An empty field allows anything."""

    model: str = ""
    task: str = ""
    show: str = ""
    """A status, `judged` for a pass or a fail, or `changed` for what rejudging changed."""
    at: str = ""
    """The first failed checkpoint."""
    verdicts: str = ""
    """`earlier` makes `show` and `at` go by the verdicts before rejudging."""
    finding: str = ""
    """A field of `AuditResult`."""
    made_in: str = ""
    """Another batch, which made the verdict."""

    def select(self, rows: Sequence[Row]) -> list[Row]:
        return [row for row in rows if self._allows(row)]

    def verdict_of(self, row: Row) -> Row | EarlierVerdict:
        return row.before if row.before and self.verdicts == "earlier" else row

    def _allows(self, row: Row) -> bool:
        verdict = self.verdict_of(row)
        is_judged = verdict.status in ("pass", "fail")
        return (
            self.task in ("", row.task)
            and self.at in ("", verdict.first_failed)
            and self.show in ("", verdict.status, is_judged and "judged", row.before and "changed")
            and self.made_in in ("", row.from_batch, row.stored_at and row.stored_at.reused_from)
            and (
                self.model in ("", row.model)
                if isinstance(row, PredictionRow)
                else self.finding in ("", finding(row))
            )
        )
