"""However a patch was made or saved, it is the same candidate, and so has the same key."""

import codecs
import shutil
import subprocess
import textwrap
import zlib
from base64 import b85encode
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judgefarm.candidates.changes import Changes
from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.patches import apply_patch, make_patch
from judgefarm.model.tree import Tree
from judgefarm.toolchain.git import git

EDITABLE = ("src", "index.html")
LINES = "".join(f"line {number}\n" for number in range(40))
BASE = Tree(
    {
        "index.html": b"<p>no newline at the end</p>",
        "package.json": b"{}\n",
        "src/app.ts": f"// Loading… café\nold\n-- rule\n{LINES}last\nafter\n\n".encode(),
        "src/my notes.md": b"one\n",
        "src/gone.ts": b"bye\n",
        "src/before.ts": LINES.upper().encode(),
    }
)
TEXT_CHANGE = BASE.changed(
    Tree(
        {
            "index.html": b"<p>still none</p>",
            "src/app.ts": f"// Loading… café\nnew – ü\n++ rule\n{LINES}final\nafter\n\n".encode(),
            "src/my notes.md": b"two\n",
            "src/deep/naïve.ts": b"hello\n",
            "src/after.ts": LINES.upper().encode() + b"more\n",
        }
    ),
    deleted=["src/gone.ts", "src/before.ts"],
)
PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 3
BINARY_CHANGE = TEXT_CHANGE.changed(Tree({"src/logo.png": PNG, "src/empty.ts": b""}))
SMALL = BASE.changed(TEXT_CHANGE.only(["src/app.ts"]))
AUTHOR = ("-c", "user.name=Test", "-c", "user.email=test@example.com")


def commit(folder, tree):
    for name in ("src", "index.html"):
        subprocess.run(["rm", "-rf", folder / name], check=True)
    tree.write(folder)
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, *AUTHOR, "commit", "-qm", "Change it\n\n- a bullet\n--- not a header")


def by_git(*arguments):
    def make(folder, target):
        commit(folder, BASE)
        commit(folder, target)
        return git(folder, *arguments)

    return make


def by_program(command):
    def make(folder, target):
        BASE.write(folder / "old")
        target.write(folder / "new")
        script = command.format(folder=folder)
        return subprocess.run(
            script, shell=True, cwd=folder, capture_output=True, check=False
        ).stdout

    return make


def as_series(folder, target):
    commit(folder, BASE)
    commit(
        folder,
        BASE.changed(Tree({"src/app.ts": b"draft\n", "src/gone.ts": b"x\n", "src/tmp.ts": b"t\n"})),
    )
    commit(folder, target)
    return git(folder, "format-patch", "--stdout", "-2")


MAKERS = {
    "git diff": by_git("diff", "HEAD~"),
    "no renames": by_git("diff", "--no-renames", "HEAD~"),
    "no prefix": by_git("diff", "--no-prefix", "HEAD~"),
    "mnemonic": by_git("-c", "diff.mnemonicPrefix=true", "diff", "HEAD~"),
    "quoted": by_git("-c", "core.quotePath=true", "diff", "HEAD~"),
    "coloured": by_git("diff", "--color=always", "HEAD~"),
    "no context": by_git("diff", "-U0", "HEAD~"),
    "git show": by_git("show", "--stat", "--patch"),
    "format-patch": by_git("format-patch", "--stdout", "-1"),
    "series": as_series,
    "no-index": by_program("git diff --no-index old new"),
    "diff -ruN": by_program("diff -ruN old new"),
    "absolute": by_program("diff -ruN {folder}/old {folder}/new"),
    "from inside": by_program("cd new && diff -ruN ../old ."),
}


@pytest.mark.parametrize("maker", MAKERS)
def test_however_it_was_made(tmp_path, maker):
    patch = MAKERS[maker](tmp_path, TEXT_CHANGE)
    assert apply_patch(BASE, patch, EDITABLE) == Changes.between(BASE, TEXT_CHANGE)


@pytest.mark.parametrize(
    "command",
    [
        "diff -ru old new",
        "cd new && cp ../old/src/app.ts src/app.ts.orig && diff -u src/app.ts.orig src/app.ts",
    ],
)
def test_plain_diff(tmp_path, command):
    assert apply_patch(BASE, by_program(command)(tmp_path, SMALL), EDITABLE) == Changes.between(
        BASE, SMALL
    )


