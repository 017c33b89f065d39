"""Compares two drivers' attempts in each cell, that is, on each site under each condition."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from judgefarm.model.errors import InputError
from judgefarm.model.reports.trials import (
    CellOutcome,
    ComparedCell,
    ComparisonRow,
    ComparisonSettings,
    SetupDifference,
    SideSummary,
    TrialComparison,
    TrialRow,
    TrialTally,
)
from judgefarm.reports.rows import digest_of_rows
from judgefarm.reports.statistics import Counts, chance_of_drop
from judgefarm.reports.trial_times import METRICS, AttemptPairs
from judgefarm.reports.trials import in_order, tally_of

SIGNIFICANCE = Fraction(1, 20)

Sides = tuple[list[ComparisonRow], list[ComparisonRow]]


def comparison_report(
    attempts: Iterable[ComparisonRow], settings: ComparisonSettings, source: str
) -> TrialComparison:
    rows = sorted(attempts, key=lambda row: (*in_order(row), row.side))
    grouped: dict[tuple[str, str], Sides] = defaultdict(lambda: ([], []))
    for row in rows:
        grouped[row.site, row.condition][row.side == "candidate"].append(row)
    cells = [_cell(*where, sides, settings) for where, sides in grouped.items()]
    compared = [cell for cell in cells if cell.result != "not compared"]
    chance = chance_of_drop(_counts(cell.baseline, cell.candidate) for cell in compared)
    pairs = AttemptPairs(rows)
    if unknown := {gate.metric for gate in settings.gates} - METRICS.keys():
        raise InputError(f"A comparison has no metric {min(unknown)!r} for a gate.")
    return TrialComparison(
        source=source,
        digest=digest_of_rows(rows),
        settings=settings,
        baseline=_side("baseline", rows, [cell.baseline for cell in compared]),
        candidate=_side("candidate", rows, [cell.candidate for cell in compared]),
        regressed=chance <= SIGNIFICANCE or any(cell.result == "regression" for cell in cells),
        p=float(chance) if compared else None,
        cells=tuple(cells),
        differences=tuple(_differences([sides for sides in grouped.values() if all(sides)])),
        times=pairs.times() if settings.gates or pairs.has_calls else {},
        calls=pairs.calls() if pairs.has_calls else {},
        gates=tuple(map(pairs.decide, settings.gates)),
        rows=tuple(rows),
    )


def _counts(before: TrialTally, after: TrialTally) -> tuple[Counts, Counts]:
    return (before.passed, before.judged), (after.passed, after.judged)


def _cell(site: str, condition: str, sides: Sides, settings: ComparisonSettings) -> ComparedCell:
    before, after = map(tally_of, sides)
    result: CellOutcome = "not compared"
    chance = diverging = None
    if before.judged and after.judged:
        chance = chance_of_drop([_counts(before, after)])
        gain = after.passed * before.judged - before.passed * after.judged
        result = "higher" if gain > 0 else "same" if gain == 0 else "lower"
        # No test is significant with one or two repeats, and a replay needs only one.
        has_collapsed = not before.failed and not after.passed
        if gain < 0 and (chance <= SIGNIFICANCE or has_collapsed or settings.strict):
            result = "regression"
        old, new = ({n: met / t.judged for n, met in t.met.items()} for t in (before, after))
        diverging = next((name for name in old if new.get(name, old[name]) != old[name]), None)
    return ComparedCell(
        site=site,
        condition=condition,
        baseline=before,
        candidate=after,
        result=result,
        p=None if chance is None else float(chance),
        diverges_at=diverging,
    )


def _side(name: str, rows: Sequence[ComparisonRow], tallies: Sequence[TrialTally]) -> SideSummary:
    drivers = {(row.driver, row.synthetic) for row in rows if row.side == name}
    if len(drivers) != 1:
        raise InputError(f"The {name} must be the attempts of one driver.")
    ((driver, is_synthetic),) = drivers
    passed, failed = sum(each.passed for each in tallies), sum(each.failed for each in tallies)
    return SideSummary(driver=driver, synthetic=is_synthetic, passed=passed, failed=failed)


def _differences(cells: Sequence[Sides]) -> Iterator[SetupDifference]:
    found: dict[tuple[str, str | None, str | None], dict[str, None]] = defaultdict(dict)
    for (before, *_), (after, *_) in cells:
        old, new = _setup_of(before), _setup_of(after)
        for part in old | new:
            if old.get(part) != new.get(part):
                of = before.condition if part == "condition" else before.site
                found[part, old.get(part), new.get(part)][of] = None
    sites = {before[0].site for before, _ in cells}
    for (part, old_value, new_value), places in found.items():
        is_general = places.keys() == sites and part not in ("site", "condition", "script")
        for place in [None] if is_general else places:
            yield SetupDifference(part=part, of=place, baseline=old_value, candidate=new_value)


def _setup_of(row: TrialRow) -> dict[str, str]:
    versions = {"site": row.site_version, "condition": row.condition_version}
    return versions | {"browser": row.browser} | dict(sorted(row.setup.items()))
