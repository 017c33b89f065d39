"""The hash of a report's rows."""

from collections.abc import Iterable

from judgefarm.model.record import Record, canonical, digest_of


def digest_of_rows(rows: Iterable[Record]) -> str:
    """Whatever their order. Nulls are left out, so that a later release can add fields."""
    lines = sorted(canonical(row.model_dump(mode="json", exclude_none=True)) for row in rows)
    return digest_of(b"\n".join(lines))
