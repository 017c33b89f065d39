"""What `task.toml` holds, and a task as users see it."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from judgefarm.model.app import SetAside, SourcePath, Version
from judgefarm.model.record import Record
from judgefarm.model.regression import Opens

NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,199}$"
BUILT_IN = ("applies", "builds")
REPORT = "REPORT.md"


class Viewport(Record):
    width: PositiveInt = 1280
    height: PositiveInt = 800


class Upstream(Record):
    """Where a task on a real project comes from."""

    project: str
    licence: str
    pull_request: str
    before: Version
    """The release without the fix, whose source the agent gets."""
    after: Version
    fix: tuple[SourcePath, ...] = Field(min_length=1)
    """The files that the reference takes from the release `after`."""
    lines: dict[SourcePath, tuple[tuple[PositiveInt, PositiveInt], ...]] = {}
    """For a file that has other changes too, the first and last lines of each part of the fix."""

    @model_validator(mode="after")
    def _lines_are_of_the_fix(self) -> Self:
        if unknown := self.lines.keys() - set(self.fix):
            raise ValueError(f"`lines` names {min(unknown)}, which is not in `fix`")
        return self


class VariantTable(Record):
    on: Literal["seed", "reference"] = "seed"
    expect: Literal["pass", "fail"]
    at: str | None = None
    from_ticket: bool = False
    mended: Literal["solution", "ticket", "judge"] | None = None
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
    specs: tuple[str, ...] = ()
    """The Playwright tests that are checkpoints: by folder, file or name."""
    opens: Opens = Opens()
    upstream: Upstream | None = None
    variants: dict[Annotated[str, Field(pattern=NAME_PATTERN)], VariantTable] = {}
    set_aside: tuple[SetAside, ...] = ()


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
    regression_checks: tuple[str, ...] = ()
    variants: tuple[Variant, ...]
    upstream: Upstream | None = None
