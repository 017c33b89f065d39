"""Reads a report's rows from stored batches: each candidate once, with its current verdict."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from judgefarm.candidates.predictions import UNNAMED
from judgefarm.model.batch import JUDGE, REJUDGE, StoredBatch
from judgefarm.model.reports.batches import CaseRow, PredictionRow, VariantRow
from judgefarm.store.batches import list_batches
from judgefarm.store.cases import CaseSummary, case_summaries
from judgefarm.store.samples import Sample, distinct_samples
from judgefarm.store.store import Store

SETTLED = ("pass", "fail")

R = TypeVar("R", bound=CaseRow)
Summaries = dict[Hashable, CaseSummary]
"""Cases by the identity of their samples."""


def variant_rows(store: Store, batches: Sequence[StoredBatch]) -> list[VariantRow]:
    """Returns a row for each variant. If several batches judged one, the latest counts."""
    latest: dict[tuple[str, str], CaseSummary] = {}
    for batch in batches:
        for summary in case_summaries(store, batch):
            if summary.status != "unjudged" or (summary.task, summary.name) not in latest:
                latest[summary.task, summary.name] = summary
    return [
        _make(VariantRow, summary, expected=expected["status"], expected_at=expected["at"])
        for summary in latest.values()
        if (expected := summary.expected)
    ]


def prediction_rows(store: Store, batches: Sequence[StoredBatch]) -> list[PredictionRow]:
    """Returns the predictions after the latest rejudge, with these batches' first verdicts."""
    first, latest, samples = _submitted(store, batches)
    _apply_rejudges(store, latest, list_batches(store, command=REJUDGE))
    return [
        _row(summary, sample, first[identity].status, first[identity].first_failed)
        for identity, summary in latest.items()
        for sample in samples[identity]
    ]


def rejudged_rows(
    store: Store, rejudge: StoredBatch
) -> tuple[list[PredictionRow], list[StoredBatch]]:
    """Returns the predictions before and after this rejudge, and the batches that submitted them.

    A rejudge takes only the candidates of tasks that changed. The rest of their batches is included
    too, or the pass rates would not be those that were published.
    """
    summaries = list(case_summaries(store, rejudge))
    ids = {summary.before["batch"] for summary in summaries if summary.before}
    origins = [each for each in list_batches(store, command=JUDGE) if each.batch in ids]
    _, latest, samples = _submitted(store, origins)
    rejudges = list_batches(store, command=REJUDGE)
    _apply_rejudges(store, latest, (b for b in rejudges if b.created_at < rejudge.created_at))
    rejudged, submitted = {}, set(latest)
    for summary in summaries:
        rejudged[identity := (sample := Sample.of_summary(summary)).identity] = summary
        # A farm's store has only the rejudge, if the predictions were first judged elsewhere.
        if identity not in submitted and "model" in summary.labels:
            latest[identity] = summary
            samples.setdefault(identity, []).append(sample)
    rows = []
    for identity, summary in latest.items():
        before: tuple[str, str | None] = summary.status, summary.first_failed
        if (new := rejudged.get(identity)) and new.before and new.status in SETTLED:
            summary, before = new, (new.before["status"], new.before["first_failed"])
        rows += [_row(summary, sample, *before) for sample in samples[identity]]
    return rows, origins


def _submitted(
    store: Store, batches: Iterable[StoredBatch]
) -> tuple[Summaries, Summaries, dict[Hashable, list[Sample]]]:
    """Returns each candidate's first and latest verdict, and the samples that it represents."""
    first: Summaries = {}
    latest: Summaries = {}
    samples: list[list[Sample]] = []
    for batch in batches:
        samples.append([])
        for summary in case_summaries(store, batch):
            samples[-1].append(sample := Sample.of_summary(summary))
            identity = sample.identity
            if identity not in first or first[identity].status not in SETTLED:
                first[identity] = latest[identity] = summary
            elif summary.status in SETTLED:
                latest[identity] = summary
    return first, latest, distinct_samples(samples)


def _apply_rejudges(store: Store, latest: Summaries, rejudges: Iterable[StoredBatch]) -> None:
    """Updates `latest`. After an error or an unstable result, the earlier verdict is kept."""
    oldest = min((summary.asked_at for summary in latest.values()), default=None)
    for batch in rejudges:
        if oldest and batch.created_at > oldest:
            for summary in case_summaries(store, batch):
                known = latest.get(identity := Sample.of_summary(summary).identity)
                if known and known.asked_at < summary.asked_at and summary.status in SETTLED:
                    latest[identity] = summary


def _row(summary: CaseSummary, sample: Sample, status: str, at: str | None) -> PredictionRow:
    changed = (status, at) != (summary.status, summary.first_failed)
    before = {"status": status, "first_failed": at} if changed else None
    model = summary.labels.get("model", UNNAMED)
    return _make(PredictionRow, summary, model=model, sample=sample.number, before=before)


def _make(kind: type[R], summary: CaseSummary, **fields: object) -> R:
    """Returns a row with these fields, and the summary's fields of the same name for the rest."""
    return kind.model_validate(summary._asdict() | fields, extra="ignore")
