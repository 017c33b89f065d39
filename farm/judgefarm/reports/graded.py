"""The rows that batches give a report: each candidate once, with the verdict that stands."""

from collections.abc import Hashable, Iterable, Sequence

from judgefarm.candidates.predictions import UNNAMED
from judgefarm.model.batch import JUDGE, REJUDGE, StoredBatch
from judgefarm.model.report import Graded, GradedPrediction, GradedVariant
from judgefarm.store.batches import list_batches
from judgefarm.store.cases import CaseSummary, case_summaries
from judgefarm.store.samples import Sample, distinct_samples
from judgefarm.store.store import Store

SETTLED = ("pass", "fail")
COMMON = tuple(Graded.model_fields)

Summaries = dict[Hashable, CaseSummary]
"""By the identity of their samples."""


def graded_variants(store: Store, batches: Sequence[StoredBatch]) -> list[GradedVariant]:
    """Of a variant that several batches hold, the latest that was reached."""
    latest: dict[tuple[str, str], CaseSummary] = {}
    for batch in batches:
        for summary in case_summaries(store, batch):
            if summary.status != "unjudged" or (summary.task, summary.name) not in latest:
                latest[summary.task, summary.name] = summary
    return [
        GradedVariant.model_validate(
            _common(summary)
            | {"name": summary.name, "expected": expected["status"], "expected_at": expected["at"]}
        )
        for summary in latest.values()
        if (expected := summary.expected)
    ]


def graded_predictions(store: Store, batches: Sequence[StoredBatch]) -> list[GradedPrediction]:
    """As the latest rejudge left them, beside what these batches first found."""
    first, latest, samples = _handed_in(store, batches)
    _rejudge(store, latest, list_batches(store, command=REJUDGE))
    return [
        _row(summary, sample, first[which].status, first[which].first_failed)
        for which, summary in latest.items()
        for sample in samples[which]
    ]


def origins_of(store: Store, rejudge: StoredBatch) -> list[StoredBatch]:
    """The batches in which its candidates were handed in."""
    origins = {
        summary.before["batch"] for summary in case_summaries(store, rejudge) if summary.before
    }
    return [each for each in list_batches(store, command=JUDGE) if each.batch in origins]


def rejudged_predictions(
    store: Store, rejudge: StoredBatch, origins: Sequence[StoredBatch]
) -> list[GradedPrediction]:
    """As this rejudge left them, beside what it set out from.

    A rejudge takes only the candidates of tasks that changed. The others of their batches are here
    too, or the pass rates would not be those that were published.
    """
    _, latest, samples = _handed_in(store, origins)
    rejudges = list_batches(store, command=REJUDGE)
    _rejudge(store, latest, (each for each in rejudges if each.created_at < rejudge.created_at))
    taken, handed_in = {}, set(latest)
    for summary in case_summaries(store, rejudge):
        taken[which := (sample := Sample.of_summary(summary)).identity] = summary
        # A farm's store has only the rejudge, if the predictions were first judged elsewhere.
        if which not in handed_in and "model" in summary.labels:
            latest[which] = summary
            samples.setdefault(which, []).append(sample)
    rows = []
    for which, summary in latest.items():
        before: tuple[str, str | None] = summary.status, summary.first_failed
        if (new := taken.get(which)) and new.before and new.status in SETTLED:
            summary, before = new, (new.before["status"], new.before["first_failed"])
        rows += [_row(summary, sample, *before) for sample in samples[which]]
    return rows


def _handed_in(
    store: Store, batches: Iterable[StoredBatch]
) -> tuple[Summaries, Summaries, dict[Hashable, list[Sample]]]:
    """Each candidate's first and latest verdict, and the samples that it stands for."""
    first: Summaries = {}
    latest: Summaries = {}
    samples: list[list[Sample]] = []
    for batch in batches:
        samples.append([])
        for summary in case_summaries(store, batch):
            samples[-1].append(sample := Sample.of_summary(summary))
            which = sample.identity
            if which not in first or first[which].status not in SETTLED:
                first[which] = latest[which] = summary
            elif summary.status in SETTLED:
                latest[which] = summary
    return first, latest, distinct_samples(samples)


def _rejudge(store: Store, latest: Summaries, rejudges: Iterable[StoredBatch]) -> None:
    """After an error or an unstable result, the earlier verdict stands."""
    oldest = min((summary.asked_at for summary in latest.values()), default=None)
    for batch in rejudges:
        if oldest and batch.created_at > oldest:
            for summary in case_summaries(store, batch):
                known = latest.get(which := Sample.of_summary(summary).identity)
                if known and known.asked_at < summary.asked_at and summary.status in SETTLED:
                    latest[which] = summary


def _row(
    summary: CaseSummary, sample: Sample, status: str, first_failed: str | None
) -> GradedPrediction:
    is_moved = (status, first_failed) != (summary.status, summary.first_failed)
    return GradedPrediction.model_validate(
        _common(summary)
        | {
            "model": summary.labels.get("model", UNNAMED),
            "sample": sample.number,
            "before": {"status": status, "first_failed": first_failed} if is_moved else None,
        }
    )


def _common(summary: CaseSummary) -> dict[str, object]:
    return {name: getattr(summary, name) for name in COMMON}
