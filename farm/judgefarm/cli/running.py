"""Runs a command's batch where its options say, and writes what they ask for."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from judgefarm.analysis.junit import to_junit
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.cli.output import err, progress, write_file
from judgefarm.dispatch.batch import Runner
from judgefarm.dispatch.choose import farm_runner, find_farm
from judgefarm.dispatch.embedded import Embedded
from judgefarm.model.batch import BadRow, BatchResult
from judgefarm.model.case import Policy, Submission
from judgefarm.model.errors import InputError
from judgefarm.model.words import count
from judgefarm.store.store import Store


@dataclass(frozen=True)
class How:
    """The options of that name."""

    jobs: int | None
    local: bool
    farm: str | None
    junit: Path | None = None
    repeat: int | None = None
    fresh: bool = False
    cold: bool = False
    bare: bool = False
    trace: bool = False
    headed: bool = False

    def run(
        self,
        command: str,
        submissions: Sequence[Submission],
        store: Store,
        bad_rows: Sequence[BadRow] = (),
    ) -> BatchResult:
        if self.junit:
            # A path that cannot be written should stop the command before the batch, not after it.
            write_file(self.junit, b"")
        policy = Policy(self.repeat or 1, self.fresh or self.repeat is not None, self.trace)
        with (
            closing(self._runner(store)) as runner,
            progress(len(submissions), policy.repeat) as watcher,
        ):
            batch = runner.run(command, submissions, policy, watcher, bad_rows)
        if self.junit:
            write_file(self.junit, to_junit(batch, bad_rows))
        return batch

    def _runner(self, store: Store) -> Runner:
        if not self.cold and not self.headed:
            return runner_for(store, self.jobs, self.farm, local=self.local, bare=self.bare)
        if self.farm and not self.local:
            raise InputError("--cold and --headed work only on this machine; add --local.")
        return Embedded(store, self.jobs, cold=self.cold, headed=self.headed, bare=self.bare)


def runner_for(
    store: Store, jobs: int | None, farm: str | None, *, local: bool, bare: bool
) -> Runner:
    if bare and farm and not local:
        raise InputError("--bare works only on this machine; add --local.")
    if local or bare or not (connection := find_farm(farm)):
        return Embedded(store, jobs, bare=bare)
    if jobs:
        err.print("A farm uses all of its slots; --jobs counts only with --local.", style="dim")
    return farm_runner(store, connection)


def chosen_tasks(
    catalog: Catalog, command: str, ids: Sequence[str], suite: str | None
) -> list[TaskFolder]:
    if ids or suite is not None:
        return catalog.select(ids, suite)
    chosen = catalog.at_hand()
    if left := len(catalog.task_ids) - len(chosen):
        err.print(
            f"Leaving out {count(left, 'task')} on real projects, whose source has to be fetched. "
            f"Name them, or run `judgefarm {command} --suite real`."
        )
    return chosen


def shard_of(text: str | None) -> slice:
    if text is None:
        return slice(None)
    parts = re.fullmatch(r"(\d+)/(\d+)", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise InputError(f"--shard takes I/N, with I from 1 to N, such as 2/4; not {text!r}.")
    return slice(int(parts[1]) - 1, None, int(parts[2]))
