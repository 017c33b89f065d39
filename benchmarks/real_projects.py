"""Time and peak memory of a verdict on each real project: its references, on one slot."""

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


def row(project: str, cases: list[Submission], store: Store) -> str:
    first, warm = [], []
    for case in cases:
        with closing(EmbeddedRunner(store, 1)) as runner:
            first.append(judged(runner, case))
            warm += [judged(runner, case) for _ in range(REPEATS)]
    with closing(EmbeddedRunner(store, 1, cold=True)) as runner:
        cold = [judged(runner, case) for case in cases]
    return f"| {project} | {cell(warm)} | {cell(first)} | {cell(cold)} |"


def main() -> None:
    references: dict[str, list[Submission]] = {}
    for task in Catalog().select(suite="real"):
        install_dependencies(task.configuration)
        _, reference = selftest_cases(task)
        references.setdefault(task.app.name, []).append(reference)
    print("| Project | Warm | A slot's first case | `--cold` |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        for project, cases in references.items():
            print(row(project, cases, store), flush=True)


if __name__ == "__main__":
    main()
