"""The mock API of Team Tasks, called in process."""

import asyncio
import importlib.util
import json
import re
import sys
from datetime import UTC, datetime
from pathlib import Path
from types import ModuleType
from typing import Any

import httpx
import pytest

APPS = Path(__file__).parents[2] / "apps"
ADMIN = {"email": "maya@example.com", "password": "teamtasks"}


def load_package() -> ModuleType:
    spec = importlib.util.spec_from_file_location("team_tasks_api", APPS / "mock-api/__init__.py")
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


package = load_package()


class Clock:
    def __init__(self) -> None:
        self.slept: list[float] = []

    def now(self) -> datetime:
        return datetime(2026, 3, 11, 10, tzinfo=UTC)

    async def sleep(self, seconds: float) -> None:
        self.slept.append(seconds)


class Api:
    def __init__(self, scenario: str = "default") -> None:
        self.clock = Clock()
        self.backend = package.create(scenario, self.clock)
        self.data = self.backend.data

    def send(self, route: str, body: object = None, **options: Any) -> httpx.Response:
        method, path = route.split(" ", 1)
        transport = httpx.ASGITransport(self.backend)

        async def exchange() -> httpx.Response:
            async with httpx.AsyncClient(transport=transport, base_url="http://app.test") as client:
                return await client.request(method, f"/api{path}", json=body, **options)

        return asyncio.run(exchange())

    def ok(self, route: str, body: object = None, **options: Any) -> Any:
        response = self.send(route, body, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def refusal(self, route: str, body: object = None, **options: Any) -> int:
        response = self.send(route, body, **options)
        assert response.json()["detail"].endswith(".")
        return response.status_code

    def column(self, name: str) -> list[int]:
        cards = sorted((t["position"], t["id"]) for t in self.data["tasks"] if t["column"] == name)
        assert [position for position, _ in cards] == list(range(len(cards)))
        return [task_id for _, task_id in cards]


@pytest.fixture
def api() -> Api:
    return Api()


def test_api_md_names_every_route_and_no_other() -> None:
    text = (APPS / "team-tasks/source/API.md").read_text(encoding="utf-8")
    documented = re.findall(r"`((?:GET|POST|PUT|PATCH|DELETE) /api/\S+)`", text)
    app = sys.modules["team_tasks_api.app"]
    served = [
        f"{method} /api{route.path}"
        for router in app.PUBLIC + app.PRIVATE
        for route in router.routes
        for method in route.methods
    ]
    unnamed = [sorted(re.sub(r"{\w+}", "{}", r) for r in routes) for routes in (documented, served)]
    assert unnamed[0] == unnamed[1]


@pytest.mark.parametrize("scenario", package.SCENARIOS)
def test_a_scenario_is_repeatable_and_shares_nothing(scenario: str) -> None:
    first = Api(scenario)
    before = json.dumps(first.data)
    first.ok("POST /session", ADMIN)
    for path in ("tasks", "activity", "notifications", "labels", "settings", "billing"):
        first.ok(f"GET /{path}")
    first.send("POST /tasks/1/related", {"taskId": 2})
    assert json.dumps(Api(scenario).data) == before
    assert all(len({row["id"] for row in rows}) == len(rows) for rows in first.data.values())


def test_an_unknown_scenario_lists_the_known_ones() -> None:
    with pytest.raises(ValueError, match="long-lists"):
        Api("fast")


def test_slow_delays_writes_and_short_searches() -> None:
    api = Api("slow")
    for route in ("GET /tasks", "DELETE /tasks/1", "GET /tasks?q=re", "GET /tasks?q=review"):
        api.ok(route)
    write, short, long = api.clock.slept
    assert write == 2
    assert short > long


def test_failing_scenarios() -> None:
    api = Api("failing")
    assert api.refusal("PATCH /tasks/1", {"done": True}) == 500
    assert not api.ok("GET /tasks/1")["done"]
    assert Api("members-failing").refusal("GET /members") == 500


def test_the_login_expires_once() -> None:
    api = Api("expired-login")
    api.ok("GET /tasks")
    assert api.refusal("DELETE /tasks/1") == api.refusal("GET /tasks") == 401
    api.ok("POST /session", ADMIN)
    api.ok("DELETE /tasks/1")


def test_signing_in_and_out() -> None:
    api = Api("signed-out")
    assert api.refusal("GET /session") == 401
    assert api.refusal("POST /session", {**ADMIN, "password": "wrong"}) == 401
    assert api.ok("POST /session", ADMIN)["role"] == "admin"
    api.data["sessions"][0]["expiresAt"] = "2026-03-11T09:00:00Z"
    assert api.refusal("GET /tasks") == 401
    api.ok("DELETE /session")
    assert api.data["sessions"] == []


def test_roles() -> None:
    viewer, member = Api("viewer"), Api("member")
    viewer.ok("GET /tasks")
    assert viewer.refusal("POST /tasks", {"title": "A"}) == 403
    member.ok("POST /tasks", {"title": "A"})
    for route in ("GET /billing", "DELETE /members/3", "PATCH /settings", "DELETE /comments/2"):
        assert member.refusal(route, {}) == 403


@pytest.mark.parametrize(
    "body",
    [None, {}, {"title": " "}, {"title": "A", "assigneeId": 99}, {"title": "A", "dueDate": "soon"}],
)
def test_an_invalid_task_is_refused(api: Api, body: object) -> None:
    assert api.refusal("POST /tasks", body) == 422
    assert api.refusal("POST /tasks/import", {"tasks": [{"title": "Fine"}, body]}) == 422
    assert len(api.data["tasks"]) == 12


def test_creating_and_searching(api: Api) -> None:
    api.ok("PATCH /settings", {"defaultColumn": "later"})
    api.ok("POST /tasks/import", {"tasks": [{"title": "Water plants"}] * 2})
    assert [task["id"] for task in api.ok("GET /tasks?q=WATER")] == [13, 14]
    assert api.column("later")[-2:] == [13, 14]
    assert api.refusal("GET /nothing") == api.refusal("GET /tasks/99") == 404


def test_status_and_done_agree(api: Api) -> None:
    assert api.ok("PATCH /tasks/1", {"done": False})["status"] == "in_progress"
    assert api.ok("PATCH /tasks/1", {"done": True})["status"] == "done"
    assert not api.ok("PATCH /tasks/1", {"status": "in_progress"})["done"]


def test_moving_deleting_and_restoring_keep_the_order(api: Api) -> None:
    api.ok("PATCH /tasks/1", {"column": "later", "position": 1})
    api.ok("DELETE /tasks/3")
    assert (api.column("now"), api.column("later")) == ([2, 5, 11], [6, 1, 8, 12])
    assert api.ok("POST /tasks/3/restore")["commentCount"] == 2
    assert api.column("now") == [2, 3, 5, 11]


def test_bulk_skips_locked_tasks() -> None:
    reply = Api("locked-tasks").ok("POST /tasks/bulk", {"ids": [1, 3], "action": "delete"})
    assert (reply["succeeded"], [entry["id"] for entry in reply["failed"]]) == ([1], [3])


def test_a_recurring_task_starts_a_series(api: Api) -> None:
    task = api.ok("PATCH /tasks/2", {"recurrence": {"frequency": "monthly", "dayOfMonth": 31}})
    assert task["recurrence"]["interval"] == 1
    assert api.ok("GET /tasks?seriesId=2") == [task]


def test_links_go_both_ways(api: Api) -> None:
    api.ok("POST /tasks/1/related", {"taskId": 2})
    assert api.refusal("POST /tasks/2/related", {"taskId": 1}) == 409
    api.ok("DELETE /tasks/2/related/1")
    assert api.ok("GET /tasks/1/related") == []


def test_comments_checklist_and_labels_show_on_the_task(api: Api) -> None:
    api.ok("POST /tasks/1/comments", {"body": "Hi @Priya Nair", "mentionIds": [3]})
    item = api.ok("POST /tasks/1/checklist", {"text": "Reproduce"})
    api.ok(f"PATCH /checklist/{item['id']}", {"done": True})
    assert api.refusal("POST /labels", {"name": "bug"}) == 409
    api.ok("DELETE /labels/1")
    task = api.ok("GET /tasks/1")
    assert (task["commentCount"], task["checklistDone"], task["labelIds"]) == (1, 1, [])


def test_attachments(api: Api) -> None:
    route, content = "POST /tasks/1/attachments", b"x" * 2 * 1024 * 1024
    assert api.ok(route, files={"file": ("café.txt", content)})["name"] == "café.txt"
    assert api.send("GET /attachments/1").content == content
    assert api.refusal(route, files={"file": ("big.txt", content + b"x")}) == 413
    assert api.refusal(route, {}) == 422
    api.ok("DELETE /attachments/1")
    assert api.ok("GET /tasks/1/attachments") == []


def test_the_last_active_admin_stays(api: Api) -> None:
    api.ok("POST /members", {"email": "new@example.com", "role": "admin"})
    assert api.refusal("POST /members", {"email": "NEW@example.com"}) == 409
    assert api.refusal("PATCH /members/1", {"role": "member"}) == 409
    assert api.refusal("DELETE /members/1") == 409
    api.ok("PATCH /members/2", {"role": "admin"})
    api.ok("PATCH /members/1", {"role": "member"})


def test_an_activity_range_includes_both_ends(api: Api) -> None:
    entries = api.ok("GET /activity?from=2026-03-09&to=2026-03-10")
    assert {entry["createdAt"][:10] for entry in entries} == {"2026-03-09", "2026-03-10"}


def test_notifications() -> None:
    api = Api("long-lists")
    first = api.ok("GET /notifications?limit=40")
    rest = api.ok(f"GET /notifications?before={first['nextBefore']}")
    assert (len(rest["items"]), rest["nextBefore"]) == (5, None)
    api.ok("PATCH /notification-preferences", {"commented": False})
    assert all(row["kind"] != "commented" for row in api.ok("GET /notifications")["items"])
    api.ok("POST /notifications/read-all")
    assert api.ok("GET /notifications")["unreadCount"] == 0


@pytest.mark.parametrize(("code", "cents"), [(None, 9093), ("half", 4546), ("WELCOME10", 8093)])
def test_the_amount_charged(api: Api, code: str | None, cents: int) -> None:
    assert api.ok("POST /payments", {"seats": 7, "couponCode": code})["amountCents"] == cents
    assert api.ok("GET /billing")["seats"] == 7


@pytest.mark.parametrize(("result", "seats"), [("approved", 8), ("declined", 5)])
def test_the_bank_decides(api: Api, result: str, seats: int) -> None:
    payment = api.ok("POST /payments", {"seats": 8, "cardId": 2})
    assert payment["confirmationUrl"] == "http://bank.app.test/api/bank/2"
    assert api.refusal("POST /payments/2/complete") == 409
    assert "$103.92" in api.send("GET /bank/2").text
    assert f'"result": "{result}"' in api.send(f"POST /bank/2/{result}").text
    api.send("POST /payments/2/complete")
    assert api.ok("GET /billing")["seats"] == seats
