"""Finds the stored experiment that a plan continues."""

import logging
from collections.abc import Iterator

from judgefarm.model.run import Design, Experiment
from judgefarm.store.experiments import list_experiments
from judgefarm.store.store import Store

log = logging.getLogger(__name__)


def resumed_experiment(store: Store, design: Design, synthetic: bool) -> Experiment | None:
    """Returns the experiment to resume. If only a name matches, a warning says what differs."""
    named = [
        (each, each.design)
        for each in reversed(list_experiments(store))
        if each.design
        and each.design.name == design.name
        and each.synthetic == synthetic
        and each.design.command == design.command
        # Other machines know only the id that they can work out themselves.
        and (not design.sharded or each.id == each.design.shards_id)
    ]
    for stored, earlier in named:
        if earlier.identity == design.identity and not any(_differences(earlier, design)):
            return stored
    if named:
        stored, earlier = named[0]
        changes = "; ".join(_differences(earlier, design)) or "--scripted"
        log.warning("This is a new experiment, since it differs from %s in %s.", stored.id, changes)
    return None


def _differences(earlier: Design, design: Design) -> Iterator[str]:
    """Yields what has changed. Versions count only if `design` has them, after the preflight."""
    if earlier.setups.keys() != design.setups.keys():
        yield "its arms"
        return
    for arm, setup in design.setups.items():
        if parts := [name for name in setup if earlier.setups[arm].get(name) != setup[name]]:
            yield f"the {', '.join(parts)} of {arm!r}"
