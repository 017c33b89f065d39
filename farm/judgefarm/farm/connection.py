"""Calls to a farm's server. Each may be repeated without harm."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
from pydantic import ValidationError

from judgefarm.farm.protocol import (
    BatchPart,
    BatchStatus,
    FarmStatus,
    HeartbeatReply,
    Progress,
    Retraction,
    WorkerStatus,
)
from judgefarm.farm.wire import (
    FOR_WORKERS,
    HOLDER_HEADER,
    JOB_FILE,
    RELEASE_HEADER,
    VERDICT_FILE,
    pack,
    release,
    unpack,
)
from judgefarm.judging.job import Job
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.gc import GcRequest, GcResult
from judgefarm.model.record import Record
from judgefarm.model.verdict import Verdict

log = logging.getLogger(__name__)
T = TypeVar("T")

TIMEOUT = httpx.Timeout(30, connect=4, pool=None)
BRIEF_TIMEOUT_S = 4
RETRY_S = 1
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class FarmUnavailable(SetupError):
    """The server does not answer, or cannot do this now. It is worth asking again."""


class FarmRejected(SetupError):
    """The server will have nothing to do with this token, or this release."""


def retry_while_unavailable(call: Callable[[], T], cancelled: threading.Event, seconds: float) -> T:
    """Repeat a call while the server is unavailable."""
    since: float | None = None
    while not cancelled.is_set():
        try:
            return call()
        except FarmUnavailable as error:
            if (time.monotonic() - since if since else 0) >= seconds:
                raise
            if since is None:
                since = time.monotonic()
                log.warning("%s Trying again.", error)
        cancelled.wait(RETRY_S)
    raise CancelledError


class FarmConnection:
    """Threads may share one."""

    def __init__(self, url: str, token: str | None) -> None:
        try:
            address = httpx.URL(url if "://" in url else f"http://{url}")
        except httpx.InvalidURL:
            address = httpx.URL()
        if address.scheme not in ("http", "https") or not address.host:
            raise InputError(f"{url!r} is not a farm's address, such as http://farm.example:8750.")
        self.url = str(address.copy_with(userinfo=b"")).rstrip("/")
        self.host = f"[{address.host}]" if ":" in address.host else address.host
        token = (token or "").strip().removeprefix("\ufeff")
        if not token:
            raise InputError(f"The farm at {self.url} needs its token. Set JUDGEFARM_TOKEN.")
        if not (token.isascii() and token.isprintable()):
            raise InputError("JUDGEFARM_TOKEN holds characters that no token has.")
        self._client = httpx.Client(
            base_url=self.url,
            headers={
                "authorization": f"Bearer {token}",
                RELEASE_HEADER: release(),
                HOLDER_HEADER: secrets.token_hex(16),
            },
            timeout=TIMEOUT,
            limits=httpx.Limits(max_connections=None),
            # A company's proxy cannot reach this machine's loopback.
            trust_env=address.host not in LOOPBACK,
        )

    def close(self) -> None:
        self._client.close()

    def status(self) -> FarmStatus:
        answer = self._ask("GET", "/v1/status", timeout=BRIEF_TIMEOUT_S)
        try:
            # A later release may tell more, and must still be able to say that it is one.
            return FarmStatus.model_validate_json(answer.content, extra="ignore")
        except ValidationError as error:
            raise SetupError(f"{self.url} answers, but not as a judgefarm server.") from error

    def batch(self, batch: str) -> BatchStatus:
        return BatchStatus.model_validate_json(self._ask("GET", _route(batch)).content)

    def cancel(self, batch: str) -> BatchStatus:
        answer = self._ask("POST", f"{_route(batch)}/cancel", timeout=BRIEF_TIMEOUT_S)
        return BatchStatus.model_validate_json(answer.content)

    def follow(self, batch: str, after: int) -> Iterator[Progress]:
        route = f"{_route(batch)}/progress"
        with self._reaching(), self._client.stream("GET", route, params={"after": after}) as answer:
            self._check(answer)
            # Not `iter_lines`, which also splits at the line separators inside a page's text.
            rest = b""
            for chunk in answer.iter_bytes():
                *lines, rest = (rest + chunk).split(b"\n")
                yield from map(Progress.model_validate_json, lines)

    def evidence(self, attempt: str) -> dict[str, bytes]:
        return unpack(self._ask("GET", f"/v1/attempts/{attempt}/evidence").content)

    def collect(self, asked: GcRequest) -> GcResult:
        return GcResult.model_validate_json(self._tell("/private/gc", asked, timeout=None).content)

    def retract(self, attempts: Sequence[str], why: str) -> None:
        self._tell("/private/retractions", Retraction(attempts=tuple(attempts), why=why))

    def missing(self, digests: Sequence[str]) -> list[str]:
        return list(self._ask("POST", "/private/content/missing", json=digests).json())

    def upload(self, blobs: Mapping[str, bytes]) -> None:
        self._ask("POST", "/private/content", content=pack(blobs))

    def submit(self, batch: str, part: BatchPart) -> None:
        self._tell(f"/private/batches/{batch}", part)

    def claim(self, attempt: str) -> tuple[Job, list[bytes]] | None:
        """Returns its job and some of its content, unless it is not this worker's to make."""
        answer = self._ask("POST", f"{FOR_WORKERS}/claims", params={"attempt": attempt})
        if not (files := unpack(answer.content)):
            return None
        return Job.model_validate_json(files.pop(JOB_FILE)), list(files.values())

    def tree(self, attempt: str, digest: str) -> list[bytes]:
        """Its files, and then its manifest."""
        answer = self._ask("GET", f"{FOR_WORKERS}/trees/{digest}", params={"attempt": attempt})
        return list(unpack(answer.content).values())

    def heartbeat(self, worker: WorkerStatus) -> HeartbeatReply:
        answer = self._tell(f"{FOR_WORKERS}/heartbeat", worker, timeout=BRIEF_TIMEOUT_S)
        return HeartbeatReply.model_validate_json(answer.content)

    def deliver(self, verdict: Verdict, evidence: Mapping[str, bytes]) -> None:
        files = {**evidence, VERDICT_FILE: verdict.model_dump_json().encode()}
        self._ask("POST", f"{FOR_WORKERS}/verdicts", content=pack(files))

    def _tell(self, route: str, record: Record, **options: Any) -> httpx.Response:
        headers = {"content-type": "application/json"}
        return self._ask(
            "POST", route, content=record.model_dump_json(), headers=headers, **options
        )

    def _ask(self, method: str, route: str, **options: Any) -> httpx.Response:
        with self._reaching():
            answer = self._client.request(method, route, **options)
            self._check(answer)
        return answer

    def _check(self, answer: httpx.Response) -> None:
        if answer.is_success:
            return
        answer.read()
        status = answer.status_code
        said = f"{status} {answer.reason_phrase}."
        with suppress(ValueError, KeyError, TypeError):
            said = str(answer.json()["detail"])
        kinds: dict[int, type[SetupError]] = dict.fromkeys((502, 503, 504, 507), FarmUnavailable)
        kinds |= dict.fromkeys((401, 403, 409), FarmRejected)
        if status == 404 and "/v1/batches/" in answer.url.path:
            raise InputError(said)
        raise kinds.get(status, SetupError)(f"The farm at {self.url} says: {said}")

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx.TransportError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise FarmUnavailable(f"The farm at {self.url} does not answer ({cause}).") from error


def _route(batch: str) -> str:
    return f"/v1/batches/{quote(batch, safe='')}"
