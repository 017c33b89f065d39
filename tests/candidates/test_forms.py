"""Edits as models write them."""

import codecs
import textwrap
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edit_forms import FORMS, bare, codex, mapping, miscounted, search_replace
from judgefarm.candidates.changes import Changes
from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.forms import apply_edit
from judgefarm.candidates.patches import apply_patch, make_patch
from judgefarm.catalog.catalog import Catalog
from judgefarm.model.tree import Tree

EDITABLE = ("src",)
APP = "".join(
    f"function {name}() {{\n  const a = 1;\n  return a;\n}}\n\n" for name in ("one", "two", "three")
)
LIST = "".join(f"item {number} – é\n" for number in range(30))
BASE = Tree({"src/app.ts": APP.encode(), "src/list.txt": LIST.encode(), "package.json": b"{}\n"})
CHANGED = BASE.changed(
    Tree(
        {
            "src/app.ts": APP.replace("function two", "export function two").encode(),
            "src/list.txt": LIST.replace("item 4 ", "four ")
            .replace("item 20 ", "a\nb\nc ")
            .encode(),
            "src/b/new.ts": b"first\n\nlast\n",
        }
    )
)
DIFF = "--- a/src/app.ts\n+++ b/src/app.ts\n"
LIST_DIFF = DIFF.replace("app.ts", "list.txt")


def applied(text, base=BASE):
    return apply_edit(base, text.encode(), EDITABLE).applied_to(base)


def block(old, new, above="src/app.ts"):
    return f"{above}\n<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n"


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.thorough
def test_every_reference_gives_the_same_files_in_each_form(form):
    tasks = [task for task in Catalog().default_tasks() if not task.is_qa]
    assert len(tasks) == 47
    for task in tasks:
        found = apply_edit(task.base, form(task.base, task.solved).encode(), task.editable)
        expected = Changes.between(task.base, task.solved)
        assert found.written == expected.written, task.id
        assert found.deleted == (() if form is search_replace else expected.deleted), task.id


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.strip().encode(),
        lambda text: "\n".join(map(str.rstrip, text.split("\n"))).encode(),
        lambda text: (
            f"I found it.\n\n```\n{text.strip()}\n```\n\nIt changes:\n- the list\n".encode()
        ),
    ],
    ids=["crlf", "mark", "utf-16", "stripped", "trimmed", "fenced"],
)
def test_however_it_was_saved(form, save):
    assert apply_edit(BASE, save(form(BASE, CHANGED)), EDITABLE) == Changes.between(BASE, CHANGED)


@pytest.mark.parametrize("form", [miscounted, bare, codex, search_replace])
def test_an_indent_or_prose_after_it_changes_nothing(form):
    text = form(BASE, CHANGED)
    assert applied(textwrap.indent(text, "    ")) == CHANGED
    assert applied(f"{text}\n\nIt changes:\n- the list\n- the app\n") == CHANGED


@pytest.mark.parametrize("form", [miscounted, bare, codex, search_replace])
def test_a_file_keeps_its_line_ends(form):
    def windows(tree):
        return Tree({"src/list.txt": tree.files["src/list.txt"].replace(b"\n", b"\r\n")})

    text = form(BASE.only(["src/list.txt"]), CHANGED.only(["src/list.txt"]))
    assert applied(text, windows(BASE)) == windows(CHANGED)


