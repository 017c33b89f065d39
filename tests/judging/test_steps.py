"""The steps that a verdict keeps when it does not pass."""

import asyncio
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.responses import Response

from apps import OwnApp
from judgefarm.authoring.server_steps import ServerSteps
from judgefarm.judging.steps import changes_between
from judgefarm.model.errors import InputError
from judgefarm.model.steps import LoggedStep, Steps, read_steps
from support import HIDDEN, JUDGE, TASK, solution


def steps_of(verdict):
    with Path(verdict["evidence"]["steps"]).open(encoding="utf-8") as file:
        return read_steps(file)


def test_actions_requests_and_expectations_come_in_order_with_page_time(cli):
    cli.run("checkout", "double-submit", "base")
    printed = cli.run("judge", "double-submit", "base", status=1).stdout
    start, steps = steps_of(cli.json("judge", "double-submit", "base", status=1))
    assert (
        start == "2026-03-11 10:00 UTC, window 1280 x 800, zone UTC, locale en-US, scenario default"
    )
    assert [(each.checkpoint, each.text) for each in steps[1:3]] == [
        ("adds_a_task", 'type field "New task", "Buy ink"'),
        ("adds_a_task", 'press button "Add"'),
    ]
    assert steps[2].details == ('POST /api/tasks -> 201  {"title":"Buy ink"}',)
    times = [each.seconds for each in steps]
    assert times == sorted(times)
    assert times[-1] > 120
    assert [each.is_met for each in steps] == [True] * (len(steps) - 1) + [False]
    assert "stop holding POST /api/tasks" in printed
    assert 'open "/"' not in printed


def test_every_verdict_but_a_pass_has_steps_that_end_with_its_reason(cli):
    def last(patch, status):
        return steps_of(cli.json("judge", TASK, "-", stdin=patch, status=status)).steps[-1]

    assert "steps" not in cli.json("judge", TASK, "-", stdin=solution())["evidence"]
    ends = [last(each, 1) for each in (b"refused", solution("syntax error"), solution(HIDDEN))]
    assert [(each.checkpoint, each.is_met) for each in ends] == [
        ("applies", False),
        ("builds", False),
        ("local_time", False),
    ]
    cli.edit(JUDGE, "to_equal(255)", "to_equal(1 / 0)")
    assert "ZeroDivisionError" in last(solution(), 3).details[-1]


WORDS = st.text(st.characters(codec="utf-8"), min_size=1)


@given(st.lists(st.tuples(WORDS, st.lists(WORDS, max_size=3)), max_size=5))
def test_no_text_of_a_page_can_pass_for_a_step(texts):
    steps = [LoggedStep("check", n, text, tuple(rest)) for n, (text, rest) in enumerate(texts)]
    text = Steps("start", tuple(steps)).text()
    found = read_steps(text.splitlines())
    assert [(s.checkpoint, s.seconds, len(s.details)) for s in found.steps] == [
        (s.checkpoint, s.seconds, len(s.details)) for s in steps
    ]
    assert found.text() == text


ROWS = st.lists(st.dictionaries(st.sampled_from("abc"), st.integers(0, 2) | WORDS), max_size=6)


@given(ROWS, ROWS)
def test_serve_can_repeat_any_change_to_the_data_from_its_steps(before, after):
    backend = SimpleNamespace(data={"tasks": [dict(row) for row in before]})
    server = ServerSteps([], print).before(backend)
    change = LoggedStep(
        "check", 0, "change", tuple(changes_between({"tasks": before}, {"tasks": after}))
    )
    for line in read_steps(Steps("start", (change,)).text().splitlines()).steps[0].details:
        server.take(line)
    assert backend.data == {"tasks": after}


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('press button "Add"', "no step of the server's"),
        ("stop holding GET /api/tasks", "not being held"),
        ("fail GET /api/tasks with 42", "from 200 to 599"),
        ("change row 2 of tasks: {}", "has 1 row"),
        ("change row 1 of task: {}", "Did you mean 'tasks'"),
        ("insert row 1 of tasks: {broken", "cannot be read"),
    ],
)
def test_a_step_that_serve_cannot_take_says_why_and_changes_nothing(line, problem):
    backend = SimpleNamespace(data={"tasks": [{"id": 1}]})
    with pytest.raises(InputError, match=problem):
        ServerSteps([], print).before(backend).take(line)
    assert backend.data == {"tasks": [{"id": 1}]}


SENDS = """document.body.innerHTML = "<button>Send</button>";
document.body.onclick = () => [["?q=a", "x"], ["?q=b", "x"], ["", "bad"], ["", "good"]].forEach(
  ([query, body]) => fetch(`/api/notes${query}`, { method: "POST", body }));"""
CHOOSY = """user.open("/")
with api.fail("POST /api/notes", where=lambda request: request.query.get("q") == "a" or request.body == b"bad"):
    user.press(user.button("Send"))
user.keys(*["Tab"] * 4)
user.see(user.button("Missing"))"""


def test_a_condition_on_a_route_is_told_so_that_serve_can_follow_it(tmp_path):
    [verdict] = OwnApp(tmp_path, {"src/main.js": SENDS}, CHOOSY).judge(store=tmp_path / "store")
    texts = [each.text for each in steps_of(dict(verdict)).steps]
    assert 'keys "Tab" 4 times' in texts
    [failing] = [text for text in texts if text.startswith("fail")]
    assert '(only ["/api/notes bad", "/api/notes?q=a"]) with 500' in failing

    async def echo(scope, receive, send):
        await Response((await receive())["body"])(scope, receive, send)

    server = ServerSteps([], print).before(echo)
    server.take(failing)

    async def replies():
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(server), base_url="http://app"
        ) as app:
            calls = [("?q=a", "x"), ("?q=b", "x"), ("", "bad"), ("", "good")]
            return [await app.post(f"/api/notes{query}", content=body) for query, body in calls]

    assert [each.is_success and each.text for each in asyncio.run(replies())] == [
        False,
        "x",
        False,
        "good",
    ]
