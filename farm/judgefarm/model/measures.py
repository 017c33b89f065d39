"""What is measured of a run."""

from judgefarm.model.record import Record
from judgefarm.model.run import Count, RunCounts, RunPart, Seconds


class Turn(Record):
    """The measures of one round."""

    duration_s: Seconds
    model_requests: Count | None = None
    input_tokens: Count | None = None
    output_tokens: Count | None = None


class Measures(RunCounts):
    duration_s: Seconds | None = None
    turns: tuple[Turn, ...] = ()
    browser_span_s: Seconds | None = None
    retries: Count | None = None
    retry_wait_s: Seconds | None = None
    """What the provider's failed requests cost, which is no part of `duration_s`."""
    call_breakdown: tuple[RunPart, ...] | None = None
