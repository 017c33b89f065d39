"""Makes the document for the report on a selftest or an audit."""

from collections.abc import Iterable

from judgefarm.model.batch import outcome_words
from judgefarm.model.reports.batches import AuditReport, AuditResult, VariantRow
from judgefarm.model.words import count
from judgefarm.reports.audit import finding
from judgefarm.reports.rendering.document import Cell, Document, Section, Table
from judgefarm.reports.rows import group_by


def audit_document(report: AuditReport) -> Document:
    titles = [name.replace("_", " ").capitalize() for name in AuditResult.model_fields]
    results = [(Cell(task, where={"task": task}), each) for task, each in report.by_task.items()]
    counts = [(name, *dict(each).values()) for name, each in (*results, ("All", report.total))]
    sections = [Section("By task", [Table(("Task", *titles), counts)])]
    if wrong := [row for row in report.rows if finding(row) != "as_expected"]:
        sections.insert(0, Section("Not as expected", [_cases(wrong)]))
    by_task = group_by(report.rows, lambda row: row.task)
    return Document(
        title="Tests of the judges",
        lead=f"{report.total.as_expected} of {count(report.total.cases, 'case')} on "
        f"{count(len(report.by_task), 'task')} were as expected, judged in "
        f"{' and '.join(report.browsers)}. Source: {report.source}",
        warnings=[],
        sections=sections,
        rows=lambda: {task: _cases(own) for task, own in by_task.items()},
    )


def _cases(rows: Iterable[VariantRow]) -> Table:
    cells = [
        (
            Cell(row.task, where={"task": row.task}),
            row.name,
            outcome_words(row.expected, row.expected_at),
            outcome_words(row.status, row.first_failed),
        )
        for row in rows
    ]
    return Table(("Task", "Candidate", "Expected", "Outcome"), cells, text_columns=4)
