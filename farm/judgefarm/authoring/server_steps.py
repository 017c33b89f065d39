"""Lets a person take a failure's steps on the mock API, by typing them as its page shows them."""

import asyncio
import json
import re
import threading
from collections.abc import Awaitable, Callable, Iterable, MutableMapping
from dataclasses import dataclass, field
from typing import Any, Self

from judgefarm.model.errors import InputError, suggest
from judgefarm.model.steps import STEP_LINE, request_name
from judgefarm.model.words import count
from judgefarm_kit.messages import Request
from judgefarm_kit.traffic import Route

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

ROUTE = r"(?P<route>\S+ /\S*(?: \(some of them\)| \(only \[.*\]\))?)"
FAILURE = r'(?P<status>\d+)(?: (?P<detail>".*"))?(?:, times=(?P<times>\d+))?'
ROW = r"row (?P<place>\d+) of (?P<table>.+?): (?P<row>\{.*)"
HELP = """Type or paste the server's steps here, one on a line:
  hold [replies to] METHOD /path    release no. 1 of METHOD /path  stop holding METHOD /path
  fail METHOD /path with 500        stop failing METHOD /path      disconnect GET /path
  change row 1 of TABLE: {"a": 1}   insert row 1 of TABLE: {...}   remove rows 1 to 3 of TABLE
  show TABLE [TEXT]                 prints the stored rows, or those that hold the text"""


@dataclass
class _Hold:
    route: Route
    is_reply_only: bool
    caught: list[asyncio.Event] = field(default_factory=list)


@dataclass
class _Failure:
    route: Route
    status: int
    detail: str
    times: int | None


