"""The base class and field types of request bodies."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, StringConstraints
from pydantic.alias_generators import to_camel

from .state import Row

Priority = Literal["low", "medium", "high"]
Column = Literal["now", "next", "later"]
Status = Literal["todo", "in_progress", "done"]
Role = Literal["admin", "member", "viewer"]
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
Email = Annotated[
    str,
    StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^[^@\s]+@[^@\s]+\.[^@\s]+$"),
]


class Body(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

    def sent(self) -> Row:
        """The fields that the client sent, keyed as in the JSON. Defaults are left out."""
        return self.model_dump(mode="json", by_alias=True, include=self.model_fields_set)
