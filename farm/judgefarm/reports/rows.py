"""Groups and hashes a report's rows."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from judgefarm.model.record import Record, canonical, digest_of

K = TypeVar("K")
T = TypeVar("T")


def group_by(rows: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def digest_of_rows(rows: Iterable[Record]) -> str:
    """Returns a hash that ignores order, and ignores nulls so that a release can add fields."""
    lines = sorted(canonical(row.model_dump(mode="json", exclude_none=True)) for row in rows)
    return digest_of(b"\n".join(lines))
