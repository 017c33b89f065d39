"""One backend's tables and clock."""

from datetime import datetime
from typing import Any, Protocol

from fastapi import HTTPException

Row = dict[str, Any]
Tables = dict[str, list[Row]]

SCOPE_KEY = "team_tasks.state"


class Clock(Protocol):
    def now(self) -> datetime: ...

    async def sleep(self, seconds: float) -> None: ...


def timestamp(moment: datetime) -> str:
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


class State:
    def __init__(self, scenario: str, clock: Clock, data: Tables) -> None:
        self.scenario = scenario
        self.clock = clock
        self.data = data
        self.login_has_expired = False
        self._last_ids = {table: self._highest_id(table) for table in data}

    def now(self) -> str:
        return timestamp(self.clock.now())

    def where(self, table: str, **fields: object) -> list[Row]:
        return [row for row in self.data[table] if all(row.get(k) == v for k, v in fields.items())]

    def find(self, table: str, **fields: object) -> Row | None:
        return next(iter(self.where(table, **fields)), None)

    def get(self, table: str, row_id: int, noun: str) -> Row:
        row = self.find(table, id=row_id)
        if row is None:
            raise HTTPException(404, f"That {noun} does not exist.")
        return row

    def insert(self, table: str, **fields: object) -> Row:
        # The counter keeps a deleted row's id from coming back; the table may have rows that
        # were added from outside.
        self._last_ids[table] = max(self._last_ids[table], self._highest_id(table)) + 1
        row: Row = {"id": self._last_ids[table], **fields}
        self.data[table].append(row)
        return row

    def log(self, actor: Row, action: str, task: Row) -> None:
        self.insert(
            "activity",
            actorName=actor["name"],
            action=action,
            taskId=task["id"],
            taskTitle=task["title"],
            createdAt=self.now(),
        )

    def _highest_id(self, table: str) -> int:
        return max((row["id"] for row in self.data[table]), default=0)
