"""What the documents on predictions and on variants share: linked counts, and verdicts' origins."""

from collections import Counter
from collections.abc import Iterator, Sequence

from judgefarm.model.reports.batches import CaseRow
from judgefarm.model.words import count
from judgefarm.reports.rendering.document import Cell, Section, Table

MOST_NAMED = 10


def counted(number: int, text: str = "", /, **filters: str) -> Cell:
    """Returns a count, with the filters that select what it counts."""
    return Cell(text or str(number), where=filters if number else None)


def case_cell(text: str, row: CaseRow) -> Cell:
    if not (at := row.stored_at):
        return Cell(text)
    return Cell(
        text, where={"batch": at.batch, "case": str(at.position), "attempt": at.attempt or ""}
    )


def borrowing_warnings(rows: Sequence[CaseRow]) -> Iterator[str]:
    if borrowed := Counter(row.from_batch for row in rows if row.from_batch):
        yield (
            f"This batch has no verdict of its own on {count(borrowed.total(), 'case')}, since it "
            "is still running, was interrupted or met an error. The figures use the verdicts that "
            f"other batches gave on the same inputs: {list_names(sorted(borrowed))}."
        )


def other_batches(rows: Sequence[CaseRow]) -> Section | None:
    borrowed = Counter(row.from_batch for row in rows if row.from_batch)
    reused = Counter(filter(None, (row.stored_at and row.stored_at.reused_from for row in rows)))
    if not (made := borrowed + reused):
        return None
    note = (
        f"Other batches made {made.total():,} of the {count(len(rows), 'verdict')}, on the same "
        "candidates and with the same judges."
    )
    cells = [(batch, counted(n, made_in=batch)) for batch, n in made.most_common(MOST_NAMED)]
    return Section("Verdicts from other batches", [note, Table(("Batch", "Verdicts"), cells)])


def list_names(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more
