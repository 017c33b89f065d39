"""How a verdict is printed."""

import pytest
from made_up import made_up

from judgefarm.catalog.cases import reference_case
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli.output import _checkpoint_lines

EXCUSED = "which the base or the reference fails too"


@pytest.mark.parametrize(("status", "is_excused"), [("pass", True), ("error", False)])
def test_a_check_that_an_error_left_open_is_not_blamed_on_the_base(status, is_excused):
    verdict = made_up(reference_case(Catalog().task("double-submit")).case, None)
    results = [
        each.model_copy(update={"status": "skipped"}) if each.name.endswith("page_texts") else each
        for each in verdict.checkpoints
    ]
    lines = _checkpoint_lines(verdict.model_copy(update={"status": status, "checkpoints": results}))
    skipped = [words for result, words in lines if result == "skipped"]
    assert skipped == [f"regression.page_texts, {EXCUSED}" if is_excused else "1 regression check"]
