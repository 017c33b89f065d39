"""Makes the documents for the report on a trial and for a comparison of two trials."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from judgefarm.model.batch import outcome_words
from judgefarm.model.errors import ExitStatus
from judgefarm.model.reports.trials import (
    ComparedCell,
    ComparisonRow,
    TrialCell,
    TrialComparison,
    TrialReport,
    TrialRow,
    TrialTally,
)
from judgefarm.model.words import count
from judgefarm.reports.rendering import findings
from judgefarm.reports.rendering.attempts import (
    failure_words,
    left_out_words,
    mishaps_in,
    passed_words,
    rate_words,
    total_words,
    without_verdict,
)
from judgefarm.reports.rendering.cases import counted
from judgefarm.reports.rendering.checkpoints import (
    CheckpointCount,
    CheckpointPair,
    SideBySide,
    side_by_side,
)
from judgefarm.reports.rendering.document import Block, Cell, Document, Section, Summary, Table
from judgefarm.reports.rendering.numbers import ends, labelled, signed
from judgefarm.reports.rows import group_by

TIME_NOTE = "Means over the pairs of attempts that both passed. Each change has its 95% interval."
UNMET = ("Site", "Condition", "First unmet checkpoint", "Came first in", "Expected", "Observed")


def trial_document(report: TrialReport) -> Document:
    cells = group_by(report.cells, lambda cell: cell.driver)
    rows = group_by(report.rows, lambda row: row.driver)
    names = {driver: labelled(driver, flag) for driver, flag in report.synthetic.items()}
    result = "; ".join(total_words(name, cells[driver]) for driver, name in names.items()) + "."
    mishaps = [each.sentence(driver) for driver in names for each in mishaps_in(rows[driver])]
    failing = sorted((cell for cell in report.cells if cell.failed), key=lambda c: c.rate or 0)
    return Document(
        title=labelled("Trial", all(report.synthetic.values())),
        lead=f"{count(len(report.rows), 'attempt')} in "
        f"{' and '.join(sorted({row.browser for row in report.rows}))}. Source: {report.source}",
        warnings=list(without_verdict(report.rows)),
        sections=[_driver(name, cells[driver], rows[driver]) for driver, name in names.items()],
        rows=lambda: _rows(report.rows),
        summary=Summary(
            result,
            gates=[_trial_gate(report)],
            first=mishaps
            + [f"{c.site}, {c.condition}: {c.driver} {failure_words(c)}" for c in failing],
        ),
    )


def _trial_gate(report: TrialReport) -> str:
    statuses = {row.status for row in report.rows}
    unless_failed = ExitStatus.OK if statuses == {"pass"} else ExitStatus.ERROR
    status = ExitStatus.FAILED if "fail" in statuses else unless_failed
    return f"Every attempt passes: {findings.GATE_WORDS[status]}."


def _driver(name: str, cells: Sequence[TrialCell], rows: Sequence[TrialRow]) -> Section:
    blocks: list[Block] = [each.sentence(rows[0].driver) for each in mishaps_in(rows)]
    blocks.append(_rates(cells))
    if unmet := [row for cell in cells for row in _unmet(cell)]:
        blocks.append(Table(UNMET, unmet, text_columns=6))
    is_judged = any(cell.judged for cell in cells)
    result = f"{passed_words(*cells)} passed" if is_judged else left_out_words(*cells)
    return Section(f"{name}: {result}", [*blocks, _setup(rows)])


def _counted(text: object, number: int, cell: TrialCell, **filters: str) -> Cell:
    """Returns a count with the filters that select its attempts. Zero has nothing to select."""
    where = {"task": cell.site, "driver": cell.driver, "condition": cell.condition} | filters
    return counted(number, str(text), **where)


def _rates(cells: Sequence[TrialCell]) -> Table:
    columns: dict[str, list[object]] = {
        "Site": [Cell(c.site, where={"task": c.site, "driver": c.driver}) for c in cells],
        "Condition": [_counted(c.condition, 1, c) for c in cells],
        "Passed": [_counted(passed_words(c), c.passed, c, show="pass") for c in cells],
    }
    if any(c.errors for c in cells):
        columns["Errors"] = [_counted(c.errors, c.errors, c, show="error") for c in cells]
    if any(c.unjudged for c in cells):
        columns["Not judged"] = [_counted(c.unjudged, c.unjudged, c, show="waiting") for c in cells]
    columns["Rate (95% interval)"] = [rate_words(c) for c in cells]
    return Table(list(columns), list(zip(*columns.values(), strict=True)), text_columns=2)


def _unmet(cell: TrialCell) -> Iterator[tuple[object, ...]]:
    for each in cell.unmet:
        text = f"{each.attempts} of {count(cell.failed, 'failure')}"
        share = _counted(text, each.attempts, cell, show="fail", at=each.checkpoint)
        details = each.expected or "", each.observed or ""
        yield cell.site, cell.condition, each.checkpoint, share, *details


def _setup(rows: Sequence[TrialRow]) -> str:
    parts: dict[str, dict[str, None]] = defaultdict(dict)
    for row in rows:
        for part, value in row.setup.items():
            parts[part][value] = None
    setup = "; ".join(f"{part} {', '.join(values)}" for part, values in parts.items())
    return f"Setup: {setup}."


def comparison_document(report: TrialComparison) -> Document:
    before, after, cells = report.baseline, report.candidate, side_by_side(report)
    result = f"{findings.finding(report)} {findings.totals(report)}"
    rates = [
        (c.site, c.condition, _result(c), *_side(c.baseline), *_side(c.candidate))
        for c in report.cells
    ]
    header = ("Site", "Condition", "Result", "Baseline", "Rate (95%)", "Candidate", "Rate (95%)")
    differences = differences_in(report)
    brief = [
        (f"{c.site}, {c.condition}", _result(c), _side(c.baseline)[0], _side(c.candidate)[0])
        for c, _ in cells
    ]
    return Document(
        title=f"{labelled(after.driver, after.synthetic)} against "
        f"{labelled(before.driver, before.synthetic)}",
        lead=f"{result} Source: {report.source}",
        warnings=list(findings.warnings(report)),
        sections=[
            Section("By cell", [Table(header, rates, text_columns=3)]),
            *([Section("Time", [times_in(report), TIME_NOTE])] if report.times else []),
            Section("Checkpoints side by side", list(_checkpoint_blocks(cells))),
            Section(
                "What differed", [differences if differences.rows else "No recorded difference."]
            ),
        ],
        rows=lambda: _rows(report.rows),
        summary=Summary(
            result,
            Table(("Cell", "Result", "Baseline", "Candidate"), brief, text_columns=2),
            gates=findings.gates(report),
            first=[*findings.look_at_first(cells), *_slower_calls(report)],
        ),
    )


def times_in(report: TrialComparison) -> Table:
    titled = {findings.TIME_TITLES[name]: change for name, change in report.times.items()}
    rows = [
        (
            name,
            Cell(signed(each.change), ends(each)),
            *(
                f"{total / each.pairs:.2f} s"
                for total in (each.baseline_total, each.treatment_total)
            ),
        )
        for name, each in (titled | report.calls).items()
        if each.pairs
    ]
    return Table(("Time", "Change", "Baseline", "Candidate"), rows)


def _slower_calls(report: TrialComparison) -> Iterator[str]:
    if any(gate.exit_status for gate in report.gates):
        for name, each in report.calls.items():
            if (each.low or 0) > 0:
                more = (each.treatment_total - each.baseline_total) / each.pairs
                yield f"{name} took {more:.2f} s more in each attempt ({signed(each.change)})."


def differences_in(report: TrialComparison) -> Table:
    rows = [
        (f"{d.part} of {d.of}" if d.of else d.part, d.baseline or "none", d.candidate or "none")
        for d in report.differences
    ]
    return Table(("Part", "Baseline", "Candidate"), rows, text_columns=3)


def _result(cell: ComparedCell) -> str:
    return cell.result.upper() if cell.result == "regression" else cell.result


def _side(tally: TrialTally) -> tuple[Cell, str]:
    if not tally.judged:
        return Cell(left_out_words(tally) or "not run"), rate_words(tally)
    return Cell(passed_words(tally), left_out_words(tally)), rate_words(tally)


def _checkpoint_blocks(cells: Sequence[SideBySide]) -> Iterator[Block]:
    """Yields a title and a table for each cell. A site's conditions share one if theirs agree."""
    alike = group_by(cells, lambda each: (each.cell.site, _result(each.cell), each.checkpoints))
    for (site, result, pairs), own in alike.items():
        yield f"{site}, {' / '.join(each.cell.condition for each in own)}: {result}"
        rows = [(_name(p), _in_words(p.baseline), _in_words(p.candidate)) for p in pairs]
        yield Table(("Checkpoint", "Baseline", "Candidate"), rows, text_columns=3)


def _name(pair: CheckpointPair) -> Cell:
    return Cell(pair.name, f"first divergence: {pair.divergence}" if pair.divergence else "")


def _in_words(tally: CheckpointCount) -> str:
    return ". ".join((tally.text, *tally.details))


def _rows(rows: Sequence[TrialRow]) -> dict[str, Table]:
    def cells(row: TrialRow) -> tuple[object, ...]:
        driver = f"{row.side}: {row.driver}" if isinstance(row, ComparisonRow) else row.driver
        outcome = outcome_words(row.status, row.first_failed)
        return driver, row.condition, row.rep, outcome, row.mishap or ""

    header = ("Driver", "Condition", "Repeat", "Outcome", "Problem")
    by_site = group_by(rows, lambda row: row.site)
    return {site: Table(header, list(map(cells, own)), 5) for site, own in by_site.items()}
