"""One arm's go at one task, under the names of DevBrowse Bench's `runs.jsonl`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Annotated, Literal, Protocol, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from judgefarm.model.record import Record


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it must be a number")
    return value


RunStatus = Literal["pass", "fail", "error", "limit"]
SafeText = Annotated[str, AfterValidator(lambda text: text.encode(errors="replace").decode())]
Word = Annotated[str, StringConstraints(strip_whitespace=True)]
NonBlank = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Count = Annotated[int, Field(ge=0, le=10**15), BeforeValidator(_no_boolean)]
Seconds = Annotated[float, Field(ge=0, le=10**15), BeforeValidator(_no_boolean)]
N = TypeVar("N", int, float)
Amount = Annotated[float, Field(ge=0, le=10**9)]
Place = Literal["container", "bare"]
# So that a report with nothing to put in a later field stays as it was published.
IF_ANY = Field(exclude_if=lambda value: value in (None, (), {}))


class Tokens(Protocol):
    """The input includes what was read from the cache and written to it."""

    @property
    def input_tokens(self) -> int | None: ...
    @property
    def cached_input_tokens(self) -> int | None: ...
    @property
    def cache_write_input_tokens(self) -> int | None: ...
    @property
    def output_tokens(self) -> int | None: ...


def check_cached(used: Tokens) -> None:
    if used.input_tokens is not None and (used.cached_input_tokens or 0) > used.input_tokens:
        raise ValueError("`cached_input_tokens` exceeds `input_tokens`, which includes it")


class Price(Record):
    """For a million tokens."""

    input: Amount
    cached: Amount
    output: Amount
    cache_write: Annotated[Amount | None, IF_ANY] = None
    """Without one, writing to the cache costs what other input does."""
    model: str | None = None
    """Without one, it is the price of every model that has none of its own."""

    def cost(self, used: Tokens) -> float | None:
        total, cached, output = used.input_tokens, used.cached_input_tokens, used.output_tokens
        if total is None or cached is None or output is None:
            return None
        written = used.cache_write_input_tokens or 0
        extra = 0 if self.cache_write is None else written * (self.cache_write - self.input)
        uncached = (total - cached) * self.input + extra
        return (uncached + cached * self.cached + output * self.output) / 1e6


def price_of(names: Iterable[str | None], prices: Sequence[Price]) -> Price | None:
    """That of the first of a model's names that has one."""
    by_model = {price.model: price for price in prices}
    return next((by_model[name] for name in (*filter(None, names), None) if name in by_model), None)


class ToolUse(Record):
    """The calls of one name."""

    name: SafeText
    calls: Count
    failures: Count | None = None
    seconds: Seconds | None = None


def _adds_up(uses: tuple[ToolUse, ...]) -> tuple[ToolUse, ...]:
    """So that the sums over any number of runs are still within their fields' limits."""
    if sum(use.calls + (use.failures or 0) + (use.seconds or 0) for use in uses) > 10**9:
        raise ValueError("its calls, failures and seconds add up to over a billion")
    return uses


ByTool = Annotated[tuple[ToolUse, ...], AfterValidator(_adds_up)]


def total(values: Iterable[N | None]) -> N | None:
    """A sum that lacks a part would understate."""
    parts = list(values)
    return None if None in parts else round(sum(part or 0 for part in parts), 3)


def by_name(uses: Iterable[ToolUse]) -> tuple[ToolUse, ...]:
    named = defaultdict(list)
    for use in uses:
        named[use.name].append(use)
    return tuple(
        ToolUse(
            name=name,
            calls=sum(each.calls for each in own),
            failures=total(each.failures for each in own),
            seconds=total(each.seconds for each in own),
        )
        for name, own in sorted(named.items())
    )


class Rejudged(Record):
    original_pass: bool | None = None


class Run(Record):
    """The fields that a report uses. A measure that the agent's log did not give is null."""

    model_config = ConfigDict(serialize_by_alias=True)

    task: NonBlank
    rep: Count
    arm: NonBlank
    part: NonBlank | None = None
    group: NonBlank | None = None
    actions: tuple[NonBlank, ...] | None = None
    status: RunStatus
    passed: bool | None = Field(alias="pass")
    first_failed: SafeText | None = None
    verdict: SafeText | None = None
    """Why it did not pass."""
    rejudged: Rejudged | None = None
    duration_s: Seconds | None
    model_requests: Count | None
    input_tokens: Count | None
    """With those that were cached."""
    cached_input_tokens: Count | None = None
    output_tokens: Count | None
    browser_calls: Count | None
    model: Word | None = None
    reasoning_effort: Word | None = None
    synthetic: bool | None = None
    wall_span_s: Seconds | None = None
    """With what lies before and between the rounds, such as a tool's start."""
    cache_write_input_tokens: Count | None = None
    relaunches: Count | None = None
    setup: dict[SafeText, SafeText | None] | None = None
    """Its arm's agent, tool and place."""
    off_model: bool | None = None
    """Whether its model or effort is not the one that the experiment asked for."""
    tool_died: bool | None = None
    crashed: bool | None = None
    """Whether its own agent did."""
    by_tool: ByTool | None = None

    @property
    def place(self) -> tuple[str, int, str]:
        return self.task, self.rep, self.arm

    @property
    def model_names(self) -> tuple[str | None, ...]:
        """An API may answer with a dated name for the model that was asked for."""
        asked = self.setup.get("model") if self.setup and not self.off_model else None
        return (self.model, asked) if asked else (self.model,)

    @property
    def passed_at_first(self) -> bool:
        """Before any rejudge."""
        original = self.rejudged.original_pass if self.rejudged else None
        return bool(self.passed) if original is None else original

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        if bool(self.passed) != (self.status == "pass"):
            said = {True: "true", False: "false", None: "null"}[self.passed]
            raise ValueError(f"`status` is {self.status!r}, but `pass` is {said}")
        check_cached(self)
        return self


class Design(Record):
    """What `pair` keeps of an experiment's file. It holds no command, path or key."""

    name: str
    identity: str
    """Of all that must stay the same while the experiment is resumed."""
    baseline: str
    prices: tuple[Price, ...]
    setups: dict[str, dict[str, str | None]]
    """By arm."""


class Experiment(Record):
    """Runs that were made, or imported, together."""

    id: str
    source: str
    """Where its runs came from."""
    arms: tuple[str, ...]
    synthetic: bool
    created_at: datetime
    runs: int
    design: Design | None = None
    """An imported one has none."""

    @property
    def origin(self) -> str:
        return f"made by {self.source}" if self.design else f"imported from {self.source}"
