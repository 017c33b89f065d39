"""Storing repeating tasks, and checking what the server has of them."""

from copy import deepcopy
from typing import Any

from judgefarm_kit import Api, expect


def stored_rule(api: Api, task: int) -> dict[str, Any] | None:
    """Returns the stored rule, without the parts that do not bear on its frequency."""
    stored = api.row("tasks", id=task)["recurrence"]
    if not stored:
        return None
    parts = {"frequency": stored["frequency"]}
    if stored.get("interval", 1) != 1:
        parts["interval"] = stored["interval"]
    if stored["frequency"] == "weekly":
        parts["weekdays"] = sorted(stored.get("weekdays", []))
    if stored["frequency"] == "monthly":
        parts["dayOfMonth"] = stored.get("dayOfMonth")
    return parts


def add_repeating(
    api: Api, title: str, due: str, recurrence: dict[str, Any], **fields: object
) -> int:
    """Store a repeating task that is otherwise like the first one, and return its id."""
    tasks = api.data["tasks"]
    new: int = max(task["id"] for task in tasks) + 100
    own = {"id": new, "seriesId": new, "title": title, "dueDate": due, "recurrence": recurrence}
    done = bool(fields.get("done"))
    state = {"done": done, "status": "done" if done else "todo"}
    tasks.append(deepcopy({**tasks[0], **own, **state, **fields}))
    return new


def expect_dates(api: Api, title: str, *dates: str) -> None:
    expect(
        lambda: [task["dueDate"] for task in api.rows("tasks", title=title)],
        f'stored due dates of "{title}"',
    ).to_equal(list(dates))


def expect_series(api: Api, name: str, values: list[str]) -> None:
    expect(
        lambda: [task[name] for task in api.rows("tasks")[1:]],
        f"{name} of the completed, earlier, shown and later task, and one of another series",
    ).to_equal(values)
