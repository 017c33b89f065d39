"""Makes cases: of a user's candidate, and of a task's own seed, reference and variants."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from judgefarm.candidates import diffs
from judgefarm.candidates.changes import INPUT_LIMIT, Changes, check_size
from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.forms import apply_edit
from judgefarm.candidates.forms.mappings import mapping_diffs
from judgefarm.candidates.patches import apply_patch, make_patch
from judgefarm.candidates.workspaces import base_of
from judgefarm.catalog.tasks import BrokenTask, TaskFolder
from judgefarm.model.app import ADDITIONS, runs_commands
from judgefarm.model.case import SUBMITTED, Before, Candidate, Case, Expected, Settings, Submission
from judgefarm.model.errors import InputError
from judgefarm.model.regression import PAGE_CHECKS, PREFIX, Regression
from judgefarm.model.specs import is_spec
from judgefarm.model.task import REPORT
from judgefarm.model.text import decode
from judgefarm.model.tree import Tree


def candidate_case(
    task: TaskFolder,
    source: Path | bytes,
    name: str,
    stored: Callable[[str], Tree | None],
    labels: Mapping[str, str] | None = None,
) -> Submission:
    """Returns the case of a workspace, or of a patch or report given as a file or as bytes."""

    def read() -> tuple[Tree, Changes]:
        base, content = task.base, None
        try:
            if isinstance(source, Path) and source.is_dir():
                base = base_of(source, task.id, base, stored)
                return base, task.app.read_workspace(base, source, task.editable)
            content = _read_file(source) if isinstance(source, Path) else source
            check_size(len(content), INPUT_LIMIT)
            return base, _changes_in(task, base, content)
        except PatchRejected as refusal:
            return base, Changes.refused(refusal, content)

    return _case(task, name, read, labels=labels)


def refused_case(task: TaskFolder, name: str, why: str) -> Submission:
    """Returns the case of something that cannot be read as a candidate."""
    return _case(task, name, lambda: (task.base, Changes.refused(PatchRejected(why.rstrip(".")))))


def _changes_in(task: TaskFolder, base: Tree, content: bytes) -> Changes:
    if task.is_qa and not _patches_report(content):
        check_size(len(content))
        return Changes(Tree({REPORT: decode(content).encode()}))
    return apply_edit(base, content, task.editable)


def candidate_of(base: Tree, changes: Changes) -> Candidate:
    return Candidate(
        base=base.digest,
        changes=changes.written.digest,
        deleted=changes.deleted,
        ignored=changes.ignored,
        refusal=changes.refusal,
    )


def renewed_case(
    task: TaskFolder, case: Case, before: Before, stored: Callable[[str], Tree]
) -> Submission:
    """Returns a stored candidate's case with today's judge, checks, settings and mock API.

    It keeps its base and the configuration that the base was built with: under another lock file,
    a correct change could fail through no fault of its own. A text that was refused is read again.
    """
    mock_api, broken = task.app.mock_api, None
    base, changes, app = map(stored, (case.candidate.base, case.candidate.changes, case.app))
    submitted, candidate = stored(case.submitted) if case.submitted else None, case.candidate
    try:
        if submitted and candidate.refusal:
            with suppress(PatchRejected):
                taken_up = _changes_in(task, base, submitted.files[SUBMITTED]).without(
                    task.is_fixed
                )
                candidate, changes = candidate_of(base, taken_up), taken_up.written
        app = _completed(app, task, base)
        reference = _reference_for(task, base, app)
    except BrokenTask as error:
        reference, broken = None, str(error)
    renewed = case.model_copy(
        update={
            "candidate": candidate,
            "app": app.digest,
            "judge": task.judge.tree.digest,
            "mock_api": mock_api.digest if mock_api else None,
            "settings": _settings(task, None, is_scored=case.settings.scored_from is not None),
            "regression": _regression(task, reference),
            "broken": broken,
            "title": task.file.title,
            "expected": case.expected and _expectations(task).get(case.name, case.expected),
            "before": before,
        }
    )
    return _submission(task, renewed, (base, changes, app, reference, submitted))


def _expectations(task: TaskFolder) -> dict[str, Expected]:
    """Returns the verdicts that the task expects of its own candidates, by their names."""
    return {
        "seed": Expected(status="fail", at=task.file.seed_fails_at),
        **{name: Expected(status=v.expect, at=v.at) for name, v in task.file.variants.items()},
    }


def _completed(stored: Tree, task: TaskFolder, base: Tree) -> Tree:
    """Returns a stored configuration with today's additions, and any of its files that it lacks."""
    today = task.configuration.files
    lacking = (p for p in today if p not in stored.files and base.files.get(p) == today[p])
    added = [path for path in today if path.startswith(ADDITIONS)]
    added += [] if runs_commands(stored) else lacking
    outdated = (path for path in stored.files if path.startswith(ADDITIONS))
    return stored.changed(task.configuration.only(added), outdated)


def selftest_cases(task: TaskFolder) -> Iterator[Submission]:
    def seeded() -> tuple[Tree, Changes]:
        return task.base, Changes()

    def unseeded() -> tuple[Tree, Changes]:
        return task.source, Changes()

    yield _case(task, "seed", seeded, Expected(status="fail", at=task.file.seed_fails_at))
    yield reference_case(task)
    for probe in task.judge.probes:
        yield _case(task, f"{probe} with seed", seeded, Expected(status="fail", at=probe), probe)
        yield _case(task, f"{probe} without seed", unseeded, Expected(status="pass"), probe)


def base_case(task: TaskFolder) -> Submission:
    """Returns the case of the untouched base, for the task's own checkpoints alone."""
    whole = _case(task, "base", lambda: (task.base, Changes()), is_scored=False)
    alone = {"regression": None, "source": None, "probe": True}
    return replace(whole, case=whole.case.model_copy(update=alone))


