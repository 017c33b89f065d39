"""The report on a selftest or an audit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from judgefarm.model.report import AuditReport, AuditResult, GradedVariant
from judgefarm.reports.digest import digest_of_rows


def audit_report(variants: Iterable[GradedVariant], source: str) -> AuditReport:
    rows = sorted(variants, key=lambda row: (row.task, row.name, row.key))
    by_task = defaultdict(list)
    for row in rows:
        by_task[row.task].append(row)
    return AuditReport(
        source=source,
        digest=digest_of_rows(rows),
        browsers=tuple(sorted({row.browser for row in rows})),
        total=_result(rows),
        by_task={task: _result(own) for task, own in by_task.items()},
        rows=tuple(rows),
    )


def finding(row: GradedVariant) -> str:
    """The field of `AuditResult` that counts it."""
    if row.status not in ("pass", "fail"):
        return "no_verdict"
    if row.status != row.expected:
        return "wrongly_passed" if row.status == "pass" else "wrongly_failed"
    return "as_expected" if row.first_failed == row.expected_at else "failed_elsewhere"


def _result(rows: Sequence[GradedVariant]) -> AuditResult:
    counts = Counter(map(finding, rows))
    counts["cases"] = len(rows)
    return AuditResult(**{name: counts[name] for name in AuditResult.model_fields})
