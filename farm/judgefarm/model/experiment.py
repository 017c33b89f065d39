"""What an experiment's file holds."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, model_validator

from judgefarm.model.record import Record
from judgefarm.model.run import Place, Price
from judgefarm.model.task import NAME_PATTERN


def fill_placeholders(template: Any, values: Mapping[str, str]) -> Any:
    """Replaces each known `{name}` in a JSON value's strings. Other braces stay."""
    if isinstance(template, dict):
        return {name: fill_placeholders(each, values) for name, each in template.items()}
    if isinstance(template, list):
        return [fill_placeholders(each, values) for each in template]
    if isinstance(template, str):
        return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), template)
    return template


def _one_or_many(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


def _web_address(text: str) -> str:
    parts = urlsplit(text.replace("{port}", "1"))
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("it must be an address that starts with http:// or https://")
    return text


def _label(text: str) -> str:
    if not re.fullmatch(NAME_PATTERN, text):
        raise ValueError("a name has only the letters a to z, digits, `.`, `_` and `-`")
    return text


Positive = Annotated[float, Field(gt=0, le=10**9)]
Argument = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Argv = Annotated[tuple[Argument, ...], Field(min_length=1)]
Variable = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Label = Annotated[str, Field(max_length=60), AfterValidator(_label)]


Address = Annotated[str, AfterValidator(_web_address)]


class BrowserCall(Record):
    """A call of a browser tool. An MCP server takes `arguments`, and a command `args`."""

    name: str
    arguments: dict[str, Any] = {}
    args: tuple[Argument, ...] = ()

    def filled(self, values: Mapping[str, str]) -> "BrowserCall":
        fields = self.model_dump(mode="json", include={"arguments", "args"})
        return BrowserCall(name=self.name, **fill_placeholders(fields, values))


class ProgramTable(Record):
    """How to install and start a program: an agent, a browser tool or a driver."""

    command: Argv | None = None
    args: tuple[Argument, ...] = ()
    package: str | None = None
    version: str | None = None
    files: Annotated[tuple[str, ...], BeforeValidator(_one_or_many)] = ()
    install: Argument | None = None
    env: dict[Variable, Argument] = {}
    pass_env: tuple[Variable, ...] = ()


class AgentTable(ProgramTable):
    cli: Literal["codex", "claude-code"] | None = None
    model: str | None = None
    effort: str | None = None
    base_url: Address | None = None
    key_env: Variable | None = None
    login: bool = False


class ToolTable(ProgramTable):
    preset: str | None = None
    title: str | None = None
    open: BrowserCall | None = None
    url: Address | None = None
    headers: dict[Annotated[str, Field(pattern=r"^[\w-]+$")], Argument] = {}
    skill: Argument | None = None
    """The skill's file or folder, which makes the tool a command and not an MCP server."""
    name: Label | None = None
    """What the agent calls such a command."""

    @property
    def is_outside(self) -> bool:
        """Whether the tool is a server that runs already, and so is in no sandbox."""
        return bool(self.url and not self.command)

    @model_validator(mode="before")
    @classmethod
    def _from_preset_name(cls, value: object) -> object:
        return {"preset": value} if isinstance(value, str) else value


class ArmTable(Record):
    tool: ToolTable | None = None
    """`run` takes an arm that names none for one without a tool."""
    agent: AgentTable = AgentTable()


class LimitsTable(Record):
    run_seconds: Positive = 1800
    run_spend: Positive | None = None
    total_spend: Positive | None = None
    relaunches: int = Field(default=2, ge=0, le=20)
    relaunch_wait_seconds: float = Field(default=60, ge=0, le=10**6)


class ExperimentFile(Record):
    format: Literal[1]
    name: Label | None = None
    tasks: tuple[str, ...] = ()
    suite: str | None = None
    repeats: PositiveInt | None = None
    baseline: str | None = None
    place: Place = "container"
    synthetic: bool = False
    agent: AgentTable = AgentTable()
    prices: Annotated[tuple[Price, ...], BeforeValidator(_one_or_many)] = ()
    limits: LimitsTable = LimitsTable()
    arms: dict[Label, ArmTable] = Field(default={"agent": ArmTable()}, min_length=1)

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if not self.tasks and self.suite is None:
            raise ValueError("it needs `tasks`, a list of ids, or `suite`")
        return self
