"""Scenarios: how each changes the sample rows, and how it disturbs requests."""

from datetime import datetime
from itertools import product

from fastapi import HTTPException, Request

from .access import Db
from .sample import (
    MEMBERS,
    activity_row,
    ago,
    member_row,
    notification_row,
    number_positions,
    numbered,
    sample_tables,
    task_row,
)
from .state import Tables

SCENARIOS = {
    "default": "Twelve tasks and five members; the admin is signed in.",
    "slow": "Writes take two seconds, and shorter searches take longer.",
    "failing": "Every write to a task gets a 500.",
    "members-failing": "Every request about members gets a 500.",
    "expired-login": "The login expires on the first write.",
    "signed-out": "Nobody is signed in.",
    "long-lists": "60 tasks, 25 members, 135 activity entries and 45 notifications.",
    "odd-records": "Some records have null fields or point to rows that are gone.",
    "long-titles": "Some titles are very long, with and without spaces.",
    "locked-tasks": "Two tasks are locked, so changing or deleting them gets a 409.",
    "empty": "No tasks, labels, activity or notifications.",
    "member": "A member is signed in.",
    "viewer": "A viewer is signed in.",
}


def tables_for(scenario: str, now: datetime) -> Tables:
    data = sample_tables(now)
    match scenario:
        case "signed-out":
            data["sessions"].clear()
        case "member":
            data["sessions"][0]["memberId"] = 2
        case "viewer":
            data["sessions"][0]["memberId"] = 5
        case "empty":
            data.update(tasks=[], comments=[], checklistItems=[], labels=[])
            data.update(activity=[], notifications=[])
        case "locked-tasks":
            data["tasks"][2]["locked"] = data["tasks"][5]["locked"] = True
        case "long-lists":
            _lengthen_lists(data, now)
        case "long-titles":
            _lengthen_titles(data)
        case "odd-records":
            _add_oddities(data)
    return data


async def disturb(request: Request, db: Db) -> None:
    path = request.url.path
    is_write = request.method != "GET" and path != "/api/session"
    match db.scenario:
        case "slow" if is_write:
            await db.clock.sleep(2)
        case "slow" if path == "/api/tasks" and (query := request.query_params.get("q")):
            await db.clock.sleep(max(0.2, 3.6 - 0.6 * len(query)))
        case "failing" if is_write and path.startswith("/api/tasks"):
            raise HTTPException(500, "The server could not save the change.")
        case "members-failing" if path.startswith("/api/members"):
            raise HTTPException(500, "The member directory is unavailable.")
        case "expired-login" if is_write and not db.login_has_expired:
            db.login_has_expired = True
            db.data["sessions"].clear()


def _lengthen_lists(data: Tables, now: datetime) -> None:
    verbs = ["Audit", "Document", "Redesign", "Test", "Measure", "Simplify"]
    things = ["checkout flow", "search results", "mobile menu", "weekly report"]
    things += ["account page", "error messages", "data export", "status page"]
    tasks = data["tasks"]
    for index, (thing, verb) in enumerate(product(things, verbs)):
        row = task_row(
            f"{verb} {thing}",
            ago(now, days=62 + index),
            priority=("low", "medium", "high", "medium")[index % 4],
            column=("now", "next", "later")[index % 3],
            status="done" if index % 5 == 3 else "todo",
        )
        tasks.append({**row, "id": len(tasks) + 1})
    number_positions(tasks)

    first = ["Aiko", "Ben", "Carla", "Dev", "Emil", "Farah", "Gus", "Hana", "Ivo", "Jade"]
    first += ["Kofi", "Lena", "Marco", "Nora", "Omar", "Pia", "Quinn", "Rosa", "Sam", "Tess"]
    last = ["Adler", "Brooks", "Costa", "Dahl", "Eze"]
    members = [
        member_row(f"{name} {last[index % 5]}", "member", ago(now, days=100 - index))
        for index, name in enumerate(first)
    ]
    data["members"] = numbered(data["members"] + members)

    activity = [
        activity_row(MEMBERS[i % 4][0], "updated", tasks[12 + i % 48], ago(now, hours=12 * i + 6))
        for i in range(120)
    ]
    data["activity"] = numbered(sorted(data["activity"] + activity, key=lambda r: r["createdAt"]))

    kinds = ["assigned", "mentioned", "commented", "completed"]
    older = [
        notification_row(
            kinds[i % 4], MEMBERS[1 + i % 3][0], tasks[12 + i], ago(now, days=5 + i), i % 3 > 0
        )
        for i in reversed(range(40))
    ]
    data["notifications"] = numbered(older + data["notifications"])


def _lengthen_titles(data: Tables) -> None:
    tasks = data["tasks"]
    tasks[0]["title"] = "Fix_" + "_".join(["login_redirect_after_password_reset"] * 4)
    tasks[3]["title"] = (
        "Update the onboarding emails so that people who join an existing workspace get a "
        "different welcome from those who create a new one"
    )
    tasks[5]["title"] = "https://docs.example.com/offsite/" + "a1b2c3d4e5f6" * 9


def _add_oddities(data: Tables) -> None:
    tasks = data["tasks"]
    tasks[3]["description"] = None
    tasks[5]["priority"] = None
    tasks[8].update(createdBy=None, updatedAt=None)
    tasks[11]["title"] = 'Translate "Café <b>menu</b>", naïvely'
    data["members"][3]["name"] = None
    data["activity"][-2]["actorName"] = None
    data["activity"][-4].update(taskId=None, taskTitle=None)
