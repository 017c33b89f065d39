"""Formats a report's numbers, intervals and labels."""

from judgefarm.model.reports.batches import Rate
from judgefarm.model.reports.pairs import Estimate

NOTHING = "n/a"


def labelled(name: str, synthetic: bool) -> str:
    return f"{name} (synthetic)" if synthetic else name


def percent(share: float | None, digits: int = 1) -> str:
    return NOTHING if share is None else f"{share:.{digits}%}"


def signed(change: float | None, digits: int = 1, unit: str = "%") -> str:
    return NOTHING if change is None else f"{change * 100:+z.{digits}f}{unit}"


def amount(value: float | None) -> str:
    if value is None:
        return NOTHING
    if value == int(value) or value >= 1000:
        return f"{value:,.0f}"
    return f"{value:.2f}" if value >= 1 else rounded(value)


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def ends(estimate: Estimate, digits: int = 1) -> str:
    if estimate.no_interval:
        return f"no interval: {estimate.no_interval}"
    return f"{signed(estimate.low, digits, '')} to {signed(estimate.high, digits, '')}"


def rate_ends(rate: Rate) -> str:
    if rate.low is None or rate.high is None:
        return "no interval: one task" if rate.tasks else "no interval: no task"
    return f"{rate.low * 100:.1f} to {rate.high * 100:.1f}"
