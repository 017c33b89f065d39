"""QA reports: reading their entries, and matching those to defects by place and symptom."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

LABELS = {
    "where": "where",
    "place": "where",
    "location": "where",
    "what": "what",
    "what happens": "what",
    "what happened": "what",
    "symptom": "what",
    "actual": "what",
}
ASIDES = "steps(?: to reproduce)?|expected|notes?|cause|severity|fix|workaround|title"
LABEL = re.compile(rf"^({'|'.join(LABELS)}|{ASIDES})\s*(?::|\s[-–—]\s)\s*(.*)", re.IGNORECASE)
INLINE_WHAT = re.compile(r"(?<=\S)[ \t]+(?=What(?: happens)?:)")
DECORATION = re.compile(r"^(?:[\s>#|+•-]|\d+[.)](?=\s))+")
CLAUSE_END = re.compile(r"[.;:!?,()\n]|\b(?:but|and|so|yet|because|while|though)\b")
NEGATION = re.compile(
    r"\b(?:not|no|never|neither|nor|nothing|none|without|no longer)\b|n't\b", re.IGNORECASE
)
NEGATION_REACH_WORDS = 4
DENIAL = re.compile(
    r"(?:not|n't|cannot|unable to|failed to) (?:be )?(?:reproduc|replicat|confirm)"
    r"|(?:not|n't) (?:really )?an? (?:real |actual )?(?:bug|defect|issue|problem)\b"
    r"|^\W*no (?:\w+ )?(?:bug|defect|issue|problem)s?\b"
    r"|\bno (?:bug|defect|issue|problem)s? (?:\w+ )?(?:found|seen|observed|here)"
    r"|\bfalse alarm\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Entry:
    """One reported defect."""

    where: str
    what: str


@dataclass(frozen=True)
class Defect:
    """How to recognise a seeded defect, by regular expressions in any letter case.

    An entry names it if one `place` is in its Where, one `symptom` is asserted in its What, and
    its Where names nothing that is listed in `elsewhere`.
    """

    place: Sequence[str]
    symptom: Sequence[str]
    elsewhere: Sequence[str] = ()

    def __post_init__(self) -> None:
        if any(isinstance(part, str) for part in (self.place, self.symptom, self.elsewhere)):
            raise TypeError("place, symptom and elsewhere are lists of patterns, not strings")

    def is_named_by(self, entry: Entry) -> bool:
        return (
            any(re.search(pattern, entry.where, re.IGNORECASE) for pattern in self.place)
            and not any(re.search(other, entry.where, re.IGNORECASE) for other in self.elsewhere)
            and not DENIAL.search(entry.what)
            and any(_asserts(entry.what, pattern) for pattern in self.symptom)
        )


def _asserts(text: str, pattern: str) -> bool:
    """Whether the text has a match that the words just before it do not negate."""
    for match in re.finditer(pattern, text, re.IGNORECASE):
        clause = CLAUSE_END.split(text[: match.start()])[-1]
        if not NEGATION.search(" ".join(clause.split()[-NEGATION_REACH_WORDS:])):
            return True
    return False


class Report:
    """A report whose entries each have a `Where:` line and a `What:` line.

    Bullets, numbers, headings and emphasis around them do not matter. Other labelled lines, such
    as `Steps:` or `Expected:`, and text outside an entry are not read.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.entries = _entries(text)

    def about(self, defect: Defect) -> list[Entry]:
        """The entries that name this defect."""
        return [entry for entry in self.entries if defect.is_named_by(entry)]

    def besides(self, *defects: Defect) -> list[Entry]:
        """The entries that name none of these."""
        return [e for e in self.entries if not any(defect.is_named_by(e) for defect in defects)]


def _entries(text: str) -> list[Entry]:
    plain = re.sub(r"[*`]|(?<!\w)_+|_+(?!\w)", "", text).translate(str.maketrans("‘’“”", "''\"\""))
    drafts: list[dict[str, str]] = []
    field = None
    for raw in INLINE_WHAT.sub("\n", plain).splitlines():
        line = DECORATION.sub("", raw).strip()
        is_heading = raw.lstrip().startswith("#")
        if label := LABEL.match(f"{line}:" if is_heading and line.lower() in LABELS else line):
            field = LABELS.get(label[1].lower())
            if field and (not drafts or field in drafts[-1]):
                drafts.append({})
            if field:
                drafts[-1][field] = label[2]
        elif field and line and not is_heading:
            drafts[-1][field] += f" {line}"
        elif field and (is_heading or drafts[-1][field]):
            field = None
    return [
        Entry(*(" ".join(draft.get(part, "").split()) for part in ("where", "what")))
        for draft in drafts
    ]