class ServerSteps:
    """An ASGI app in front of a mock API. Once it has had a request, steps run in its loop."""

    def __init__(self, lines: Iterable[str], say: Callable[[str], None]) -> None:
        self._lines = lines
        self._say = say
        self._loop: asyncio.AbstractEventLoop | None = None
        self._holds: dict[str, _Hold] = {}
        self._failures: dict[str, _Failure] = {}
        self._open: dict[asyncio.Task[None], Request] = {}
        self._steps: dict[str, Callable[..., None]] = {
            rf"hold (?P<replies>replies to )?{ROUTE}": self._hold,
            rf"release no\. (?P<place>\d+) of {ROUTE}": self._release,
            rf"stop holding {ROUTE}": self._stop_holding,
            rf"fail {ROUTE} with {FAILURE}": self._fail,
            rf"stop failing {ROUTE}": self._stop_failing,
            rf"disconnect {ROUTE}": self._disconnect,
            rf"(?P<verb>change|insert) {ROW}": self._write,
            r"remove rows? (?P<first>\d+)(?: to (?P<last>\d+))? of (?P<table>.+)": self._remove,
            r"show (?P<table>\S+) ?(?P<text>.*)": self._show,
            r"change the server's data|": lambda: None,
        }

    def before(self, backend: Any) -> Self:
        self._backend = backend
        return self

    def start(self) -> None:
        """Takes each line as it comes."""

        def read() -> None:
            for line in self._lines:
                if self._loop:
                    self._loop.call_soon_threadsafe(self._answer, line)
                else:
                    self._answer(line)

        self._say(HELP)
        threading.Thread(target=read, daemon=True).start()

    def take(self, line: str) -> None:
        """Takes one step, which may have been copied along with its number and time."""
        text = (
            numbered[3] if (numbered := STEP_LINE.fullmatch(f" {line.strip()}")) else line.strip()
        )
        for pattern, action in self._steps.items():
            if found := re.fullmatch(pattern, text):
                try:
                    return action(**found.groupdict())
                except ValueError as error:
                    raise InputError(f"That step cannot be read: {error}.") from error
        raise InputError(f"That is no step of the server's. {HELP}")

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        self._loop = asyncio.get_running_loop()
        request, receive = await _read(scope, receive)
        hold = next((each for each in self._holds.values() if each.route.matches(request)), None)

        async def wait(hold: _Hold) -> None:
            hold.caught.append(released := asyncio.Event())
            self._say(f"Holding no. {len(hold.caught)}: {request.method} {request.url}")
            await released.wait()

        async def send_late(message: Message) -> None:
            if hold and hold.is_reply_only and message["type"] == "http.response.start":
                await wait(hold)
            await send(message)

        if hold and not hold.is_reply_only:
            await wait(hold)
        self._open[call := asyncio.create_task(self._serve(request, scope, receive, send_late))] = (
            request
        )
        await asyncio.wait([call])
        del self._open[call]
        if not call.cancelled():
            call.result()

    async def _serve(self, request: Request, scope: Message, receive: Receive, send: Send) -> None:
        failures = (f for f in self._failures.values() if f.times != 0 and f.route.matches(request))
        if not (failure := next(failures, None)):
            await self._backend(scope, receive, send)
            return
        failure.times = failure.times and failure.times - 1
        if scope["type"] == "websocket":
            await send({"type": "websocket.close"})
            return
        # A reply that is shorter than it says makes the browser report a network failure.
        body = json.dumps({"detail": failure.detail}).encode() if failure.status else b" "
        length = str(len(body) + (not failure.status)).encode()
        headers = [(b"content-type", b"application/json"), (b"content-length", length)]
        await send(
            {"type": "http.response.start", "status": failure.status or 502, "headers": headers}
        )
        await send({"type": "http.response.body", "body": body, "more_body": not failure.status})

    def _answer(self, line: str) -> None:
        try:
            self.take(line)
        except InputError as error:
            self._say(str(error))
        else:
            self._say("Done.")

    def _hold(self, route: str, replies: str | None) -> None:
        self._holds.setdefault(route, _Hold(_route(route), False)).is_reply_only = bool(replies)

    def _release(self, route: str, place: str) -> None:
        caught = self._holds[route].caught if route in self._holds else []
        if not 0 < int(place) <= len(caught):
            raise InputError(f"There is no such request: {len(caught)} of {route} are held.")
        caught.pop(int(place) - 1).set()

    def _stop_holding(self, route: str) -> None:
        if not (hold := self._holds.pop(route, None)):
            raise InputError(f"{route} is not being held.")
        for each in hold.caught:
            each.set()

    def _fail(self, route: str, status: str, detail: str | None, times: str | None) -> None:
        if int(status) and not 200 <= int(status) < 600:
            raise ValueError("the status is from 200 to 599, or 0 for a network failure")
        text = json.loads(detail) if detail else "The server could not do that."
        self._failures[route] = _Failure(
            _route(route), int(status), text, int(times) if times else None
        )

    def _stop_failing(self, route: str) -> None:
        if not self._failures.pop(route, None):
            raise InputError(f"{route} is not being failed.")

    def _disconnect(self, route: str) -> None:
        matches = _route(route).matches
        if not [call.cancel() for call, request in self._open.items() if matches(request)]:
            raise InputError(f"No connection to {route} is open.")

    def _show(self, table: str, text: str) -> None:
        rows = self._rows(table, 1, extra=True)
        lines = (json.dumps(row, ensure_ascii=False, default=repr) for row in rows)
        for place, line in enumerate(lines, 1):
            if text.casefold() in line.casefold():
                self._say(f"row {place}: {line}")

    def _write(self, verb: str, place: str, table: str, row: str) -> None:
        rows = self._rows(table, int(place), extra=verb == "insert")
        if verb == "insert":
            rows.insert(int(place) - 1, json.loads(row))
        else:
            rows[int(place) - 1].update(json.loads(row))

    def _remove(self, first: str, last: str | None, table: str) -> None:
        self._rows(table, int(first))
        del self._rows(table, int(last or first))[int(first) - 1 : int(last or first)]

    def _rows(self, table: str, place: int, *, extra: bool = False) -> list[dict[str, Any]]:
        """Returns a table that has a row at this place, or with `extra`, room for one."""
        tables: dict[str, list[dict[str, Any]]] = self._backend.data
        if table not in tables:
            raise InputError(f"There is no table {table!r}. {suggest(table, tables)}")
        if not 0 < place <= len(tables[table]) + extra:
            raise InputError(f"The table {table!r} has {count(len(tables[table]), 'row')}.")
        return tables[table]


def _route(text: str) -> Route:
    pattern, _, condition = text.partition(" (")
    if not condition.startswith("only "):
        return Route(pattern)
    names = json.loads(condition.removeprefix("only ").removesuffix(")"))
    return Route(pattern, lambda r: r.url in names or request_name(r.url, r.body) in names)


async def _read(scope: Message, receive: Receive) -> tuple[Request, Receive]:
    """Returns a request with its body, and what gives that body to the mock API again."""
    messages = [await receive()]
    while messages[-1].get("more_body"):
        messages.append(await receive())
    url = b"?".join(filter(None, (scope["raw_path"], scope["query_string"]))).decode("latin-1")
    body = b"".join(each.get("body", b"") for each in messages)

    async def receive_again() -> Message:
        return messages.pop(0) if messages else await receive()

    return Request(scope.get("method", "GET"), url, {}, body), receive_again
