"""Makes each export's rows. Unless `full`, they hold no conversation, code or local path."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.tasks import TaskFolder, TaskPart
from judgefarm.model.batch import StoredBatch
from judgefarm.model.case import Case
from judgefarm.model.run import Experiment, Run
from judgefarm.model.task import BUILT_IN
from judgefarm.model.trial import ENDS
from judgefarm.model.words import count
from judgefarm.reports.privacy import looks_private, scrubbed
from judgefarm.store.cases import JudgedCase, judged_cases
from judgefarm.store.experiments import rows_of
from judgefarm.store.store import Store

log = logging.getLogger(__name__)

ExportRow = dict[str, Any]


@dataclass(frozen=True)
class Export:
    name: str
    rows: list[ExportRow]
    description: str


def export_runs(store: Store, experiment: Experiment, *, full: bool) -> Export:
    rows = list(rows_of(store, experiment))
    if not full:
        unknown = ((n, v) for row in rows for n, v in row.items() if n not in Run.model_fields)
        if private := {name for name, value in unknown if looks_private(name, value)}:
            log.warning(
                "Left out, as they may hold a conversation, code or a path: %s. --full keeps them.",
                ", ".join(sorted(private)),
            )
        kept = [{n: v for n, v in row.items() if n not in private} for row in rows]
        rows = _without_paths(kept)
    noun = "synthetic run" if experiment.synthetic else "run"
    description = f"{count(len(rows), noun)}, {experiment.origin}."
    if not experiment.design:
        description += " Their task ids are that source's own, and not judgefarm's."
    return Export("runs", rows, description)


def export_verdicts(store: Store, batches: Sequence[StoredBatch], *, full: bool) -> Export:
    rows = [row for batch in batches for row in _verdict_rows(store, batch.batch, full=full)]
    description = f"{count(len(rows), 'case')}, each with the verdict that stands for it."
    return Export("verdicts", rows if full else _without_paths(rows), description)


def export_tasks(tasks: Sequence[TaskFolder], *, full: bool) -> Export:
    rows = [_task_row(task) | (_task_code(task) if full else {}) for task in tasks]
    return Export("tasks", rows, f"{count(len(rows), 'task')} of a judgefarm catalog.")


def _without_paths(rows: list[ExportRow]) -> list[ExportRow]:
    clean = [scrubbed(row) for row in rows]
    if changed := sum(new != old for new, old in zip(clean, rows, strict=True)):
        log.warning("Local paths were shortened in %s. --full keeps them.", count(changed, "row"))
    return clean


def _verdict_rows(store: Store, batch: str, *, full: bool) -> list[ExportRow]:
    judged = list(judged_cases(store, batch))
    standings = store.standings([each.verdict.key for each in judged])
    return [
        _verdict_row(each, unstable=standings[each.verdict.key].unstable, full=full)
        | ({"patch": _patch(store, each.case)} if full else {})
        for each in judged
    ]


def _verdict_row(judged: JudgedCase, *, unstable: bool, full: bool) -> ExportRow:
    case, verdict = judged.case, judged.verdict
    # A refused patch or build, an exception and a crash quote code.
    quotes_code = verdict.status == "error" or verdict.first_failed in (*BUILT_IN, ENDS)
    return {
        "batch": judged.batch,
        "task": case.task,
        "candidate": case.name,
        "model": case.labels.get("model"),
        "sample": int(sample) if (sample := case.labels.get("sample")) else None,
        "synthetic": "synthetic" in case.labels,
        "expected": case.expected and case.expected.status,
        "expected_at": case.expected and case.expected.at,
        "status": verdict.status,
        "unstable": unstable,
        "score": verdict.score,
        "first_failed": verdict.first_failed,
        "fault": verdict.fault,
        "reason": verdict.reason if full or not quotes_code else None,
        "duration_s": verdict.duration_s,
        "key": verdict.key,
        "inputs": verdict.inputs.model_dump(),
        "environment": verdict.environment.model_dump(),
    }


def _patch(store: Store, case: Case) -> str | None:
    if case.trial:
        return None
    return make_patch(*store.content.sides(case.candidate)).decode(errors="replace")


def _task_row(task: TaskFolder) -> ExportRow:
    file, upstream, edits = task.file, task.file.upstream, 0
    if task.text_of_part("seed"):
        source, base = task.source.digests, task.base.digests
        edits = sum(source.get(path) != base.get(path) for path in source | base)
    return {
        "id": task.id,
        **file.model_dump(include={"title", "part", "group", "kind"}),
        "actions": list(file.actions),
        "runs_per_side": file.runs_per_side,
        "project": upstream.project if upstream else file.app,
        "rounds": list(task.rounds),
        "seed": task.path_of_part("seed") if edits else None,
        "seed_edits": edits,
        **file.model_dump(include={"agent_scenario", "judge_scenario", "judge_viewport"}),
        "judge": task.path_of_part("judge"),
        "reference": task.path_of_part("reference"),
        "audit_variants": len(file.variants),
        # DevBrowse Bench fills the rest for tasks on real projects.
        "license": upstream.licence if upstream else None,
        "pr": upstream.pull_request if upstream else None,
        "base_commit": task.app.file.commit,
        "merge_commit": None,
        "fix_paths": list(upstream.fix) if upstream else None,
        "app_dir": None,
    }


def _task_code(task: TaskFolder) -> ExportRow:
    return {f"{part}_text": task.text_of_part(part) for part in get_args(TaskPart)}
