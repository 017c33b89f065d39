"""The record of one run of the timed course."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from judgefarm.model.record import Record

Cost = Annotated[float, Field(ge=0, le=10**6, allow_inf_nan=False)]


class Split(Record):
    event: str
    passed: bool
    seconds: float
    """The time since the previous event, or since Start."""


class CourseEntry(Record):
    id: str
    name: str
    synthetic: bool
    seed: int
    events: int
    """The number of events that were passed."""
    seconds: float | None
    """The time from Start to Finish, if the run finished."""
    splits: tuple[Split, ...]
    cost: Cost | None = None
    """The cost in US dollars, as the entrant reports it."""
    started_at: datetime
    setup: dict[str, str] = {}
    """The driver's setup, if `trial course` entered one."""