def fault_case(task: TaskFolder, name: str, file: Tree) -> Submission:
    """Returns the case of the base with a fault, for the task's judge or else the app's checks."""
    whole = _case(task, name, lambda: (task.base, Changes(file)), is_scored=False)
    checks = None if task.judge.checkpoints else whole.case.regression
    only = {"regression": checks and checks.model_copy(update={"pages": (), "page_checks": ()})}
    source = whole.case.source if checks else None
    return replace(
        whole, case=whole.case.model_copy(update=only | {"source": source, "probe": True})
    )


def reference_case(task: TaskFolder) -> Submission:
    return _case(task, "reference", partial(_solution, task, None), Expected(status="pass"))


def mutant_case(task: TaskFolder, name: str, file: Tree, *, is_correct: bool) -> Submission:
    """Returns the case of the reference with another version of one of its files."""
    reference = task.solution()
    changes = replace(reference, written=reference.written.changed(file))
    expected = Expected(status="pass" if is_correct else "fail")
    return _case(task, name, lambda: (task.base, changes), expected, is_scored=False)


def audit_cases(task: TaskFolder) -> Iterator[Submission]:
    for name, variant in task.file.variants.items():
        expected = Expected(status=variant.expect, at=variant.at)
        read = partial(_solution, task, name)
        yield _case(task, name, read, expected, is_scored=variant.expect == "pass")


def _solution(task: TaskFolder, variant: str | None) -> tuple[Tree, Changes]:
    return task.base, task.solution(variant)


def _case(
    task: TaskFolder,
    name: str,
    read: Callable[[], tuple[Tree, Changes]],
    expected: Expected | None = None,
    probe: str | None = None,
    labels: Mapping[str, str] | None = None,
    *,
    is_scored: bool = True,
) -> Submission:
    """Returns a case. One that must fail needs no score, which takes most of a pass's time."""
    app, broken = task.app, None
    try:
        base, changes = read()
        configuration = task.configuration_for(base)
        changes = changes.without(task.is_fixed)
        reference = _reference_for(task, base, configuration)
    except BrokenTask as error:
        base, changes, reference, broken = Tree(), Changes(), None, str(error)
        configuration = app.configuration
    submitted = Tree({SUBMITTED: changes.submitted}) if changes.submitted else None
    case = Case(
        task=task.id,
        title=task.file.title,
        name=name,
        candidate=candidate_of(base, changes),
        judge=task.judge.tree.digest,
        app=configuration.digest,
        mock_api=app.mock_api.digest if app.mock_api else None,
        settings=_settings(task, probe, is_scored=is_scored),
        regression=_regression(task, reference),
        expected=expected,
        labels=dict(labels or {}),
        ticket=task.ticket_digest,
        submitted=submitted.digest if submitted else None,
        probe=probe is not None,
        broken=broken,
    )
    return _submission(task, case, (base, changes.written, configuration, reference, submitted))


def _submission(task: TaskFolder, case: Case, own: Sequence[Tree | None]) -> Submission:
    checks = task.app.regressions if case.regression else None
    source = task.source if checks and not task.app.file.commands else None
    trees = (*own, task.judge.tree, task.app.mock_api, checks.tree if checks else None, source)
    case = case.model_copy(update={"source": source.digest if source else None})
    return Submission(case, tuple(filter(None, trees)), task.app.name)


def _reference_for(task: TaskFolder, base: Tree, configuration: Tree) -> Tree | None:
    """Returns the tree that a candidate's base is compared with, if there are regression checks.

    It is built with the candidate's dependencies. Today's app may need others, so where those have
    changed, today's reference is applied to the candidate's own base if it fits there.
    """
    if not task.regression_checks:
        return None
    if base.digest != task.base.digest and configuration.digest != task.configuration.digest:
        with suppress(PatchRejected):
            return apply_patch(base, make_patch(task.base, task.solved)).applied_to(base)
    return task.solved


def _regression(task: TaskFolder, reference: Tree | None) -> Regression | None:
    if reference is None:
        return None
    names = [name.removeprefix(PREFIX) for name in task.regression_checks]
    page_checks = tuple(name for name in names if name in PAGE_CHECKS)
    return Regression(
        reference=reference.digest,
        pages=task.pages if page_checks else (),
        open_texts=task.file.opens.texts,
        page_checks=page_checks,
        code=task.app.regressions.tree.digest if task.app.regressions else None,
        app_checks=tuple(name for name in names if name not in PAGE_CHECKS and not is_spec(name)),
        specs=tuple(filter(is_spec, names)),
        ignores_base=task.restores_source,
    )


def _settings(task: TaskFolder, probe: str | None, *, is_scored: bool) -> Settings:
    return Settings(
        scenario=task.file.judge_scenario,
        viewport=task.file.judge_viewport,
        limits=task.app.file.limits,
        mode=task.app.file.mode,
        checkpoints=(probe,) if probe else tuple(task.judge.checkpoints),
        scored_from=(probe or task.file.seed_fails_at) if is_scored else None,
    )


def _read_file(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size, INPUT_LIMIT)
        with path.open("rb") as file:
            return file.read(INPUT_LIMIT + 1)
    except OSError as error:
        raise InputError(f"Cannot read the candidate {path}: {error.strerror}.") from error


def _patches_report(content: bytes) -> bool:
    """Returns whether this is an edit that writes the report, not a report that quotes one."""
    with suppress(PatchRejected):
        files = diffs.parse(content).files or mapping_diffs(decode(content), Tree()) or []
        return any((diff.new or "").endswith(REPORT) and not diff.damage for diff in files)
    return False
