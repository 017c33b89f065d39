"""Turns a run that has ended into a record, a case and logs, none of which holds a key."""

import re
import tempfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import TypeVar

from judgefarm.candidates.patches import make_patch
from judgefarm.candidates.workspaces import MARKER
from judgefarm.catalog.cases import candidate_case
from judgefarm.experiments.launch import ActiveRun
from judgefarm.experiments.plan import PlannedPair
from judgefarm.model.case import Submission
from judgefarm.model.record import Record, digest_of_record
from judgefarm.model.run import RunStatus
from judgefarm.model.run_record import Ending, RunRecord
from judgefarm.model.task import REPORT
from judgefarm.model.timeline import Timeline
from judgefarm.sandbox.secrets import Secrets
from judgefarm.toolchain.git import git

R = TypeVar("R", bound=Record)

LONGEST_CAUSE = 2000
# A finished run's status is its verdict's: see store/run_verdicts.py.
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
    pair: PlannedPair
    relaunches: int
    is_synthetic: bool


@dataclass(frozen=True)
class RunResult:
    run: RunRecord
    submission: Submission | None
    logs: dict[str, bytes]
    cause: str
    timeline: Timeline | None


def result_of(
    run: ActiveRun, context: LaunchContext, secrets: Secrets, *, is_kept: bool
) -> RunResult:
    arm, task, measures, rep = run.prepared.arm, run.task, run.measures, context.pair.rep
    id = f"{context.launch}-{context.pair.order.split('>').index(arm.name) + 1}"
    submission = None
    if is_kept and run.files is not None:
        labels = {"experiment": context.experiment, "arm": arm.name, "rep": str(rep), "run": id}
        name = f"{arm.name}, rep {rep}"
        if context.is_synthetic:
            name, labels["synthetic"] = f"{name} (synthetic)", "true"
        submission = _submission(run, name, labels, secrets)
    timeline = None
    if activity := run.activity:
        timeline = _redacted(activity.timeline, secrets)
        measures = measures.model_copy(update={"call_breakdown": activity.breakdown})
    status, reason = OUTCOMES[run.ending]
    setup, is_mirasim = run.prepared.setup, arm.tool and arm.tool.preset == "mirasim"
    record = RunRecord(
        id=id,
        task=task.id,
        part=task.file.part,
        group=task.file.group,
        actions=task.file.actions,
        rounds=len(task.rounds),
        arm=arm.name,
        rep=rep,
        pair_order=context.pair.order,
        ending=run.ending,
        status=status,
        reason=reason,
        relaunches=context.relaunches,
        synthetic=context.is_synthetic,
        started_at=run.started_at.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        wall_span_s=round(run.span_s, 3),
        cpu_busy=run.cpu_busy,
        # Only the measures come from the agent, and so could hold a key.
        measures=_redacted(measures, secrets),
        spend=run.spend,
        files_changed=_files_changed(submission) if submission else None,
        off_model=_differs(measures.model, arm.agent.model)
        or _differs(measures.reasoning_effort, arm.agent.effort),
        codex_version=setup["agent_version"] if arm.agent.cli == "codex" else None,
        mirasim_cu_version=setup["tool_version"] if is_mirasim else None,
        setup=setup,
        arm_identity=arm.identity,
        image=run.prepared.specs[task.id].image,
        judgefarm_version=version("judgefarm"),
        limits=run.limits.model_dump(include={"run_seconds", "run_spend"}),
        candidate=digest_of_record(submission.case.candidate) if submission else None,
    )
    logs = {name: secrets.redact(content) for name, content in run.logs.items() if content}
    cause = secrets.redact_text(run.cause)[:LONGEST_CAUSE]
    return RunResult(record, submission, logs, cause, timeline)


def _redacted(record: R, secrets: Secrets) -> R:
    return record.model_validate_json(secrets.redact_text(record.model_dump_json()))


def _differs(logged: str | None, requested: str | None) -> bool:
    """Returns whether the log names another model or effort. A dated name is the same model."""
    if logged is None or requested is None:
        return False
    name = re.escape(requested.removesuffix("[1m]"))
    return not re.fullmatch(rf"{name}(-\d{{4}}-?\d\d-?\d\d)?", logged)


def _submission(run: ActiveRun, name: str, labels: dict[str, str], secrets: Secrets) -> Submission:
    task, files = run.task, run.files or {}
    with tempfile.TemporaryDirectory(prefix="judgefarm-run-") as scratch:
        for inner, content in files.items():
            parts = PurePosixPath(secrets.redact_text(inner)).parts
            if inner == MARKER or {"..", "/"}.intersection(parts):
                continue
            (path := Path(scratch, *parts)).parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                # A link or a device has no content. A link to itself stands for it.
                path.symlink_to(path.name)
            else:
                path.write_bytes(secrets.redact(content))
        if not any(each in files for each in (*task.base.files, REPORT)):
            # `candidate_case` takes a folder with no file of the app and no report for a wrong one.
            # With an empty report, a workspace that the agent has emptied is judged like any other.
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
