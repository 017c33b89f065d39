from functools import cache

import pytest

from judgefarm.catalog.catalog import Catalog
from judgefarm.judging.loading import load_judge
from judgefarm_kit import Report, Unmet


@pytest.fixture(scope="session")
def judge_report(tmp_path_factory):
    """Judges a report for a QA task, and gives the checkpoint that fails, if any.

    The report is given in parts. A line of the form "where | what" stands for an entry.
    """

    @cache
    def checkpoints(task):
        judge = Catalog().task(task).judge
        module = load_judge(judge.tree, tmp_path_factory.mktemp("judge"))
        return {name: getattr(module, name) for name in judge.checkpoints}

    def written_out(part):
        is_entry = " | " in part and not part.endswith("\n")
        return "Where: {}\nWhat: {}\n".format(*part.split(" | ")) if is_entry else part

    def run(task, *parts):
        report = Report("\n".join(map(written_out, parts)))
        for name, check in checkpoints(task).items():
            try:
                check(report)
            except Unmet:
                return name
        return None

    return run


@pytest.fixture(scope="module")
def fails_at(request, judge_report):
    """Judges for the module's `TASK`, with its `NOTES`, which show that the author has looked."""
    return lambda *parts: judge_report(request.module.TASK, *parts, f"\n{request.module.NOTES}")
