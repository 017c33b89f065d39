"""Reads a judge without running it: its checkpoints, and the files that it needs."""

import ast
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from judgefarm.model.errors import InputError, suggest
from judgefarm.model.regression import PAGE_CHECKS
from judgefarm.model.specs import INDEX_FILE, SUITE, SpecSuite, suite_of
from judgefarm.model.task import BUILT_IN
from judgefarm.model.text import read_text
from judgefarm.model.tree import Tree
from judgefarm.model.trial import ENDS

MARKS = ("checkpoint", "probe")
# Python 3.11's parser keeps one count of its depth for all threads, and raises if two meet.
_PARSING = threading.Lock()
CHECKS_HEADING = "from judgefarm_kit import checkpoint, expect\n\nfrom . import regressions\n"
# As when it is a regression check, it starts at this size, and an uncaught exception fails it.
CHECK_AS_CHECKPOINT = """

@checkpoint
def {name}({parameters}):
    {docstring!r}
    user.resize(1280, 800)
    known = len(user.errors())
    regressions.{name}({arguments})
    expect(user.errors()[known:], "uncaught exceptions").to_be_empty()
"""


@dataclass(frozen=True)
class JudgeKind:
    """The names that a judge may not use, the parameters that it may take, and its file."""

    built_in: tuple[str, ...]
    parameters: tuple[str, ...]
    file: str = "judge.py"


TASK_JUDGE = JudgeKind(BUILT_IN, ("user", "api", "report", "fixtures"))
APP_CHECKS = JudgeKind(tuple(PAGE_CHECKS), ("user", "api", "fixtures"), "regressions.py")
SITE_JUDGE = JudgeKind((ENDS,), ("api", "fixtures"))


@dataclass(frozen=True)
class Judge:
    tree: Tree
    checkpoints: dict[str, str]
    """Docstrings by name, in file order."""
    probes: dict[str, str]

    def with_specs(self, suite: SpecSuite, files: Tree, names: Sequence[str]) -> "Judge":
        """Returns the judge with a suite, of whose tests these follow its own checkpoints."""
        index = Tree({INDEX_FILE: suite.model_dump_json().encode()})
        tree = self.tree.changed(files.under(SUITE)).changed(index)
        return Judge(tree, self.checkpoints | {n: str(suite.specs[n]) for n in names}, self.probes)


NO_JUDGE = Judge(Tree({"judge.py": b""}), {}, {})


def read_judge(task_folder: Path, app_folder: Path, kind: JudgeKind = TASK_JUDGE) -> Judge:
    """Reads a task's `judge.py`, with its `fixtures/` and the modules that it imports relatively.

    Those come from the task's folder, except for `helpers`, which is the app's. An app's
    `regressions.py` is read in the same way, and is `judge.py` in the tree.
    """
    files: dict[str, bytes] = {}
    main = task_folder / kind.file

    def include(name: str) -> ast.Module | None:
        path = (app_folder if name.startswith("helpers/") else task_folder) / name
        path = main if name == "judge.py" else path
        if name in files or not (path == main or path.is_file()):
            return None
        source = read_text(path)
        files[name] = source.encode()
        module = _parse(source, path)
        for node in _statements(module):
            if isinstance(node, ast.ImportFrom) and node.level:
                package = name.split("/")[: -node.level] + (node.module or "").split(".")
                for parts in (package, *([*package, alias.name] for alias in node.names)):
                    stem = "/".join(filter(None, parts))
                    include(f"{stem}.py")
                    include(f"{stem}/__init__.py".lstrip("/"))
        return module

    module = include("judge.py")
    assert module is not None
    if (fixtures := task_folder / "fixtures").is_dir():
        files |= {f"fixtures/{name}": c for name, c in Tree.read(fixtures).files.items()}
    judge = Judge(Tree(files), *(_marked(module, mark, main, kind) for mark in MARKS))
    if not judge.checkpoints:
        raise InputError(f"{main} has no @checkpoint function.")
    return judge


def judge_of_checks(checks: Judge | None, names: Sequence[str]) -> Judge:
    """Returns a judge whose checkpoints are these of an app's regression checks."""
    known = checks.checkpoints if checks else {}
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"The app has no check {unknown[0]!r}. {suggest(unknown[0], known)}")
    if not checks or not names:
        return NO_JUDGE
    source, code = checks.tree.files["judge.py"], CHECKS_HEADING
    for name in names:
        own = _parameters(source)[name]
        code += CHECK_AS_CHECKPOINT.format(
            name=name,
            docstring=known[name],
            parameters=", ".join(dict.fromkeys(("user", *own))),
            arguments=", ".join(f"{each}={each}" for each in own),
        )
    tree = checks.tree.changed(Tree({APP_CHECKS.file: source, "judge.py": code.encode()}))
    return Judge(tree, {name: known[name] for name in names}, {})


@cache
def _parameters(source: bytes) -> dict[str, list[str]]:
    module = _parse(source.decode(), Path(APP_CHECKS.file))
    functions = (node for node in module.body if isinstance(node, ast.FunctionDef))
    return {f.name: [each.arg for each in (*f.args.args, *f.args.kwonlyargs)] for f in functions}


def docstrings(tree: Tree) -> dict[str, str]:
    """Returns the docstrings of a stored judge's checkpoints and probes, by name."""
    path, suite = Path("judge.py"), suite_of(tree)
    module = _parse(tree.files[path.name].decode(), path)
    own = {n: text for mark in MARKS for n, text in _marked(module, mark, path, None).items()}
    return own | {name: str(spec) for name, spec in suite.specs.items()} if suite else own


def _parse(source: str, path: Path) -> ast.Module:
    try:
        with _PARSING:
            return ast.parse(source)
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}.") from error


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Yields statements at any depth. Unlike `ast.walk`, it skips expressions, for speed."""
    for field in ("body", "handlers", "cases", "orelse", "finalbody"):
        for child in getattr(node, field, ()):
            yield child
            yield from _statements(child)


def _marked(module: ast.Module, mark: str, path: Path, kind: JudgeKind | None) -> dict[str, str]:
    """Returns the docstrings of the functions that have the decorator `mark`, by name."""
    found: dict[str, str] = {}
    names = [node.name for node in module.body if isinstance(node, ast.FunctionDef)]
    for node in _statements(module):
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            continue
        if not any(ast.unparse(d).split(".")[-1] == mark for d in node.decorator_list):
            continue
        location = f"{path}, line {node.lineno}"
        # Any other kind of function would never run its body, and so would always pass.
        yields = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(node))
        if isinstance(node, ast.AsyncFunctionDef) or yields or node not in module.body:
            raise InputError(f"{location}: a {mark} is a plain function at the top level.")
        if (kind and node.name in kind.built_in) or names.count(node.name) > 1:
            raise InputError(f"{location}: the name {node.name!r} is taken.")
        for argument in (*node.args.args, *node.args.kwonlyargs):
            if kind and argument.arg not in kind.parameters:
                hint = suggest(argument.arg, kind.parameters)
                raise InputError(f"{location}: nothing is passed as {argument.arg!r}. {hint}")
        found[node.name] = " ".join((ast.get_docstring(node) or "").split())
    return found
