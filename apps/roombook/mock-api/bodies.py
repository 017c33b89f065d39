"""The request bodies that several routes share."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, PlainSerializer, StringConstraints
from pydantic.alias_generators import to_camel

from .state import Row, timestamp

Instant = Annotated[AwareDatetime, PlainSerializer(timestamp)]
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Notes = Annotated[str, StringConstraints(max_length=500)]
Scope = Literal["this", "following", "all"]


class Body(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

    def row(self, *without: str) -> Row:
        """Returns the fields that have a value, keyed as in the JSON."""
        return self.model_dump(mode="json", by_alias=True, exclude_none=True, exclude=set(without))


class Slot(Body):
    room_id: int
    start: Instant
    end: Instant


class NewBooking(Slot):
    title: Title
    attendee_ids: list[int] = []
    notes: Notes = ""
