"""Makes mutants: a task's reference, each time with one fault in or outside what it changes."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from judgefarm.authoring.mutation.operators import Mutation, changed_rows, faults, faults_in_rows
from judgefarm.authoring.mutation.syntax import has_grammar, normal_form
from judgefarm.candidates.patches import make_patch
from judgefarm.candidates.paths import is_editable
from judgefarm.catalog.cases import mutant_case
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.case import Submission
from judgefarm.model.tree import Tree

# Sampling ends after this many draws in a row that give nothing new: the app has no more.
MAX_FAILED_DRAWS = 500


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
        """Returns the fault as a patch on the reference."""
        solved = self.task.solved.only([self.path])
        return make_patch(solved, self._file).decode(errors="replace")

    @property
    def _file(self) -> Tree:
        return Tree({self.path: self.fault.content})


def mutants_of(task: TaskFolder) -> list[Mutant]:
    """Returns the mutants of what the reference changes. A QA task has no code, and so none."""
    if task.is_qa:
        return []
    reference, mutants, uses = task.solution(), [], Counter[str]()
    is_one_file = len(reference.written.files) + len(reference.deleted) == 1
    for path, after in sorted(reference.written.files.items()):
        before = task.base.files.get(path, b"")
        for fault in [] if b"\0" in after else faults(path, before, after):
            # Undoing the whole reference gives the seed, which the selftest covers.
            if not is_one_file or fault.content.split() != before.split():
                name = _numbered(f"{PurePosixPath(path).name}: {fault.description}", uses)
                mutants.append(Mutant(task, name, path, fault))
    return mutants


def stale_names(task: TaskFolder, mutants: list[Mutant]) -> list[str]:
    """Returns the names that task.toml sets aside, but that no mutant has."""
    names = {mutant.name for mutant in mutants}
    return [name for table in task.file.set_aside for name in table.mutants if name not in names]


def app_mutants(tasks: Sequence[TaskFolder], count: int, seed: int) -> list[Mutant]:
    """Returns distinct random mutants of the rest of the app. A larger count only adds to them."""
    sizes = {task: _code_sizes(task) for task in tasks if not task.is_qa}
    usable = [task for task, files in sizes.items() if files]
    draw, mutants, seen, failed_draws = random.Random(seed), list[Mutant](), set(), 0
    while usable and len(mutants) < count and failed_draws < MAX_FAILED_DRAWS:
        failed_draws += 1
        task = draw.choice(usable)
        (path,) = draw.choices(list(sizes[task]), list(sizes[task].values()))
        content = task.solved.files[path]
        changed = changed_rows(task.base.files.get(path, b""), content)
        # A large file has thousands of faults, each a whole copy of it, so only names are listed.
        names = [name for name, f in _named_faults(path, content) if f.line - 1 not in changed]
        if not names or (task.app, name := draw.choice(names)) in seen:
            continue
        seen.add((task.app, name))
        fault = next(each for other, each in _named_faults(path, content) if other == name)
        if normal_form(path, fault.content) != normal_form(path, content):
            failed_draws = 0
            mutants.append(Mutant(task, name, path, fault, is_of_app=True))
    return mutants


def stale_app_names(tasks: Sequence[TaskFolder]) -> dict[str, list[str]]:
    """Returns, by app, the names that its app.toml sets aside, but that no mutant has."""
    stale = {}
    for app in dict.fromkeys(task.app for task in tasks):
        listed = [name for table in app.file.set_aside for name in table.mutants]
        paths = {name.partition(": ")[0] for name in listed}
        trees = (task.solved.only(paths) for task in tasks if task.app is app and not task.is_qa)
        files = {file for tree in (app.source.only(paths), *trees) for file in tree.files.items()}
        known = {name for path, content in files for name, _ in _named_faults(path, content)}
        if names := [name for name in listed if name not in known]:
            stale[app.name] = names
    return stale


def _code_sizes(task: TaskFolder) -> dict[str, int]:
    files = sorted(task.solved.files.items())
    return {p: len(c) for p, c in files if c and has_grammar(p) and is_editable(p, task.editable)}


def _named_faults(path: str, content: bytes) -> Iterator[tuple[str, Mutation]]:
    uses = Counter[str]()
    for fault in faults_in_rows(path, content):
        yield _numbered(f"{path}: {fault.description}", uses), fault


def _numbered(name: str, uses: Counter[str]) -> str:
    """Counts a use of the name, and returns it with its number from the second use on."""
    uses[name] += 1
    return f"{name} #{uses[name]}" if uses[name] > 1 else name
