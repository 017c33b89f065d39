"""Names of controls that may go on, as "Delete" does in "Delete 3 tasks"."""

import re


def starting(words: str) -> re.Pattern[str]:
    """`words` is a pattern, and an icon may stand before it."""
    return re.compile(rf"^\W*({words})", re.IGNORECASE)


def starting_words(words: str) -> re.Pattern[str]:
    """The last word must end there too."""
    return starting(rf"({words})\b")
