"""What the reports on a trial and on a comparison of two say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from judgefarm.model.batch import outcome_words
from judgefarm.model.report import (
    Side,
    SidedRow,
    TrialComparison,
    TrialReport,
    TrialRow,
    TrialTally,
)
from judgefarm.model.words import count
from judgefarm.reports.rendering.document import Block, Cell, Document, Section, Table, TableRow
from judgefarm.reports.rendering.numbers import NOTHING, percent

UNMET = ("First unmet checkpoint", "Came first in", "Expected", "Observed")


def trial_document(report: TrialReport) -> Document:
    sections = []
    for driver, is_synthetic in report.synthetic.items():
        cells = [cell for cell in report.cells if cell.driver == driver]
        rates = [(Cell(c.site, task=c.site), c.condition, *_rate(c)) for c in cells]
        unmet = [(c.site, c.condition, *row) for c in cells for row in _unmet(c)]
        passed, judged = sum(c.passed for c in cells), sum(c.judged for c in cells)
        blocks: list[Block] = [
            Table(("Site", "Condition", "Passed", "Rate (95% interval)"), rates, words=2),
            *[Table(("Site", "Condition", *UNMET), unmet, words=6)] * bool(unmet),
            _setup([row for row in report.rows if row.driver == driver]),
        ]
        title = f"{_named(driver, is_synthetic)}: {passed} of {judged} passed"
        sections.append(Section(title, blocks))
    return Document(
        title="Trial" + " (synthetic)" * all(report.synthetic.values()),
        lead=f"{count(len(report.rows), 'attempt')} in "
        f"{' and '.join(sorted({row.browser for row in report.rows}))}. Source: {report.source}",
        warnings=list(_without_verdict(report.rows)),
        sections=sections,
        rows=partial(_rows, report.rows),
    )


def comparison_document(report: TrialComparison) -> Document:
    before, after = report.baseline, report.candidate
    rates: list[TableRow] = [
        (c.site, c.condition, _result(c.result), *_rate(c.baseline), *_rate(c.candidate))
        for c in report.cells
    ]
    header = ("Site", "Condition", "Result", "Baseline", "Rate (95%)", "Candidate", "Rate (95%)")
    sections = [Section("By cell", [Table(header, rates, words=3)])]
    for side in ("candidate", "baseline"):
        tallies = ((cell, getattr(cell, side)) for cell in report.cells)
        if unmet := [(c.site, c.condition, *row) for c, tally in tallies for row in _unmet(tally)]:
            table = Table(("Site", "Condition", *UNMET), unmet, words=6)
            sections.append(Section(f"Where the {side} failed", [table]))
    differences = [
        (f"{d.part} of {d.of}" if d.of else d.part, d.baseline or "none", d.candidate or "none")
        for d in report.differences
    ]
    table = Table(("Part", "Baseline", "Candidate"), differences, words=3)
    sections.append(Section("What differed", [table if differences else "Nothing recorded did."]))
    return Document(
        title=f"{_named(after.driver, after.synthetic)} against "
        f"{_named(before.driver, before.synthetic)}",
        lead=f"{_finding(report)} The baseline passed {_total(before)}, and the candidate "
        f"{_total(after)}. Source: {report.source}",
        warnings=[*_caveats(report), *_without_verdict(report.rows)],
        sections=sections,
        rows=partial(_rows, report.rows),
    )


def _named(driver: str, is_synthetic: bool) -> str:
    return f"{driver} (synthetic)" if is_synthetic else driver


def _total(side: Side) -> str:
    return f"{side.passed} of {side.passed + side.failed}"


def _result(result: str) -> str:
    return result.upper() if result == "regression" else result


def _finding(report: TrialComparison) -> str:
    if report.p is None:
        return "The two sides have no cell in common."
    cells = count(sum(cell.result != "not compared" for cell in report.cells), "cell")
    if flagged := sum(cell.result == "regression" for cell in report.cells):
        return f"It regressed in {flagged} of {cells}."
    if report.regressed:
        return f"It regressed over all {cells} together (p = {report.p:.2g}), though in none alone."
    lower = sum(cell.result == "lower" for cell in report.cells)
    chance = f" It is lower in {lower}, by no more than chance; more repeats would tell."
    return f"No regression was found in {cells}.{chance * bool(lower)}"


def _caveats(report: TrialComparison) -> Iterator[str]:
    for part in ("site", "condition"):
        if places := [str(each.of) for each in report.differences if each.part == part]:
            yield (
                f"The two sides ran on different versions of the {part} {' and '.join(places)}, "
                "so a change there may not be the driver's."
            )
    if report.baseline.synthetic != report.candidate.synthetic:
        yield "One side is synthetic: a script, and no model, made its choices."
    lacking = [f"{c.site}, {c.condition}" for c in report.cells if c.result == "not compared"]
    if lacking:
        yield f"Not compared, since a side has no verdict there: {'; '.join(lacking)}."


def _without_verdict(rows: Sequence[TrialRow]) -> Iterator[str]:
    if errors := [row.mishap for row in rows if row.status == "error"]:
        yield f"Outside every rate: {count(len(errors), 'error')}, such as this. {errors[0]}"
    if unjudged := sum(row.status == "unjudged" for row in rows):
        yield f"The trial is not complete: {count(unjudged, 'attempt')} not made."


def _rate(tally: TrialTally) -> tuple[str, str]:
    if tally.low is None or tally.high is None:
        return NOTHING, NOTHING
    ends = f"{tally.low * 100:.0f} to {tally.high * 100:.0f}"
    return f"{tally.passed} of {tally.judged}", f"{percent(tally.rate, 0)} ({ends})"


def _unmet(tally: TrialTally) -> Iterator[tuple[str, ...]]:
    for each in tally.unmet:
        share = f"{each.attempts} of {count(tally.failed, 'failure')}"
        yield each.checkpoint, share, each.expected or "", each.observed or ""


def _setup(rows: Sequence[TrialRow]) -> str:
    parts: dict[str, dict[str, None]] = defaultdict(dict)
    for row in rows:
        for part, value in row.setup.items():
            parts[part][value] = None
    mishaps = [row.mishap for row in rows if row.status == "fail" and row.mishap]
    said = f"In {count(len(mishaps), 'attempt')} it hung or crashed; in the first, "
    setup = "; ".join(f"{part} {', '.join(values)}" for part, values in parts.items())
    return (f"{said}{str(mishaps[0]).rstrip('.')}. " if mishaps else "") + f"Setup: {setup}."


def _rows(rows: Sequence[TrialRow]) -> dict[str, Table]:
    by_site: dict[str, list[TableRow]] = defaultdict(list)
    for row in rows:
        who = f"{row.side}: {row.driver}" if isinstance(row, SidedRow) else row.driver
        outcome = outcome_words(row.status, row.first_failed)
        by_site[row.site].append((who, row.condition, str(row.rep), outcome, row.mishap or ""))
    header = ("Driver", "Condition", "Repeat", "Outcome", "Mishap")
    return {site: Table(header, own, words=5) for site, own in by_site.items()}
