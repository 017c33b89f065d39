"""A run of one arm on one task, with its fields named as in DevBrowse Bench's `runs.jsonl`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Annotated, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from judgefarm.model.record import IF_ANY, Record, canonical, digest_of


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
PartKind = Literal["prompts", "model", "call"]
ExperimentEnding = Literal["finished", "stopped"]

# A rule of thumb: above this share, a run often has to wait for a core.
MOST_CPU_BUSY = 0.7


def check_cached(used: "Run | RunCounts") -> None:
    if used.input_tokens is not None and (used.cached_input_tokens or 0) > used.input_tokens:
        raise ValueError("`cached_input_tokens` exceeds `input_tokens`, which includes it")


class Price(Record):
    """A model's prices for a million tokens."""

    input: Amount
    cached: Amount
    output: Amount
    cache_write: Annotated[Amount | None, IF_ANY] = None
    """The price of writing to the cache. By default, that of other input."""
    model: str | None = None
    """The model's name. Without one, the prices apply to every model that has none of its own."""

    def cost(self, used: "Run | RunCounts") -> float | None:
        total, cached, output = used.input_tokens, used.cached_input_tokens, used.output_tokens
        if total is None or cached is None or output is None:
            return None
        written = used.cache_write_input_tokens or 0
        extra = 0 if self.cache_write is None else written * (self.cache_write - self.input)
        uncached = (total - cached) * self.input + extra
        return (uncached + cached * self.cached + output * self.output) / 1e6


def price_of(names: Iterable[str | None], prices: Sequence[Price]) -> Price | None:
    """Returns the price for the first of a model's names that has one, or else the default."""
    by_model = {price.model: price for price in prices}
    return next((by_model[name] for name in (*filter(None, names), None) if name in by_model), None)


class ToolUse(Record):
    """The totals for all calls of one tool."""

    name: SafeText
    calls: Count
    failures: Count | None = None
    seconds: Seconds | None = None


def _within_limits(uses: tuple[ToolUse, ...]) -> tuple[ToolUse, ...]:
    """Bounds one run's totals, so that sums over many runs stay within their fields' limits."""
    if sum(use.calls + (use.failures or 0) + (use.seconds or 0) for use in uses) > 10**9:
        raise ValueError("its calls, failures and seconds add up to over a billion")
    return uses


ByTool = Annotated[tuple[ToolUse, ...], AfterValidator(_within_limits)]


def total(values: Iterable[N | None]) -> N | None:
    """Returns the sum, or None if a part is missing, since the sum would then understate."""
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


class RunPart(Record):
    """What a run's time and input tokens went to: the prompts, the model, or one tool's calls."""

    kind: PartKind
    tool: SafeText | None = None
    purpose: SafeText | None = None
    """What the tool is for. Rows hold it, so that a report verifies after we learn more names."""
    count: Count
    """The number of calls, or of model requests."""
    seconds: Seconds | None
    input_tokens: Count | None
    """Its tokens, counted once for every request that held them."""
    estimated: bool = False
    """Whether `input_tokens` rests on more than the provider's usage."""

    @model_validator(mode="after")
    def _names_its_tool(self) -> Self:
        if (self.kind == "call") != bool(self.tool):
            raise ValueError("a part has a `tool` if, and only if, its `kind` is 'call'")
        return self


class RunCounts(Record):
    """The counts that an agent logs or reports. One that it does not give is null."""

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


class Rejudged(Record):
    original_pass: bool | None = None


class Run(Record):
    """A run as reports read it. A measure that the agent's log did not give is null."""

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
    """Includes cache reads and writes."""
    cached_input_tokens: Count | None = None
    output_tokens: Count | None
    browser_calls: Count | None
    model: Word | None = None
    reasoning_effort: Word | None = None
    synthetic: bool | None = None
    wall_span_s: Seconds | None = None
    """Includes the time before and between the rounds, such as a tool's start."""
    cache_write_input_tokens: Count | None = None
    relaunches: Count | None = None
    setup: dict[SafeText, SafeText | None] | None = None
    """Its arm's agent, tool and place."""
    off_model: bool | None = None
    """Whether its model or effort is not the one that the experiment asked for."""
    tool_died: bool | None = None
    crashed: bool | None = None
    """Whether its agent crashed."""
    by_tool: ByTool | None = None
    cpu_busy: Annotated[Annotated[float, Field(ge=0, le=1)] | None, IF_ANY] = None
    """The share of the machine's CPU time that was in use while it ran."""
    call_breakdown: Annotated[tuple[RunPart, ...] | None, IF_ANY] = None
    unpaired: Annotated[bool | None, IF_ANY] = None
    """Whether it was made by itself, and not at the same time as the other arms' runs."""

    @property
    def place(self) -> tuple[str, int, str]:
        return self.task, self.rep, self.arm

    @property
    def busy(self) -> bool:
        """Whether the machine was too busy for its time to be trusted."""
        return (self.cpu_busy or 0) > MOST_CPU_BUSY

    @property
    def model_names(self) -> tuple[str | None, ...]:
        """The model as logged, and then as requested, since an API may log a dated name."""
        asked = self.setup.get("model") if self.setup and not self.off_model else None
        return (self.model, asked) if asked else (self.model,)

    @property
    def passed_at_first(self) -> bool:
        """Whether the run passed before any rejudging."""
        original = self.rejudged.original_pass if self.rejudged else None
        return bool(self.passed) if original is None else original

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if bool(self.passed) != (self.status == "pass"):
            value = {True: "true", False: "false", None: "null"}[self.passed]
            raise ValueError(f"`status` is {self.status!r}, but `pass` is {value}")
        check_cached(self)
        return self


class Design(Record):
    """What is stored of an experiment's file. It holds no command, path or key."""

    name: str
    identity: str
    """The hash of all that must stay the same for the experiment to be resumed."""
    baseline: str
    prices: tuple[Price, ...]
    setups: dict[str, dict[str, str | None]]
    """Each arm's setup, by its name."""
    command: Literal["pair", "run"] = "pair"
    """`run` makes each run by itself, and `pair` those of all arms at the same time."""
    tasks: tuple[str, ...] = ()
    """The tasks that its latest command was to run."""
    sharded: Annotated[int | None, IF_ANY] = None
    """If it is made in shards: the number of pairs, or of unpaired runs, in all of them."""

    @property
    def shards_id(self) -> str:
        """The experiment's id on every machine that makes a shard of it, with the same builds."""
        return f"{self.name}-shards-{digest_of(canonical([self.identity, self.setups]))[:8]}"


class Experiment(Record):
    """Runs that were made, or imported, together."""

    id: str
    source: str
    """Where its runs came from."""
    arms: tuple[str, ...]
    synthetic: bool
    created_at: datetime
    runs: int
    is_paired: bool = True
    design: Design | None = None
    """None for an imported experiment."""
    ending: ExperimentEnding | None = "finished"
    """How its latest command ended. None while that runs, and for good if it was interrupted."""

    @property
    def origin(self) -> str:
        return f"made by {self.source}" if self.design else f"imported from {self.source}"
