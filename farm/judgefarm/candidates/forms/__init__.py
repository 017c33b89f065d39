"""Reads an edit in whichever form a tool or a model has written it.

A patch that git can apply is applied by git. Any other form is parsed into the same diffs, whose
hunks are then placed by their text: see `placing`.
"""

from collections.abc import Sequence

from judgefarm.candidates.changes import Changes, check_size
from judgefarm.candidates.diffs import Patch, PatchRejected
from judgefarm.candidates.forms.codex import codex_diffs
from judgefarm.candidates.forms.loose_diffs import loose_patch
from judgefarm.candidates.forms.mappings import mapping_diffs
from judgefarm.candidates.forms.placing import apply_by_text
from judgefarm.candidates.forms.search_replace import search_replace_diffs
from judgefarm.candidates.patches import apply_patch, changes_of
from judgefarm.candidates.paths import localise
from judgefarm.model.text import decode
from judgefarm.model.tree import Tree


def apply_edit(base: Tree, content: bytes, editable: Sequence[str]) -> Changes:
    """Returns what an edit changes among the editable paths, or raises `PatchRejected`."""
    try:
        return apply_patch(base, content, editable)
    except PatchRejected as error:
        refusal = error
    try:
        check_size(len(content))
    except PatchRejected:
        raise refusal from None
    text = decode(content)
    files = mapping_diffs(text, base)
    if files is None:
        files = codex_diffs(text) or search_replace_diffs(text, base) or None
    if files is not None:
        return changes_of(Patch(files, []), base, editable, apply_by_text)
    if not (patch := loose_patch(content)).files:
        raise refusal
    return changes_of(patch, base, editable, apply_by_text, localise(patch, base.files))
