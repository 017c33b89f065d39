"""The report on runs that have no partner: each arm's pass rate, and what its runs used."""

from typing import Literal

from judgefarm.model.record import Record
from judgefarm.model.reports.base import BaseReport
from judgefarm.model.reports.batches import ModelResult
from judgefarm.model.run import Price, Run


class RateSettings(Record):
    arms: tuple[str, ...] = ()
    tasks: tuple[str, ...] = ()
    """With `arms`, what was planned. A task without a run counts as missing."""
    prices: tuple[Price, ...] = ()


class Mean(Record):
    """A mean over the runs that have the metric and did not end in an error."""

    mean: float
    runs: int


class ArmResult(ModelResult):
    limits: int
    """The runs that a limit stopped, which are among the failed ones."""
    metrics: dict[str, Mean]


class RateReport(BaseReport):
    kind: Literal["runs"] = "runs"
    settings: RateSettings
    synthetic: bool
    tasks: int
    arms: dict[str, ArmResult]
    rows: tuple[Run, ...]
