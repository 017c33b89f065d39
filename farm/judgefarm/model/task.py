"""What `app.toml` and `task.toml` hold, and a task as users see it."""

from pathlib import PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from judgefarm.model.record import Record

NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]*$"
BUILT_IN = ("applies", "builds")
REPORT = "REPORT.md"


def _inside(path: str) -> str:
    clean = PurePosixPath(path)
    if clean.is_absolute() or ".." in clean.parts:
        raise ValueError("it must be a path inside the app's source")
    return str(clean)


SourcePath = Annotated[str, AfterValidator(_inside)]


class Viewport(Record):
    width: PositiveInt = 1280
    height: PositiveInt = 800


class Limits(Record):
    """What a page may use before it fails, and how long a case may take before it is an error."""

    cpu_seconds: float = Field(default=15, gt=0)
    memory_mb: PositiveInt = 1024
    deadline_seconds: float = Field(default=300, gt=0)


class AppFile(Record):
    format: Literal[1]
    source: str
    builder: Literal["vite"]
    mock_api: str | None = None
    editable: tuple[SourcePath, ...] = Field(min_length=1)
    limits: Limits = Limits()


class VariantTable(Record):
    on: Literal["seed", "reference"] = "seed"
    expect: Literal["pass", "fail"]
    at: str | None = None
    from_ticket: bool = False
    mended: Literal["ticket", "judge"] | None = None
    """What had to change because this variant failed when it was first judged."""
    why: str

    @model_validator(mode="after")
    def _at_goes_with_fail(self) -> Self:
        if self.expect == "fail" and self.at is None:
            raise ValueError("a wrong variant needs `at`, the checkpoint that must catch it")
        if self.expect == "pass" and self.at is not None:
            raise ValueError("a correct variant fails nowhere; remove `at`")
        if self.mended and not self.from_ticket:
            raise ValueError("`mended` is for a variant with `from_ticket = true`")
        return self


class TaskFile(Record):
    format: Literal[1]
    title: str
    app: str
    kind: Literal["feature", "bug", "qa"]
    part: str = "custom"
    group: str = "custom"
    actions: tuple[str, ...] = ()
    runs_per_side: PositiveInt = 3
    agent_scenario: str = "default"
    judge_scenario: str = "default"
    judge_viewport: Viewport = Viewport()
    seed_fails_at: str
    variants: dict[Annotated[str, Field(pattern=NAME_PATTERN)], VariantTable] = {}


class Variant(Record):
    """A solution that tests a judge: it must pass, or fail at the checkpoint `at`."""

    name: str
    expect: Literal["pass", "fail"]
    at: str | None
    from_ticket: bool
    why: str


class Task(Record):
    """A task as `judgefarm tasks --json` lists it."""

    id: str
    title: str
    app: str
    part: str
    group: str
    kind: Literal["feature", "bug", "qa"]
    actions: tuple[str, ...]
    rounds: tuple[str, ...]
    prompts: tuple[str, ...]
    editable: tuple[str, ...]
    checkpoints: tuple[str, ...]
    variants: tuple[Variant, ...]
