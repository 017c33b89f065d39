import pytest

from judgefarm.catalog.catalog import Catalog
from judgefarm.judging.loading import load_judge
from judgefarm_kit import Report, Unmet


@pytest.fixture(scope="module")
def fails_at(request, tmp_path_factory):
    """Judges a report for the module's QA `TASK`, and gives the checkpoint that fails, if any.

    The report is given in parts. One of the form "where | what" stands for an entry.
    """
    judge = Catalog().task(request.module.TASK).judge
    module = load_judge(judge.tree, tmp_path_factory.mktemp("judge"))

    def run(*parts):
        text = "\n".join(
            "Where: {}\nWhat: {}\n".format(*part.split(" | ")) if " | " in part else part
            for part in parts
        )
        for name in judge.checkpoints:
            try:
                getattr(module, name)(Report(text))
            except Unmet:
                return name
        return None

    return run
