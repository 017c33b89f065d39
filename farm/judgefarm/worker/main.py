"""A worker's life: it reports to the server, and keeps a thread at work for each slot."""

import logging
import signal
import socket
import tempfile
import threading
import time
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from functools import partial
from math import inf
from pathlib import Path
from uuid import uuid4

from redis import Redis, RedisError

from judgefarm.dispatch.farm.connection import Connection, Refused, Unavailable, patiently
from judgefarm.dispatch.farm.queues import SERVER_MARK, connect, shown
from judgefarm.dispatch.housing import Housing
from judgefarm.model.errors import SetupError
from judgefarm.model.farm import Directions, WorkerStatus
from judgefarm.worker.queue import WAIT_S, take_orders
from judgefarm.worker.station import NoRoom, Station, check_room

log = logging.getLogger(__name__)

START_PATIENCE_S = 60
REDIS_PATIENCE_S = 10
# How long a slot's thread gets to notice the end, which it cannot while Redis is away.
PARTING_S = 3


class Worker:
    def __init__(
        self,
        connection: Connection,
        redis_url: str,
        housing: Housing,
        slots: int,
    ) -> None:
        self._name = f"{socket.gethostname()}-{uuid4().hex[:4]}"
        self._connection = connection
        self._redis_url = redis_url
        self._housing = housing
        self._environment = housing.environment
        self._slots = slots
        self._holding: dict[str, threading.Event] = {}
        self._stopping = threading.Event()
        self._trouble: str | None = None
        self._fatal: SetupError | None = None

    def run(self) -> None:
        """After SIGTERM it finishes its cases. Ctrl-C leaves them to other workers."""
        check_room()
        directions = patiently(partial(self._report, 0), self._stopping, START_PATIENCE_S)
        redis = self._find_redis(directions.redis_login)
        # RQ lengthens the timeouts of its connection, which must not delay a heartbeat.
        for_rq = connect(self._redis_url, directions.redis_login)
        signal.signal(signal.SIGTERM, lambda *_: self._stopping.set())
        with tempfile.TemporaryDirectory(prefix="judgefarm-worker-") as scratch:
            threads = [
                threading.Thread(
                    target=self._work, args=[for_rq, Path(scratch, str(n))], daemon=True
                )
                for n in range(self._slots)
            ]
            for thread in threads:
                thread.start()
            where = self._environment.image or self._environment.browser
            log.info("Worker %s is ready (slots: %d, %s).", self._name, self._slots, where)
            try:
                self._keep_reporting(redis, directions.interval_s, Path(scratch, "heartbeat"))
            finally:
                self._stopping.set()
                for dropped in list(self._holding.values()):
                    dropped.set()
                give_up = time.monotonic() + PARTING_S
                for thread in threads:
                    thread.join(max(0, give_up - time.monotonic()))
                with suppress(SetupError):
                    self._report(0)
        if self._fatal:
            raise self._fatal

    def _keep_reporting(self, redis: Redis, interval_s: float, sign_of_life: Path) -> None:
        stopped_at = None
        while True:
            trouble = self._redis_trouble(redis)
            try:
                directions = self._report(0 if self._stopping.is_set() else self._slots)
            except Unavailable as error:
                trouble = str(error)
            else:
                interval_s = directions.interval_s
                for dropped in filter(None, map(self._holding.get, directions.drop)):
                    dropped.set()
            if trouble is None:
                with suppress(OSError):
                    sign_of_life.touch()
            if bool(trouble) != bool(self._trouble):
                log.warning("%s", f"{trouble} Trying again." if trouble else "Connected again.")
            self._trouble = trouble
            if not self._stopping.wait(interval_s):
                continue
            # A slot that is waiting for an order may still get one.
            stopped_at = stopped_at or time.monotonic()
            if not self._holding and time.monotonic() > stopped_at + WAIT_S:
                return
            time.sleep(WAIT_S / 2)

    def _report(self, slots: int) -> Directions:
        return self._connection.heartbeat(
            WorkerStatus(
                name=self._name,
                slots=slots,
                attempts=tuple(self._holding),
                environment=self._environment,
                dependencies=self._housing.serves,
                problem=self._trouble,
            )
        )

    def _find_redis(self, login: tuple[str, str] | None) -> Redis:
        redis = connect(self._redis_url, login)
        give_up = time.monotonic() + REDIS_PATIENCE_S
        while trouble := self._redis_trouble(redis):
            if time.monotonic() > give_up:
                raise SetupError(trouble)
            time.sleep(0.5)
        return redis

    def _redis_trouble(self, redis: Redis) -> str | None:
        address = shown(self._redis_url)
        try:
            return None if redis.exists(SERVER_MARK) else f"The server does not use {address}."
        except RedisError as error:
            return f"Redis at {address} cannot be used: {error}"

    def _work(self, redis: Redis, scratch: Path) -> None:
        with closing(Station(self._connection, self._housing, scratch)) as station:
            take_orders(redis, self._environment, partial(self._handle, station), self._stopping)

    def _handle(self, station: Station, attempt: str) -> bool:
        if attempt in self._holding:
            return False
        dropped = self._holding[attempt] = threading.Event()
        case = repr(attempt)
        try:
            if not (claimed := patiently(partial(self._connection.claim, attempt), dropped, inf)):
                return True
            order, blobs = claimed
            case = f"{order.case.task} {order.case.name}"
            verdict = station.handle(order, blobs, dropped)
            log.info("%s: %s (%.1f s)", case, verdict.status, verdict.duration_s)
            return True
        except CancelledError:
            log.info("%s: dropped", case)
        except (Refused, NoRoom) as error:
            # It would spoil every case that it took. This one goes to another worker.
            self._fatal = error
            self._stopping.set()
        except Exception:
            log.exception("%s: not delivered; the server will give it to another worker.", case)
        finally:
            del self._holding[attempt]
        return False
