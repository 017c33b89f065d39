"""One backend's tables, clock and open sockets."""

import asyncio
from copy import deepcopy
from datetime import UTC, datetime
from typing import Any, Protocol

Row = dict[str, Any]
Tables = dict[str, list[Row]]

SCOPE_KEY = "roombook.state"


class Clock(Protocol):
    def now(self) -> datetime: ...

    async def sleep(self, seconds: float) -> None: ...

    async def wait(self, seconds: float) -> None: ...


class Refusal(Exception):
    """An error reply, with a code for programs and a sentence for people."""

    def __init__(self, status: int, code: str, detail: str, **more: object) -> None:
        super().__init__(detail)
        self.status = status
        self.body = {"code": code, "detail": detail, **more}


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def span(row: Row) -> tuple[datetime, datetime]:
    return datetime.fromisoformat(row["start"]), datetime.fromisoformat(row["end"])


def overlaps(row: Row, start: datetime, end: datetime) -> bool:
    first, last = span(row)
    return first < end and start < last


class State:
    def __init__(self, scenario: str, clock: Clock, data: Tables) -> None:
        self.scenario = scenario
        self.clock = clock
        self.data = data
        self.outboxes: dict[int, asyncio.Queue[Row]] = {}
        self.timers: set[asyncio.Task[None]] = set()
        self._last_ids: dict[str, int] = {}

    @property
    def config(self) -> Row:
        return self.data["config"][0]

    @property
    def seq(self) -> int:
        """The sequence number of the latest event."""
        return int(self.data["events"][-1]["seq"]) if self.data["events"] else 0

    def where(self, table: str, /, **fields: object) -> list[Row]:
        return [row for row in self.data[table] if fields.items() <= row.items()]

    def find(self, table: str, /, **fields: object) -> Row | None:
        return next(iter(self.where(table, **fields)), None)

    def get(self, table: str, id: int) -> Row:
        row = self.find(table, id=id)
        if row is None:
            raise Refusal(404, "not_found", f"There is no number {id} among the {table}.")
        return row

    def next_id(self, table: str) -> int:
        """Returns an id that no row has had, not even a deleted one."""
        used = [self._last_ids.get(table, 0), *(row["id"] for row in self.data[table])]
        self._last_ids[table] = max(used) + 1
        return self._last_ids[table]

    def insert(self, table: str, fields: Row) -> Row:
        row = {**deepcopy(fields), "id": self.next_id(table)}
        self.data[table].append(row)
        return row

    def broadcast(self, message: Row) -> None:
        for outbox in self.outboxes.values():
            outbox.put_nowait(deepcopy(message))

    def publish(self, type: str, booking: Row, actor: Row) -> None:
        """Logs a change to a booking, and sends it to every socket."""
        event = {"type": type, "seq": self.seq + 1, "actorId": actor["id"], "booking": booking}
        self.data["events"].append(deepcopy(event))
        del self.data["events"][: -self.config["eventHistory"]]
        self.broadcast(event)

    def events_since(self, seq: int) -> list[Row] | None:
        """Returns the events after `seq`, or None if the log no longer has them all."""
        events = [event for event in self.data["events"] if event["seq"] > seq]
        return events if len(events) == self.seq - seq else None
