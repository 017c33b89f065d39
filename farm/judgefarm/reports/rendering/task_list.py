"""Renders a catalog's tasks as a Markdown page."""

from collections import Counter
from collections.abc import Sequence

from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.task import VariantTable
from judgefarm.model.words import count
from judgefarm.reports.rendering.markdown import escape, table

FIRST_TRIES = (
    "Passed",
    "Failed, and was wrong",
    "Failed on something that the ticket did not say",
    "Wrongly refused by the judge",
)


def task_list(tasks: Sequence[TaskFolder]) -> str:
    variants = [variant for task in tasks for variant in task.file.variants.values()]
    wrong = sum(variant.expect == "fail" for variant in variants)
    checkpoints = sum(len(task.judge.checkpoints) for task in tasks)
    unproven = sum(len(task.unproven) for task in tasks)
    overview = [
        (t.id, t.file.part, t.file.group, t.file.kind, len(t.rounds), t.file.title) for t in tasks
    ]
    blocks = [
        "# Tasks",
        "`judgefarm tasks --markdown` writes this page. `judgefarm tasks TASK` shows a task's "
        "tickets and variants.",
        f"{count(len(tasks), 'task')}, {count(checkpoints, 'checkpoint')}, and "
        f"{count(len(variants), 'variant')}: {wrong} wrong and {len(variants) - wrong} correct. "
        f"Checkpoints at which neither the seed nor any variant fails: {unproven}.",
        table(("Task", "Part", "Group", "Kind", "Rounds", "Title"), overview),
    ]
    if real := [(task.id, task.file.upstream) for task in tasks if task.file.upstream]:
        header = ("Task", "Project", "Licence", "Release", "Fixed in", "Pull request")
        rows = [(id, u.project, u.licence, u.before, u.after, u.pull_request) for id, u in real]
        blocks += ["## Tasks on real projects", table(header, rows, aligned=False)]
    if tries := [(task, v) for task in tasks for v in task.file.variants.values() if v.from_ticket]:
        blocks += [
            "## Solutions from the ticket alone",
            "Their authors had seen neither the judge nor the reference. This is how each fared "
            "when it was first judged.",
            _first_tries(tries),
        ]
    for task in tasks:
        blocks += [f"## {escape(task.id)}", f"{escape(task.file.title)}.", _checkpoints(task)]
    return "\n\n".join(blocks)


def _first_tries(tries: Sequence[tuple[TaskFolder, VariantTable]]) -> str:
    def outcome(variant: VariantTable) -> str:
        passed, wrong, ticket, judge = FIRST_TRIES
        unchanged = passed if variant.expect == "pass" else wrong
        corrected = {"solution": wrong, "ticket": ticket, "judge": judge}
        return corrected[variant.mended] if variant.mended else unchanged

    counts = Counter((task.is_qa, outcome(variant)) for task, variant in tries)
    rows = [(name, counts[False, name], counts[True, name]) for name in FIRST_TRIES]
    return table(("First verdict", "Changes", "QA reports"), rows)


def _checkpoints(task: TaskFolder) -> str:
    rows = [
        (name, requirement, ", ".join(task.caught_at(name)))
        for name, requirement in task.judge.checkpoints.items()
    ]
    return table(("Checkpoint", "Requires", "Catches"), rows, aligned=False)
