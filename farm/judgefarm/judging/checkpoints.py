"""Runs a judge's checkpoints against whatever is being served."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from types import ModuleType

from judgefarm.judging.job import failed, passed
from judgefarm.model.verdict import CheckpointResult
from judgefarm_kit import Unmet


def run_checkpoints(
    judge: ModuleType,
    names: Sequence[str],
    offers: Mapping[str, Callable[[], object]],
    results: list[CheckpointResult],
    before_each: Callable[[], None],
) -> None:
    """Append to `results`, which thus survive an exception, until one checkpoint fails."""
    for name in names:
        function = getattr(judge, name)
        arguments = {wanted: offers[wanted]() for wanted in inspect.signature(function).parameters}
        before_each()
        try:
            returned = function(**arguments)
        except Unmet as unmet:
            results.append(failed(name, unmet.expected, unmet.observed))
            return
        if returned is not None:
            raise TypeError(f"{name} returned {returned!r}; a checkpoint fails only through expect")
        results.append(passed(name))