@pytest.mark.parametrize(
    "text",
    [
        f"{DIFF}@@ function two() {{\n-  const a = 1;\n+  const a = 2;\n",
        f"{DIFF}@@ -7,1 +7,0 @@\n-  const a = 1;\n+  const a = 2;\n",
        f"{DIFF}@@ ... @@\nfunction two() {{\n-  const a = 1;\n+  const a = 2;\n",
        f"{DIFF}@@\n function two() {{\n@@\n-  const a = 1;\n+  const a = 2;\n@@\n function three() {{\n",
        "diff --git a/src/app.ts b/src/app.ts\n@@\n function two() {\n-  const a = 1;\n+  const a = 2;\n",
        patch(
            "*** Update File: src/app.ts",
            "@@ function two() {",
            "-  const a = 1;",
            "+  const a = 2;",
        ),
        "apply_patch <<'EOF'\n"
        + patch(
            "*** Update File: ./src/app.ts",
            " function two() {",
            "-  const a = 1;",
            "+  const a = 2;",
        )
        + "\nEOF",
        block("two() {\n  const a = 1\n", "two() {\n  const a = 2\n"),
        block(
            "function two() {  \n  const a = 1;\n",
            "function two() {\n  const a = 2;\n",
            "### File: `src/app.ts`",
        ),
        block("function two() {\n", "@\n", "In **src/app.ts**, change:")
        + block("@\n  const a = 1;\n", "function two() {\n  const a = 2;\n", "Then:"),
    ],
)
def test_ways_to_name_one_place(text):
    expected = APP.replace("two() {\n  const a = 1", "two() {\n  const a = 2")
    assert applied(text).files["src/app.ts"].decode() == expected


def test_a_bare_hunk_after_a_counted_one_is_not_dropped():
    text = f"{LIST_DIFF}@@ -1,2 +1,1 @@\n-item 0 – é\n item 1 – é\n@@\n-item 9 – é\n item 10 – é\n"
    assert applied(text).files["src/list.txt"].count(b"\n") == 28


def test_changes_after_an_undercounted_hunk_and_an_empty_line_are_not_dropped():
    text = f"{DIFF}@@ -2,3 +2,3 @@\n-  const a = 1;\n+  const a = 2;\n   return a;\n }}\n\n"
    text += "-function two() {\n+function second() {\n   const a = 1;\n"
    assert applied(text).files["src/app.ts"].decode() == APP.replace("1", "2", 1).replace(
        "two", "second"
    )


