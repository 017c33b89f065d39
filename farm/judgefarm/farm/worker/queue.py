"""Takes the jobs of one slot from RQ."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from redis import Redis, RedisError
from rq import Queue, SimpleWorker
from rq.exceptions import StopRequested
from rq.job import Job as RqJob
from rq.serializers import JSONSerializer

from judgefarm.farm.queues import queue_of
from judgefarm.model.verdict import Environment

log = logging.getLogger(__name__)

WAIT_S = 1
HEARTBEAT_S = 30

Handler = Callable[[str], bool]
"""Makes the attempt with this id, and returns whether the server is done with it."""


def take_jobs(
    redis: Redis, environment: Environment, handler: Handler, stopping: threading.Event
) -> None:
    """Handles jobs in this thread, one after another, until `stopping` is set."""
    while not stopping.is_set():
        # RQ's worker ends when Redis fails at an awkward moment, and its name then stays taken.
        try:
            _ThreadWorker(redis, environment, handler, stopping).work(logging_level="CRITICAL")
        except RedisError as error:
            log.debug("RQ's worker ended: %s", error)
        stopping.wait(WAIT_S)


class _ThreadWorker(SimpleWorker):
    """An RQ worker that does not fork, since a slot is a process already.

    Nor does it keep RQ's registries of started and ended jobs. The server must know all that
    without Redis, and they would take twenty round trips for each case.
    """

    max_connection_wait_time = WAIT_S

    def __init__(
        self, redis: Redis, environment: Environment, handler: Handler, stopping: threading.Event
    ) -> None:
        queues = [queue_of(redis, environment)]
        super().__init__(queues, connection=redis, serializer=JSONSerializer)
        self._handler = handler
        self._stopping = stopping
        self._next_heartbeat = 0.0

    @property
    def dequeue_timeout(self) -> int:
        return WAIT_S

    def execute_job(self, job: RqJob, queue: Queue) -> None:
        """Handles a job by its id alone, since whoever can write to Redis chooses its function."""
        self.set_state("busy")
        # A job that is left in Redis tells the server that a worker took it and failed.
        if self._handler(job.id):
            with self.connection.pipeline(transaction=False) as pipeline:
                pipeline.lrem(queue.intermediate_queue_key, 1, job.id)
                pipeline.delete(job.key)
                pipeline.execute()

    def heartbeat(self, *arguments: Any, **options: Any) -> None:
        if time.monotonic() > self._next_heartbeat:
            super().heartbeat(*arguments, **options)
            self._next_heartbeat = time.monotonic() + HEARTBEAT_S

    def run_maintenance_tasks(self) -> None:
        """Ends the worker if it should stop. RQ calls this before each wait for a job."""
        if self._stopping.is_set():
            raise StopRequested

    def check_for_suspension(self, burst: bool) -> None:
        """Does nothing, since workers take no commands through Redis."""

    def subscribe(self) -> None:
        """Does nothing, since workers take no commands through Redis."""

    def _install_signal_handlers(self) -> None:
        """Does nothing, since only the main thread may handle signals."""
