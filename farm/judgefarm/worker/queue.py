"""The RQ side of a slot."""

import logging
import threading
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from redis import Redis, RedisError
from rq import SimpleWorker
from rq.exceptions import StopRequested
from rq.serializers import JSONSerializer
from rq.timeouts import TimerDeathPenalty

from judgefarm.dispatch.farm.queues import queue_of
from judgefarm.judging.job import Order
from judgefarm.model.verdict import Environment

log = logging.getLogger(__name__)

WAIT_S = 1

_handler: ContextVar[Callable[[Order], None]] = ContextVar("handler")


def judge(order: str) -> None:
    """The function that every job names."""
    _handler.get()(Order.model_validate_json(order))


def take_orders(
    redis: Redis,
    environment: Environment,
    handler: Callable[[Order], None],
    stopping: threading.Event,
) -> None:
    """In this thread, one after another, until `stopping` is set."""
    _handler.set(handler)
    while not stopping.is_set():
        # RQ's worker ends when Redis fails at an awkward moment, and its name then stays taken.
        try:
            _ThreadWorker(redis, environment, stopping).work(logging_level="CRITICAL")
        except RedisError as error:
            log.debug("RQ's worker ended: %s", error)
        stopping.wait(WAIT_S)


class _ThreadWorker(SimpleWorker):
    """It does not fork, since a slot is a process already, and leaves lost jobs to the server."""

    death_penalty_class = TimerDeathPenalty
    max_connection_wait_time = WAIT_S

    def __init__(self, redis: Redis, environment: Environment, stopping: threading.Event) -> None:
        queues = [queue_of(redis, environment)]
        super().__init__(queues, connection=redis, serializer=JSONSerializer)
        self._stopping = stopping

    @property
    def dequeue_timeout(self) -> int:
        return WAIT_S

    def run_maintenance_tasks(self) -> None:
        """RQ calls this before each wait for a job."""
        if self._stopping.is_set():
            raise StopRequested

    def _install_signal_handlers(self) -> None:
        """Only the main thread may."""

    def subscribe(self, *_: Any) -> None:
        """Nothing is commanded through Redis."""
