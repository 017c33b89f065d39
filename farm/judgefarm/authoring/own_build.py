"""Compares a slot's build of a Vite app with the one that the app's own `vite build` makes."""

import re
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from judgefarm.candidates.cache import cached_tree
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.judging.bundler import Bundler
from judgefarm.judging.engine import engine_digest
from judgefarm.model.errors import SetupError
from judgefarm.model.record import canonical, digest_of
from judgefarm.model.tree import Tree
from judgefarm.model.vite import own_build, tree_to_build
from judgefarm.sandbox.processes import output_tail
from judgefarm.toolchain.dependencies import install_dependencies
from judgefarm.toolchain.managers import QUIET, path_with
from judgefarm.toolchain.node import NODE
from judgefarm_kit import Unmet

CONTENT_HASH = re.compile(r"[-.][\w-]{8}(?=\.\w+(\.map)?$)")
# What the script's own options may add, and no page loads.
BY_PRODUCT = re.compile(r"\.map$|^\.vite/")
SOURCE_MAP_LINK = re.compile(rb"\s*//# sourceMappingURL=\S*\s*$")


def build_differences(task: TaskFolder) -> list[str]:
    """Returns how the two builds of a task's reference differ. Both run only the author's code."""
    inputs = (task.solved.digest, task.configuration.digest, task.app.file.mode, engine_digest())
    found = cached_tree(digest_of(canonical(["own build", *inputs])), lambda: _compare(task))
    return [each.decode() for _, each in sorted(found.files.items())]


def _compare(task: TaskFolder) -> Tree:
    configuration, mode = task.configuration, task.app.file.mode
    installed = install_dependencies(configuration)
    with (
        tempfile.TemporaryDirectory(prefix="judgefarm-build-") as scratch,
        closing(Bundler(Path(scratch), NODE, installed, configuration, mode, "plain")) as bundler,
    ):
        bundler.start(task.solved)
        try:
            bundler.finish()
        except Unmet as unmet:
            raise SetupError(unmet.observed) from unmet
        ours, own = _output(bundler), _build_by_command(task, bundler)
        # A build that holds the time, say, differs from itself in some files.
        unsteady = _differing(own, _build_by_command(task, bundler)) if ours != own else set()
    differences = {
        name: "differs"
        if name in ours and name in own
        else "is missing"
        if name in own
        else "is extra"
        for name in _differing(ours, own) - unsteady
    }
    return Tree({name: f"{name} {how}".encode() for name, how in differences.items()})


def _build_by_command(task: TaskFolder, bundler: Bundler) -> dict[str, list[bytes]]:
    bundler.close()
    bundler.lay_out(tree_to_build(task.solved, task.configuration))
    build = own_build(task.configuration)
    mode = () if build.mode or bundler.mode == "production" else ("--mode", bundler.mode)
    output = ("--outDir", str(bundler.output), "--emptyOutDir")
    result = subprocess.run(
        [NODE, "node_modules/vite/bin/vite.js", "build", *build.arguments, *mode, *output],
        cwd=bundler.workspace,
        env=QUIET | {"PATH": path_with(None)} | bundler.environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    if result.returncode:
        raise SetupError(f"Its own `vite build` fails: {output_tail(result.stderr)}")
    return _output(bundler)


def _output(bundler: Bundler) -> dict[str, list[bytes]]:
    """Returns a build's files by their names without hashes, since those follow any difference."""
    files = Tree.read(bundler.output).files
    hashes = [found[0].encode() for path in files if (found := CONTENT_HASH.search(path))]
    any_hash = re.compile(b"|".join(map(re.escape, hashes)))
    by_name: dict[str, list[bytes]] = {}
    for path, content in files.items():
        if not BY_PRODUCT.search(path):
            plain = SOURCE_MAP_LINK.sub(b"", any_hash.sub(b"", content)).rstrip()
            by_name.setdefault(CONTENT_HASH.sub("", path), []).append(plain)
    return {name: sorted(contents) for name, contents in by_name.items()}


def _differing(one: dict[str, list[bytes]], other: dict[str, list[bytes]]) -> set[str]:
    return {name for name in one.keys() | other.keys() if one.get(name) != other.get(name)}