def crlf(patch):
    return patch.replace(b"\n", b"\r\n")


SAVERS = {
    "as it is": lambda patch: patch,
    "crlf": crlf,
    "byte-order mark": lambda patch: codecs.BOM_UTF8 + patch,
    "utf-16": lambda patch: crlf(patch).decode().encode("utf-16"),
    "utf-16 big end": lambda patch: codecs.BOM_UTF16_BE + patch.decode().encode("utf-16-be"),
    "no last newline": lambda patch: patch.removesuffix(b"\n"),
    "stripped": lambda patch: patch.strip(),
    "trailing spaces trimmed": lambda patch: b"\n".join(
        line.rstrip(b" ") for line in patch.split(b"\n")
    ),
    "fenced": lambda patch: (
        b"Here it is:\n\n```diff\n" + patch + b"```\n\nThis fixes it:\n- for good\n"
    ),
    "indented": lambda patch: textwrap.indent(patch.decode(), "    ").encode(),
}


@pytest.mark.parametrize("saver", SAVERS)
@pytest.mark.parametrize("target", [SMALL, BINARY_CHANGE], ids=["one file", "renames and binaries"])
def test_however_it_was_saved(saver, target):
    patch = SAVERS[saver](make_patch(BASE, target))
    assert apply_patch(BASE, patch, EDITABLE) == Changes.between(BASE, target)


def test_saved_as_windows_1252():
    patch = make_patch(BASE, SMALL).decode().encode("cp1252")
    assert apply_patch(BASE, patch, EDITABLE) == Changes.between(BASE, SMALL)


def test_a_patch_fits_the_line_ends_of_the_file():
    before, after = Tree({"src/a": b"a\nb\n"}), Tree({"src/a": b"a\nc\n"})
    windows = [Tree({"src/a": crlf(tree.files["src/a"])}) for tree in (before, after)]
    assert apply_patch(windows[0], make_patch(before, after)).written == windows[1]
    assert apply_patch(before, make_patch(*windows)).written == after


def test_what_a_diff_names_without_its_content_is_reported(tmp_path):
    target = SMALL.changed(Tree({"src/logo.png": PNG}), deleted=["src/gone.ts"])
    for make, hint in ((MAKERS["git diff"], "--binary"), (by_program("diff -ru old new"), "-N")):
        changes = apply_patch(BASE, make(tmp_path, target), EDITABLE)
        assert (changes.written, changes.deleted) == (SMALL.only(["src/app.ts"]), ("src/gone.ts",))
        assert changes.ignored[0].startswith("src/logo.png") and hint in changes.ignored[0]
        shutil.rmtree(tmp_path / ".git", ignore_errors=True)


def test_other_paths_are_ignored_and_named_even_if_their_hunks_do_not_fit():
    other = BASE.changed(Tree({"package.json": b"[]\n"}))
    extra = Tree({"package.json": b"0\n", "src/node_modules/x.js": b"x\n"})
    changes = apply_patch(BASE, make_patch(other, SMALL.changed(extra)), EDITABLE)
    assert changes.written == SMALL.only(["src/app.ts"])
    assert changes.ignored == ("package.json", "src/node_modules/x.js")


def test_a_hunk_that_is_already_applied_is_named():
    half = BASE.changed(Tree({"src/app.ts": BASE.files["src/app.ts"].replace(b"last", b"final")}))
    with pytest.raises(PatchRejected, match=r"src/app.ts: hunk 2 \(@@ -\d+.*already applied"):
        apply_patch(half, make_patch(BASE, TEXT_CHANGE), EDITABLE)


def new_file(path, mode="100644"):
    return f"diff --git a/{path} b/{path}\nnew file mode {mode}\n--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+x\n"


EDIT = "--- a/src/gone.ts\n+++ b/src/gone.ts\n"


