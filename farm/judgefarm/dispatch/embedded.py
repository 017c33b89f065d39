"""Runs batches on this machine, and keeps its slots warm between them."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from judgefarm.dispatch.batch import Batch, Policy
from judgefarm.dispatch.pool import Pool, usable_cores
from judgefarm.judging.slot_process import SlotProcess
from judgefarm.model.batch import BatchResult, CaseResult
from judgefarm.model.case import Submission
from judgefarm.store.store import Store
from judgefarm.toolchain.toolchain import find_toolchain


class Embedded:
    """Several threads may run batches on one."""

    def __init__(
        self, store: Store, jobs: int | None = None, *, cold: bool = False, headed: bool = False
    ) -> None:
        self._store = store
        self._toolchain = find_toolchain(cold=cold, headed=headed)
        size = jobs or (1 if headed else usable_cores())
        self._pool = Pool(partial(SlotProcess, self._toolchain), size)

    def run(
        self,
        command: str,
        submissions: Sequence[Submission],
        policy: Policy,
        cancelled: threading.Event | None = None,
        on_result: Callable[[CaseResult], None] = lambda _: None,
        on_attempt: Callable[[int], None] = lambda _: None,
    ) -> BatchResult:
        policy = replace(policy, fresh=policy.fresh or self._toolchain.headed)
        batch = Batch(command, submissions, self._store, self._toolchain, policy)
        return batch.run(self._pool.submit, cancelled or threading.Event(), on_result, on_attempt)

    def close(self) -> None:
        self._pool.close()
