"""The rows that batches give a report: each candidate once, with the verdict that stands."""

from collections.abc import Hashable, Iterable, Sequence

from judgefarm.analysis.rejudging import COMMAND as REJUDGE
from judgefarm.analysis.samples import Sample, distinct_samples
from judgefarm.catalog.predictions import UNNAMED
from judgefarm.model.batch import StoredBatch
from judgefarm.model.report import Graded, GradedPrediction, GradedVariant
from judgefarm.store.history import list_batches
from judgefarm.store.standing import Brief, briefs
from judgefarm.store.store import Store

JUDGE = "judge"
SETTLED = ("pass", "fail")
COMMON = tuple(Graded.model_fields)

Briefs = dict[Hashable, Brief]
"""By the identity of their samples."""


def graded_variants(store: Store, batches: Sequence[StoredBatch]) -> list[GradedVariant]:
    """Of a variant that several batches hold, the latest that was reached."""
    latest: dict[tuple[str, str], Brief] = {}
    for batch in batches:
        for brief in briefs(store, batch):
            if brief.status != "unjudged" or (brief.task, brief.name) not in latest:
                latest[brief.task, brief.name] = brief
    return [
        GradedVariant.model_validate(
            _common(brief)
            | {"name": brief.name, "expected": expected["status"], "expected_at": expected["at"]}
        )
        for brief in latest.values()
        if (expected := brief.expected)
    ]


def graded_predictions(store: Store, batches: Sequence[StoredBatch]) -> list[GradedPrediction]:
    """As the latest rejudge left them, beside what these batches first found."""
    first, latest, samples = _handed_in(store, batches)
    _rejudge(store, latest, list_batches(store, command=REJUDGE))
    return [
        _row(brief, sample, first[which].status, first[which].first_failed)
        for which, brief in latest.items()
        for sample in samples[which]
    ]


def origins_of(store: Store, rejudge: StoredBatch) -> list[StoredBatch]:
    """The batches in which its candidates were handed in."""
    origins = {brief.before["batch"] for brief in briefs(store, rejudge) if brief.before}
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
    for brief in briefs(store, rejudge):
        taken[which := (sample := Sample.of_brief(brief)).identity] = brief
        # A farm's store has only the rejudge, if the predictions were first judged elsewhere.
        if which not in handed_in and "model" in brief.labels:
            latest[which] = brief
            samples.setdefault(which, []).append(sample)
    rows = []
    for which, brief in latest.items():
        before: tuple[str, str | None] = brief.status, brief.first_failed
        if (new := taken.get(which)) and new.before and new.status in SETTLED:
            brief, before = new, (new.before["status"], new.before["first_failed"])
        rows += [_row(brief, sample, *before) for sample in samples[which]]
    return rows


def _handed_in(
    store: Store, batches: Iterable[StoredBatch]
) -> tuple[Briefs, Briefs, dict[Hashable, list[Sample]]]:
    """Each candidate's first and latest verdict, and the samples that it stands for."""
    first: Briefs = {}
    latest: Briefs = {}
    samples: list[list[Sample]] = []
    for batch in batches:
        samples.append([])
        for brief in briefs(store, batch):
            samples[-1].append(sample := Sample.of_brief(brief))
            which = sample.identity
            if which not in first or first[which].status not in SETTLED:
                first[which] = latest[which] = brief
            elif brief.status in SETTLED:
                latest[which] = brief
    return first, latest, distinct_samples(samples)


def _rejudge(store: Store, latest: Briefs, rejudges: Iterable[StoredBatch]) -> None:
    """After an error or an unstable result, the earlier verdict stands."""
    oldest = min((brief.asked_at for brief in latest.values()), default=None)
    for batch in rejudges:
        if oldest and batch.created_at > oldest:
            for brief in briefs(store, batch):
                known = latest.get(which := Sample.of_brief(brief).identity)
                if known and known.asked_at < brief.asked_at and brief.status in SETTLED:
                    latest[which] = brief


def _row(brief: Brief, sample: Sample, status: str, first_failed: str | None) -> GradedPrediction:
    is_moved = (status, first_failed) != (brief.status, brief.first_failed)
    return GradedPrediction.model_validate(
        _common(brief)
        | {
            "model": brief.labels.get("model", UNNAMED),
            "sample": sample.number,
            "before": {"status": status, "first_failed": first_failed} if is_moved else None,
        }
    )


def _common(brief: Brief) -> dict[str, object]:
    return {name: getattr(brief, name) for name in COMMON}
