"""Parses SEARCH/REPLACE blocks, each under the name of its file or under an earlier block.

src/list.ts
<<<<<<< SEARCH
const page = 0;
=======
const page = 1;
>>>>>>> REPLACE
"""

import re
from collections.abc import Sequence

from judgefarm.candidates.diffs import FileDiff, Hunk, PatchRejected
from judgefarm.candidates.forms.loose_diffs import FENCE
from judgefarm.candidates.paths import MAX_PATH_LENGTH, inside_workspace
from judgefarm.model.tree import Tree

SEARCH = re.compile(r"([ \t]*)(?:<{5,9}|-{5,9}) ?SEARCH>?\s*")
DIVIDER = re.compile(r"={5,9}\s*")
REPLACE = re.compile(r"(?:>{5,9}|\+{5,9}) ?REPLACE\s*")
WORD = re.compile(r"""[^\s`'"*:,<>=]+""")
FILE_NAME = re.compile(r"(?=\S*[./])[\w@.\[(]\S*[\w\])]")
LABEL = re.compile(r"^(?:#+|//|\d+\.|-) +|^(?:new )?(?:file|path|filename): *", re.IGNORECASE)
CUT_OFF = "so it seems to have been cut off"


def search_replace_diffs(text: str, base: Tree) -> list[FileDiff]:
    """Returns a diff for each block. Each applies to what the ones before it have made."""
    files: list[FileDiff] = []
    known, lines = set(base.files), iter(text.split("\n"))
    prose: list[str] = []
    fences = 0
    for line in lines:
        if not (search := SEARCH.fullmatch(line)):
            if files and REPLACE.fullmatch(line.lstrip()):
                raise PatchRejected(f"block {len(files) + 1} has no line `<<<<<<< SEARCH`")
            prose += [line.strip()] if line.strip() else []
            fences += line.lstrip().startswith(FENCE)
            continue
        name, body = f"block {len(files) + 1}", []
        if not (path := _path_in(prose, known) or (files and files[-1].new)):
            raise PatchRejected(f"{name} names no file; put its path on the line before")
        for each in (each.removeprefix(search[1]) for each in lines):
            if REPLACE.fullmatch(each):
                break
            body.append(each)
        else:
            raise PatchRejected(f"{name} has no line `>>>>>>> REPLACE`, {CUT_OFF}")
        files.append(_diff(path, name, body))
        known.add(path)
        prose = []
    if files and prose:
        # A prompt may have opened the fence that ends the text.
        is_in_fence = fences % 2 == 1 and prose != [FENCE]
        if is_in_fence or "<<<<<<< SEARCH".startswith(prose[-1]) or prose[-1] in known:
            raise PatchRejected(f"it ends where another block begins, {CUT_OFF}")
    return files


def _diff(path: str, name: str, body: list[str]) -> FileDiff:
    dividers = [n for n, line in enumerate(body) if DIVIDER.fullmatch(line)]
    if len(dividers) != 1:
        raise PatchRejected(f"{name} needs one line `=======`, and has {len(dividers)}")
    old, new = body[: dividers[0]], body[dividers[0] + 1 :]
    if old in ([], [""]):
        return FileDiff(None, path, content="".join(f"{line}\n" for line in new).encode())
    lines = [*(f"-{line}" for line in old), *(f"+{line}" for line in new)]
    return FileDiff(path, path, [Hunk(name, -1, lines, may_be_in_line=True)])


def _path_in(prose: Sequence[str], known: set[str]) -> str | None:
    """Returns the file that the last line before a block names, looking past a fence."""
    for line in (each[:MAX_PATH_LENGTH] for each in reversed(prose[-3:])):
        is_fence = line.startswith(FENCE)
        text = LABEL.sub("", LABEL.sub("", line.replace("**", "").replace("`", ""))).strip(" :\"'")
        words = [word.rstrip(".").removeprefix("./") for word in WORD.findall(text)]
        if text in known or (not is_fence and FILE_NAME.fullmatch(text)):
            return inside_workspace(text)
        named = {word for word in words if word in known}
        named = named or {word for word in words if "/" in word and "." in word.rpartition("/")[2]}
        if len(named) > 1:
            raise PatchRejected(f"the line before a block names several files: {line[:200]}")
        if named or not is_fence:
            return inside_workspace(named.pop()) if named else None
    return None
