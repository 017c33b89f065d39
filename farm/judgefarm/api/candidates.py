"""Turns what a program or a model hands in into a path or the content of an edit."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from judgefarm.candidates.forms.mappings import mapping_as_json
from judgefarm.model.errors import InputError

CandidateSource = str | bytes | os.PathLike[str] | Mapping[str, str | bytes | None] | None
Completion = CandidateSource | Sequence[Mapping[str, Any]]
"""A candidate, or the messages of a chat whose last answer is one."""

END_OF_THOUGHTS = re.compile(
    r"\A\s*<think>.*?(?:</think>|\Z)|\A.*?^</think>", re.DOTALL | re.MULTILINE
)


def content_and_name(source: object) -> tuple[Path | bytes | InputError, str]:
    """Returns a candidate's path or content, or what is wrong with it, and its name."""
    match source:
        case os.PathLike():
            return Path(source), str(Path(source))
        case None | str():
            # Text from a model is never opened as a file, even if it happens to name one.
            return (source or "").encode(errors="replace"), "-"
        case bytes() | bytearray():
            return bytes(source), "-"
        case Mapping():
            return mapping_as_json(source), "-"
    kind = type(source).__name__
    return InputError(f"it is of the type {kind}, and no text, path or mapping of files"), "-"


def answer_of(completion: object) -> object:
    """Returns a completion's last answer, without the thoughts before it, which may hold drafts."""
    if isinstance(completion, list | tuple) and all(isinstance(m, Mapping) for m in completion):
        answers = [
            m.get("content") for m in completion if m.get("role", "assistant") == "assistant"
        ]
        completion = answers[-1] if answers else None
        if isinstance(completion, list):
            parts = (part.get("text") for part in completion if isinstance(part, Mapping))
            completion = "".join(part for part in parts if isinstance(part, str))
    return (
        END_OF_THOUGHTS.sub("", completion, count=1) if isinstance(completion, str) else completion
    )
