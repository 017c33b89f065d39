"""Chooses the workers for a batch, which must all be in one environment, image aside."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from judgefarm.farm.protocol import FarmStatus
from judgefarm.model.app import COMMAND_APPS
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import Environment

NOWHERE = Environment(
    browser="none", node="none", playwright="none", system="none", architecture="none", mode="warm"
)


@dataclass(frozen=True)
class Placement:
    environment: Environment
    images: dict[str, str | None]
    """The image of each app that some worker serves, by `Case.app`."""
    slots: int
    redis: str
    """The address at which a further worker would find the queue."""


def place(needs: Mapping[str, str], farm: FarmStatus) -> Placement:
    """Picks the environment that serves most apps' `needs`, and then the one with most slots."""
    environments = sorted({worker.environment.in_image(None) for worker in farm.workers}, key=repr)
    return max(
        (_in_environment(each, needs, farm) for each in environments),
        key=lambda placement: (len(placement.images), placement.slots),
        default=Placement(NOWHERE, {}, 0, farm.redis),
    )


def _in_environment(
    environment: Environment, needs: Mapping[str, str], farm: FarmStatus
) -> Placement:
    images, used = {}, {}
    for app, dependencies in needs.items():
        slots = Counter[str | None]()
        for worker in sorted(farm.workers, key=lambda worker: worker.environment.image or ""):
            fits = _serves(worker.dependencies, dependencies)
            if fits and worker.environment.in_image(None) == environment:
                slots[worker.environment.image] += worker.slots
        for image, number in slots.most_common(1):
            images[app], used[image] = image, number
    return Placement(environment, images, sum(used.values()), farm.redis)


def _serves(has: str | None, needed: str) -> bool:
    if COMMAND_APPS in (has, needed):
        return has == needed
    # A worker outside an image installs whatever is needed, and a site needs nothing.
    return has in (None, needed) or needed == Tree().digest
