"""Reads a task's Playwright suite: the files that it needs, its tests, and their names."""

import posixpath
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from pydantic import TypeAdapter

from judgefarm.candidates.cache import cached_tree
from judgefarm.candidates.paths import is_editable
from judgefarm.catalog.apps import App
from judgefarm.catalog.imports import with_imports
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.record import canonical, digest_of
from judgefarm.model.specs import Spec, SpecSuite
from judgefarm.model.tree import Tree
from judgefarm.sandbox.playwright_test import SCRIPTS, SpecRunner
from judgefarm.toolchain.dependencies import install_dependencies, manifests_of

# A task's own versions of the suite's files lie here, under their paths in the app.
FOLDER = "specs"
TEST_FILE = re.compile(
    r"\.(spec|test|setup|e2e)\.[cm]?[jt]sx?(-snapshots/|$)|(^|/)(e2e|tests?|playwright)/"
    r"|(^|/)playwright\.config\."
)
LONGEST_NAME = 100
_SPECS = TypeAdapter(list[Spec])


def read_suite(app: App, source: Tree, base: Tree, own: Tree) -> tuple[SpecSuite, Tree]:
    """Returns a task's suite and its files, none of which comes from a candidate.

    They are the base's, with any tests that the seed hides from the agent, and the task's own.
    """

    whole = source.only(filter(TEST_FILE.search, source.files)).changed(base).changed(own)
    outside = (path for path in whole.files if not is_editable(path, app.file.editable))
    tests = with_imports(whole, filter(TEST_FILE.search, whole.files))
    files = whole.only([*outside, *tests, *own.files]).changed(manifests_of(base))
    config = _config_of(app, files)
    key = digest_of(canonical([files.digest, config, app.file.env, SCRIPTS.digest]))
    listing = cached_tree(key, lambda: _list(app, files, config))
    return SpecSuite(
        config=config, specs=_named(_SPECS.validate_json(listing.files["list"]))
    ), files


def select(suite: SpecSuite, choices: Iterable[str], field: str) -> list[str]:
    """Returns the names of the tests that these folders, files, patterns or names stand for."""
    chosen: set[str] = set()
    for choice in choices:
        if not (
            found := [name for name, spec in suite.specs.items() if _is_meant(choice, name, spec)]
        ):
            known = [*dict.fromkeys(each.file for each in suite.specs.values()), *suite.specs]
            raise InputError(
                f"{field}: Playwright finds no test in {choice!r}. {suggest(choice, known)}"
            )
        chosen.update(found)
    return [name for name in suite.specs if name in chosen]


def _is_meant(choice: str, name: str, spec: Spec) -> bool:
    path = posixpath.normpath(choice)
    return choice == name or is_editable(spec.file, [path]) or fnmatchcase(spec.file, path)


def _config_of(app: App, files: Tree) -> str:
    named = app.file.playwright and app.file.playwright.config
    usual = [path for path in files.files if re.fullmatch(r"playwright\.config\.[cm]?[jt]s", path)]
    if (config := named or next(iter(usual), "playwright.config.ts")) not in files.files:
        raise InputError(f"The app {app.name} has no {config}. Name it as `playwright.config`.")
    return config


def _list(app: App, files: Tree, config: str) -> Tree:
    with tempfile.TemporaryDirectory(prefix="judgefarm-specs-") as scratch:
        runner = SpecRunner(Path(scratch), files, config, install_dependencies(files))
        events = runner.list(app.file.env)
    for problem in (each.message for each in events if each.kind == "error"):
        raise InputError(f"The Playwright suite of {app.name} does not load: {problem}")
    return Tree({"list": _SPECS.dump_json([each.spec for each in events if each.spec])})


def _named(specs: Sequence[Spec]) -> dict[str, Spec]:
    """Names each test by its file and titles, and where those are shared, by its project too."""
    fuller: list[Callable[[Spec], Sequence[str]]] = [
        lambda spec: (posixpath.basename(spec.file).partition(".")[0], *spec.titles),
        lambda spec: (spec.file, *spec.titles, spec.project),
    ]
    short = Counter(_name(fuller[0](spec)) for spec in specs)
    named: dict[str, Spec] = {}
    for spec in specs:
        name = _name(fuller[short[_name(fuller[0](spec))] > 1](spec))
        named[f"{name}_{len(named) + 1}" if name in named else name] = spec
    return named


def _name(parts: Sequence[str]) -> str:
    file, title = ("_".join(re.findall(r"\w+", t.lower())) for t in (parts[0], " ".join(parts[1:])))
    return f"{file}:{title}"[:LONGEST_NAME]
