import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgefarm.authoring.mutation.operators import faults
from judgefarm.authoring.mutation.syntax import normal_form, parse


def mutations(after, before="", path="a.tsx"):
    found = faults(path, before.encode(), after.encode())
    return {
        fault.description: fault.content.decode()
        for fault in found
        if before or fault.operator != "hunk"
    }


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("if (a) save();", {"negate a": "if (!(a)) save();", "drop save()": "if (a) {}"}),
        ("const x = a === b ? 1 : 2;", {"negate a === b": "const x = !(a === b) ? 1 : 2;"}),
        ("const x = f((t) => t !== id);", {"negate t !== id": "const x = f((t) => t === id);"}),
        ("const x = <p>{a && <b />}</p>;", {"negate a": "const x = <p>{!(a) && <b />}</p>;"}),
        ("const x = a < b;", {"use <= in a < b": "const x = a <= b;"}),
        ("const x = n - 1;", {"drop the 1 of n - 1": "const x = n;"}),
        ("function f() { return () => g; }", {"drop return () => g": "function f() {  }"}),
        ("function f() { return <p>a &lt; b</p>; }", {}),
        ("const x: Set<A> = g<A>('a < b; if (c) d()'); // if (a < b) f();", {}),
    ],
)
def test_each_operator_changes_code_and_never_text(code, expected):
    assert mutations(code) == expected


def test_a_declaration_is_named_by_its_rule():
    sheet = "@media print {\r\n  .a,\r\n  .b {\r\n    top: calc(1px + 1%);\r\n    content: ';é';\r\n  }\r\n}\r\n"
    assert mutations(sheet, path="a.css") == {
        "drop .a, .b { top }": sheet.replace("    top: calc(1px + 1%);\r\n", ""),
        "drop .a, .b { content }": sheet.replace("    content: ';é';\r\n", ""),
    }


def test_a_number_in_a_style_sheet_counts_as_a_change():
    before, after = "a {\n  top: 1px;\n  left: 1px;\n}\n", "a {\n  top: 2px;\n  left: 1px;\n}\n"
    assert mutations(after, before, "a.css")["undo top: 2px;"] == before


def test_only_the_change_is_mutated_and_a_hunk_keeps_its_brackets_whole():
    before = "first();\nsave();\nmiddle();\nlast();\n"
    after = "first();\ntry {\n  save();\n} finally {\n  done();\n}\nmiddle();\n"
    found = mutations(after, before)
    assert list(found) == ["undo try {", "drop done()", "keep last();"]
    assert found["undo try {"] == "first();\nsave();\nmiddle();\n"


def test_types_comments_and_imports_make_no_mutant():
    before = "one();\ntwo();\nthree();\n"
    after = (
        "import { a } from './a';\none();\n// Why.\ntwo();\nexport interface A { b: 1 }\nthree();\n"
    )
    assert mutations(after, before) == {}
    assert list(mutations(f"import './a.css';\n{before}", before)) == ["undo import './a.css';"]


def test_another_language_gets_its_hunks_undone():
    assert mutations("<p>\nb\n<i>\nd\n", "<p>\na\n<i>\nc\n", "index.html") == {
        "undo b": "<p>\na\n<i>\nd\n",
        "undo d": "<p>\nb\n<i>\nc\n",
    }


expressions = st.recursive(
    st.sampled_from(["a", "1", "'é<'", "f(b)"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["({} >= {})", "({} + {})", "({} === {})", "({} ? {} : c)", "(<p>{{{} && {}}}</p>)"]
        ),
        inner,
        inner,
    ),
    max_leaves=4,
)
statements = st.recursive(
    expressions.map("g({});\n".format),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["if ({}) {}", "if ({}) {{\n{}}} else h();\n", "if (/* why */ {} /* so */) {}"]
        ),
        expressions,
        inner,
    ),
    max_leaves=3,
)
programs = st.lists(statements, max_size=4).map(lambda lines: "".join(lines).encode())


@given(programs, programs)
def test_every_mutant_parses_and_is_unlike_the_reference_and_the_others(before, after):
    contents = [fault.content for fault in faults("a.tsx", before, after)]
    assert not any(parse("a.tsx", content).has_error for content in contents)
    assert (
        len({normal_form("a.tsx", content) for content in (after, *contents)}) == len(contents) + 1
    )


@given(
    st.binary(max_size=40),
    st.text("if(a<b){}?:;&=1+ \n/*", max_size=40),
    st.sampled_from(["a.tsx", "a.css"]),
)
def test_a_file_that_does_not_parse_stops_nothing(before, after, path):
    assert after.encode() not in [fault.content for fault in faults(path, before, after.encode())]
