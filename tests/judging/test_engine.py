"""The engine's hash covers all of our code that can change a verdict, and nothing else."""

import grimp
import pytest

from judgefarm.farm.protocol import release
from judgefarm.judging.engine import engine_digest, engine_of
from judgefarm.model.tree import Tree
from judgefarm.toolchain.sources import own_code

ENTRY_POINTS = ("judging.runner", "judging.__main__", "judging.slot_process", "dispatch.containers")
# What judging imports, and why it cannot change a verdict. A new import must be put here or into
# `ENGINE`.
NEUTRAL = {
    "It only serves trials, whose verdicts are never reused.": """
        judging.trials.attempt judging.trials.browser judging.trials.cdp judging.trials.driver
        judging.trials.logs judging.trials.recorder model.experiment model.run model.trial
        sandbox.secrets""",
    "It holds records and errors, and decides nothing.": "model.errors model.gc model.record model.verdict",
    "It only shapes evidence.": "model.replay model.steps",
    "It stores files, which are checked against their hash.": "store.content store.evidence",
    "It starts and ends processes. A fault of its own is an `error`.": """
        sandbox.containers sandbox.docker sandbox.processes toolchain.browser_sandbox
        toolchain.cache toolchain.files toolchain.inventory toolchain.packages
        toolchain.sources""",
    "What it finds or builds is in the key, as the environment.": """
        sandbox.images toolchain.browser toolchain.image toolchain.toolchain""",
}


def module_of(path):
    return path.removesuffix(".py").replace("/", ".")


@pytest.fixture(scope="module")
def imported():
    graph = grimp.build_graph("judgefarm", "judgefarm_kit", cache_dir=None)
    entries = {f"judgefarm.{name}" for name in ENTRY_POINTS}
    return entries.union(*map(graph.find_upstream_modules, entries))


@pytest.fixture(scope="module")
def hashed():
    paths = engine_of(own_code()).files
    return {module_of(path) for path in paths if path.endswith(".py") and "__init__" not in path}


def test_all_that_judging_imports_is_hashed_or_known_to_be_neutral(imported, hashed):
    neutral = {f"judgefarm.{name}" for names in NEUTRAL.values() for name in names.split()}
    packages = {"judgefarm_kit", "judgefarm_kit.browser"}
    assert imported - hashed - packages == neutral


def test_nothing_is_hashed_that_judging_does_not_import(imported, hashed):
    assert hashed - imported == set()


@pytest.mark.parametrize(
    ("path", "counts"),
    [
        ("judgefarm_kit/page/clock.js", True),
        ("judgefarm/judging/vite/bundle.mjs", True),
        ("judgefarm/toolchain/commands.py", True),
        ("judgefarm/judging/trials/driver.py", False),
        ("judgefarm/reports/statistics.py", False),
    ],
)
def test_an_edit_changes_the_hash_only_within_the_engine(path, counts):
    code = own_code()
    edited = code.changed(Tree({path: code.files[path] + b"\n"}))
    assert (engine_of(edited).digest != engine_digest()) == counts


def test_a_farms_release_covers_what_its_parts_tell_each_other():
    assert "judgefarm/farm/protocol.py" in own_code().files
    assert release().endswith(own_code().digest[:12])