@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        (new_file("../outside.txt"), "outside the workspace"),
        (new_file("src/../../outside.txt"), "outside the workspace"),
        ("--- /dev/null\n+++ /tmp/outside.txt\n@@ -0,0 +1 @@\n+x\n", "outside the workspace"),
        (
            "diff --git a/src/gone.ts b/../x\nrename from src/gone.ts\nrename to ../x\n",
            "outside the workspace",
        ),
        (new_file("src/link", "120000"), "is a link"),
        (new_file("src/gone.ts"), "already exists"),
        (new_file("src/gone.ts/child"), "both a file and a folder"),
        (new_file("src/" + "x" * 300), "not a usable file name"),
        (
            EDIT.replace("gone", "typo") + "@@ -1 +1 @@\n-a\n+b\n",
            "src/typo.ts: there is no such file",
        ),
        (EDIT + "@@ -1 +1 @@\n-other\n+b\n", "hunk 1 .* does not match"),
        (EDIT + "@@ -1 +1 @@\n-bye\n+a\n+b\n", "more lines than its header"),
        (EDIT + "@@ -1 +1,9 @@\n-bye\n+a\n", "fewer lines than its header"),
        (EDIT + "@@ ... @@\n-bye\n+a\n", "should start a hunk"),
        ("I could not find the bug.", "no unified diff"),
        ("\0".join(new_file("src/x")), "UTF-16 without a byte-order mark"),
        (EDIT + f"@@ -1 +1,{'9' * 5000} @@\n-bye\n+a\n", "should start a hunk"),
        ('--- "a/src/\\x"\n+++ "b/src/\\x"\n@@ -1 +1 @@\n-a\n+b\n', "outside|no such file"),
        (
            "diff --git a/src/x b/src/x\nnew file mode 100644\ndeleted file mode 100644\n",
            "both new",
        ),
        ("--- /dev/null\n+++ /dev/null\n@@ -0,0 +0,0 @@\n", "names no file"),
        (
            "diff --cc src/gone.ts\n--- a/src/gone.ts\n+++ b/src/gone.ts\n@@@ -1 -1 +1 @@@\n",
            "merge",
        ),
    ],
)
def test_a_refusal_names_its_cause(patch, cause):
    with pytest.raises(PatchRejected, match=cause):
        apply_patch(BASE, patch.encode(), EDITABLE)


def test_a_small_patch_cannot_unpack_past_the_limit(tmp_path):
    patch = by_git("diff", "--binary", "HEAD~")(
        tmp_path, BASE.changed(Tree({"src/zeros": bytes(20_000_001)}))
    )
    assert len(patch) < 1_000_000
    with pytest.raises(PatchRejected, match="20 MB"):
        apply_patch(BASE, patch, EDITABLE)


def test_nor_can_copies_or_a_binary_delta():
    large = Tree({"src/large": bytes(5_000_000)})
    copy = "diff --git a/src/large b/src/{0}\ncopy from src/large\ncopy to src/{0}\n"
    # From 5,000,000 bytes to 2 ** 35.
    delta = zlib.compress(b"\xc0\x96\xb1\x02" + b"\x80\x80\x80\x80\x80\x01")
    line = chr(64 + len(delta)) + b85encode(delta, pad=True).decode()
    binary = f"diff --git a/src/large b/src/large\nGIT binary patch\ndelta 10\n{line}\n\n"
    for patch in ("".join(map(copy.format, range(10_000))), binary):
        with pytest.raises(PatchRejected, match="20 MB"):
            apply_patch(large, patch.encode(), EDITABLE)


LOCK = "--- a/package-lock.json\n+++ b/package-lock.json\n"
IGNORED_PARTS = {
    "too few lines": LOCK + "@@ -1,9 +1,9 @@\n-a\n+b\n",
    "one line short": LOCK + "@@ -1,2 +1,2 @@\n-a\n+b\n",
    "too many lines": LOCK + "@@ -1 +1 @@\n-a\n+b\n+c\n",
    "no hunk": LOCK,
    "a hunk after a damaged one": LOCK + "@@ -1,9 +1 @@\n-a\n+b\n\n@@ -19 +9 @@\n-a\n+b\n",
    "a merge": "diff --cc package-lock.json\n" + LOCK + "@@@ -1 -1 +1 @@@\n",
    "an unusable name": new_file("node_modules/" + "x" * 300),
    "a link": new_file("node_modules/.bin/vite", "120000"),
    "25 MB": LOCK + "@@ -0,0 +1,250 @@\n" + f"+{'x' * 100_000}\n" * 250,
}


