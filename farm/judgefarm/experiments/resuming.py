"""Finds the stored experiment that a plan continues."""

import logging
from collections.abc import Iterator

from judgefarm.model.run import Design, Experiment
from judgefarm.store.experiments import list_experiments
from judgefarm.store.store import Store

log = logging.getLogger(__name__)

# A browser or a Node that updates itself does so for all arms. It is recorded with each run.
OF_THE_BUILD = ("agent_version", "tool_version")


def resumed_experiment(store: Store, design: Design, synthetic: bool) -> Experiment | None:
    """Returns the stored one. If only its name matches, a warning says what differs."""
    named = [
        (each, each.design)
        for each in reversed(list_experiments(store))
        if each.design and each.design.name == design.name and each.synthetic == synthetic
    ]
    for experiment, earlier in named:
        if earlier.identity == design.identity and not any(_differences(earlier, design)):
            return experiment
    if named:
        experiment, earlier = named[0]
        changes = "; ".join(_differences(earlier, design)) or "--scripted"
        log.warning(
            "This is a new experiment, since it differs from %s in %s.", experiment.id, changes
        )
    return None


def _differences(earlier: Design, design: Design) -> Iterator[str]:
    """Before the preflight, `design` has no versions."""
    if earlier.setups.keys() != design.setups.keys():
        yield "its arms"
        return
    for arm, setup in design.setups.items():
        if parts := [
            name for name, value in setup.items() if earlier.setups[arm].get(name) != value
        ]:
            yield f"the {', '.join(parts)} of {arm!r}"
