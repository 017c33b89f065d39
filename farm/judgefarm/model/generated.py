"""What `generate` stores of a task: one row of JSON."""

from typing import Annotated, Literal

from pydantic import Field

from judgefarm.model.record import IF_ANY, Record
from judgefarm.model.task import NAME_PATTERN

Name = Annotated[str, Field(pattern=NAME_PATTERN)]
Split = Literal["train", "test"]


class GeneratedRow(Record):
    format: Literal[1]
    id: Name
    app: Name
    origin: Annotated[Name | None, IF_ANY] = None
    """The task whose reference was broken, and whose judge is used. Without one, the app was."""
    split: Split
    title: str
    fails_at: tuple[str, ...]
    """For each fault, the check that it fails. Without an origin, these are the checkpoints."""
    faults: tuple[str, ...]
    """For each fault, the id of its place in the source. The place decides the split."""
    ticket: str
    seed: str
    """The faults, as a patch. The reference undoes it."""
