"""What a report says of its arms' setups and tools, where the runs tell of them."""

from collections.abc import Iterator

from judgefarm.model.report import PairReport
from judgefarm.model.words import count
from judgefarm.reports.rendering.document import Block, Section, Table, TableRow
from judgefarm.reports.rendering.numbers import amount

INCIDENTS = {
    "relaunches": "Relaunches",
    "tool_died": "Browser tool died",
    "crashed": "Agent crashed",
    "off_model": "Not the model or effort asked for",
}


def setup_warnings(report: PairReport) -> Iterator[str]:
    totals = {kind: sum(by_arm.values()) for kind, by_arm in report.incidents.items()}
    if died := totals.get("tool_died"):
        yield f"The browser tool died in {count(died, 'run')}. Such a run counts as failed."
    if off := totals.get("off_model"):
        yield f"In {count(off, 'run')}, the model or effort was not the experiment's."
    if any("bare" in places for places in report.setups.get("place", {}).values()):
        yield "These runs took place on the bare machine, where an agent can read the answers."


def setup_section(report: PairReport) -> Section | None:
    if not report.setups:
        return None
    arms = report.baseline, report.treatment
    differing: list[TableRow] = []
    shared = []
    for part, by_arm in report.setups.items():
        name = part.replace("_", " ")
        first, second = (", ".join(value or "none" for value in by_arm[arm]) for arm in arms)
        if first != second:
            differing.append((name.capitalize(), first, second))
        elif first != "none" and not part.endswith("_build"):
            shared.append(f"{name} {first}")
    table = Table(("What differed", *arms), differing, words=3)
    blocks: list[Block] = [table if differing else "The arms did not differ."]
    return Section("Setups", blocks + [f"The same in both: {'; '.join(shared)}."] * bool(shared))


def calls_section(report: PairReport) -> Section | None:
    rows: list[TableRow] = [
        (
            arm,
            use.name,
            *map(amount, (use.calls, use.failures, use.seconds)),
            amount(use.seconds / use.calls if use.seconds is not None and use.calls else None),
        )
        for arm in (report.baseline, report.treatment)
        for use in report.by_tool.get(arm, ())
    ]
    table = Table(("Arm", "Tool", "Calls", "Failures", "Time (s)", "A call (s)"), rows, words=2)
    return Section("Calls by tool", ["Over all runs, passed or not.", table]) if rows else None
