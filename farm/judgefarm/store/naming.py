"""Finds the batches or the experiment that a user names."""

from collections.abc import Sequence
from itertools import compress

from judgefarm.model.batch import StoredBatch
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.run import Experiment
from judgefarm.model.words import count
from judgefarm.store.batches import MOST_SUGGESTED, find_batches, list_batches
from judgefarm.store.experiments import experiment_of, list_experiments
from judgefarm.store.store import Store

LATEST = "latest"


def find_stored(store: Store, names: Sequence[str]) -> Experiment | list[StoredBatch]:
    """Returns what is named: by default every batch of `judge`, or else the only experiment."""
    if not names:
        return list_batches(store, command="judge") or only_experiment(store)
    if list(names) == [LATEST]:
        return newest(store)
    experiments = {each.id: each for each in list_experiments(store)}
    for name in names:
        if name in experiments:
            if len(names) > 1:
                raise InputError(f"The experiment {name} cannot be pooled with anything else.")
            return experiments[name]
        if not list_batches(store, id=name):
            ids = [*experiments, *(each.batch for each in list_batches(store, MOST_SUGGESTED))]
            raise InputError(
                f"There is no file, batch or experiment {name!r}. {suggest(name, [*ids, LATEST])}"
            )
    return find_batches(store, names)


def newest(
    store: Store, *, experiments: bool = True, batches: bool = True
) -> Experiment | list[StoredBatch]:
    known: list[Experiment | StoredBatch] = [
        *(list_experiments(store) if experiments else ()),
        *(list_batches(store, 1) if batches else ()),
    ]
    if not (found := max(known, key=lambda each: each.created_at, default=None)):
        kinds = " or ".join(compress(("batch", "experiment"), (batches, experiments)))
        raise InputError(f"The store {store.folder} has no {kinds}.")
    return found if isinstance(found, Experiment) else [found]


def experiment_or_batches(
    store: Store, found: Experiment | list[StoredBatch]
) -> Experiment | list[StoredBatch]:
    """Returns the experiment in place of a single batch that judged its runs."""
    if isinstance(found, list) and len(found) == 1:
        return experiment_of(store, found[0]) or found
    return found


def only_experiment(store: Store) -> Experiment:
    if len(experiments := list_experiments(store)) == 1:
        return experiments[0]
    raise InputError(
        f"The store has {count(len(experiments), 'experiment')}. Name what you mean: "
        f"`judgefarm status --local` lists the ids, and `{LATEST}` is the newest."
    )
