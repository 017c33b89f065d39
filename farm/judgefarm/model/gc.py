"""Records of what `gc` is asked to remove from a store, and of what it removed."""

from pydantic import Field

from judgefarm.model.record import Record

DAY_S = 24 * 3600


class GcRequest(Record):
    days: float | None = Field(ge=0)
    """The age from which evidence is removed."""
    max_bytes: int | None = Field(ge=0)
    dry_run: bool


class GcResult(Record):
    evidence: int
    """The number of attempts and runs whose evidence was removed."""
    evidence_bytes: int
    batches: tuple[str, ...] = ()
    """The batches that were removed, oldest first."""
    size: int | None = None
    """The store's size in bytes afterwards, if a limit was given."""
