"""Whose tokens fill each request, on made-up usage. test_timelines.py has real logs."""

from hypothesis import given
from hypothesis import strategies as st

from judgefarm.agents.context import IMAGE_TOKENS, size_of
from judgefarm.agents.measures import Log, ModelRequest, ToolCall
from judgefarm.agents.timeline import activity_of

SIZES = st.lists(st.integers(0, 10**5), max_size=3)


def activity(*exchanges):
    """Takes each request's input, output and results' sizes. Requests and calls take a second."""
    log = Log(starts={0: 1000})
    for n, (input, output, sizes) in enumerate(exchanges):
        at = 1000 + 2 * n
        log.requests.append(ModelRequest(0, input, 0, 0, output, 0, n, "", at, at + 1))
        log.calls += [
            ToolCall(f"tool-{n}", n, 0, at + 1, seconds=1, ended_at=at + 2, size=size)
            for size in sizes
        ]
    return activity_of(log, [2 * len(exchanges)])


def added(timeline):
    return [(step.added_tokens, step.estimated) for step in timeline.steps if step.tool]


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 10**4), SIZES), min_size=1))
def test_the_parts_add_up_however_the_context_grows_or_shrinks(exchanges):
    parts = activity(*exchanges).breakdown
    assert sum(part.input_tokens for part in parts) == sum(each[0] for each in exchanges)
    assert sum(part.seconds for part in parts) == sum(1 + bool(each[2]) for each in exchanges)


def test_a_result_is_measured_by_usage_and_after_a_compaction_estimated_by_its_size():
    timeline, _ = activity((1000, 10, [5]), (1510, 10, [70]), (900, 10, [5]))
    assert added(timeline) == [(500, False), (70, True), (None, False)]


def test_without_usage_no_part_has_tokens():
    timeline, parts = activity((1000, 10, [70]), (None, None, []))
    assert added(timeline) == [(70, True)]
    assert {part.input_tokens for part in parts} == {None}


def test_a_call_that_never_ended_lasts_until_its_round_does():
    request = ModelRequest(0, 1, 0, 0, 1, 0, "r", "", 1000, 1001)
    log = Log(starts={0: 1000}, requests=[request], calls=[ToolCall("hangs", "r", 0, 1001)])
    step = activity_of(log, [60]).timeline.steps[-1]
    assert (step.start_s, step.seconds, step.unfinished) == (1, 59, True)


def test_an_image_is_not_sized_by_its_base64():
    assert size_of([{"type": "image", "data": "A" * 10**6}]) == IMAGE_TOKENS
