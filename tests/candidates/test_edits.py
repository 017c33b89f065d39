"""Variants that quote nothing of the files that they change."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.edits import apply_edits, make_edits
from judgefarm.catalog.upstream import changes_within
from judgefarm.model.tree import Tree

LINES = ["a\n", "b\n", "\n", "+c\n", "@@ 1,1\n", "file x\n", "\\\n", "ü \n", "end", "\f\n"]
texts = st.lists(st.sampled_from(LINES), max_size=8).map(lambda lines: "".join(lines).encode())
trees = st.dictionaries(st.sampled_from(["src/a", "src/b c", "src/d/é"]), texts).map(Tree)
BASE = Tree({"src/a": b"one\ntwo\nthree\n", "README": b""})


def applied(edits, base=BASE):
    return apply_edits(base, edits, ["src"]).applied_to(base)


@given(trees, trees, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.booleans())
def test_edits_lead_to_the_tree_however_they_were_saved(before, after, encoding, crlf):
    text = make_edits(before, after).decode()
    assert applied((text.replace("\n", "\r\n") if crlf else text).encode(encoding), before) == after


def test_they_hold_neither_context_nor_what_they_remove():
    after = BASE.changed(Tree({"src/a": b"one\n2\nthree\n"}))
    assert make_edits(BASE, after) == b"file src/a\n@@ 2,1\n+2\n"


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ("file README\n@@ 1,0\n+x", "README is not editable"),
        ("file src/../README", "line 1 is none of"),
        ("file src/a\n+x", "line 2 is none of"),
        ("file src/a\n@@ 3,2", "line 3 lies past"),
        ("file src/a\n@@ 1,2\n@@ 2,1", "line 1 lies past"),
        ("delete src/b", "no src/b to delete"),
    ],
)
def test_edits_that_do_not_fit_say_why(edits, message):
    with pytest.raises(PatchRejected, match=message):
        applied(edits.encode())


@given(texts, texts)
def test_a_fix_is_all_of_a_change_or_none_at_the_extremes(old, new):
    assert changes_within(old, new, [(1, 99)]) == new
    assert changes_within(old, new, [(50, 99)]) == old


@pytest.mark.parametrize(
    ("lines", "expected"),
    [((1, 1), "Abcde"), ((2, 2), "abcde"), ((3, 3), "ab+cde"), ((4, 5), "abcd")],
)
def test_a_fix_takes_the_changes_that_touch_its_lines(lines, expected):
    def text(letters):
        return "".join(f"{letter}\n" for letter in letters).encode()

    assert changes_within(text("abcde"), text("Ab+cd"), [lines]) == text(expected)