@pytest.mark.parametrize("part", IGNORED_PARTS)
def test_an_ignored_file_counts_for_nothing(part):
    fix, other = EDIT + "@@ -1 +1 @@\n-bye\n+hi\n", IGNORED_PARTS[part]
    for patch in (fix + other, other + fix):
        changes = apply_patch(BASE, patch.encode(), EDITABLE)
        assert (changes.written.files, len(changes.ignored)) == ({"src/gone.ts": b"hi\n"}, 1)


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (LOCK + "@@ -1 +1 @@\n-a\n+b\n", "the hunk at line 7 follows no file header"),
        (LOCK + "@@ -1,9 +1 @@\n-a\n+b\n", "the hunk at line 3 .* has fewer lines"),
        ("Binary files a/logo.png and b/logo.png differ\n", "line 3 follows no file header"),
    ],
)
def test_a_hunk_without_a_file_header_is_not_dropped_with_an_ignored_file(other, cause):
    patch = other + "And in src/gone.ts:\n@@ -1 +1 @@\n-bye\n+hi\n"
    with pytest.raises(PatchRejected, match=cause):
        apply_patch(BASE, patch.encode(), EDITABLE)


@pytest.mark.parametrize("patch", [b"", b"\r\n", codecs.BOM_UTF16_LE])
def test_an_empty_patch_changes_nothing(patch):
    assert apply_patch(BASE, patch, EDITABLE) == Changes()


TRICKY = [
    "",
    " ",
    "a",
    "é",
    "-- ",
    "--- a/x",
    "+++ b/x",
    "@@ -1 +1 @@",
    "\\ x",
    "```",
    "diff --git a/x b/x",
    "Only in a: b",
    "\f",
]
contents = st.one_of(
    st.lists(st.sampled_from(TRICKY), max_size=12).map(lambda lines: "\n".join(lines).encode()),
    st.binary(max_size=60).map(lambda data: b"\0" + data),
)
trees = st.dictionaries(st.sampled_from(["src/a", "src/b c", 'src/d/"é', "top"]), contents).map(
    Tree
)


@given(trees, trees)
def test_any_change_survives_a_round_trip(before, after):
    assert apply_patch(before, make_patch(before, after)).applied_to(before) == after


@given(st.data())
def test_a_damaged_patch_is_applied_or_refused_and_never_crashes(data):
    patch = bytearray(make_patch(BASE, BINARY_CHANGE))
    for _ in range(3):
        start = data.draw(st.integers(0, len(patch)))
        patch[start : start + data.draw(st.integers(0, 40))] = data.draw(st.binary(max_size=4))
    with suppress(PatchRejected):
        assert all(
            path.startswith(EDITABLE)
            for path in apply_patch(BASE, bytes(patch), EDITABLE).written.files
        )


NAMES = st.sampled_from(
    [
        "a/src/gone.ts",
        "b/src/gone.ts",
        "src/new",
        "/dev/null",
        '"a/\\400"',
        '"\\"',
        "",
        ".",
        "a/",
        "src",
        "b/src/gone.ts/x",
        "\udcff",
        "src/.git/x",
        "package.json",
    ]
)
NUMBERS = st.sampled_from(["0", "1", "2", "٣", "9" * 12])
LINES = st.one_of(
    st.builds("diff --git {} {}".format, NAMES, NAMES),
    st.builds("--- {}\n+++ {}".format, NAMES, NAMES),
    st.builds("{0} from {1}\n{0} to {2}".format, st.sampled_from(["rename", "copy"]), NAMES, NAMES),
    st.builds("Binary files {} and {} differ".format, NAMES, NAMES),
    st.builds("Only in {}: {}".format, NAMES, NAMES),
    st.builds("@@ -{},{} +{},{} @@".format, *[NUMBERS] * 4),
    st.builds("GIT binary patch\n{} {}".format, st.sampled_from(["literal", "delta"]), NUMBERS),
    st.sampled_from(
        [
            "new file mode 100644",
            "deleted file mode 100644",
            "-bye",
            "+a",
            " ",
            "",
            "\\ No newline",
            "HcmV?d00001",
        ]
    ),
)


@settings(max_examples=400)
@given(st.lists(LINES, max_size=8))
def test_no_jumble_of_a_diffs_lines_crashes(lines):
    with suppress(PatchRejected):
        changes = apply_patch(BASE, "\n".join(lines).encode(errors="surrogateescape"), EDITABLE)
        assert all(path.startswith(EDITABLE) for path in (*changes.written.files, *changes.deleted))
