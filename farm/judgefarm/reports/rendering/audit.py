"""What the report on a selftest or an audit says."""

from collections import defaultdict
from collections.abc import Iterable

from judgefarm.model.batch import outcome_words
from judgefarm.model.report import AuditReport, AuditResult, GradedVariant
from judgefarm.model.words import count
from judgefarm.reports.audit import finding
from judgefarm.reports.rendering.document import Cell, Document, Section, Table, TableRow


def audit_document(report: AuditReport) -> Document:
    titles = [name.replace("_", " ").capitalize() for name in AuditResult.model_fields]
    counts: list[TableRow] = [
        (Cell(task, task=task), *(str(number) for _, number in each))
        for task, each in report.by_task.items()
    ]
    counts.append(("All", *(str(number) for _, number in report.total)))
    sections = [Section("By task", [Table(("Task", *titles), counts)])]
    if wrong := [row for row in report.rows if finding(row) != "as_expected"]:
        sections.insert(0, Section("Not as expected", [_cases(wrong)]))

    def rows() -> dict[str, Table]:
        by_task = defaultdict(list)
        for row in report.rows:
            by_task[row.task].append(row)
        return {task: _cases(own) for task, own in by_task.items()}

    return Document(
        title="Tests of the judges",
        lead=f"{report.total.as_expected} of {count(report.total.cases, 'case')} on "
        f"{count(len(report.by_task), 'task')} were as expected, judged in "
        f"{' and '.join(report.browsers)}. Source: {report.source}",
        warnings=[],
        sections=sections,
        rows=rows,
    )


def _cases(rows: Iterable[GradedVariant]) -> Table:
    cells = [
        (
            Cell(row.task, task=row.task),
            row.name,
            outcome_words(row.expected, row.expected_at),
            outcome_words(row.status, row.first_failed),
        )
        for row in rows
    ]
    return Table(("Task", "Candidate", "Expected", "Outcome"), cells, words=4)
