import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgefarm.candidates.predictions import read_predictions
from judgefarm.model.json_rows import DECODER
from support import prediction

TASKS = {"one", "two"}
ROWS = st.lists(
    st.builds(
        prediction,
        st.text(),
        st.sampled_from(["org/model", "modèle 2"]),
        st.sampled_from(sorted(TASKS)),
    ),
    max_size=5,
)


def as_lines(rows, **options):
    return "".join(json.dumps(row, **options) + "\n" for row in rows)


def as_mapping(rows, **options):
    members = (f'"{row["instance_id"]}": {json.dumps(row, **options)}' for row in rows)
    return "{\n" + ",\n".join(members) + "\n}"


def read(text):
    return read_predictions(text if isinstance(text, bytes) else text.encode(), TASKS)


@given(
    ROWS,
    st.sampled_from([as_lines, as_mapping, json.dumps]),
    st.sampled_from([None, 2]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_every_form_gives_the_same_rows(rows, form, indent, encoding, newline):
    text = form(rows, indent=indent) if rows else ""
    found, bad = read(text.replace("\n", newline).encode(encoding))
    assert bad == []
    assert [prediction(each.patch, each.model, each.task) for each in found] == rows


@given(ROWS.filter(bool), st.data())
def test_a_cut_row_costs_no_other(rows, data):
    lines = as_lines(rows, ensure_ascii=False).split("\n")[:-1]
    hit = data.draw(st.integers(0, len(lines) - 1))
    lines[hit] = lines[hit][: data.draw(st.integers(1, len(lines[hit]) - 1))]
    found, bad = read("\n".join(lines))
    assert [row.line for row in bad] == [hit + 1]
    assert [each.patch.decode() for each in found] == [
        row["model_patch"] for row in rows[:hit] + rows[hit + 1 :]
    ]


@given(st.binary() | st.text('{}[]",:\n one1').map(str.encode))
def test_nothing_makes_the_reader_raise(content):
    found, bad = read(content)
    assert found == []
    assert all(row.line >= 1 and row.problem for row in bad)


def test_a_repeated_id_is_another_sample_even_as_a_repeated_key():
    found, _ = read(
        '{"one": {"model_patch": "a"}, "one": [{"model_patch": null}], "two": {"model_patch": ""}}'
    )
    assert [(each.task, each.sample, each.patch) for each in found] == [
        ("one", 1, b"a"),
        ("one", 2, b""),
        ("two", 1, b""),
    ]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ('{"instance_id": "onne", "model_patch": ""}', "Did you mean 'one'?"),
        (
            '{"instance_id": "one", "patch": ""}',
            "`model_patch` is missing. It has: instance_id, patch.",
        ),
        ('{"instance_id": 7, "model_patch": ""}', "`instance_id` must be text"),
        ('{"instance_id": "one", "model_patch": []}', "`model_patch` must be text"),
        ('"one"', "a row is an object"),
        ("{'instance_id': 'one'}", "not JSON"),
    ],
)
@pytest.mark.parametrize(
    "frame",
    ["{0}\n\n{1}\n{0}\n", "[\n{0},\n{1},\n{0}\n]", '{{\n"one": {0},\n"two": {1},\n"one": {0}\n}}'],
)
def test_a_bad_row_is_reported_by_line(frame, row, problem):
    found, bad = read(frame.format(json.dumps(prediction("", task="one")), row))
    assert [each.sample for each in found] == [1, 2]
    assert [each.line for each in bad] == [3]
    assert problem in bad[0].problem


def test_a_row_may_begin_with_an_object():
    found, bad = read('{"usage": {"tokens": 1}, "instance_id": "one", "model_patch": "a"}')
    assert ([each.patch for each in found], bad) == ([b"a"], [])


def test_a_bad_byte_changes_no_other_row():
    good = as_lines([prediction("é", task="one")], ensure_ascii=False)
    found, _ = read(good.encode("cp1252") + good.encode())
    assert [each.patch.decode() for each in found] == ["é", "é"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_may_be_joined_with_their_byte_order_marks(encoding):
    found, bad = read(as_lines([prediction("é", task="one")]).encode(encoding) * 2)
    assert ([each.line for each in found], bad) == ([1, 2], [])


def test_a_bad_row_keeps_its_task_and_its_model_where_they_can_be_read():
    good = as_lines([prediction("", "a", "one"), prediction("", "b", "one")])
    cut = '{"instance_id": "two", "model_name_or_path": "a", "model_patch": "dif\n'
    _, bad = read(good + cut + '{"instance_id": "two"}\n{"inst\n')
    assert [(row.task, row.models) for row in bad] == [
        ("two", ("a",)),
        ("two", ("a", "b")),
        (None, ("a", "b")),
    ]


def test_each_of_several_lines_without_json_is_a_bad_row():
    _, bad = read('log: {"instance_id": "one"}\nlog: {"instance_id": "two"}\n')
    assert [(row.line, row.task) for row in bad] == [(1, "one"), (2, "two")]


def test_the_work_on_bad_rows_grows_with_their_number(monkeypatch):
    lengths, parse = [], DECODER.raw_decode
    monkeypatch.setattr(
        DECODER, "raw_decode", lambda text, at: lengths.append(len(text)) or parse(text, at)
    )
    text = '{"instance_id": "one", "model_patch": x\n' * 3000 + '{"a": {"b": x}}\n' * 3000
    _, bad = read(text)
    assert len(bad) == 6000
    assert sum(lengths) < 3 * len(text)


def test_openhands_rows_and_mappings_of_files():
    about = {"metadata": {"llm_config": {"model": "m"}}, "instance_id": "a"}
    rows = [
        about | {"test_result": {"git_patch": "diff"}, "history": [{"id": 1}]},
        about | {"test_result": {}, "error": "It crashed."},
        about | {"model_name_or_path": "m", "model_patch": {"src/a.ts": "text"}},
        about | {"instance_id": "unknown", "test_result": {"git_patch": "diff"}},
    ]
    found, [bad] = read_predictions("\n".join(map(json.dumps, rows)).encode(), {"a"})
    assert [(each.model, each.sample, each.patch) for each in found] == [
        ("m", 1, b"diff"),
        ("m", 2, b""),
        ("m", 3, b'{"src/a.ts": "text"}'),
    ]
    assert (bad.line, bad.models) == (4, ("m",))
