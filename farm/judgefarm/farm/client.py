"""Runs batches through a farm's server, and copies their verdicts into the local store."""

import logging
import re
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import TypeVar

from judgefarm.dispatch.batch import Batch, BatchObserver
from judgefarm.farm.compose import LocalFarm
from judgefarm.farm.connection import (
    RETRY_S,
    FarmConnection,
    FarmUnavailable,
    retry_while_unavailable,
)
from judgefarm.farm.placement import Placement, place
from judgefarm.farm.protocol import (
    LARGEST_FILE,
    UPLOAD_LIMIT,
    BatchPart,
    Progress,
    QueuedCase,
    release,
)
from judgefarm.model.app import COMMAND_APPS, runs_commands
from judgefarm.model.batch import BadRow, BatchResult, RoundResult
from judgefarm.model.case import Policy, Submission
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.words import count
from judgefarm.store.retractions import keys_with_retractions
from judgefarm.store.store import Store
from judgefarm.toolchain.dependencies import dependencies_digest

log = logging.getLogger(__name__)
T = TypeVar("T")

CASES_PER_PART = 500
# Long enough for a server's machine to restart.
RETRY_FOR_S = 300
RESTART_EVERY_S = 20


class FarmRunner:
    def __init__(self, store: Store, connection: FarmConnection, local: LocalFarm | None) -> None:
        """`local` is given if this machine started the farm, and so can start workers."""
        self._store = store
        self._connection = connection
        self._local = local

    def run(
        self,
        command: str,
        submissions: Sequence[Submission],
        policy: Policy,
        observer: BatchObserver,
        bad_rows: Sequence[BadRow] = (),
    ) -> BatchResult:
        _check_sizes(submissions)
        apps = {each.case.app: each for each in submissions}
        placement = self._place(apps)
        environment = placement.environment
        by_app = {app: environment.in_image(image) for app, image in placement.images.items()}
        batch = Batch(command, submissions, self._store, policy, environment, by_app, bad_rows)
        if submissions:
            slots = count(placement.slots, "slot")
            log.info("Batch %s goes to the farm at %s (%s).", batch.id, self._connection.url, slots)
        unserved = {
            app: self._no_worker(each, placement)
            for app, each in apps.items()
            if app not in placement.images
        }
        try:
            with self._store.running(batch.id):
                for start in range(0, len(submissions), CASES_PER_PART):
                    part = self._part(command, batch, start, placement, unserved)
                    send = partial(self._send, batch.id, part, submissions)
                    # Until the batch has begun, there is nothing that is worth waiting for.
                    retry_while_unavailable(send, observer.cancelled, RETRY_FOR_S if start else 0)
                return batch.collect(self._outcomes(batch.id, apps, placement, observer), observer)
        except (KeyboardInterrupt, CancelledError):
            with suppress(SetupError, InputError):
                self._connection.cancel(batch.id)
            raise

    def close(self) -> None:
        self._connection.close()

    def _place(self, apps: Mapping[str, Submission]) -> Placement:
        needs = {app: _needs(each) for app, each in apps.items()}
        local = self._local
        while True:
            status = self._connection.status()
            if status.release != release():
                advice = "Run `judgefarm up` again" if self._local else "Install the farm's release"
                raise SetupError(
                    f"The farm at {self._connection.url} runs judgefarm {status.release}, and "
                    f"this is {release()}. {advice}, or judge here with --local."
                )
            placement = place(needs, status)
            lacking = [each for app, each in apps.items() if app not in placement.images]
            if local and (startable := [each for each in lacking if _is_vite(each)]):
                local.start_workers(startable)
                local = None
            elif lacking and status.starting:
                time.sleep(RETRY_S)
            else:
                return placement

    def _no_worker(self, example: Submission, placement: Placement) -> str:
        farm, app_name = self._connection, example.app_name
        redis = re.sub(r"(?<=//)(localhost|127\.0\.0\.1)(?=:|/|$)", farm.host, placement.redis)
        if not _is_vite(example):
            elsewhere = f" --farm {farm.url} --redis {redis}"
            return (
                f"No worker of the farm serves the command app {app_name}. Start one beside a "
                f"Docker engine{'' if self._local else ', with the token in JUDGEFARM_TOKEN'}:\n"
                f"judgefarm worker --containers{'' if self._local else elsewhere}"
            )
        return (
            f"No worker of the farm serves the app {app_name}. Start one, in the app's image "
            f"(`judgefarm image {app_name}`) or outside any, with the token in JUDGEFARM_TOKEN:\n"
            f"judgefarm worker --farm {farm.url} --redis {redis}"
        )

    def _part(
        self, command: str, batch: Batch, start: int, placement: Placement, unserved: dict[str, str]
    ) -> BatchPart:
        keys = batch.keys[start : start + CASES_PER_PART]
        # The local store may know of a disagreement or a retraction that the farm's does not.
        standings, retracted = self._store.standings(keys), keys_with_retractions(self._store, keys)
        entries = []
        for position, key in enumerate(keys, start):
            case, is_first = batch.cases[position], position in batch.groups
            reuses = batch.policy.reuses and not standings[key].unstable and key not in retracted
            entry = QueuedCase(
                position=position,
                case=case,
                image=placement.images.get(case.app),
                handling=("reuse" if reuses else "fresh") if is_first else "duplicate",
                problem=unserved.get(case.app),
            )
            entries.append(entry)
        return BatchPart(
            command=command,
            environment=placement.environment,
            repeat=batch.policy.repeat,
            trace=batch.policy.trace,
            entries=tuple(entries),
            bad_rows=() if start else batch.bad_rows,
        )

    def _send(self, batch: str, part: BatchPart, submissions: Sequence[Submission]) -> None:
        trees = {t.digest: t for each in part.entries for t in submissions[each.position].trees}
        self._connection.upload({d: blob for t in trees.values() for d, blob in t.blobs.items()})
        self._connection.submit(batch, part)

    def _retry(self, call: Callable[[], T], observer: BatchObserver) -> T:
        return retry_while_unavailable(call, observer.cancelled, RETRY_FOR_S)

    def _outcomes(
        self,
        batch: str,
        apps: Mapping[str, Submission],
        placement: Placement,
        observer: BatchObserver,
    ) -> Generator[RoundResult]:
        logged: set[str] = set()
        restarted = -float("inf")
        for progress in self._follow(batch, observer) if apps else ():
            self._retry(partial(self._copy, progress), observer)
            yield from progress.outcomes
            images = {environment.image for environment in progress.batch.unserved}
            stranded = [apps[app] for app, image in placement.images.items() if image in images]
            notices = {progress.problem} if progress.problem else set()
            local_apps = [each for each in stranded if self._local and _is_vite(each)]
            others = (each for each in stranded if each not in local_apps)
            notices |= {self._no_worker(each, placement) for each in others}
            if local_apps and time.monotonic() > restarted + RESTART_EVERY_S:
                needed = {placement.images[each.case.app] for each in local_apps}
                notices |= self._restart(batch, local_apps, needed)
                restarted = time.monotonic()
            for notice in notices - logged:
                log.warning("The batch waits. %s", notice)
            logged = notices
            if progress.last and progress.batch.state == "cancelled":
                raise SetupError(f"The batch {batch} was cancelled. Its verdicts so far are kept.")

    def _restart(self, batch: str, apps: Sequence[Submission], images: set[str | None]) -> set[str]:
        """Starts the workers of these apps again, and returns the messages of any failure."""
        assert self._local
        try:
            started = self._local.start_workers(apps)
        except SetupError as error:
            return {str(error)}
        if not images <= started:
            self._connection.cancel(batch)
            raise SetupError(
                "The workers that this batch began on are gone. Run the command again."
            )
        return set()

    def _follow(self, batch: str, observer: BatchObserver) -> Iterator[Progress]:
        """Yields a batch's progress until it ends, and resumes the stream whenever it breaks."""
        after = 0

        def reopen() -> Iterator[Progress]:
            stream = self._connection.follow(batch, after)
            if (first := next(stream, None)) is None:
                raise FarmUnavailable(f"The farm at {self._connection.url} ended the stream.")
            return chain([first], stream)

        while True:
            stream = self._retry(reopen, observer)
            with suppress(FarmUnavailable):
                for progress in stream:
                    yield progress
                    if progress.last:
                        return
                    if observer.cancelled.is_set():
                        raise CancelledError
                    after = progress.after

    def _copy(self, progress: Progress) -> None:
        batch, outcomes = progress.batch.batch, progress.outcomes
        new = [*progress.related, *((each.position, each.verdict) for each in outcomes)]
        self._store.add_attempts(batch, new)
        self._store.end_cases(batch, (each.verdict for each in outcomes))
        with self._store.translating_errors():
            for attempt in progress.evidence:
                if not self._store.evidence.paths(attempt):
                    self._store.evidence.add(attempt, self._connection.evidence(attempt))


def _is_vite(example: Submission) -> bool:
    return not runs_commands(example.tree(example.case.app))


def _needs(example: Submission) -> str:
    configuration = example.tree(example.case.app)
    return COMMAND_APPS if runs_commands(configuration) else dependencies_digest(configuration)


def _check_sizes(submissions: Sequence[Submission]) -> None:
    trees = {tree.digest: (each.case, tree) for each in submissions for tree in each.trees}
    for case, tree in trees.values():
        for path, content in tree.files.items():
            if len(content) > LARGEST_FILE:
                raise InputError(
                    f"{case.task}: {path} is {len(content) / 2**20:.0f} MB, and a farm takes "
                    f"uploads under {UPLOAD_LIMIT // 2**20} MB. Shrink it, or use --local."
                )
