"""Describes what a rejudge changed, as Markdown that is ready to publish."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from judgefarm.dispatch.rejudging import RejudgePlan, VerdictChange, VerdictSummary, outdated_tasks
from judgefarm.model.batch import outcome_words
from judgefarm.model.words import count
from judgefarm.reports.rendering.markdown import escape, table

GROUPS = ("model", "arm")


def changes_report(plan: RejudgePlan, compared: Sequence[VerdictChange], batch: str) -> str:
    changes = [each for each in compared if each.is_change]
    unsettled = [each for each in compared if not each.is_settled]
    uses = Counter((each.task, each.candidate) for each in compared)

    def first_cells(each: VerdictChange) -> tuple[str, str, str]:
        suffix = f" ({each.digest[:8]})" if uses[each.task, each.candidate] > 1 else ""
        return each.task, each.candidate + suffix, _outcome(each.before)

    blocks = [_headline(plan, compared, batch)]
    if changes:
        rows = [(*first_cells(e), _outcome(e.after), ", ".join(e.parts) or "none") for e in changes]
        blocks.append(table(("Task", "Candidate", "Before", "After", "Parts that differ"), rows))
    if compared:
        blocks += filter(None, (_passes_by(label, plan, compared) for label in GROUPS))
    if unsettled:
        lost = [(*first_cells(e), "unstable" if e.unstable else "error") for e in unsettled]
        blocks.append("These got no new verdict, so the earlier one stands:")
        blocks.append(table(("Task", "Candidate", "Verdict", "This time"), lost))
    for part, tasks in outdated_tasks(compared).items():
        if tasks:
            own = " They were judged on their own." if part == "base" else ""
            blocks.append(f"Made for a {part} that is no longer today's: {_tally(tasks)}.{own}")
    if plan.left_out:
        blocks.append(f"Left out, as no catalog has their task: {_tally(plan.left_out)}.")
    return "\n\n".join(blocks)


def _headline(plan: RejudgePlan, compared: Sequence[VerdictChange], batch: str) -> str:
    stored = count(len(plan.taken) + len(plan.untouched), "stored candidate")
    if not compared:
        return f"Nothing to rejudge: no task has changed for the {stored}."
    kinds = Counter(
        "fail at another checkpoint"
        if each.before.status == each.after.status
        else f"{each.before.status} to {each.after.status}"
        for each in compared
        if each.is_change
    )
    text = ", ".join(f"{number} {kind}" for kind, number in sorted(kinds.items()))
    total = count(kinds.total(), "verdict")
    changed = f"{total} changed: {text}" if kinds else "No verdict changed"
    return f"Rejudged {len(compared)} of {stored} in batch {batch}. {changed}."


def _passes_by(label: str, plan: RejudgePlan, compared: Sequence[VerdictChange]) -> str | None:
    """Returns a table of passes over all stored candidates, to match the published totals."""
    moves: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for judged in plan.untouched:
        if name := judged.case.labels.get(label):
            moves[name].append((judged.verdict.status, judged.verdict.status))
    for each in compared:
        if name := each.labels.get(label):
            after = each.after if each.is_settled else each.before
            moves[name].append((each.before.status, after.status))
    if label == "model":
        for name in (name for row in plan.bad_rows for name in row.models):
            moves[name].append(("bad", "bad"))
    rows = [(name, *map(_share, zip(*moves[name], strict=True))) for name in sorted(moves)]
    return table((label.capitalize(), "Passed before", "Passed after"), rows) if rows else None


def _share(statuses: Sequence[str]) -> str:
    lacking = {"error": statuses.count("error"), "bad row": statuses.count("bad")}
    notes = (f", {count(number, noun)}" for noun, number in lacking.items() if number)
    return f"{statuses.count('pass')} of {len(statuses)}{''.join(notes)}"


def _outcome(side: VerdictSummary) -> str:
    return outcome_words(side.status, side.first_failed)


def _tally(tasks: dict[str, int]) -> str:
    return ", ".join(f"{count(tasks[id], 'candidate')} of {escape(id)}" for id in sorted(tasks))
