"""The engine is the part of judgefarm's own code that can change a verdict.

Its hash is in every key. tests/judging/test_engine.py compares this list with what judging imports.
"""

from functools import cache

from judgefarm.model.tree import Tree
from judgefarm.toolchain.sources import own_code

RECORDS = ("app", "case", "package", "regression", "specs", "task", "tree", "vite")
ENGINE = (
    "judgefarm_kit/",
    "judgefarm/judging/",
    *(f"judgefarm/model/{name}.py" for name in RECORDS),
    # They decide what an app is built with, and in what surroundings.
    *(
        f"judgefarm/toolchain/{name}.py"
        for name in ("commands", "dependencies", "managers", "netlink", "node")
    ),
    "judgefarm/sandbox/playwright",
    "judgefarm/dispatch/containers.py",
)
# A trial's verdict is never reused, so its key needs no hash of this.
NOT_ENGINE = "judgefarm/judging/trials/"


def engine_of(code: Tree) -> Tree:
    return code.only(p for p in code.files if p.startswith(ENGINE) and not p.startswith(NOT_ENGINE))


@cache
def engine_digest() -> str:
    return engine_of(own_code()).digest
