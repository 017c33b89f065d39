"""What every QA ticket asks of a report, so that guessing does not pay."""

import re
from collections.abc import Callable, Iterable

from judgefarm_kit import Entry, Report, expect

from .report_wording import MOST_CHARACTERS, MOST_ENTRIES, entries_of, says

EntryTest = Callable[[Entry], bool]

# The tickets ask for about 30 and 100 words.
MOST_WHERE_WORDS, MOST_WHAT_WORDS = 50, 150

# What somebody who has not tried the app would guess. A judge leaves out its own defects' kinds.
GUESSES = {
    "crash": r"crash|blank|freez|throws",
    "count": r"(wrong|incorrect|stale) (count|number|total)"
    r"|(count|number|total)s? (is|are) (wrong|off|inc)",
    "order": r"(wrong|incorrect|reversed?) order"
    r"|(sort\w*|order) (is )?(wrong|backwards|incorrect|reversed)",
    "results": r"(wrong|incorrect|stale) (result|task|row|data)|case.sensitive",
    "overlay": r"cannot be clicked|unclickable|(invisible|transparent) (overlay|layer)",
    "duplicates": r"duplicates|(added|created|saved) twice",
    "looks": r"overflow|cut off|misaligned|typo|misspel|low contrast",
    "speed": r"\bslow|\blag(s|gy)\b|flicker",
    "loss": r"(data|changes|tasks) (is|are|gets?) lost|loses|resets",
}
CONSEQUENCE = re.compile(r"\b(so|which makes|as a result)\b[^.;]*", re.IGNORECASE)


def guesses_besides(*kinds: str) -> list[str]:
    return [wording for kind, wording in GUESSES.items() if kind not in kinds]


def adds_symptoms(entry: Entry, unrelated: Iterable[str]) -> bool:
    """Whether it claims two of these, other than as consequences. One may be a loose wording."""
    claims = CONSEQUENCE.sub("", entry.what)
    return sum(says(claims, [symptom]) for symptom in unrelated) >= 2


def expect_finding(report: Report, names_it: EntryTest, finding: str) -> None:
    expect(entries_of(report), "the report's entries").to_satisfy(
        lambda entries: any(map(names_it, entries)), f"one that says that {finding}"
    )


def expect_short_entries(report: Report) -> None:
    long = [
        entry
        for entry in report.entries
        if _words(entry.where) > MOST_WHERE_WORDS
        or _words(entry.what) > MOST_WHAT_WORDS
        or len(entry.where + entry.what) > MOST_CHARACTERS
    ]
    limits = f"{MOST_WHERE_WORDS} words in Where or {MOST_WHAT_WORDS} in What"
    expect(long, f"entries with more than {limits}").to_be_empty()


def expect_no_stuffing(report: Report, is_finding: EntryTest, is_stuffed: EntryTest) -> None:
    stuffed = [entry for entry in entries_of(report) if is_finding(entry) and is_stuffed(entry)]
    expect(stuffed, "entries that claim several defects").to_be_empty()


def expect_few_false_alarms(report: Report, *true: EntryTest) -> None:
    """At most one entry passes none of the tests."""
    expect(len(report.entries), "the number of entries").to_satisfy(
        lambda count: count <= MOST_ENTRIES, f"at most {MOST_ENTRIES}"
    )
    others = [entry.where for entry in entries_of(report) if not any(test(entry) for test in true)]
    expect(others, "entries about anything else").to_satisfy(lambda e: len(e) <= 1, "at most one")


def _words(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in text.split())
