"""Turns a run that has ended into a record, a case and logs, none of which holds a key."""

import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path, PurePosixPath

from judgefarm.candidates.patches import make_patch
from judgefarm.candidates.workspaces import MARKER
from judgefarm.catalog.cases import candidate_case
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.experiments.run import ActiveRun
from judgefarm.model.case import Submission
from judgefarm.model.measures import Measures
from judgefarm.model.record import digest_of_record
from judgefarm.model.run import RunStatus
from judgefarm.model.run_record import Ending, RunRecord
from judgefarm.model.task import REPORT
from judgefarm.sandbox.secrets import Secrets
from judgefarm.toolchain.git import git

LONGEST_CAUSE = 2000
# A finished run's status is its verdict's: see store/made_runs.py.
OUTCOMES: dict[Ending, tuple[RunStatus, str]] = {
    "finished": ("error", "It has no verdict yet."),
    "time limit": ("limit", "It reached the limit of time."),
    "spend limit": ("limit", "It reached the limit of spend."),
    "context limit": ("limit", "It outgrew the model's context."),
    "tool died": ("fail", "Its browser tool died."),
    "crashed": ("fail", "The agent crashed."),
    "rate limit": ("error", "It met a rate limit, or an overloaded model."),
    "refused": ("error", "Its key or login was refused, or its account is out of money."),
    "unanswered": ("error", "A prompt was never answered."),
    "broke": ("error", "Its model's API or its container failed."),
    "stopped": ("error", "It was stopped with its pair."),
}


@dataclass(frozen=True)
class LaunchContext:
    """What the runs of one launch share."""

    experiment: str
    launch: str
    rep: int
    order: str
    relaunches: int
    is_synthetic: bool


@dataclass(frozen=True)
class RunResult:
    run: RunRecord
    submission: Submission | None
    logs: dict[str, bytes]
    cause: str


def result_of(
    run: ActiveRun, context: LaunchContext, secrets: Secrets, *, is_kept: bool
) -> RunResult:
    arm, task, measures = run.prepared.arm, run.task, run.measures
    id = f"{context.launch}-{context.order.split('>').index(arm.name) + 1}"
    submission = None
    if is_kept and run.left is not None:
        labels = {
            "experiment": context.experiment,
            "arm": arm.name,
            "rep": str(context.rep),
            "run": id,
        }
        name = f"{arm.name}, rep {context.rep}"
        if context.is_synthetic:
            name, labels["synthetic"] = f"{name} (synthetic)", "true"
        submission = _submission(task, run.left, name, labels, secrets)
    status, reason = OUTCOMES[run.ending]
    versions = run.prepared.versions
    record = RunRecord(
        id=id,
        task=task.id,
        part=task.file.part,
        group=task.file.group,
        actions=task.file.actions,
        rounds=len(task.rounds),
        arm=arm.name,
        rep=context.rep,
        pair_order=context.order,
        ending=run.ending,
        status=status,
        reason=reason,
        relaunches=context.relaunches,
        synthetic=context.is_synthetic,
        started_at=run.started_at.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        wall_span_s=round(run.span_s, 3),
        # Only these come from the agent.
        measures=Measures.model_validate_json(secrets.redact_text(measures.model_dump_json())),
        spend=run.spend,
        files_changed=_files_changed(submission) if submission else None,
        off_model=_is_off(measures.model, arm.agent.model)
        or _is_off(measures.reasoning_effort, arm.agent.effort),
        setup=arm.setup | {f"{name}_version": number for name, number in versions.items()},
        arm_identity=arm.identity,
        image=run.prepared.specs[task.id].image,
        judgefarm_version=version("judgefarm"),
        limits=run.limits.model_dump(include={"run_seconds", "run_spend"}),
        candidate=digest_of_record(submission.case.candidate) if submission else None,
    )
    logs = {name: secrets.redact(content) for name, content in run.logs.items() if content}
    return RunResult(record, submission, logs, secrets.redact_text(run.cause)[:LONGEST_CAUSE])


def _is_off(logged: str | None, asked: str | None) -> bool:
    """An API may answer with the dated name of the model that was asked for."""
    if logged is None or asked is None:
        return False
    return not re.fullmatch(
        rf"{re.escape(asked.removesuffix('[1m]'))}(-\d{{4}}-?\d\d-?\d\d)?", logged
    )


def _submission(
    task: TaskFolder,
    files: Mapping[str, bytes | None],
    name: str,
    labels: dict[str, str],
    secrets: Secrets,
) -> Submission:
    with tempfile.TemporaryDirectory(prefix="judgefarm-run-") as scratch:
        for inner, content in files.items():
            parts = PurePosixPath(secrets.redact_text(inner)).parts
            if inner == MARKER or {"..", "/"}.intersection(parts):
                continue
            (path := Path(scratch, *parts)).parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.symlink_to(path.name)
            else:
                path.write_bytes(secrets.redact(content))
        if not any(each in files for each in (*task.base.files, REPORT)):
            # A workspace that the agent emptied is a candidate too, not a wrong folder.
            Path(scratch, REPORT).touch()
        return candidate_case(task, Path(scratch), name, lambda _: None, labels)


def _files_changed(submission: Submission) -> str | None:
    if (candidate := submission.case.candidate).refusal:
        return None
    after = submission.tree(candidate.changes)
    before = submission.tree(candidate.base).only((*after.files, *candidate.deleted))
    if not (patch := make_patch(before, after)):
        return "0 files changed"
    with tempfile.TemporaryDirectory() as scratch:
        return git(Path(scratch), "apply", "--stat", stdin=patch).splitlines()[-1].decode().strip()
