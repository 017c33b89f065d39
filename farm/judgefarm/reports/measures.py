"""The metrics by which runs are compared."""

from collections.abc import Iterable, Sequence

from judgefarm.model.run import Price, Run, price_of

# The five metrics that DevBrowse Bench reports.
MAIN = {
    "duration_s": "Time",
    "model_requests": "Requests",
    "input_tokens": "Input tokens",
    "output_tokens": "Output tokens",
    "browser_calls": "Browser calls",
}
COST = "cost"
PASS_RATE = "pass_rate"
WALL = "wall_span_s"
UNCACHED = "uncached_input_tokens"
TITLES = MAIN | {UNCACHED: "Uncached input", WALL: "Wall time", COST: "Cost"}


def metrics_for(runs: Iterable[Run], prices: Sequence[Price]) -> list[str]:
    is_known = {COST: bool(prices), WALL: any(run.wall_span_s is not None for run in runs)}
    return [name for name in TITLES if is_known.get(name, True)]


def measures(run: Run, metrics: Sequence[str], prices: Sequence[Price]) -> list[float | None]:
    cached, total = run.cached_input_tokens, run.input_tokens
    price = price_of(run.model_names, prices) if prices else None
    derived = {
        UNCACHED: None if cached is None or total is None else total - cached,
        COST: price.cost(run) if price else None,
    }
    return [derived[name] if name in derived else getattr(run, name) for name in metrics]
