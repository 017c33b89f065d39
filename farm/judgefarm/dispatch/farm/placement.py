"""Chooses the workers for a batch, which must all be in one environment, image aside."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from judgefarm.model.farm import WorkerStatus
from judgefarm.model.verdict import Environment

NOWHERE = Environment(
    browser="none", node="none", playwright="none", system="none", architecture="none", mode="warm"
)


@dataclass(frozen=True)
class Placement:
    environment: Environment
    images: dict[str, str | None]
    """By `Case.app`, for the apps that are served."""
    slots: int


def place(needs: Mapping[str, str], workers: Sequence[WorkerStatus]) -> Placement:
    """`needs` gives the hash of each app's dependencies. Most apps served wins, then most slots."""
    environments = sorted({worker.environment.in_image(None) for worker in workers}, key=repr)
    return max(
        (_in_environment(each, needs, workers) for each in environments),
        key=lambda placement: (len(placement.images), placement.slots),
        default=Placement(NOWHERE, {}, 0),
    )


def _in_environment(
    environment: Environment, needs: Mapping[str, str], workers: Sequence[WorkerStatus]
) -> Placement:
    images, used = {}, {}
    for app, dependencies in needs.items():
        slots = Counter[str | None]()
        for worker in sorted(workers, key=lambda worker: worker.environment.image or ""):
            fits = worker.dependencies in (None, dependencies)
            if fits and worker.environment.in_image(None) == environment:
                slots[worker.environment.image] += worker.slots
        for image, number in slots.most_common(1):
            images[app], used[image] = image, number
    return Placement(environment, images, sum(used.values()))
