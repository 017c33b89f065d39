"""Tells which of the candidates that several batches hold are distinct samples.

Equal candidates are several samples within one file, and the same sample in several files. A file
may have come as several batches, its shards, and may have been judged again in another order.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from judgefarm.model.batch import BadRow, StoredBatch
from judgefarm.model.case import Case
from judgefarm.store.batches import bad_rows_of
from judgefarm.store.cases import CaseSummary, case_summaries
from judgefarm.store.store import Store

# A batch is matched against this many of the latest files. All would take quadratic time.
MOST_FILES_MATCHED = 16


class Sample(NamedTuple):
    series: Hashable
    """Its task and model, or else its task, name and labels."""
    candidate: Hashable
    number: int | None
    """Its place in its series, if it came from a file of predictions."""

    @classmethod
    def of_summary(cls, summary: CaseSummary) -> "Sample":
        return cls._of(summary.task, summary.name, summary.labels, summary.candidate)

    @classmethod
    def of_case(cls, case: Case) -> "Sample":
        return cls._of(case.task, case.name, case.labels, case.candidate)

    @classmethod
    def _of(cls, task: str, name: str, labels: Mapping[str, str], candidate: Hashable) -> "Sample":
        if "sample" in labels:
            return cls((task, labels.get("model")), candidate, int(labels["sample"]))
        return cls((task, name, candidate, *sorted(labels.items())), candidate, None)

    @property
    def identity(self) -> Hashable:
        """What a rejudge keeps, and the same file in any order."""
        return self.series, self.candidate


def distinct_samples(batches: Iterable[Iterable[Sample]]) -> dict[Hashable, list[Sample]]:
    """Returns for each identity as many copies as any one file has."""
    files: dict[Hashable, list[dict[int, Sample]]] = defaultdict(list)
    for batch in batches:
        parts: dict[Hashable, dict[int, Sample]] = defaultdict(dict)
        for sample in batch:
            part = parts[sample.series]
            part[sample.number or len(part)] = sample
        for series, part in parts.items():
            for file in files[series][-MOST_FILES_MATCHED:]:
                if all(file.get(place, sample) == sample for place, sample in part.items()):
                    file.update(part)
                    break
            else:
                files[series].append(part)
    distinct: dict[Hashable, list[Sample]] = defaultdict(list)
    for file in (file for own in files.values() for file in own):
        seen = Counter[Hashable]()
        for sample in file.values():
            seen[sample.identity] += 1
            if seen[sample.identity] > len(distinct[sample.identity]):
                distinct[sample.identity].append(sample)
    return dict(distinct)


def distinct_bad_rows(store: Store, batches: Sequence[StoredBatch]) -> list[BadRow]:
    """A batch's bad rows stand until it is replaced, by a batch with all its predictions."""
    bad = [bad_rows_of(store, batch.batch) for batch in batches]
    standing: list[tuple[set[Hashable], list[BadRow]]] = []
    for batch, own in zip(batches, bad, strict=True):
        if own or standing:
            held = {Sample.of_summary(summary).identity for summary in case_summaries(store, batch)}
            standing = [(theirs, rows) for theirs, rows in standing if not theirs <= held]
            standing += [(held, own)] if own else []
    distinct: dict[Hashable, BadRow] = {}
    for _, rows in standing:
        seen = Counter[str]()
        for row in rows:
            seen[row.digest] += 1
            distinct[row.digest, row.models, seen[row.digest]] = row
    return list(distinct.values())