def test_codex_moves_deletes_and_appends_and_other_paths_are_ignored():
    text = patch(
        "*** Delete File: src/app.ts",
        *("*** Update File: package.json", "@@", "-no such line", "+x"),
        *(
            "*** Update File: src/list.txt",
            "*** Move to: src/moved.txt",
            "@@",
            "+end",
            "*** End of File",
        ),
    )
    changes = apply_edit(BASE, text.encode(), EDITABLE)
    assert changes.written.files == {"src/moved.txt": f"{LIST}end\n".encode()}
    assert (changes.deleted, changes.ignored) == (("src/app.ts", "src/list.txt"), ("package.json",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            f"{DIFF}@@\n-  const a = 1;\n+  const a = 2;\n",
            "fits in 3 places, such as lines 2 and 7",
        ),
        (f"{DIFF}@@ -4,9 +4,1 @@\n-  const a = 1;\n+  const a = 2;\n", "fits in 3 places"),
        (patch("*** Update File: src/app.ts", "@@", "-  return a;"), "fits in 3 places"),
        (block("  return a;\n", ""), "block 1 fits in 3 places"),
        (block("return a\n", ""), "block 1 fits in several places"),
        (block("return b\n", ""), "block 1 does not match"),
        (f"{DIFF}@@\n+const b = 1;\n", "has no context"),
        (f"{DIFF}@@\n function two() {{\n-  const a = 9;\n", "does not match"),
        (f"{DIFF}@@\n-function two() {{\n+a\n@@\n-function two() {{\n+b\n", "overlaps another"),
        (f"{DIFF}@@\n-function two() {{\n+a\n\nAnd elsewhere:\n@@\n-x\n", "follows no file header"),
        (block("", "new\n"), "already exists"),
        (block("a\n", "b\n", "Do this:"), "names no file"),
        (block("a\n", "b\n", "src/typo.ts"), "src/typo.ts: there is no such file"),
        (block("a\n", "b\n", "In src/app.ts or src/list.txt:"), "several files"),
        (block("a\n=======\n", "b\n"), "needs one line"),
        (block("", "x\n", "../outside.ts"), "outside the workspace"),
        (patch("*** Add File: /tmp/outside.ts", "+x"), "outside the workspace"),
        (patch("*** Add File: src/app.ts/child", "+x"), "both a file and a folder"),
        (patch("*** Add File: src/new.ts", "x"), "must start with"),
        ('{"src/../../x": ""}', "outside the workspace"),
        ('{"src/a.ts": 1}', "needs a text"),
        ('{"src/a.ts": "", "./src/a.ts": ""}', "two texts"),
        ('{"answer": "none"}', "no paths"),
        ("I could not find the bug.", "no unified diff"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(PatchRejected, match=cause):
        applied(text)


def fenced_bare(before, after):
    return f"```diff\n{bare(before, after)}```"


@pytest.mark.parametrize("form", [fenced_bare, codex, mapping])
def test_no_beginning_of_a_closed_edit_applies(form):
    text = form(BASE, CHANGED)
    # Up to its first hunk, a diff is one that git takes for no change.
    for size in range(text.find("@@") + 2, len(text) - 3):
        with pytest.raises(PatchRejected):
            applied(text[:size])


def test_blocks_that_are_cut_off_are_refused():
    text = search_replace(BASE, CHANGED)
    for size in range(1, len(text)):
        rest = text[:size].rpartition(">>>>>>> REPLACE")[2]
        if "```tsx" in rest:
            with pytest.raises(PatchRejected):
                applied(text[:size])


def test_a_counted_diff_that_is_cut_off_gains_nothing_from_the_loose_reading():
    text = make_patch(BASE, CHANGED)
    for size in range(1, len(text)):
        try:
            strict = apply_patch(BASE, text[:size], EDITABLE)
        except PatchRejected:
            with pytest.raises(PatchRejected):
                apply_edit(BASE, text[:size], EDITABLE)
        else:
            assert apply_edit(BASE, text[:size], EDITABLE) == strict


def test_a_bare_diff_that_ends_within_a_change_is_refused():
    text = bare(BASE, CHANGED)
    for end in ("+a\n+b", "+a\n+b\n", "-item 20 – é\n"):
        with pytest.raises(PatchRejected, match="cut off"):
            applied(text[: text.index(end) + len(end)])


def test_many_hunks_on_a_large_file_are_refused():
    base = Tree({"src/app.ts": b"a\n" * 1_000_000})
    with pytest.raises(PatchRejected, match="too many hunks"):
        applied(DIFF + "@@\n-a\n+b\n" * 101, base)


FILES = st.lists(st.sampled_from(["a", "b", "  c", "", "-d", "+e"]), min_size=1, max_size=14)


@settings(max_examples=150)
@given(FILES, FILES, st.sampled_from([miscounted, bare, codex, search_replace]))
def test_an_edit_gives_the_files_that_were_meant_or_is_refused(old, new, form):
    before, after = (
        Tree({"src/a.txt": "\n".join([*lines, "end", ""]).encode()}) for lines in (old, new)
    )
    with suppress(PatchRejected):
        assert applied(form(before, after), before) == after


@settings(max_examples=200)
@given(st.sampled_from([form(BASE, CHANGED) for form in FORMS]), st.data())
def test_a_damaged_edit_never_crashes(text, data):
    lines = text.split("\n")
    for _ in range(3):
        at = data.draw(st.integers(0, len(lines)))
        lines[at : at + data.draw(st.integers(0, 3))] = data.draw(
            st.lists(st.sampled_from([*lines, "\\ x", "", "@@"]), max_size=2)
        )
    with suppress(PatchRejected):
        assert all(
            path.startswith(EDITABLE)
            for path in apply_edit(BASE, "\n".join(lines).encode(), EDITABLE).written.files
        )
