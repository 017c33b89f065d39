"""Goes through a failure again with a camera, and through the same steps on the reference.

A replay is no attempt: it stores no verdict, and so changes no figure.
"""

import io
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from judgefarm.dispatch.backends import SlotBackend, bare_backend, container_backend, vite_backend
from judgefarm.judging.camera import RECORDING_FILE
from judgefarm.judging.inspection import Findings, Inspection
from judgefarm.judging.job import Job
from judgefarm.judging.regression.survey import views_of
from judgefarm.model.app import runs_commands
from judgefarm.model.batch import outcome_words
from judgefarm.model.case import Case
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.regression import PREFIX
from judgefarm.model.replay import INDEX, Recording, Replay, why_no_replay
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import CheckpointResult, Verdict
from judgefarm.store.content import Content
from judgefarm.toolchain.toolchain import find_toolchain


def make_replay(
    case: Case,
    verdict: Verdict,
    stored: Callable[[str], Tree],
    reference: Tree | None,
    *,
    bare: bool,
) -> bytes:
    """Returns the replay's file. With `bare`, a command app runs on this machine."""
    if reason := why_no_replay(verdict):
        raise InputError(reason)
    failure = next(each for each in verdict.checkpoints if each.status == "fail")
    inspection = _inspection(case, failure).model_copy(update={"is_replay": True})
    backend = _backend(stored(case.app), bare=bare)
    installed = backend.install(stored(case.app))
    with (
        TemporaryDirectory(prefix="judgefarm-replay-") as scratch,
        closing(backend.new_inspector()) as inspector,
    ):
        content = Content(Path(scratch, "content"))
        for tree in (*map(stored, case.candidate_trees), *filter(None, [reference])):
            content.add(tree)

        def record(side: str, tree: str | None) -> Recording:
            job = Job.of(case, side, backend.environment, trace=False)
            job = job.at(content.folder, Path(scratch, "evidence", side), installed)
            own = inspection.model_copy(update={"tree": tree})
            found = inspector.inspect(job.model_copy(update={"inspection": own}), threading.Event())
            if not (file := job.evidence / RECORDING_FILE).exists():
                raise SetupError(f"The {side} could not be replayed: {found.verdict.reason}")
            recording = Recording.model_validate_json(file.read_bytes())
            return recording.model_copy(update={"outcome": _outcome(found, inspection)})

        replay = Replay(
            candidate=record("candidate", None),
            reference=record("reference", reference.digest) if reference else None,
        )
        pictures = {file.name: file for file in Path(scratch).glob("evidence/*/picture-*.png")}
        with ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr(INDEX, replay.model_dump_json())
            for name, file in sorted(pictures.items()):
                archive.write(file, name)
    return packed.getvalue()


def _inspection(case: Case, failure: CheckpointResult) -> Inspection:
    """Returns the least that leads to the failure."""
    name, regression = failure.name.removeprefix(PREFIX), case.regression
    if name == failure.name or not regression:
        names = case.settings.checkpoints
        only = names[: names.index(name) + 1]
        return Inspection(runs_checkpoints=True, only=only, is_for_evidence=True)
    if name in regression.app_checks:
        return Inspection(app_checks=(name,), is_for_evidence=True)
    # A page that ran away is named by no rule, and then the whole tour leads there.
    views = views_of(regression.pages)
    for number, view in enumerate(views, 1):
        if (failure.expected or "").startswith(f"on {view},"):
            views = tuple(each for each in views[:number] if each.page == view.page)
            break
    return Inspection(views=views, is_for_evidence=True)


def _backend(configuration: Tree, *, bare: bool) -> SlotBackend:
    if runs_commands(configuration) and not bare:
        try:
            return container_backend()
        except SetupError as error:
            raise SetupError(
                f"This app runs a candidate's own code, so its replay needs containers. {error}\n"
                "If you trust that code with this machine, run `judgefarm replay` with --bare."
            ) from error
    toolchain = find_toolchain()
    if toolchain.problem:
        raise SetupError(toolchain.problem)
    return bare_backend(toolchain) if runs_commands(configuration) else vite_backend(toolchain)


def _outcome(found: Findings, inspection: Inspection) -> str:
    """Returns how a go ended, or nothing for a tour, which fails only by comparison."""
    if inspection.views:
        return ""
    results = (*found.results, *([found.suspicion.result] if found.suspicion else []))
    if failure := next((each.name for each in results if each.status == "fail"), None):
        return outcome_words("fail", failure)
    return "error" if found.verdict.fault else "pass"
