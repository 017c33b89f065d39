"""What is measured of a run."""

from judgefarm.model.record import Record
from judgefarm.model.run import ByTool, Count, Seconds, Word


class Turn(Record):
    """A round."""

    duration_s: Seconds
    model_requests: Count | None = None
    input_tokens: Count | None = None
    output_tokens: Count | None = None


class RunCounts(Record):
    """What a log does not give is null."""

    model_requests: Count | None = None
    input_tokens: Count | None = None
    cached_input_tokens: Count | None = None
    cache_write_input_tokens: Count | None = None
    output_tokens: Count | None = None
    reasoning_output_tokens: Count | None = None
    tool_calls: Count | None = None
    browser_calls: Count | None = None
    browser_turns: Count | None = None
    browser_tool_wall_s: Seconds | None = None
    max_context_tokens: Count | None = None
    model: Word | None = None
    reasoning_effort: Word | None = None
    by_tool: ByTool | None = None


class Measures(RunCounts):
    duration_s: Seconds | None = None
    turns: tuple[Turn, ...] = ()
    browser_span_s: Seconds | None = None
