"""Writes a change in each of the forms that models use."""

import json
import re
from difflib import SequenceMatcher

from judgefarm.candidates.changes import Changes
from judgefarm.candidates.patches import make_patch

HEADER = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


def miscounted(before, after, by=(2, -1)):
    def header(found):
        old, new = (max(0, int(found[n] or 1) + d) for n, d in zip((2, 4), by, strict=True))
        return f"@@ -{found[1]},{old} +{found[3]},{new} @@"

    return HEADER.sub(header, make_patch(before, after).decode())


def overcounted(before, after):
    return miscounted(before, after, (3, 5))


def bare(before, after):
    return re.sub(r"(?m)^@@ .*", "@@", make_patch(before, after).decode())


def mapping(before, after):
    changes = Changes.between(before, after)
    texts = {path: content.decode() for path, content in changes.written.files.items()}
    return json.dumps(texts | dict.fromkeys(changes.deleted))


def codex(before, after):
    changes, lines = Changes.between(before, after), ["*** Begin Patch"]
    lines += [f"*** Delete File: {path}" for path in changes.deleted]
    for path, content in changes.written.files.items():
        if path in before.files:
            lines += [f"*** Update File: {path}"]
            lines += bare(before.only([path]), after.only([path])).splitlines()[4:]
        else:
            lines += [
                f"*** Add File: {path}",
                *(f"+{each}" for each in content.decode().splitlines()),
            ]
    return "\n".join([*lines, "*** End Patch"])


def search_replace(before, after):
    """Each block quotes the least that is unique. The form cannot delete a file."""
    blocks = []
    for path, content in Changes.between(before, after).written.files.items():
        lines, new = (
            before.files.get(path, b"").decode().splitlines(),
            content.decode().splitlines(),
        )
        for kind, start, end, first, last in SequenceMatcher(None, lines, new).get_opcodes():
            if kind == "equal":
                continue
            stop = first + end - start
            for more in range(len(lines) + 1):
                low = max(0, first - more)
                old = lines[low : stop + more]
                fits = sum(lines[n : n + len(old)] == old for n in range(len(lines)))
                if fits == 1 and any(old):
                    break
            replaced = [*lines[low:first], *new[first:last], *lines[stop : stop + more]]
            lines = [*lines[:first], *new[first:last], *lines[stop:]]
            parts = [
                path,
                "```tsx",
                "<<<<<<< SEARCH",
                *old,
                "=======",
                *replaced,
                ">>>>>>> REPLACE",
                "```",
            ]
            blocks.append("\n".join(parts))
    return "Here is the fix.\n\n" + "\n\nAlso:\n\n".join(blocks) + "\n"


FORMS = [miscounted, overcounted, bare, mapping, codex, search_replace]
