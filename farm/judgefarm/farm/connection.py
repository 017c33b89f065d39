"""The HTTP client of a farm's server. Each of its requests may be repeated without harm."""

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

from judgefarm.farm import protocol
from judgefarm.farm.protocol import BatchStatus, FarmStatus, JudgedAttempt, Progress, pack, unpack
from judgefarm.judging.job import Job
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.gc import GcRequest, GcResult
from judgefarm.model.record import Record
from judgefarm.model.verdict import Verdict

log = logging.getLogger(__name__)
T = TypeVar("T")

TIMEOUT = httpx.Timeout(30, connect=4, pool=None)
SHORT_TIMEOUT_S = 4
RETRY_S = 1
BYTES_PER_UPLOAD = 8 * 2**20
FILES_PER_UPLOAD = 2000
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")


class FarmUnavailable(SetupError):
    """The server does not answer, or cannot do this now. The request is worth retrying."""


class FarmRejected(SetupError):
    """The server rejects this token or this release."""


def retry_while_unavailable(call: Callable[[], T], cancelled: threading.Event, seconds: float) -> T:
    """Returns the result of `call`, retrying it for `seconds` while the server is unavailable."""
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
    """A connection to a farm's server, which threads may share."""

    def __init__(self, url: str, token: str | None) -> None:
        try:
            address = httpx.URL(url if "://" in url else f"http://{url}")
        except httpx.InvalidURL:
            address = httpx.URL()
        if address.scheme not in ("http", "https") or not address.host:
            raise InputError(f"{url!r} is not a farm's address, such as http://farm.example:8750.")
        self.url = str(address.copy_with(userinfo=b"")).rstrip("/")
        self.host = protocol.url_host(address.host)
        token = (token or "").strip().removeprefix("\ufeff")
        if not token:
            raise InputError(f"The farm at {self.url} needs its token. Set JUDGEFARM_TOKEN.")
        if not (token.isascii() and token.isprintable()):
            raise InputError("JUDGEFARM_TOKEN holds characters that no token has.")
        self._client = httpx.Client(
            base_url=self.url,
            headers={
                "authorization": f"Bearer {token}",
                protocol.RELEASE_HEADER: protocol.release(),
                protocol.HOLDER_HEADER: secrets.token_hex(16),
            },
            timeout=TIMEOUT,
            limits=httpx.Limits(max_connections=None),
            # A company's proxy cannot reach this machine's loopback.
            trust_env=address.host not in LOOPBACK_HOSTS,
        )

    def close(self) -> None:
        self._client.close()

    def status(self) -> FarmStatus:
        response = self._request("GET", "/v1/status", timeout=SHORT_TIMEOUT_S)
        try:
            # A later release may send more fields, and its `release` must still be readable.
            return FarmStatus.model_validate_json(response.content, extra="ignore")
        except ValidationError as error:
            raise SetupError(f"{self.url} answers, but not as a judgefarm server.") from error

    def batch(self, batch: str) -> BatchStatus:
        return BatchStatus.model_validate_json(self._request("GET", _route(batch)).content)

    def cancel(self, batch: str) -> BatchStatus:
        response = self._request("POST", f"{_route(batch)}/cancel", timeout=SHORT_TIMEOUT_S)
        return BatchStatus.model_validate_json(response.content)

    def follow(self, batch: str, after: int) -> Iterator[Progress]:
        route = f"{_route(batch)}/progress"
        stream = self._client.stream("GET", route, params={"after": after})
        with self._transport_errors(), stream as response:
            self._check(response)
            # Not `iter_lines`, which also splits at the line separators inside a page's text.
            rest = b""
            for chunk in response.iter_bytes():
                *lines, rest = (rest + chunk).split(b"\n")
                yield from map(Progress.model_validate_json, lines)

    def evidence(self, attempt: str) -> dict[str, bytes]:
        return unpack(self._request("GET", f"/v1/attempts/{attempt}/evidence").content)

    def attempt(self, attempt: str) -> JudgedAttempt | None:
        """Returns an attempt's case and verdict, or None if the farm does not have it."""
        with self._transport_errors():
            response = self._client.get(f"/private/attempts/{quote(attempt, safe='')}")
            if response.status_code == httpx.codes.NOT_FOUND:
                return None
            self._check(response)
        return JudgedAttempt.model_validate_json(response.content)

    def blobs(self, tree: str) -> list[bytes]:
        return list(unpack(self._request("GET", f"/private/trees/{tree}").content).values())

    def add_replay(self, attempt: str, replay: bytes) -> None:
        self._request("POST", f"/private/attempts/{attempt}/replay", content=replay)

    def collect(self, request: GcRequest) -> GcResult:
        response = self._post("/private/gc", request, timeout=None)
        return GcResult.model_validate_json(response.content)

    def retract(self, attempts: Sequence[str], why: str) -> None:
        self._post("/private/retractions", protocol.Retraction(attempts=tuple(attempts), why=why))

    def upload(self, blobs: Mapping[str, bytes]) -> None:
        """Sends those of the files, given by hash, that the server lacks."""
        chunks: list[dict[str, bytes]] = []
        size = 0
        for digest in self._request("POST", "/private/content/missing", json=list(blobs)).json():
            size += len(blobs[digest])
            if not chunks or size > BYTES_PER_UPLOAD or len(chunks[-1]) == FILES_PER_UPLOAD:
                chunks.append({})
                size = len(blobs[digest])
            chunks[-1][digest] = blobs[digest]
        for chunk in chunks:
            self._request("POST", "/private/content", content=pack(chunk))

    def submit(self, batch: str, part: protocol.BatchPart) -> None:
        self._post(f"/private/batches/{batch}", part)

    def claim(self, attempt: str) -> tuple[Job, list[bytes]] | None:
        """Returns an attempt's job and some of its files, or None if this worker cannot have it."""
        response = self._request("POST", "/private/worker/claims", params={"attempt": attempt})
        if not (files := unpack(response.content)):
            return None
        return Job.model_validate_json(files.pop(protocol.JOB_FILE)), list(files.values())

    def tree(self, attempt: str, digest: str) -> list[bytes]:
        """Returns the files of one of an attempt's trees, followed by the tree's manifest."""
        route, query = f"/private/worker/trees/{digest}", {"attempt": attempt}
        return list(unpack(self._request("GET", route, params=query).content).values())

    def heartbeat(self, worker: protocol.WorkerStatus) -> protocol.HeartbeatReply:
        response = self._post("/private/worker/heartbeat", worker, timeout=SHORT_TIMEOUT_S)
        return protocol.HeartbeatReply.model_validate_json(response.content)

    def deliver(self, verdict: Verdict, evidence: Mapping[str, bytes]) -> None:
        files = {**evidence, protocol.VERDICT_FILE: verdict.model_dump_json().encode()}
        self._request("POST", "/private/worker/verdicts", content=pack(files))

    def _post(self, route: str, record: Record, **options: Any) -> httpx.Response:
        options["headers"] = {"content-type": "application/json"}
        return self._request("POST", route, content=record.model_dump_json(), **options)

    def _request(self, method: str, route: str, **options: Any) -> httpx.Response:
        with self._transport_errors():
            response = self._client.request(method, route, **options)
            self._check(response)
        return response

    def _check(self, response: httpx.Response) -> None:
        if response.is_success:
            return
        response.read()
        status = response.status_code
        detail = f"{status} {response.reason_phrase}."
        with suppress(ValueError, KeyError, TypeError):
            detail = str(response.json()["detail"])
        kinds: dict[int, type[SetupError]] = dict.fromkeys((502, 503, 504, 507), FarmUnavailable)
        kinds |= dict.fromkeys((401, 403, 409), FarmRejected)
        if status == 404 and "/v1/batches/" in response.url.path:
            raise InputError(detail)
        raise kinds.get(status, SetupError)(f"The farm at {self.url} says: {detail}")

    @contextmanager
    def _transport_errors(self) -> Iterator[None]:
        try:
            yield
        except httpx.TransportError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise FarmUnavailable(f"The farm at {self.url} does not answer ({cause}).") from error


def _route(batch: str) -> str:
    return f"/v1/batches/{quote(batch, safe='')}"
