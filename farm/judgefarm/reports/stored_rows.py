"""Reads a report's rows from stored batches: each candidate once, with its current verdict."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from judgefarm.candidates.predictions import UNNAMED
from judgefarm.model.batch import REJUDGE, Part, StoredBatch
from judgefarm.model.reports.batches import CaseRow, PredictionRow, StoredAt, VariantRow
from judgefarm.store.batches import list_batches
from judgefarm.store.cases import CaseSummary, case_summaries
from judgefarm.store.samples import Sample, distinct_samples
from judgefarm.store.store import Store

SETTLED = ("pass", "fail")

R = TypeVar("R", bound=CaseRow)
Summaries = dict[Hashable, CaseSummary]
"""Cases by the identity of their samples."""


class Counted(NamedTuple):
    """One sample, with the case whose verdict counts."""

    summary: CaseSummary
    sample: Sample
    before: tuple[str, str | None]
    """Its status and first failed checkpoint before rejudging."""


class _Reader:
    """Reads cases, and remembers each sample's own. Equal samples share a verdict, but no case."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._own: dict[tuple[str, Sample], CaseSummary] = {}

    def cases(self, batch: StoredBatch) -> Iterator[tuple[Sample, CaseSummary]]:
        for summary in case_summaries(self._store, batch):
            sample = Sample.of_summary(summary)
            if summary.has_ended or (summary.key, sample) not in self._own:
                self._own[summary.key, sample] = summary
            yield sample, summary

    def counted(
        self, summary: CaseSummary, sample: Sample, before: tuple[str, str | None]
    ) -> Counted:
        is_own = Sample.of_summary(summary) == sample
        own = summary if is_own else self._own.get((summary.key, sample), summary)
        return Counted(own, sample, before)


def tested(store: Store, batches: Sequence[StoredBatch]) -> list[Counted]:
    """Returns each variant once. If several batches judged one, the latest counts."""
    latest: dict[tuple[str, str], CaseSummary] = {}
    for batch in batches:
        for summary in case_summaries(store, batch):
            if summary.status != "unjudged" or (summary.task, summary.name) not in latest:
                latest[summary.task, summary.name] = summary
    return [Counted(each, Sample.of_summary(each), _outcome(each)) for each in latest.values()]


def submitted(store: Store, batches: Sequence[StoredBatch]) -> list[Counted]:
    """Returns the samples after the latest rejudge, with these batches' first verdicts."""
    first, latest, samples = _submitted(reader := _Reader(store), batches)
    _apply_rejudges(reader, latest, list_batches(store, command=REJUDGE))
    return [
        reader.counted(summary, sample, _outcome(first[identity]))
        for identity, summary in latest.items()
        for sample in samples[identity]
    ]


def rejudged(
    store: Store, rejudge: StoredBatch, part: Part
) -> tuple[list[Counted], list[StoredBatch]]:
    """Returns one part's samples before and after a rejudge, and the batches that submitted them.

    A rejudge takes only the candidates of tasks that changed. The rest of their batches is included
    too, or the pass rates would not be those that were published.
    """
    reader = _Reader(store)
    summaries = [each for _, each in reader.cases(rejudge) if each.part == part]
    ids = {summary.before["batch"] for summary in summaries if summary.before}
    origins = [each for each in list_batches(store) if each.batch in ids]
    _, latest, samples = _submitted(reader, origins)
    rejudges = list_batches(store, command=REJUDGE)
    _apply_rejudges(reader, latest, (b for b in rejudges if b.created_at < rejudge.created_at))
    renewed, known = {}, set(latest)
    for summary in summaries:
        renewed[identity := (sample := Sample.of_summary(summary)).identity] = summary
        # A farm's store has only the rejudge, if the candidates were first judged elsewhere.
        if identity not in known:
            latest[identity] = summary
            samples.setdefault(identity, []).append(sample)
    counted = []
    for identity, summary in latest.items():
        before = _outcome(summary)
        if (new := renewed.get(identity)) and new.before and new.status in SETTLED:
            summary = _renewed(summary, new)
            before = new.before["status"], new.before["first_failed"]
        counted += [reader.counted(summary, sample, before) for sample in samples[identity]]
    return counted, origins


def variant_rows(counted: Iterable[Counted], batches: Collection[str]) -> list[VariantRow]:
    """`batches` are those that the report is on."""
    return [
        _row(VariantRow, each, batches, expected=expected["status"], expected_at=expected["at"])
        for each in counted
        if (expected := each.summary.expected)
    ]


def prediction_rows(counted: Iterable[Counted], batches: Collection[str]) -> list[PredictionRow]:
    return [
        _row(
            PredictionRow,
            each,
            batches,
            model=each.summary.labels.get("model", UNNAMED),
            sample=each.sample.number,
        )
        for each in counted
    ]


def run_rows(counted: Sequence[Counted], batches: Collection[str]) -> list[PredictionRow]:
    """Returns what runs left as predictions, with each arm for a model."""
    are_mixed = len({each.summary.labels["experiment"] for each in counted}) > 1

    def arm(labels: dict[str, str]) -> str:
        name = f"{labels['arm']} in {labels['experiment']}" if are_mixed else labels["arm"]
        return f"{name} (synthetic)" if labels.get("synthetic") else name

    return [
        _row(PredictionRow, each, batches, model=arm(each.summary.labels), sample=None)
        for each in counted
    ]


def _submitted(
    reader: _Reader, batches: Iterable[StoredBatch]
) -> tuple[Summaries, Summaries, dict[Hashable, list[Sample]]]:
    """Returns each candidate's first and latest verdict, and the samples that it represents."""
    first: Summaries = {}
    latest: Summaries = {}
    samples: list[list[Sample]] = []
    for batch in batches:
        samples.append([])
        for sample, summary in reader.cases(batch):
            samples[-1].append(sample)
            identity = sample.identity
            if identity not in first or first[identity].status not in SETTLED:
                first[identity] = latest[identity] = summary
            elif summary.status in SETTLED:
                latest[identity] = summary
    return first, latest, distinct_samples(samples)


def _apply_rejudges(reader: _Reader, latest: Summaries, rejudges: Iterable[StoredBatch]) -> None:
    """Updates `latest`. After an error or an unstable result, the earlier verdict is kept."""
    oldest = min((summary.asked_at for summary in latest.values()), default=None)
    for batch in rejudges:
        if oldest and batch.created_at > oldest:
            for sample, summary in reader.cases(batch):
                known = latest.get(identity := sample.identity)
                if known and known.asked_at < summary.asked_at and summary.status in SETTLED:
                    latest[identity] = _renewed(known, summary)


def _renewed(earlier: CaseSummary, later: CaseSummary) -> CaseSummary:
    """Returns the later case. A rejudge of format 1 did not keep what was expected."""
    return later if later.expected else later._replace(expected=earlier.expected)


def _outcome(summary: CaseSummary) -> tuple[str, str | None]:
    return summary.status, summary.first_failed


def _row(kind: type[R], counted: Counted, batches: Collection[str], **fields: object) -> R:
    """Returns a row with these fields, and the summary's fields of the same name for the rest."""
    case, _, (status, at) = counted
    other = None if case.made_in in batches or case.made_in == case.batch else case.made_in
    attempt, reused_from = (None, other) if case.has_ended else (case.attempt, None)
    is_changed = (status, at) != _outcome(case)
    fields |= {
        "before": {"status": status, "first_failed": at} if is_changed else None,
        "from_batch": None if case.has_ended else other,
        "stored_at": StoredAt(case.batch, case.position, case.name, attempt, reused_from),
    }
    return kind.model_validate(case._asdict() | fields, extra="ignore")
