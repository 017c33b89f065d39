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
    """The task and model, or else the task, name and labels."""
    candidate: Hashable
    number: int | None
    """The sample's place in its series, if it came from a file of predictions."""

    @classmethod
    def of_summary(cls, summary: CaseSummary) -> "Sample":
        return cls._of(summary.task, summary.name, summary.labels, summary.candidate)

    @classmethod
    def of_case(cls, case: Case) -> "Sample":
        return cls._of(case.task, case.name, case.labels, case.candidate_id)

    @classmethod
    def _of(cls, task: str, name: str, labels: Mapping[str, str], candidate: Hashable) -> "Sample":
        if "sample" in labels:
            return cls((task, labels.get("model")), candidate, int(labels["sample"]))
        return cls((task, name, candidate, *sorted(labels.items())), candidate, None)

    @property
    def identity(self) -> Hashable:
        """The part of a sample that stays the same in a rejudge, or if its file is reordered."""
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
    for file in (file for of_series in files.values() for file in of_series):
        seen = Counter[Hashable]()
        for sample in file.values():
            seen[sample.identity] += 1
            if seen[sample.identity] > len(distinct[sample.identity]):
                distinct[sample.identity].append(sample)
    return dict(distinct)


def distinct_bad_rows(store: Store, batches: Sequence[StoredBatch]) -> list[BadRow]:
    """Returns the batches' bad rows. A batch's are dropped if a later batch has all its samples."""
    bad = [bad_rows_of(store, batch.batch) for batch in batches]
    standing: list[tuple[set[Hashable], list[BadRow]]] = []
    for batch, new_rows in zip(batches, bad, strict=True):
        if new_rows or standing:
            samples = {Sample.of_summary(each).identity for each in case_summaries(store, batch)}
            standing = [(earlier, rows) for earlier, rows in standing if not earlier <= samples]
            standing += [(samples, new_rows)] if new_rows else []
    distinct: dict[Hashable, BadRow] = {}
    for _, rows in standing:
        seen = Counter[str]()
        for row in rows:
            seen[row.digest] += 1
            distinct[row.digest, row.models, seen[row.digest]] = row
    return list(distinct.values())
