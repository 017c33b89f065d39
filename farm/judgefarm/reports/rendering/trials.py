"""Makes the documents for the report on a trial and for a comparison of two trials."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from judgefarm.model.batch import outcome_words
from judgefarm.model.reports.trials import (
    ComparisonRow,
    TrialComparison,
    TrialReport,
    TrialRow,
    TrialTally,
)
from judgefarm.model.words import count
from judgefarm.reports.rendering.document import Block, Cell, Document, Section, Table
from judgefarm.reports.rendering.numbers import NOTHING, labelled, percent
from judgefarm.reports.rows import group_by

UNMET = ("Site", "Condition", "First unmet checkpoint", "Came first in", "Expected", "Observed")


def trial_document(report: TrialReport) -> Document:
    sections = []
    for driver, is_synthetic in report.synthetic.items():
        cells = [cell for cell in report.cells if cell.driver == driver]
        rates = [(Cell(c.site, where={"task": c.site}), c.condition, *_rate(c)) for c in cells]
        unmet = [(c.site, c.condition, *row) for c in cells for row in _unmet(c)]
        passed, judged = sum(c.passed for c in cells), sum(c.judged for c in cells)
        blocks: list[Block] = [
            Table(("Site", "Condition", "Passed", "Rate (95% interval)"), rates, text_columns=2),
            *([Table(UNMET, unmet, text_columns=6)] if unmet else []),
            _setup([row for row in report.rows if row.driver == driver]),
        ]
        title = f"{labelled(driver, is_synthetic)}: {passed} of {judged} passed"
        sections.append(Section(title, blocks))
    return Document(
        title=labelled("Trial", all(report.synthetic.values())),
        lead=f"{count(len(report.rows), 'attempt')} in "
        f"{' and '.join(sorted({row.browser for row in report.rows}))}. Source: {report.source}",
        warnings=list(_without_verdict(report.rows)),
        sections=sections,
        rows=lambda: _rows(report.rows),
    )


def comparison_document(report: TrialComparison) -> Document:
    before, after = report.baseline, report.candidate
    rates = [
        (c.site, c.condition, _result(c.result), *_rate(c.baseline), *_rate(c.candidate))
        for c in report.cells
    ]
    header = ("Site", "Condition", "Result", "Baseline", "Rate (95%)", "Candidate", "Rate (95%)")
    sections = [Section("By cell", [Table(header, rates, text_columns=3)])]
    for side in ("candidate", "baseline"):
        tallies = ((cell, getattr(cell, side)) for cell in report.cells)
        if unmet := [(c.site, c.condition, *row) for c, tally in tallies for row in _unmet(tally)]:
            sections.append(Section(f"Where the {side} failed", [Table(UNMET, unmet, 6)]))
    differences = [
        (f"{d.part} of {d.of}" if d.of else d.part, d.baseline or "none", d.candidate or "none")
        for d in report.differences
    ]
    table = Table(("Part", "Baseline", "Candidate"), differences, text_columns=3)
    sections.append(Section("What differed", [table if differences else "No recorded difference."]))
    old, new = (f"{side.passed} of {side.passed + side.failed}" for side in (before, after))
    return Document(
        title=f"{labelled(after.driver, after.synthetic)} against "
        f"{labelled(before.driver, before.synthetic)}",
        lead=f"{_finding(report)} The baseline passed {old}, and the candidate {new}. "
        f"Source: {report.source}",
        warnings=[*_caveats(report), *_without_verdict(report.rows)],
        sections=sections,
        rows=lambda: _rows(report.rows),
    )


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
    return f"No regression was found in {cells}.{chance if lower else ''}"


def _caveats(report: TrialComparison) -> Iterator[str]:
    for part in ("site", "condition"):
        if places := [str(each.of) for each in report.differences if each.part == part]:
            yield (
                f"The two sides ran on different versions of the {part} {' and '.join(places)}, "
                "so a change there may not be the driver's."
            )
    if report.baseline.synthetic != report.candidate.synthetic:
        yield "One side is synthetic: a script, and no model, made its choices."
    if lacking := [f"{c.site}, {c.condition}" for c in report.cells if c.result == "not compared"]:
        yield f"Not compared, since a side has no verdict there: {'; '.join(lacking)}."


def _without_verdict(rows: Sequence[TrialRow]) -> Iterator[str]:
    if errors := [row.mishap for row in rows if row.status == "error"]:
        yield f"Left out of every rate: {count(len(errors), 'error')}, such as this. {errors[0]}"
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
    crashes = [row.mishap for row in rows if row.status == "fail" and row.mishap]
    intro = f"In {count(len(crashes), 'attempt')} it hung or crashed; in the first, "
    setup = "; ".join(f"{part} {', '.join(values)}" for part, values in parts.items())
    return (f"{intro}{str(crashes[0]).rstrip('.')}. " if crashes else "") + f"Setup: {setup}."


def _rows(rows: Sequence[TrialRow]) -> dict[str, Table]:
    def cells(row: TrialRow) -> tuple[object, ...]:
        driver = f"{row.side}: {row.driver}" if isinstance(row, ComparisonRow) else row.driver
        outcome = outcome_words(row.status, row.first_failed)
        return driver, row.condition, row.rep, outcome, row.mishap or ""

    header = ("Driver", "Condition", "Repeat", "Outcome", "Problem")
    by_site = group_by(rows, lambda row: row.site)
    return {site: Table(header, list(map(cells, own)), 5) for site, own in by_site.items()}
