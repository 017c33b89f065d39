"""Judges an agent's workspace in the verifier's container, and leaves the reward for Harbor."""

import json
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from judgefarm.candidates.changes import Changes
from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.workspaces import read_folder
from judgefarm.catalog.cases import candidate_of
from judgefarm.dispatch.batch import BatchObserver
from judgefarm.dispatch.embedded import EmbeddedRunner
from judgefarm.model.case import Case, Policy, Submission
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.record import Record
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import Verdict
from judgefarm.store.store import Store

INPUT_FILE = "brief.json"


class VerifierInput(Record):
    """The case for the unchanged base. An archive of each of its trees is stored beside it."""

    case: Case
    app: str
    editable: tuple[str, ...]


def pack_case(submission: Submission, editable: tuple[str, ...]) -> Tree:
    spec = VerifierInput(case=submission.case, app=submission.app_name, editable=editable)
    archives = {f"{tree.digest}.tar": tree.to_tar() for tree in submission.trees}
    return Tree({INPUT_FILE: spec.model_dump_json(indent=2).encode(), **archives})


def verify(folder: Path, workspace: Path, logs: Path) -> Verdict:
    """Judges the workspace. An `error` writes no reward, so that Harbor records an exception."""
    submission = _submission(folder, workspace)
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Store(Path(scratch))) as store,
        closing(EmbeddedRunner(store, 1)) as runner,
    ):
        verdict = runner.run("judge", [submission], Policy(), BatchObserver()).cases[0].verdict
        evidence = {name: Path(shutil.copy(path, logs)) for name, path in verdict.evidence.items()}
    verdict = verdict.model_copy(update={"evidence": evidence})
    (logs / "verdict.json").write_text(verdict.model_dump_json(indent=2), "utf-8")
    if verdict.status != "error":
        # With a second reward, Harbor would compute no pass@k.
        (logs / "reward.json").write_text(json.dumps({"reward": int(verdict.status == "pass")}))
    return verdict


def _submission(folder: Path, workspace: Path) -> Submission:
    spec = VerifierInput.model_validate_json((folder / INPUT_FILE).read_bytes())
    trees = {name: Tree.from_tar((folder / f"{name}.tar").read_bytes()) for name in spec.case.trees}
    base = trees[spec.case.candidate.base]
    try:
        # An `error` here would let an agent leave the pass rate by deleting its workspace.
        if not workspace.is_dir():
            raise PatchRejected(f"the agent left no folder {workspace}")
        changes = read_folder(base, workspace, spec.editable)
    except PatchRejected as refusal:
        changes = Changes.refused(refusal)
    case = spec.case.model_copy(update={"candidate": candidate_of(base, changes)})
    return Submission(case, (*trees.values(), changes.written), spec.app)


if __name__ == "__main__":
    try:
        result = verify(*map(Path, sys.argv[1:]))
    except (InputError, SetupError) as error:
        sys.exit(str(error))
    print(f"{result.status}: {result.reason}" if result.reason else result.status)
