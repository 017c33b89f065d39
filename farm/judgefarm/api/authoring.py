"""The operations that write apps, tasks and workspaces: init, pin, new, rebase, checkout, serve."""

import sys
import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from judgefarm.api.harness import Harness
from judgefarm.authoring.checkout import check_out
from judgefarm.authoring.from_commit import set_seed_fails_at, task_from_commit
from judgefarm.authoring.init import opening_task, write_app
from judgefarm.authoring.new import NewVariant, check_name, record, record_variant, start_task
from judgefarm.authoring.pin import PinResult, pin_files
from judgefarm.authoring.rebase import RebaseStep, earlier_catalog, rebase_task
from judgefarm.authoring.server_steps import ServerSteps
from judgefarm.catalog.apps import App
from judgefarm.catalog.cases import base_case
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.generated import GeneratedTasks
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.batch import CaseResult
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.specs import is_spec
from judgefarm.sandbox.images import slug
from judgefarm.store.store import Store


@dataclass(frozen=True)
class WrittenPath:
    path: Path
    needs_reference: bool = False
    """Whether this is a new task whose reference is still empty."""


@dataclass(frozen=True)
class NewApp:
    toml: Path
    remarks: list[str]
    is_new: bool


def init(project: Path, catalog: Path, name: str | None) -> NewApp:
    """Describes a project as an app of the catalog, unless it is there already."""
    check_name(name := name or slug(project.resolve().name))
    folder = catalog / "apps" / name
    is_new = not (folder / "app.toml").exists()
    return NewApp(folder / "app.toml", write_app(project, folder) if is_new else [], is_new)


def pin(catalog: Catalog, app: str, addresses: Sequence[str], blocked: Sequence[str]) -> PinResult:
    """Fetches the files that an app takes from other hosts, and pins them in its folder."""
    return pin_files(catalog.app(app), addresses, blocked)


def check_opens(roots: Sequence[Path], app: str, store: Path, *, bare: bool) -> CaseResult:
    """Builds an app as a slot does, and opens its first page."""
    with tempfile.TemporaryDirectory(prefix="judgefarm-init-") as scratch:
        opening_task(app).write(Path(scratch))
        task = Catalog([*roots, Path(scratch)]).task("opens")
        return _judge_base(task, "init", store, bare)


def new_from_commit(
    roots: Sequence[Path], id: str, app: str | None, revision: str, store: Path, *, bare: bool
) -> tuple[Path, CaseResult | None]:
    """Writes a task. If the commit's tests judge it, also returns how its base fares with them."""
    check_name(id)
    folder = roots[-1] / "tasks" / id
    if not task_from_commit(folder, _app_for_task(roots, app), revision):
        return folder, None
    base = _judge_base(Catalog(roots).task(id), "new", store, bare)
    if is_spec(failure := base.verdict.first_failed or ""):
        set_seed_fails_at(folder, failure)
    return folder, base


def _judge_base(task: TaskFolder, command: str, store: Path, bare: bool) -> CaseResult:
    with closing(Harness(store, Catalog(), local=True, bare=bare)) as harness:
        [result] = harness.run(command, [base_case(task)]).cases
    return result


def _app_for_task(roots: Sequence[Path], name: str | None) -> App:
    """Returns the named app, or else the only one of the last catalog, or of all."""
    catalog = Catalog(roots if (roots[-1] / "apps").is_dir() else roots[:-1])
    apps = [each for each in catalog.app_names if not catalog.app(each).file.packages]
    own = [each for each in apps if catalog.app(each).folder.parent == roots[-1] / "apps"]
    usual = own or [each for each in apps if catalog.app(each).file.default]
    if name is None and len(usual) != 1:
        raise InputError(f"Name the task's app with --app: {', '.join(apps)}.")
    return catalog.app(name or usual[0])


def new(
    roots: Sequence[Path],
    id: str,
    app: str | None,
    seed: Path | None,
    reference: Path | None,
    variant: NewVariant | None,
) -> Iterator[WrittenPath]:
    """Starts a task in the last catalog unless it is there, and records the given workspaces."""
    check_name(id)
    folder = roots[-1] / "tasks" / id
    if id in GeneratedTasks(roots[-1]).ids:
        raise InputError(f"{id} is a generated task, which has no folder to add to.")
    if not (folder / "task.toml").exists():
        is_solved = start_task(folder, _app_for_task(roots, app))
        yield WrittenPath(folder, needs_reference=not is_solved and not reference)
    elif app or not (seed or reference or variant):
        raise InputError(f"{folder} exists. Add to it with --seed, --reference or --variant.")
    # Each step changes the task that the next one reads.
    if seed:
        yield WrittenPath(record(Catalog(roots).task(id), seed, as_seed=True))
    if reference:
        yield WrittenPath(record(Catalog(roots).task(id), reference, as_seed=False))
    if variant:
        yield WrittenPath(record_variant(Catalog(roots).task(id), variant))


def rebase(roots: list[Path], ids: Sequence[str], source: str, store: Path) -> Iterator[RebaseStep]:
    """Rebases the last catalog's tasks, and leaves a workspace in `store` for each conflict."""
    catalog, home = Catalog(roots), roots[-1] / "tasks"
    own = [id for id in catalog.task_ids if catalog.folder_of(id).parent == home]
    tasks = [catalog.task(id) for id in ids or own]
    if foreign := [task.id for task in tasks if task.id not in own]:
        raise InputError(f"The task {foreign[0]!r} is not in {home}; name its --catalog last.")
    with earlier_catalog(roots, source) as earlier:
        for step in (step for task in tasks for step in rebase_task(task, earlier)):
            if step.outcome == "conflict" and step.tree:
                folder = store / f"conflicts/{step.task.id}-{step.path.stem}-{step.tree.digest[:8]}"
                # A workspace from an earlier run may hold the user's work.
                if not folder.exists():
                    step.tree.write(folder)
                step = replace(step, workspace=folder)
            yield step


def checkout(
    task: TaskFolder, folder: Path, store: Path, variant: str | None, *, reference: bool
) -> None:
    """Makes a workspace of the task's base, with a variant or the reference on top if asked."""
    solution = task.solution(variant) if reference or variant is not None else None
    with closing(Store(store)) as opened:
        check_out(task, folder, opened, solution)


def serve(
    task: TaskFolder,
    folder: Path,
    scenario: str | None,
    port: int | None,
    steps: ServerSteps | None = None,
    *,
    bare: bool,
) -> Generator[str, None, None]:
    """Runs a workspace until the generator is closed, and yields its address once it is ready."""
    # It imports a web server and Playwright, which no other command needs in this process.
    from judgefarm.authoring.serve import ServeOptions, serve_workspace

    if task.app.file.commands and not bare:
        raise InputError(
            f"{task.app.name} is a command app, so this would run the workspace's code on this "
            "machine. If you trust that code, add --bare."
        )
    usual = task.file.judge_scenario if steps else task.file.agent_scenario
    options = ServeOptions(scenario or usual, port, steps, sys.stderr.write)
    with serve_workspace(task, folder, options) as served:
        yield served.url
        served.wait()
    raise SetupError("The dev server ended; its own message is above.")
