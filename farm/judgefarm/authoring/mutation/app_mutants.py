"""Mutants of an app: a task's reference, each time with one fault outside what it changes."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from judgefarm.authoring.mutation.mutants import Mutant
from judgefarm.authoring.mutation.operators import Mutation, changed_rows, faults_anywhere
from judgefarm.authoring.mutation.syntax import essence, has_grammar
from judgefarm.candidates.paths import is_editable
from judgefarm.catalog.tasks import TaskFolder

# Drawing ends after this many draws in a row that give nothing new: the app has no more.
MOST_BLANK_DRAWS = 500


def app_mutants(tasks: Sequence[TaskFolder], count: int, seed: int) -> list[Mutant]:
    """Each is a different fault, on a task drawn at random. A larger count only adds to them."""
    return list(islice(_drawn(tasks, random.Random(seed)), count))


def stale_app_names(tasks: Sequence[TaskFolder]) -> dict[str, list[str]]:
    """By app, the names that its app.toml sets aside, but that no mutant has."""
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


def _drawn(tasks: Sequence[TaskFolder], draw: random.Random) -> Iterator[Mutant]:
    sizes = {task: _code_sizes(task) for task in tasks if not task.is_qa}
    usable = [task for task, files in sizes.items() if files]
    seen, blanks = set(), 0
    while usable and blanks < MOST_BLANK_DRAWS:
        blanks += 1
        task = draw.choice(usable)
        (path,) = draw.choices(list(sizes[task]), list(sizes[task].values()))
        content = task.solved.files[path]
        changed = changed_rows(task.base.files.get(path, b""), content)
        # A large file has thousands of faults, each a whole copy of it, so only names are listed.
        names = [name for name, f in _named_faults(path, content) if f.line - 1 not in changed]
        if not names or (task.app, name := draw.choice(names)) in seen:
            continue
        seen.add((task.app, name))
        fault = next(each for its, each in _named_faults(path, content) if its == name)
        if essence(path, fault.content) != essence(path, content):
            blanks = 0
            yield Mutant(task, name, path, fault, is_of_app=True)


def _code_sizes(task: TaskFolder) -> dict[str, int]:
    files = sorted(task.solved.files.items())
    return {p: len(c) for p, c in files if c and has_grammar(p) and is_editable(p, task.editable)}


def _named_faults(path: str, content: bytes) -> Iterator[tuple[str, Mutation]]:
    named = Counter[str]()
    for fault in faults_anywhere(path, content):
        name = f"{path}: {fault.words}"
        named[name] += 1
        yield (f"{name} #{named[name]}" if named[name] > 1 else name), fault
