import json
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from judgefarm import InputError
from judgefarm.catalog.runs import read_runs
from judgefarm.reports.rendering.renderer import ReportRenderer
from judgefarm.reports.settings import PairOptions
from judgefarm.reports.sources import runs_report
from support import pairs, prediction, run

ROWS = pairs((1.5, 2), (3, 4), part="café", model="m", cached_input_tokens=5)


def lines(rows, **options):
    return "".join(f"{json.dumps(row, **options)}\n" for row in rows)


def changed(number, without=None, **fields):
    rows = [dict(row) for row in ROWS]
    rows[number - 1] |= fields
    rows[number - 1].pop(without, None)
    return lines(rows)


@given(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \n"]),
    st.sampled_from([lines, json.dumps]),
    st.sampled_from([None, 2]),
    st.booleans(),
    st.booleans(),
)
def test_a_file_reads_the_same_however_it_was_saved(
    encoding, end, layout, indent, as_ascii, is_cut
):
    text = layout(ROWS, indent=indent, ensure_ascii=as_ascii)
    content = (text.rstrip() if is_cut else text).replace("\n", end).encode(encoding)
    assert read_runs(content, "f") == read_runs(lines(ROWS).encode(), "f")


def test_comments_and_a_fence_are_passed_over():
    text = f"```jsonl\n# my runs\n{lines(ROWS)}// the end\n```"
    assert read_runs(text.encode(), "f") == read_runs(lines(ROWS).encode(), "f")


def test_rows_that_went_through_a_data_frame():
    first, *_ = read_runs(
        changed(1, rep=1.0, model_requests=10.0, browser_calls=float("nan")).encode(), "f"
    )
    assert (first.rep, first.model_requests, first.browser_calls) == (1, 10, None)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (lines(ROWS[:3]), "f, line 3: half a pair: task 'task-1', rep 1 has only the arm 'a'."),
        (
            lines([*ROWS, ROWS[1]]),
            "f, line 5: a duplicate of line 2: task 'task-0', rep 1, arm 'b'.",
        ),
        ("\n\n" + changed(2, "duration_s"), "f, line 4: `duration_s` is missing."),
        (changed(2, "arm"), "f, line 2: `arm` is missing."),
        (changed(3, "pass"), "f, line 3: `pass` is missing."),
        (
            changed(4, "part"),
            "f, line 4: `part` is missing, but 'café' in the other rows of 'task-1'.",
        ),
        (
            changed(1, "model"),
            "f, line 1: `model` is missing. Other rows have it; write null if it is unknown.",
        ),
        (changed(2, status="fail"), "f, line 2: `status` is 'fail', but `pass` is true."),
        (
            changed(2, duration_s=-1),
            "f, line 2: `duration_s`: input should be greater than or equal to 0 (it is -1).",
        ),
        (
            changed(2, output_tokens=True),
            "f, line 2: `output_tokens`: it must be a number (it is True).",
        ),
        (
            changed(2, cached_input_tokens=1001),
            "f, line 2: `cached_input_tokens` exceeds `input_tokens`, which includes it.",
        ),
        (
            changed(2, synthetic=True),
            "f, line 2: it is synthetic, and line 1 is not. The two are never pooled.",
        ),
        (lines(ROWS)[:-20], "f, line 4: this is not JSON: Unterminated string starting."),
        (lines([*ROWS, 7]), "f, line 5: a row is an object, with `task` and `arm`."),
        (" \n", "f holds no run."),
    ],
)
def test_each_fault_is_named_by_its_line_and_blames_no_other(text, words):
    with pytest.raises(InputError) as raised:
        read_runs(text.encode(), "f")
    assert str(raised.value) == words


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("p.jsonl", lines([prediction("")]), "holds predictions"),
        ("r.json", '{"digest": "", "rows": []}', "is a report already"),
        ("r.csv", '"task","arm"\n', "is not JSON"),
        ("f", lines([run("t", "a", rep=n) for n in range(30)]), "And 10 more problems"),
    ],
)
def test_other_files_are_recognised(name, text, words):
    with pytest.raises(InputError, match=words):
        read_runs(text.encode(), name)


@given(st.integers(0, 600), st.integers(0, 40), st.binary(max_size=8))
def test_damage_gives_whole_pairs_or_a_message(start, length, noise):
    content = lines(ROWS).encode()
    with suppress(InputError):
        assert len(read_runs(content[:start] + noise + content[start + length :], "f")) in (2, 4)


ODD_VALUES = st.recursive(
    st.sampled_from([None, True, -1, 0, 2, 0.5, 10**15, 1e300, "", "a", "\ud800", "pass"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.fixed_dictionaries({"name": inner, "calls": inner}, optional={"seconds": inner})
    ),
    max_leaves=6,
)


@settings(max_examples=150)
@given(
    st.sampled_from(["by_tool", "setup", "rejudged", "actions", "rep", "relaunches"]), ODD_VALUES
)
@example("by_tool", [{"name": "a", "calls": 10**15}])
@example("by_tool", [{"name": "a", "calls": 1, "seconds": 1e15}])
def test_an_odd_field_is_refused_or_reported_on_and_never_crashes(field, value):
    try:
        runs = read_runs(lines([row | {field: value} for row in ROWS]).encode(), "f")
    except InputError as error:
        assert str(error).startswith("f, line ")
    else:
        assert ReportRenderer(runs_report(runs, PairOptions(), "f")).json().encode()
