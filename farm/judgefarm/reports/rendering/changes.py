"""What a rejudge changed, as Markdown that is fit to publish."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from judgefarm.dispatch.rejudging import RejudgePlan, VerdictChange, VerdictSummary, outdated_tasks
from judgefarm.model.batch import outcome_words
from judgefarm.model.words import count
from judgefarm.reports.rendering.markdown import escape, table

GROUPS = ("model", "arm")


def changes_report(planned: RejudgePlan, compared: Sequence[VerdictChange], batch: str) -> str:
    changes = [each for each in compared if each.is_change]
    unsettled = [each for each in compared if not each.is_settled]
    names = _names(compared)
    blocks = [_headline(planned, compared, batch)]
    if changes:
        rows = [
            (e.task, names[id(e)], _words(e.before), _words(e.after), ", ".join(e.parts) or "none")
            for e in changes
        ]
        blocks.append(table(("Task", "Candidate", "Before", "After", "Parts that differ"), rows))
    if compared:
        blocks += filter(None, (_passes_by(label, planned, compared) for label in GROUPS))
    if unsettled:
        lost = [
            (e.task, names[id(e)], _words(e.before), "unstable" if e.unstable else "error")
            for e in unsettled
        ]
        blocks.append("These got no new verdict, so the earlier one stands:")
        blocks.append(table(("Task", "Candidate", "Verdict", "This time"), lost))
    for part, tasks in outdated_tasks(compared).items():
        if tasks:
            own = " They were judged on their own." * (part == "base")
            blocks.append(f"Made for a {part} that is no longer today's: {_tally(tasks)}.{own}")
    if planned.left_out:
        blocks.append(f"Left out, as no catalog has their task: {_tally(planned.left_out)}.")
    return "\n\n".join(blocks)


def _headline(planned: RejudgePlan, compared: Sequence[VerdictChange], batch: str) -> str:
    stored = count(len(planned.taken) + len(planned.untouched), "stored candidate")
    if not compared:
        return f"Nothing to rejudge: no task has changed for the {stored}."
    kinds = Counter(
        "fail at another checkpoint"
        if each.before.status == each.after.status
        else f"{each.before.status} to {each.after.status}"
        for each in compared
        if each.is_change
    )
    how = ", ".join(f"{number} {words}" for words, number in sorted(kinds.items()))
    changed = f"{count(kinds.total(), 'verdict')} changed: {how}" if kinds else "No verdict changed"
    return f"Rejudged {len(compared)} of {stored} in batch {batch}. {changed}."


def _passes_by(label: str, planned: RejudgePlan, compared: Sequence[VerdictChange]) -> str | None:
    """Over all stored candidates, so that these are the totals that were published."""
    moves: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for judged in planned.untouched:
        if name := judged.case.labels.get(label):
            moves[name].append((judged.verdict.status, judged.verdict.status))
    for each in compared:
        if name := each.labels.get(label):
            after = each.after if each.is_settled else each.before
            moves[name].append((each.before.status, after.status))
    if label == "model":
        for name in (name for row in planned.bad_rows for name in row.models):
            moves[name].append(("bad", "bad"))
    rows = [(name, *map(_share, zip(*moves[name], strict=True))) for name in sorted(moves)]
    return table((label.capitalize(), "Passed before", "Passed after"), rows) if rows else None


def _share(statuses: Sequence[str]) -> str:
    lacking = {"error": statuses.count("error"), "bad row": statuses.count("bad")}
    asides = (f", {count(number, noun)}" for noun, number in lacking.items() if number)
    return f"{statuses.count('pass')} of {len(statuses)}{''.join(asides)}"


def _names(compared: Sequence[VerdictChange]) -> dict[int, str]:
    uses = Counter((each.task, each.candidate) for each in compared)
    return {
        id(each): each.candidate + f" ({each.digest[:8]})" * (uses[each.task, each.candidate] > 1)
        for each in compared
    }


def _words(side: VerdictSummary) -> str:
    return outcome_words(side.status, side.first_failed)


def _tally(tasks: dict[str, int]) -> str:
    return ", ".join(
        f"{count(n, 'candidate')} of {escape(task)}" for task, n in sorted(tasks.items())
    )
