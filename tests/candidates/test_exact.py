"""Whatever is applied without git, git would have applied in the same way."""

import difflib
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from judgefarm.candidates import diffs
from judgefarm.candidates.exact import apply_exactly
from judgefarm.candidates.patches import _run_git
from judgefarm.model.tree import Tree

# So few different lines that a hunk often fits in several places.
lines = st.lists(st.sampled_from(["a\n", "b\n", "\n", "é\n"]), max_size=14)


def diff_of(old, new, context):
    source = "file" if old else "/dev/null"
    return "".join(difflib.unified_diff(old, new, source, "file", n=context)).encode()


def file_of(lines):
    return Tree({"file": "".join(lines).encode()} if lines else {})


@settings(max_examples=300)
@given(
    lines,
    lines,
    st.integers(0, 3),
    st.sampled_from([[], [], ["a\n"], ["b\n", "a\n"]]),
    st.booleans(),
)
def test_it_agrees_with_git(old, new, context, more, in_front):
    before = file_of([*more, *old] if in_front else [*old, *more])
    parsed = []
    with suppress(diffs.PatchRejected):
        parsed = diffs.parse(diff_of(old, new, context)).files
    if result := apply_exactly(before, parsed):
        assert result == _run_git(before, parsed)


def test_it_takes_ordinary_edits_and_new_files():
    old = [f"{number}\n" for number in range(30)]
    new = ["first\n", *old[:12], "middle\n", *old[14:], "last\n"]
    for start in (old, []):
        assert apply_exactly(file_of(start), diffs.parse(diff_of(start, new, 3)).files) == file_of(
            new
        )
