"""A task's mutants: its reference, each time with one fault in what the reference changes."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath

from judgefarm.authoring.mutation.operators import Mutation, faults
from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.cases import mutant_case
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.case import Submission
from judgefarm.model.tree import Tree


@dataclass(frozen=True)
class Mutant:
    task: TaskFolder
    name: str
    path: str
    fault: Mutation
    is_of_app: bool = False
    """Whether the fault lies outside the reference's change."""

    @property
    def why_set_aside(self) -> str | None:
        tables = (self.task.app.file if self.is_of_app else self.task.file).set_aside
        return next((table.why for table in tables if self.name in table.mutants), None)

    def submission(self) -> Submission:
        return mutant_case(self.task, self.name, self._file, is_correct=bool(self.why_set_aside))

    def diff(self) -> str:
        """A patch on the reference."""
        solved = self.task.solved.only([self.path])
        return make_patch(solved, self._file).decode(errors="replace")

    @property
    def _file(self) -> Tree:
        return Tree({self.path: self.fault.content})


def mutants_of(task: TaskFolder) -> list[Mutant]:
    """A QA task has none, since its reference is no code."""
    if task.is_qa:
        return []
    reference, mutants = task.solution(), []
    is_one_file = len(reference.written.files) + len(reference.deleted) == 1
    named = Counter[str]()
    for path, after in sorted(reference.written.files.items()):
        before = task.base.files.get(path, b"")
        for fault in [] if b"\0" in after else faults(path, before, after):
            # That is the seed, which the selftest covers.
            if is_one_file and fault.content.split() == before.split():
                continue
            name = f"{PurePosixPath(path).name}: {fault.words}"
            named[name] += 1
            name += f" #{named[name]}" * (named[name] > 1)
            mutants.append(Mutant(task, name, path, fault))
    return mutants


def stale_names(task: TaskFolder, mutants: list[Mutant]) -> list[str]:
    """Those that task.toml sets aside, but that no mutant has."""
    names = {mutant.name for mutant in mutants}
    return [name for table in task.file.set_aside for name in table.mutants if name not in names]
