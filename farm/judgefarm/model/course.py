"""What the course keeps of a run."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from judgefarm.model.record import Record

Cost = Annotated[float, Field(ge=0, le=10**6, allow_inf_nan=False)]


class Split(Record):
    event: str
    passed: bool
    seconds: float
    """Since the event before it, or since Start."""


class CourseEntry(Record):
    id: str
    name: str
    synthetic: bool
    seed: int
    events: int
    """How many were passed."""
    seconds: float | None
    """From Start to Finish, if it finished."""
    splits: tuple[Split, ...]
    cost: Cost | None = None
    """In US dollars, as the entrant reports it."""
    started_at: datetime
    setup: dict[str, str] = {}
    """Of a driver that `trial course` entered."""
