"""Names of controls that may go on, as "Delete" does in "Delete 3 tasks"."""

import re


def starting(words: str) -> re.Pattern[str]:
    """Matches a name that starts with the pattern `words`, with or without an icon before it."""
    return re.compile(rf"^\W*({words})", re.IGNORECASE)


def starting_words(words: str) -> re.Pattern[str]:
    """Matches as `starting` does, but only if a word ends where `words` ends."""
    return starting(rf"({words})\b")
