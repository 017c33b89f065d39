"""Names of controls that may go on, as a booking's title does with its time and room."""

import re


def starting(words: str) -> re.Pattern[str]:
    """Matches a name that starts with the pattern `words`, as whole words."""
    return re.compile(rf"^\W*({words})(?!\w)", re.IGNORECASE)


def literal(text: str) -> str:
    """Returns a pattern for the text that means the same in Python and in JavaScript."""
    return re.sub(r"[\\^$.*+?()[\]{}|/]", r"\\\g<0>", text)


def time_pattern(time: str) -> str:
    """Returns a pattern for a time such as "14:30" or "01:00 BST", on either kind of clock."""
    clock, _, zone = time.partition(" ")
    hours, minutes = int(clock[:2]) % 24, clock[3:]
    half = "AM" if hours < 12 else "PM"
    either = rf"({hours:02}:{minutes}(?!\s*[AP]M)|{hours % 12 or 12}:{minutes}\s*{half})"
    return rf"{either}\s+{literal(zone)}" if zone else either


def time_range(start: str, end: str) -> re.Pattern[str]:
    """Matches a text that has the two times, one after the other."""
    return re.compile(rf"\b{time_pattern(start)}\D{{1,12}}{time_pattern(end)}", re.IGNORECASE)
