"""Reads and validates a task's folder."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

from judgefarm.candidates.changes import Changes
from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.edits import apply_edits
from judgefarm.candidates.patches import apply_patch
from judgefarm.candidates.paths import is_editable
from judgefarm.catalog import specs
from judgefarm.catalog.apps import App
from judgefarm.catalog.judges import NO_JUDGE, Judge, read_judge
from judgefarm.catalog.toml import read_toml
from judgefarm.catalog.upstream import source_before, upstream_fix
from judgefarm.model.app import PlaywrightTable
from judgefarm.model.errors import InputError, SetupError, suggest
from judgefarm.model.record import canonical, digest_of
from judgefarm.model.regression import PAGE_CHECKS, PREFIX
from judgefarm.model.task import REPORT, Task, TaskFile, Variant
from judgefarm.model.text import read_bytes, read_text
from judgefarm.model.tree import Tree
from judgefarm.model.vite import fixed_by

TaskPart = Literal["seed", "judge", "reference"]

TICKET = re.compile(r"ticket(-\d+)?\.md")
KEEP_THE_REST = (
    "Everything else in the app must keep working as it does, and keep its texts, its controls "
    "and its look, on a phone too."
)


class BrokenTask(SetupError):
    """One of a task's own patches does not apply."""


class TaskFolder:
    restores_source = False
    """Whether every app check that the reference passes is required, even if the base fails it."""

    def __init__(self, folder: Path, find_app: Callable[[str], App]) -> None:
        self.id = folder.name
        self.folder = folder
        self.toml = folder / "task.toml"
        file = read_toml(self.toml, TaskFile)
        try:
            app = find_app(file.app)
        except InputError as error:
            raise InputError(f"{self.toml}: `app`: {error}") from error
        has_judge = not file.specs or (folder / "judge.py").exists()
        judge = read_judge(folder, app.folder) if has_judge else NO_JUDGE
        self._describe(file, app, judge, self._read_rounds())
        self._check_upstream(self.toml)
        self.check_names()
        self._check_files()

    def _describe(self, file: TaskFile, app: App, judge: Judge, rounds: tuple[str, ...]) -> None:
        self.file, self.app, self.judge, self.rounds = file, app, judge, rounds
        self._app_checks = app.regressions.checkpoints if app.regressions else {}
        self.is_qa = file.kind == "qa"
        self._has_specs = not self.is_qa and bool(file.specs or app.file.playwright)
        self._suffix = ".md" if self.is_qa else ".edits" if file.upstream else ".patch"
        self.editable = (REPORT,) if self.is_qa else app.file.editable
        self.ticket_digest = digest_of(canonical(rounds))
        if self._has_specs:
            self._add_specs()

    @cached_property
    def source(self) -> Tree:
        """The base without its seed."""
        upstream = self.file.upstream
        return source_before(self.app, upstream) if upstream else self.app.source

    @cached_property
    def base(self) -> Tree:
        seed, source = self.folder / "seed.patch", self.source
        return self._apply(seed, source, (".",)).applied_to(source) if seed.exists() else source

    @cached_property
    def configuration(self) -> Tree:
        return self.app.configuration_of(self.base, has_specs=self._has_specs)

    def configuration_for(self, base: Tree) -> Tree:
        """Returns the configuration for a candidate's base, which the candidate itself may name.

        A Vite app's is run outside any container, so it is never taken from there.
        """
        if self.app.file.commands and base is not self.base:
            return self.app.configuration_of(base, has_specs=self._has_specs)
        return self.configuration

    @cached_property
    def is_fixed(self) -> Callable[[str], bool]:
        """A test of whether the build ignores what a candidate does at a path."""
        return (lambda _: False) if self.app.file.commands else fixed_by(self.configuration)

    def path_of(self, variant: str | None) -> Path:
        """Returns the file of a variant, or of the reference."""
        if variant is None and self.file.upstream:
            return self.toml
        stem = "reference" if variant is None else f"variants/{variant}"
        return self.folder / f"{stem}{self._suffix}"

    def path_of_part(self, part: TaskPart) -> str:
        """Returns where in its catalog a part of the task is."""
        return f"tasks/{self.id}/{self._file_of(part).name}"

    def text_of_part(self, part: TaskPart) -> str | None:
        """Returns a part as its author wrote it, or None if the task has no such file."""
        file = self._file_of(part)
        return read_text(file) if file != self.toml and file.exists() else None

    def _file_of(self, part: TaskPart) -> Path:
        names = {"seed": "seed.patch", "judge": "judge.py"}
        return self.folder / names[part] if part in names else self.path_of(None)

    def solution(self, variant: str | None = None) -> Changes:
        """Returns the reference, or a variant, as changes to the base."""
        if variant is not None and variant not in self.file.variants:
            hint = suggest(variant, self.file.variants)
            raise InputError(f"The task {self.id!r} has no variant {variant!r}. {hint}")
        return self._reference if variant is None else self._read_solution(variant)

    @cached_property
    def solved(self) -> Tree:
        """The base with the reference applied."""
        return self.solution().applied_to(self.base)

    @cached_property
    def pages(self) -> tuple[str, ...]:
        """The pages that the automatic regression checks visit."""
        listed = dict.fromkeys(self.app.file.pages)
        return tuple(page for page in listed if page not in self.file.opens.pages)

    @cached_property
    def regression_checks(self) -> dict[str, str]:
        """Docstrings by check name, as in a verdict. A QA task changes no code: it has none."""
        checks = {} if self.is_qa else (PAGE_CHECKS if self.pages else {}) | self._app_checks
        return {PREFIX + n: text for n, text in checks.items() if n not in self.file.opens.checks}

    @property
    def may_fail_at(self) -> list[str]:
        return [*self.judge.checkpoints, *self.regression_checks]

    def caught_at(self, checkpoint: str) -> list[str]:
        """Returns the seed and the variants that must fail at this checkpoint."""
        variants = [name for name, table in self.file.variants.items() if table.at == checkpoint]
        return ["seed", *variants] if checkpoint == self.file.seed_fails_at else variants

    @property
    def unproven(self) -> list[str]:
        """The checkpoints at which neither the seed nor a variant fails."""
        return [name for name in self.judge.checkpoints if not self.caught_at(name)]

    @cached_property
    def summary(self) -> Task:
        file = self.file
        rule = f"Only changes to {_listed(self.editable)} count; any others are ignored."
        if fixed := [
            p for p in self.base.files if is_editable(p, self.editable) and self.is_fixed(p)
        ]:
            rule += f" So are changes to the build's configuration: {_listed(sorted(fixed))}."
        rule += "" if self.is_qa else f" {KEEP_THE_REST}"
        return Task(
            id=self.id,
            title=file.title,
            app=file.app,
            part=file.part,
            group=file.group,
            kind=file.kind,
            actions=file.actions,
            rounds=self.rounds,
            prompts=(f"{self.rounds[0]}\n\n{rule}", *self.rounds[1:]),
            editable=self.editable,
            checkpoints=tuple(self.judge.checkpoints),
            regression_checks=tuple(self.regression_checks),
            variants=tuple(
                Variant(name=name, **table.model_dump(exclude={"on", "mended"}))
                for name, table in file.variants.items()
            ),
            upstream=file.upstream,
        )

    @cached_property
    def _reference(self) -> Changes:
        if self.file.upstream:
            return upstream_fix(self.app, self.file.upstream, self.toml)
        return self._read_solution(None)

    def _read_solution(self, variant: str | None) -> Changes:
        path = self.path_of(variant)
        if self.is_qa:
            return Changes(Tree({REPORT: read_text(path).encode()}))
        is_on_reference = variant is not None and self.file.variants[variant].on == "reference"
        start = self.solved if is_on_reference else self.base
        changes = self._apply(path, start, self.editable)
        return Changes.between(self.base, changes.applied_to(start), changes.ignored)

    def _apply(self, patch: Path, tree: Tree, editable: Sequence[str]) -> Changes:
        apply = apply_edits if self.file.upstream else apply_patch
        try:
            return apply(tree, read_bytes(patch), editable)
        except PatchRejected as refusal:
            raise BrokenTask(f"{patch} does not apply: {refusal}") from refusal

    def _add_specs(self) -> None:
        folder, table = self.folder / specs.FOLDER, self.app.file.playwright or PlaywrightTable()
        own = Tree.read(folder) if folder.is_dir() else Tree()
        suite, files = specs.read_suite(self.app, self.source, self.base, own)
        names = specs.select(suite, self.file.specs, f"{self.toml}: `specs`")
        self.judge = self.judge.with_specs(suite, files, names)
        field = f"{self.app.folder / 'app.toml'}: `playwright.regression`"
        others = [
            name for name in specs.select(suite, table.regression, field) if name not in names
        ]
        self._app_checks = self._app_checks | {name: str(suite.specs[name]) for name in others}

    def _read_rounds(self) -> tuple[str, ...]:
        names = {path.name for path in self.folder.iterdir() if TICKET.fullmatch(path.name)}
        numbered = [f"ticket-{number}.md" for number in range(1, len(names) + 1)]
        order = ["ticket.md"] if names == {"ticket.md"} else numbered
        if not names or names != set(order):
            raise InputError(
                f"{self.folder} needs ticket.md, or ticket-1.md, ticket-2.md and so on."
            )
        return tuple(read_text(self.folder / name).strip() for name in order)

    def check_names(self) -> None:
        """Refuses a task that names a checkpoint, a check or a page which there is not."""
        toml, variants = self.toml, self.file.variants
        self._check_opens(toml)
        named = {"seed_fails_at": self.file.seed_fails_at}
        named |= {f"variants.{name}.at": table.at for name, table in variants.items() if table.at}
        for field, name in named.items():
            known = list(self.judge.checkpoints) if field == "seed_fails_at" else self.may_fail_at
            if name not in known:
                hint = suggest(name, known)
                raise InputError(f"{toml}: `{field}`: the judge has no checkpoint {name!r}. {hint}")

    def _check_files(self) -> None:
        toml, variants = self.toml, self.file.variants
        for path in map(self.path_of, (None, *variants)):
            if not path.is_file():
                raise InputError(f"{path} is missing.")
        for path in sorted(self.folder.glob(f"variants/*{self._suffix}")):
            if path.stem not in variants:
                raise InputError(f"{toml} has no [variants.{path.stem}] for {path.name}.")

    def _check_opens(self, toml: Path) -> None:
        known = {"pages": self.app.file.pages, "checks": (*PAGE_CHECKS, *self._app_checks)}
        for field, names in known.items():
            for name in getattr(self.file.opens, field):
                if name not in names:
                    problem = f"the app {self.app.name} has no {field[:-1]} {name!r}"
                    raise InputError(f"{toml}: `opens.{field}`: {problem}. {suggest(name, names)}")

    def _check_upstream(self, toml: Path) -> None:
        upstream, app = self.file.upstream, self.app
        if bool(upstream) != bool(app.file.packages):
            raise InputError(
                f"{toml}: [upstream] goes with an app that has [packages], and {app.name} has "
                f"{'none' if upstream else 'some'}."
            )
        if not upstream:
            return
        if self.is_qa:
            raise InputError(f"{toml}: a task with [upstream] is a bug or a feature.")
        for patch in sorted(self.folder.glob("*.patch")):
            raise InputError(f"{patch} has no place here: [upstream] gives base and reference.")
        if uneditable := [path for path in upstream.fix if not is_editable(path, self.editable)]:
            raise InputError(f"{toml}: `upstream.fix`: the app lets nobody edit {uneditable[0]}.")


def _listed(paths: Sequence[str]) -> str:
    *others, last = (f"`{path}`" for path in paths)
    return f"{', '.join(others)} and {last}" if others else last
