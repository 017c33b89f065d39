"""The mock API of Roombook, called in process."""

import asyncio
import importlib.util
import re
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from starlette.testclient import TestClient

APP = Path(__file__).parents[2] / "apps/roombook"
spec = importlib.util.spec_from_file_location("roombook_mock", APP / "mock-api/__init__.py")
package = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(package)


class Clock:
    def __init__(self):
        self.time = datetime(2026, 3, 11, 10, tzinfo=UTC)

    def now(self):
        return self.time

    async def sleep(self, seconds):
        pass

    async def wait(self, seconds):
        end = self.time + timedelta(seconds=seconds)
        while self.time < end:
            await asyncio.sleep(0.005)


class Lifespan:
    """Lets the test client keep one event loop for all of its requests and sockets."""

    def __init__(self):
        self.clock = Clock()
        self.backend = package.create("default", self.clock)

    async def __call__(self, scope, receive, send):
        if scope["type"] != "lifespan":
            return await self.backend(scope, receive, send)
        for _ in range(2):
            await send({"type": f"{(await receive())['type']}.complete"})
        return None


@pytest.fixture
def api():
    with TestClient(Lifespan(), base_url="http://testserver/api") as client:
        yield client


def become(api, name):
    credentials = {"email": f"{name}@roombook.example", "password": "roombook"}
    assert api.post("/session", json=credentials).status_code == 200


def slot(start="19T10:00", end="19T11:00", room=1, **more):
    times = {"start": f"2026-03-{start}:00Z", "end": f"2026-03-{end}:00Z"}
    return {"title": "Test", "roomId": room, **times, **more}


def starts(series):
    return [booking["start"][5:16] for booking in series["bookings"]]


def test_a_cookie_decides_who_is_signed_in(api):
    become(api, "amara")
    assert api.get("/session").json()["name"] == "Amara Okafor"
    assert api.patch("/bookings/1", json={"version": 1, "title": "Mine"}).status_code == 403
    api.delete("/session")
    assert api.get("/directory").status_code == 401
    api.cookies.clear()
    assert api.get("/session").json()["name"] == "Nora Ellis"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (slot("11T11:45", "11T12:30"), "overlap"),
        (slot("11T12:00", "11T14:00"), None),
        (slot("11T09:00", "11T10:00"), "past"),
        (slot("19T10:05"), "invalid"),
        (slot(title=" "), "invalid"),
        (slot("19T11:45", "19T13:00", room=5), "closed"),
        (slot("19T19:00", "20T09:00"), "closed"),
        (slot("19T19:00", "22T09:00", room=2), None),
        (slot(room=2, attendeeIds=[2, 3, 4]), "capacity"),
    ],
)
def test_the_rules_of_a_booking(api, body, code):
    assert api.post("/bookings", json=body).json().get("code") == code


def test_a_key_creates_one_booking(api):
    first, second = (
        api.post("/bookings", json=slot(), headers={"Idempotency-Key": "a"}) for _ in "12"
    )
    assert (first.status_code, second.status_code) == (201, 200)
    assert first.json() == second.json()


def test_a_stale_write_gets_the_current_booking(api):
    api.patch("/bookings/1", json={"version": 1, "title": "First"})
    reply = api.patch("/bookings/1", json={"version": 1, "title": "Second"})
    assert (reply.status_code, reply.json()["current"]["title"]) == (409, "First")


def test_a_series_follows_the_rooms_clock_and_keeps_exceptions(api):
    series = api.post("/series", json=slot(until="2026-04-09")).json()
    assert starts(series) == ["03-19T10:00", "03-26T10:00", "04-02T09:00", "04-09T09:00"]
    ids = [booking["id"] for booking in series["bookings"]]
    api.patch(f"/bookings/{ids[3]}", json={"version": 1, "title": "Special"})
    change = slot("26T12:00", "26T13:00", version=1, scope="following")
    later = api.patch(f"/bookings/{ids[1]}", json=change).json()["seriesId"]
    assert starts(api.get(f"/series/{series['id']}").json()) == ["03-19T10:00"]
    assert starts(api.get(f"/series/{later}").json()) == [
        "03-26T12:00",
        "04-02T11:00",
        "04-09T09:00",
    ]


