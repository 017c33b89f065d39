"""Makes the document for the report on a selftest or an audit."""

from collections.abc import Iterable, Iterator

from judgefarm.model.batch import outcome_words
from judgefarm.model.reports.batches import AuditReport, AuditResult, VariantRow
from judgefarm.model.words import count
from judgefarm.reports.audit import finding
from judgefarm.reports.rendering.cases import borrowing_warnings, case_cell, counted, other_batches
from judgefarm.reports.rendering.document import Cell, Document, Section, Summary, Table
from judgefarm.reports.rows import group_by

TITLES = {name: name.replace("_", " ").capitalize() for name in AuditResult.model_fields}
WORST_FIRST = ("wrongly_passed", "wrongly_failed", "failed_elsewhere", "no_verdict")


def audit_document(report: AuditReport) -> Document:
    wrong = [row for name in WORST_FIRST for row in report.rows if finding(row) == name]
    changed = [row for row in report.rows if row.before]
    counts = [(task, *_counts(each, task=task)) for task, each in report.by_task.items()]
    by_task = Table(("Task", *TITLES.values()), [*counts, ("All", *_counts(report.total))])
    sections = (
        Section("Not as expected", [_cases(wrong)]) if wrong else None,
        Section("What rejudging moved", [_cases(changed)]) if changed else None,
        other_batches(report.rows),
        Section("By task", [by_task]),
    )
    result = (
        f"{report.total.as_expected} of {count(report.total.cases, 'case')} on "
        f"{count(len(report.by_task), 'task')} were as expected"
    )
    warnings = list(borrowing_warnings(report.rows))
    if changed:
        warnings.append(
            f"Rejudging changed {count(len(changed), 'verdict')}. The figures are the new ones."
        )
    first = [
        f"{row.task}, {row.name}: {outcome_words(row.status, row.first_failed)}, "
        f"expected {outcome_words(row.expected, row.expected_at)}."
        for row in wrong
    ]
    totals = [(TITLES[name], n) for name, n in report.total if n and name in WORST_FIRST]
    return Document(
        title="Tests of the judges",
        lead=f"{result}, judged in {' and '.join(report.browsers)}. Source: {report.source}",
        warnings=warnings,
        sections=[each for each in sections if each],
        rows=lambda: {t: _cases(own) for t, own in group_by(report.rows, lambda r: r.task).items()},
        summary=Summary(
            f"{result}.", Table(("Finding", "Cases"), totals) if totals else None, first=first
        ),
    )


def _counts(result: AuditResult, **filters: str) -> Iterator[Cell]:
    for name, number in result:
        yield counted(number, **filters, finding="" if name == "cases" else name)


def _cases(rows: Iterable[VariantRow]) -> Table:
    cells = [
        (
            row.task,
            case_cell(row.name, row),
            outcome_words(row.expected, row.expected_at),
            Cell(
                outcome_words(row.status, row.first_failed),
                f"was {outcome_words(old.status, old.first_failed)}" if (old := row.before) else "",
            ),
        )
        for row in rows
    ]
    return Table(("Task", "Candidate", "Expected", "Outcome"), cells, text_columns=4)
