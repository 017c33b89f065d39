"""Keeps jobs in RQ on Redis, with one queue for each environment, and so for each built image."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache, partial

from redis import Redis, ResponseError
from redis.backoff import NoBackoff
from redis.retry import Retry
from rq import Queue
from rq.job import Job as RqJob
from rq.serializers import JSONSerializer

from judgefarm.farm.protocol import worker_token
from judgefarm.judging.job import Job
from judgefarm.model.errors import InputError
from judgefarm.model.record import digest_of, digest_of_record
from judgefarm.model.verdict import Environment

TIMEOUT_S = 3
# By this a worker knows that it has the server's Redis, and not merely some Redis.
SERVER_MARK = "judgefarm:server"
WORKER_USER = "judgefarm-worker"
WORKER_RIGHTS = (
    *("~rq:*", f"~{SERVER_MARK}"),
    *("+@all", "-@admin", "-@dangerous", "-@scripting", "-@pubsub", "+info"),
)


def connect(url: str, login: tuple[str, str] | None = None) -> Redis:
    """Returns a client of Redis that never retries. A login in `url` overrides `login`."""
    has_own_login = without_login(url) != url.partition("?")[0]
    user, password = login if login and not has_own_login else (None, None)
    try:
        return Redis.from_url(
            url if "://" in url else f"redis://{url}",
            username=user,
            password=password,
            socket_timeout=TIMEOUT_S,
            socket_connect_timeout=TIMEOUT_S,
            retry=Retry(NoBackoff(), 0),
        )
    except ValueError as error:
        raise InputError(f"{without_login(url)} is not the address of a Redis: {error}.") from error


def without_login(url: str) -> str:
    return re.sub(r"(^|(?<=//))[^/]*@|\?.*", "", url)


def queue_of(redis: Redis, environment: Environment) -> Queue:
    return Queue(_name(environment), connection=redis, serializer=JSONSerializer)


@cache
def _name(environment: Environment) -> str:
    image = (environment.image or "no-image").replace(":", "-")
    return f"{image}-{digest_of_record(environment)[:8]}"


class RedisQueues:
    """The server's access to the queues. Any call may raise `RedisError`."""

    def __init__(self, url: str) -> None:
        self.address = without_login(url)
        self._redis = connect(url)
        self._queue = partial(queue_of, self._redis)
        self.worker_login: tuple[str, str] | None = None
        if password := self._redis.get_connection_kwargs().get("password"):
            self.worker_login = WORKER_USER, worker_token(password)

    def announce(self) -> None:
        """Sets the server's mark and the workers' login. Repeat it, since Redis may restart."""
        if self.worker_login:
            user, password = self.worker_login
            rules = ("reset", "on", f"#{digest_of(password.encode())}", *WORKER_RIGHTS)
            # A hosted Redis may not allow it. Its workers then need a login in their address.
            with suppress(ResponseError):
                self._redis.execute_command("ACL SETUSER", user, *rules)  # type: ignore[no-untyped-call]
        self._redis.set(SERVER_MARK, "", ex=60)

    def enqueue(self, jobs: Sequence[Job]) -> None:
        """Enqueues the id of each job's attempt. A worker requests the job from the server."""
        with self._redis.pipeline(transaction=False) as pipeline:
            for job in jobs:
                queue = self._queue(job.environment)
                rq_job = queue.create_job(
                    "judge",
                    job_id=job.attempt,
                    description=f"{job.case.task} {job.case.name}",
                    # The slot keeps the deadline.
                    timeout=-1,
                )
                rq_job.save(pipeline=pipeline)
                queue.push_job_id(rq_job.id, pipeline=pipeline)
            pipeline.execute()

    def waiting(self, environments: Collection[Environment]) -> set[str]:
        queues = list(map(self._queue, environments))
        if queues:
            # For RQ's own tools, such as `rq info`.
            self._redis.sadd(Queue.redis_queues_keys, *(queue.key for queue in queues))
        return {id for queue in queues for id in queue.get_job_ids()}

    def remove(self, environment: Environment, attempt: str) -> bool:
        """Removes every trace of a job, and returns whether Redis still had it."""
        queue = self._queue(environment)
        with self._redis.pipeline() as pipeline:
            pipeline.lrem(queue.key, 0, attempt)
            pipeline.lrem(queue.intermediate_queue_key, 0, attempt)
            pipeline.delete(RqJob.key_for(attempt))
            return bool(pipeline.execute()[-1])
