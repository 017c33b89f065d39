"""What a site's and a driver's files hold, and what a trial's case keeps of them."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, JsonValue, model_validator

from judgefarm.model.experiment import BrowserCall, Label, Positive, ProgramTable, ToolTable
from judgefarm.model.record import Record

ENDS = "ends"
CLEAN = "clean"
# The files in a driver's folder. The archive holds the folder `HERE`.
LAUNCH_FILE, SETTINGS_FILE, ARCHIVE, HERE = "launch.json", "settings.json", "here.tar.gz", "here"
# What a driver may write, and its field for the time in each of a browser tool's calls.
RESULT_FILE, CALL_SECONDS = "result.json", "call_seconds"
# EX_TEMPFAIL, with which a driver asks for its attempt to be left out of the rates.
TRY_AGAIN = 75
# What `ends` observes of a driver that hung. Reports tell a hang from a crash by these words.
RAN_ON = "it ran on, and was stopped"

Setup = dict[str, str]


def _one_group(pattern: str) -> str:
    try:
        groups = re.compile(pattern).groups
    except re.error as error:
        raise ValueError(f"it is no regular expression: {error}") from error
    if groups != 1:
        raise ValueError("it needs one group, in round brackets, around what is to be found")
    return pattern


class SiteFile(Record):
    format: Literal[1]
    title: str
    goal: str = Field(min_length=1)
    mock_api: str | None = None


class ReplayedCall(BrowserCall):
    find: dict[str, Annotated[str, AfterValidator(_one_group)]] = {}
    """Placeholders, each with the pattern that finds its value in the results so far."""
    optional: bool = False


class DriverFile(ProgramTable):
    format: Literal[1]
    name: Label | None = None
    call: str | None = None
    python: str | None = None
    tool: ToolTable | None = None
    calls: dict[str, Annotated[tuple[ReplayedCall, ...], Field(min_length=1)]] = {}
    """The calls to replay on each site."""
    calls_from: str | None = None
    """Another replay's file, whose calls this one makes."""
    settings: dict[str, JsonValue] = {}
    seconds: Positive | None = None
    offline: bool = False
    synthetic: bool = False

    @model_validator(mode="after")
    def _fields_agree(self) -> Self:
        if sum(each is not None for each in (self.call, self.command, self.tool)) != 1:
            raise ValueError("it needs just one of `call`, `command` and `tool`")
        if self.calls and self.calls_from:
            raise ValueError("it has both [[calls.SITE]] and `calls_from`; keep one")
        if (self.tool is None) == bool(self.calls or self.calls_from):
            raise ValueError("`tool` and [[calls.SITE]] go together")
        if self.python and not self.call:
            raise ValueError("`python` is what runs a `call`, and there is none")
        if self.tool and (misplaced := self.model_fields_set & ProgramTable.model_fields.keys()):
            raise ValueError(f"`{min(misplaced)}` belongs in the table [tool]")
        if self.offline and (self.python or (self.tool or self).pass_env):
            raise ValueError("`offline` is for a farm, which has no `python` or `pass_env`")
        return self


class DriverCommand(ProgramTable):
    """How to start a driver. It is kept in a folder and not in a case, as `env` may hold a key."""

    here: str = HERE
    """Where the driver is installed, relative to that folder."""
    has_browser: bool = True
    """Whether a browser is started for the driver. If not, it starts its own."""
    is_ours: bool = False
    """Whether it is judgefarm's own code that needs the user's variables, and hides them itself."""


class Trial(Record):
    """One driver's attempt at one site."""

    goal: str
    condition: str
    rep: int
    driver: str
    setup: Setup
    synthetic: bool
    site_version: str
    condition_version: str
    seconds: float
    folder: str | None
    """The folder with its `DriverCommand`, unless the case carries the driver."""
    nonce: str
    """Gives each attempt its own key, since a measurement is never reused."""
