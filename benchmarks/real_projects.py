"""Time and peak memory of a verdict on each real project: its first task's reference."""

import os
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from memory import megabytes, sampling

from judgefarm.catalog.cases import selftest_cases
from judgefarm.catalog.catalog import Catalog
from judgefarm.dispatch.batch import BatchObserver
from judgefarm.dispatch.embedded import EmbeddedRunner
from judgefarm.model.case import Policy, Submission
from judgefarm.sandbox.processes import descendants
from judgefarm.store.store import Store
from judgefarm.toolchain.dependencies import install_dependencies

REPEATS = 3
SAMPLE_S = 0.5


def judged(runner: EmbeddedRunner, case: Submission) -> tuple[float, float]:
    """Seconds, and the most megabytes."""
    began, sizes = time.monotonic(), [0.0]
    with sampling(lambda: sizes.append(megabytes(descendants(os.getpid()))), SAMPLE_S):
        batch = runner.run("selftest", [case], Policy(fresh=True), BatchObserver())
    if (verdict := batch.cases[0].verdict).status != "pass":
        sys.exit(f"{verdict.task}: {verdict.reason}")
    return time.monotonic() - began, max(sizes)


def cell(samples: list[tuple[float, float]]) -> str:
    return f"{median(s for s, _ in samples):.1f} s, {max(m for _, m in samples):,.0f} MB"


def row(project: str, case: Submission, store: Store) -> str:
    with closing(EmbeddedRunner(store, 1)) as runner:
        first, *warm = (judged(runner, case) for _ in range(1 + REPEATS))
    with closing(EmbeddedRunner(store, 1, cold=True)) as runner:
        cold = judged(runner, case)
    return f"| {project} | {cell(warm)} | {cell([first])} | {cell([cold])} |"


def main() -> None:
    references: dict[str, Submission] = {}
    for task in Catalog().select(suite="real"):
        if task.app.name not in references:
            install_dependencies(task.configuration)
            _, references[task.app.name] = selftest_cases(task)
    print("| Project | Warm | A slot's first case | `--cold` |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        for project, case in references.items():
            print(row(project, case, store), flush=True)


if __name__ == "__main__":
    main()
