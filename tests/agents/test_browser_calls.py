"""Placing the host's calls in an agent's log, and taking retries out of it, on made-up logs."""

import json

from hypothesis import given
from hypothesis import strategies as st

from judgefarm.agents.browser_calls import read_browser_calls, with_browser_calls
from judgefarm.agents.measures import Log, ModelRequest, ToolCall, measures_of
from judgefarm.agents.retries import Wait, waits_in, without


def seen(*calls):
    rows = []
    for id, (name, start, end, characters) in enumerate(calls):
        rows.append({"id": id, "name": name, "at": start})
        rows += [{"id": id, "at": end, "failed": False, "characters": characters}] * bool(end)
    return read_browser_calls("\n".join(["not JSON", *map(json.dumps, rows)]).encode())


def request(start, end, thread=""):
    return ModelRequest(0, 1, 0, 0, 1, 0, id=start, thread=thread, started_at=start, ended_at=end)


def test_a_call_that_the_agent_refused_by_itself_is_not_counted():
    refused = ToolCall("browser.go_to", "first", 0, called_at=10, ended_at=10.1, failed=True)
    made = ToolCall("browser.go_to", "second", 0, called_at=20, ended_at=23, seconds=3)
    log = Log(requests=[request(1, 9)], calls=[refused, made])
    log = with_browser_calls(log, seen(("go.to", 21, 22, None)))
    assert [(call.request, call.reached_tool) for call in log.calls] == [
        ("first", False),
        ("second", True),
    ]
    measures = measures_of(log, [30], 1)
    assert (measures.browser_calls, measures.browser_tool_wall_s) == (1, 1)


@given(st.lists(st.integers(0, 4000), min_size=1, max_size=5), st.integers(0, 2000))
def test_a_command_s_calls_take_their_tokens_from_it_and_never_more(outputs, size):
    earlier = ToolCall("Bash", "first", 0, called_at=1, ended_at=2, size=7)
    shell = ToolCall("Bash", "second", 1, called_at=10, ended_at=30, size=size)
    inner = seen(*(("open", 11 + n, 12 + n, each) for n, each in enumerate(outputs)))
    _, *calls = with_browser_calls(Log(calls=[earlier, shell]), inner).calls
    assert {(call.request, call.round) for call in calls} == {("second", 1)}
    assert sum(call.size for call in calls) == size and len(calls) == 1 + len(outputs)


def test_retries_of_one_request_are_one_wait_from_its_start():
    log = Log(starts={0: 100}, ends={0: 130}, requests=[request(100, 105), request(105, 130)])
    waits = waits_in(log, [Wait(0, 107, 108), Wait(0, 115, 125)])
    assert waits == [Wait(0, 105, 125)]
    assert measures_of(without(log, waits), [30], 1).duration_s == 10


def test_a_wait_beside_other_work_costs_nothing_but_one_within_a_sub_agent_does():
    retry, main = [Wait(0, 110, 120)], request(100, 130)
    beside = Log(starts={0: 100}, requests=[main, request(101, 125, "child")])
    calling = Log(requests=[main], calls=[ToolCall("Bash", 1, 0, called_at=101, ended_at=125)])
    delegated = Log(requests=[main], calls=[ToolCall("Agent", 1, 0, called_at=101, ended_at=131)])
    assert [len(waits_in(log, retry)) for log in (beside, calling, delegated)] == [0, 0, 1]
