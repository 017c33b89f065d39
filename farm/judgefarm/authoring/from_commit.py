"""Makes a task of a fix in an app's history."""

from pathlib import Path

import tomlkit

from judgefarm.authoring.new import check_is_empty
from judgefarm.candidates.patches import make_patch
from judgefarm.candidates.paths import is_editable
from judgefarm.candidates.repositories import read_commit
from judgefarm.catalog import specs
from judgefarm.catalog.apps import App
from judgefarm.model.errors import InputError
from judgefarm.model.package import read_package
from judgefarm.model.text import read_text
from judgefarm.model.tree import Tree
from judgefarm.toolchain.dependencies import manifests_of
from judgefarm.toolchain.git import GitError, git

JUDGE = '''from judgefarm_kit import Unmet, User, checkpoint


@checkpoint
def is_fixed(user: User) -> None:
    """The fault that the commit fixed is gone."""
    user.open("/")
    raise Unmet("a judge that checks the fix", "this one is yet to be written")
'''


def task_from_commit(folder: Path, app: App, revision: str) -> bool:
    """Writes the task. Returns whether the commit's Playwright tests became its judge."""
    check_is_empty(folder)
    before, after, message = _read_fix(app, revision)
    changed = {
        p for p in (*before.files, *after.files) if before.files.get(p) != after.files.get(p)
    }
    tests = set(filter(specs.TEST_FILE.search, changed))
    # A candidate cannot change the build or the dependencies, so the base has the fix's already.
    given = (
        manifests_of(after) if app.file.commands else app.configuration_of(after, has_specs=False)
    )
    fix = {p for p in changed - tests - given.files.keys() if is_editable(p, app.file.editable)}
    if not fix:
        raise InputError(f"The commit {revision} changes no file that the app's `editable` names.")
    base = before.changed(after.only(given.files))
    files = {
        "seed.patch": make_patch(app.source, base),
        "reference.patch": make_patch(base, base.changed(after.only(fix), fix)),
        "ticket.md": f"# {message}\n".encode(),
    }
    settings: dict[str, object] = {
        "format": 1,
        "title": message.partition("\n")[0],
        "app": app.name,
    }
    own = after.only(tests)
    if names := _changed_tests(app, base, own):
        files |= own.under(specs.FOLDER).files
        settings |= {
            "kind": "bug",
            "seed_fails_at": names[0][0],
            "specs": sorted({f for _, f in names}),
        }
    else:
        files["judge.py"] = JUDGE.encode()
        settings |= {"kind": "bug", "seed_fails_at": "is_fixed"}
    files["task.toml"] = tomlkit.dumps(settings).encode()
    Tree({name: content for name, content in files.items() if content}).write(folder)
    return bool(names)


def set_seed_fails_at(folder: Path, checkpoint: str) -> None:
    settings = tomlkit.parse(read_text(path := folder / "task.toml"))
    settings["seed_fails_at"] = checkpoint
    path.write_text(tomlkit.dumps(settings), "utf-8")


def _read_fix(app: App, revision: str) -> tuple[Tree, Tree, str]:
    """Returns the app before and after a commit, and the commit's message."""
    if app.repository is None or not (repository := Path(app.repository)).is_dir():
        raise InputError(
            f"--from-commit needs `repository` in {app.folder / 'app.toml'} "
            "to name a clone on this machine."
        )
    try:
        names = (f"{revision}^{{commit}}", f"{revision}^{{commit}}^")
        commit, parent = (
            git(repository, "rev-parse", "--verify", "--end-of-options", each).decode().strip()
            for each in names
        )
    except GitError as error:
        raise InputError(f"{repository} has no commit {revision!r} with a parent.") from error
    before, after = (
        app.without_catalog(read_commit(repository, each)[0], repository)
        for each in (parent, commit)
    )
    message = git(repository, "log", "-1", "--format=%B", commit).decode(errors="replace").strip()
    return before, after, message


def _changed_tests(app: App, base: Tree, own: Tree) -> list[tuple[str, str]]:
    """Returns the name and the file of each Playwright test in these files."""
    if not own.files or "@playwright/test" not in read_package(base).all_dependencies:
        return []
    suite, _ = specs.read_suite(app, app.source, base, own)
    return [(name, spec.file) for name, spec in suite.specs.items() if spec.file in own.files]
