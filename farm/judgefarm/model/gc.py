"""What `gc` is asked to remove from a store, and what it then removed."""

from pydantic import Field

from judgefarm.model.record import Record

DAY_S = 24 * 3600


class GcRequest(Record):
    days: float | None = Field(ge=0)
    """Evidence of this age goes."""
    max_bytes: int | None = Field(ge=0)
    dry_run: bool


class GcResult(Record):
    evidence: int
    """The number of attempts and runs whose evidence went."""
    evidence_bytes: int
    batches: tuple[str, ...] = ()
    """Oldest first."""
    size: int | None = None
    """The store's bytes afterwards, if it was given a limit."""