def test_a_series_may_skip_conflicts(api):
    body = slot("12T12:00", "12T13:00", count=3)
    assert api.post("/series", json=body).json()["code"] == "overlap"
    series = api.post("/series", json={**body, "skipConflicts": True}).json()
    assert (len(series["bookings"]), len(series["skipped"])) == (2, 1)


def test_restoring_undoes_only_the_same_cancellation(api):
    first, second, _ = api.post("/series", json=slot(count=3)).json()["bookings"]
    api.post(f"/bookings/{second['id']}/cancel", json={"version": 1})
    api.post(f"/bookings/{first['id']}/cancel", json={"version": 1, "scope": "all"})
    api.post(f"/bookings/{first['id']}/restore", json={"version": 2, "scope": "all"})
    bookings = api.get(f"/series/{first['seriesId']}").json()["bookings"]
    assert [each["status"] for each in bookings] == ["confirmed", "cancelled", "confirmed"]


def test_the_waiting_list_takes_a_freed_slot(api):
    assert api.post("/waitlist", json=slot("11T11:00", "11T12:00")).json()["position"] == 1
    api.post("/bookings/1/cancel", json={"version": 1})
    assert api.get("/waitlist").json()[0]["status"] == "booked"
    assert api.post("/bookings/1/restore", json={"version": 2}).json()["code"] == "overlap"


def test_declining_frees_a_person(api):
    query = "/free-busy?people=2&from=2026-03-11T11:30:00Z&to=2026-03-11T12:00:00Z"
    assert len(api.get(query).json()[0]["busy"]) == 1
    become(api, "felix")
    api.put("/bookings/1/response", json={"response": "declined"})
    assert api.get(query).json()[0]["busy"] == []


def test_a_hold_blocks_others_until_it_expires(api):
    api.post("/holds", json=slot())
    become(api, "amara")
    assert api.post("/bookings", json=slot()).json()["code"] == "held"
    with api.websocket_connect("/api/live") as socket:
        assert len(socket.receive_json()["holds"]) == 1
        api.app.clock.time += timedelta(seconds=120)
        assert socket.receive_json()["reason"] == "expired"
    assert api.post("/bookings", json=slot()).status_code == 201


@pytest.mark.parametrize(
    ("since", "types"), [(1, ["booking.updated"] * 2), (0, ["reset"]), (3, [])]
)
def test_a_socket_catches_up_or_is_reset(api, since, types):
    api.app.backend.data["config"][0]["eventHistory"] = 2
    for version in (1, 2, 3):
        api.patch("/bookings/1", json={"version": version, "notes": str(version)})
    with api.websocket_connect(f"/api/live?since={since}") as socket:
        assert [socket.receive_json()["type"] for _ in range(len(types) + 1)] == [*types, "hello"]


def test_presence_ends_with_its_socket(api):
    with api.websocket_connect("/api/live") as watcher:
        watcher.receive_json()
        with api.websocket_connect("/api/live") as editor:
            editor.send_json({"type": "presence", "bookingId": 1, "activity": "editing"})
            assert watcher.receive_json()["activity"] == "editing"
        assert watcher.receive_json()["type"] == "presence.left"


def test_every_route_and_scenario_is_documented():
    manual = (APP / "source/API.md").read_text("utf-8")
    code = "".join(path.read_text("utf-8") for path in APP.glob("mock-api/routes/*.py"))
    for method, path in re.findall(r'@router\.(get|post|put|patch|delete)\("(.*?)"', code):
        assert f"`{method.upper()} {path.replace('{id}', ':id')}" in manual
    readme = (APP / "mock-api/README.md").read_text("utf-8")
    assert all(f"| `{name}` |" in readme for name in package.SCENARIOS)
