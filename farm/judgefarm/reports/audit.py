"""Computes the report on a selftest or an audit."""

from collections import Counter
from collections.abc import Iterable, Sequence

from judgefarm.model.reports.batches import AuditReport, AuditResult, VariantRow
from judgefarm.reports.rows import digest_of_rows, group_by


def audit_report(variants: Iterable[VariantRow], source: str) -> AuditReport:
    rows = sorted(variants, key=lambda row: (row.task, row.name, row.key))
    return AuditReport(
        source=source,
        digest=digest_of_rows(rows),
        browsers=tuple(sorted({row.browser for row in rows})),
        total=_result(rows),
        by_task={task: _result(own) for task, own in group_by(rows, lambda r: r.task).items()},
        rows=tuple(rows),
    )


def finding(row: VariantRow) -> str:
    """Returns the name of the field of `AuditResult` that counts this row."""
    if row.status not in ("pass", "fail"):
        return "no_verdict"
    if row.status != row.expected:
        return "wrongly_passed" if row.status == "pass" else "wrongly_failed"
    return "as_expected" if row.first_failed == row.expected_at else "failed_elsewhere"


def _result(rows: Sequence[VariantRow]) -> AuditResult:
    counts = Counter(map(finding, rows))
    counts["cases"] = len(rows)
    return AuditResult(**{name: counts[name] for name in AuditResult.model_fields})
