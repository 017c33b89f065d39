"""Holds what every operation that judges needs: a catalog, a store, and slots or a farm."""

import logging
import re
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.dispatch.batch import BatchObserver, Runner
from judgefarm.dispatch.embedded import EmbeddedRunner
from judgefarm.farm.discovery import farm_runner, find_farm
from judgefarm.model.batch import BadRow, BatchResult
from judgefarm.model.case import Policy, Submission
from judgefarm.model.errors import InputError
from judgefarm.model.words import count
from judgefarm.store.store import Store

log = logging.getLogger(__name__)


@dataclass
class Harness:
    """The options shared by the operations that run a batch, named as on the command line.

    It opens the store and starts the runner on first use, so that bad input starts neither.
    """

    store_folder: Path
    catalog: Catalog
    jobs: int | None = None
    local: bool = False
    farm: str | None = None
    token: str | None = field(default=None, repr=False)
    repeat: int | None = None
    fresh: bool = False
    cold: bool = False
    bare: bool = False
    trace: bool = False
    headed: bool = False
    _opened: ExitStack = field(default_factory=ExitStack, init=False)

    @property
    def policy(self) -> Policy:
        return Policy(self.repeat or 1, self.fresh or self.repeat is not None, self.trace)

    @cached_property
    def store(self) -> Store:
        return self._opened.enter_context(closing(Store(self.store_folder)))

    @cached_property
    def runner(self) -> Runner:
        """The named or running farm, unless an option needs this machine's own slots."""
        local_only = [f"--{name}" for name in ("cold", "headed", "bare") if getattr(self, name)]
        if local_only and self.farm and not self.local:
            raise InputError(f"{local_only[0]} works only on this machine; add --local.")
        if self.local or local_only or not (farm := find_farm(self.farm, self.token)):
            runner: Runner = EmbeddedRunner(
                self.store, self.jobs, cold=self.cold, headed=self.headed, bare=self.bare
            )
        else:
            if self.jobs:
                log.info("A farm uses all of its slots; --jobs counts only with --local.")
            runner = farm_runner(self.store, farm)
        return self._opened.enter_context(closing(runner))

    def run(
        self,
        command: str,
        submissions: Sequence[Submission],
        bad_rows: Sequence[BadRow] = (),
        policy: Policy | None = None,
        observer: BatchObserver | None = None,
    ) -> BatchResult:
        """Judges the cases as one batch, which the store keeps under the command's name."""
        policy, observer = policy or self.policy, observer or BatchObserver()
        return self.runner.run(command, submissions, policy, observer, bad_rows)

    def close(self) -> None:
        self._opened.close()


def chosen_tasks(
    catalog: Catalog, command: str, ids: Sequence[str], suite: str | None
) -> list[TaskFolder]:
    if ids or suite is not None:
        return catalog.select(ids, suite)
    chosen = catalog.default_tasks()
    if left := len(catalog.task_ids) - len(chosen):
        apps = {catalog.task(id).file.app for id in {*catalog.task_ids} - {t.id for t in chosen}}
        log.warning(
            f"Leaving out {count(left, 'task')} on {', '.join(sorted(apps))}. Name them, or a "
            f"suite, as in `judgefarm {command} --suite real`."
        )
    return chosen


def shard_of(text: str | None) -> slice:
    if text is None:
        return slice(None)
    parts = re.fullmatch(r"(\d+)/(\d+)", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise InputError(f"--shard takes I/N, with I from 1 to N, such as 2/4; not {text!r}.")
    return slice(int(parts[1]) - 1, None, int(parts[2]))
