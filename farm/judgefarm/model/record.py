"""The base of every record, and how records are hashed."""

import hashlib
import json

from pydantic import BaseModel, ConfigDict, Field


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def canonical(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":")).encode()


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def digest_of_record(record: Record) -> str:
    return digest_of(canonical(record.model_dump(mode="json")))


# So that a record with nothing to put in a later field keeps its JSON, and so its hash.
IF_ANY = Field(exclude_if=lambda value: value in (None, (), {}))
