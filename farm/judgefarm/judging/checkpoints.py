"""Runs one function of a judge against whatever is being served."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType

from judgefarm.judging.job import failed, passed
from judgefarm.model.verdict import CheckpointResult
from judgefarm_kit import Unmet

Providers = Mapping[str, Callable[[], object]]
"""For each parameter that a checkpoint can ask for by name, a function that makes its argument."""


def fixtures_of(judge: ModuleType) -> Path:
    return Path(judge.__file__ or "").parent / "fixtures"


def run_checkpoint(judge: ModuleType, name: str, providers: Providers) -> CheckpointResult:
    function = getattr(judge, name)
    arguments = {each: providers[each]() for each in inspect.signature(function).parameters}
    try:
        returned = function(**arguments)
    except Unmet as unmet:
        return failed(name, unmet.expected, unmet.observed)
    if returned is not None:
        raise TypeError(f"{name} returned {returned!r}; a checkpoint fails only through expect")
    return passed(name)
