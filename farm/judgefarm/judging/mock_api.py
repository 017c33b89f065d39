"""Calls an app's mock API in process. See docs/reference/catalogs.md for its interface."""

import asyncio
import threading
from collections.abc import MutableMapping
from datetime import datetime
from functools import cache
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit

from judgefarm.model.errors import InputError, suggest
from judgefarm_kit.clock import Clock
from judgefarm_kit.traffic import Reply, Request

PREFIX = "/api/"


def create_backend(package: ModuleType, scenario: str, clock: object) -> Any:
    if scenario not in package.SCENARIOS:
        hint = suggest(scenario, package.SCENARIOS)
        raise InputError(f"The mock API has no scenario {scenario!r}. {hint}")
    return package.create(scenario, clock)


class _PageClock:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    def now(self) -> datetime:
        return self._clock.datetime()

    async def sleep(self, seconds: float) -> None:
        """Returns at once: under a judge, a request is slow only while the judge holds it."""


@cache
def _loop() -> asyncio.AbstractEventLoop:
    # Requests come from several threads, and an app's tasks may outlast one.
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="mock-api", daemon=True).start()
    return loop


class MockApi:
    """A mock API with a fresh set of data, for one attempt."""

    def __init__(self, package: ModuleType, scenario: str, clock: Clock) -> None:
        self._backend = create_backend(package, scenario, _PageClock(clock))
        self.data: dict[str, list[dict[str, Any]]] = self._backend.data

    def serve(self, request: Request) -> Reply:
        return asyncio.run_coroutine_threadsafe(self._call(request), _loop()).result()

    async def _call(self, request: Request) -> Reply:
        url = urlsplit(request.url)
        scope = {
            "type": "http",
            "asgi": {"version": "3.0", "spec_version": "2.4"},
            "http_version": "1.1",
            "method": request.method,
            "scheme": "http",
            "path": request.path,
            "raw_path": url.path.encode(),
            "root_path": "",
            "query_string": url.query.encode(),
            "headers": [(k.encode(), v.encode("latin-1")) for k, v in request.headers.items()],
            "client": ("127.0.0.1", 0),
            "server": (url.hostname, 80),
        }
        inbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        inbox.put_nowait({"type": "http.request", "body": request.body})
        sent: list[MutableMapping[str, Any]] = []

        async def send(message: MutableMapping[str, Any]) -> None:
            sent.append(message)

        await self._backend(scope, inbox.get, send)
        start, *parts = sent
        headers = [(k.decode(), v.decode("latin-1")) for k, v in start.get("headers", ())]
        return Reply(start["status"], headers, b"".join(part.get("body", b"") for part in parts))
