"""RQ on Redis: one queue for each image as it was built, which is to say for each environment."""

import re
from base64 import b64encode
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache, partial

from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry
from rq import Queue
from rq.exceptions import InvalidJobOperation
from rq.serializers import JSONSerializer

from judgefarm.judging.job import Order
from judgefarm.model.errors import InputError
from judgefarm.model.record import digest_of_record
from judgefarm.model.verdict import Environment

TIMEOUT_S = 3
# By this a worker knows that it has the server's Redis, and not merely some Redis.
SERVER_MARK = "judgefarm:server"


def connect(url: str, password: str | None = None) -> Redis:
    """A password in the address wins. Callers do their own retrying."""
    try:
        return Redis.from_url(
            url if "://" in url else f"redis://{url}",
            password=password,
            socket_timeout=TIMEOUT_S,
            socket_connect_timeout=TIMEOUT_S,
            retry=Retry(NoBackoff(), 0),
        )
    except ValueError as error:
        raise InputError(f"{shown(url)} is not the address of a Redis: {error}.") from error


def shown(url: str) -> str:
    return re.sub(r"(^|(?<=//))[^/]*@|\?.*", "", url)


def queue_of(redis: Redis, environment: Environment) -> Queue:
    return Queue(_name(environment), connection=redis, serializer=JSONSerializer)


@cache
def _name(environment: Environment) -> str:
    image = (environment.image or "no-image").replace(":", "-")
    return f"{image}-{digest_of_record(environment)[:8]}"


class Queues:
    """The server's side. Any call may raise `RedisError`."""

    def __init__(self, url: str, function: str) -> None:
        """`function` names what a worker calls with each order."""
        self.address = shown(url)
        self._redis = connect(url)
        self._function = function
        self._queue = partial(queue_of, self._redis)

    @property
    def password(self) -> str | None:
        return self._redis.get_connection_kwargs().get("password")

    def announce(self) -> None:
        self._redis.set(SERVER_MARK, "", ex=60)

    def enqueue(self, orders: Sequence[tuple[Order, Sequence[bytes]]]) -> None:
        """Each comes with content that its worker then need not fetch."""
        with self._redis.pipeline(transaction=False) as pipeline:
            for order, blobs in orders:
                queue = self._queue(order.environment)
                job = queue.create_job(
                    self._function,
                    args=[order.model_dump_json(), *(b64encode(blob).decode() for blob in blobs)],
                    job_id=order.attempt,
                    description=f"{order.case.task} {order.case.name}",
                    # The slot keeps the deadline.
                    timeout=-1,
                )
                job.save(pipeline=pipeline)
                queue.push_job_id(job.id, pipeline=pipeline)
            pipeline.execute()

    def waiting(self, environments: Collection[Environment]) -> set[str]:
        queues = list(map(self._queue, environments))
        if queues:
            # For RQ's own tools, such as `rq info`.
            self._redis.sadd(Queue.redis_queues_keys, *(queue.key for queue in queues))
        return {id for queue in queues for id in queue.get_job_ids()}

    def withdraw(self, environment: Environment, attempt: str) -> bool:
        """Remove every trace of a job. Tells whether Redis still knew it."""
        queue = self._queue(environment)
        if job := queue.fetch_job(attempt):
            # Its worker may remove it at this very moment.
            with suppress(InvalidJobOperation):
                job.delete()
        queue.intermediate_queue.remove(attempt)
        return job is not None
