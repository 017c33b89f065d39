"""The timeline of a run. It holds names and numbers, and no prompt, argument or result."""

from typing import Literal

from judgefarm.model.record import Record
from judgefarm.model.run import Count, SafeText, Seconds


class TimelineStep(Record):
    """One model request or tool call."""

    kind: Literal["request", "call"]
    tool: SafeText | None = None
    round: Count
    subagent: Count = 0
    """The number of the sub-agent that made it, or 0 for the agent itself."""
    start_s: Seconds
    """When it began, on a clock that stands still between rounds, as `duration_s` does."""
    seconds: Seconds
    failed: bool = False
    unfinished: bool = False
    """Whether the call had no result when its round ended."""
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    added_tokens: Count | None = None
    """What the call's result added to the next request. None if no request followed."""
    estimated: bool = False
    """Whether `added_tokens` rests on the result's size, and not on the provider's usage alone."""


class Timeline(Record):
    seconds: Seconds
    steps: tuple[TimelineStep, ...]
