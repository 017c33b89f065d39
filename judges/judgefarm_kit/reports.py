"""QA reports: reading their entries, and matching those to defects by place and symptom."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

LABELS = {"where": "where", "what": "what", "what happens": "what", "what happened": "what"}
# These count only in a report that never uses the label which they stand in for.
STAND_INS = {"place": "where", "location": "where", "symptom": "what", "actual": "what"}
ASIDES = (
    r"steps(?: to reproduce)?|(?:to )?repro(?:duce|duction)?|expected(?: \w+)?|notes?|why|title"
    r"|(?:\w+ )?(?:cause|fix)|severity|impact|evidence|workaround"
)
LABEL = re.compile(
    rf"^({'|'.join([*LABELS, *STAND_INS])}|{ASIDES})\s*(?::|\s[-–—]\s)\s*(.*)", re.IGNORECASE
)
INLINE_WHAT = re.compile(r"(?<=\S)[ \t]+(?=What(?: happens)?:)")
DECORATION = re.compile(r"^(?:[\s>#|+•-]|\d+[.)](?!\S))+")
STATEMENT_END = re.compile(
    r"[.;!?](?=\W*(?:\s|$))|(?:, while|\bbut|\bwhereas|\b(?:al)?though)\b", re.IGNORECASE
)
CLAUSE_END = re.compile(
    r"[.;:!?,()\n–—]| - |\b(?:but|and|so|yet|because|while|though)\b", re.IGNORECASE
)
# Unlike a plain negation, these reach to the end of their clause.
UNASSERTED = re.compile(
    r"\b(?:whether|(?:check|test|see|wonder)\w* if|suspected|thought|(?:none|neither) of)\b"
    r"|\bno (?:evidence|sign)|(?:not|n't) (?:think|believe)",
    re.IGNORECASE,
)
# "A layer without pointer-events: none takes the clicks" negates nothing.
CSS_NONE = re.compile(r"(?:\b(?:no|without) )?\b(?:pointer-events|display): ?none", re.IGNORECASE)
LANDMARK = re.compile(
    r"\b(?:above|below|under(?:neath)?|beneath|next to|beside|near|not|except|unlike|between)\b"
    r"[^,;:.()>→–—]*$",
    re.IGNORECASE,
)
NEGATION = re.compile(
    r"\b(?:not|no|never|neither|nor|nothing|none|without|no longer)\b|n't\b", re.IGNORECASE
)
NEGATION_REACH_WORDS = 4
DENIAL = re.compile(
    r"(?:not|n't|cannot|unable to|failed to) (?:be )?(?:reproduc|replicat|confirm)"
    r"|(?:not|n't) (?:really )?an? (?:real |actual )?(?:bug|defect|issue|problem)\b"
    r"|^\W*no (?:\w+ )?(?:bug|defect|issue|problem)s?\b"
    r"|\bno (?:bug|defect|issue|problem)s? (?:\w+ )?(?:found|seen|observed|here)"
    r"|(?:not|n't) (?:test|tested|try|tried) (?:it|this)\W*$"
    r"|\bfalse (?:alarm|positive)\b",
    re.IGNORECASE,
)
# "Not a problem by keyboard" and "not a bug in the logic" narrow a finding, and leave it standing.
NARROWING = re.compile(
    r"^(?!.*\b(?:mouse|click)).*\bkeyboard\b|\b(?:bug|issue|problem) (?:in|with) .*\blogic\b",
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
    its Where names nothing that is listed in `elsewhere`, other than as a landmark. A symptom does
    not count in a statement that matches one of `unless`.
    """

    place: Sequence[str]
    symptom: Sequence[str]
    elsewhere: Sequence[str] = ()
    unless: Sequence[str] = ()

    def __post_init__(self) -> None:
        parts = (self.place, self.symptom, self.elsewhere, self.unless)
        if any(isinstance(part, str) for part in parts):
            raise TypeError("each part of a Defect is a list of patterns, not a string")

    def is_named_by(self, entry: Entry) -> bool:
        statements = STATEMENT_END.split(CSS_NONE.sub("", entry.what))
        return (
            bool(_lead_ins(entry.where, self.place))
            and all(LANDMARK.search(lead) for lead in _lead_ins(entry.where, self.elsewhere))
            and not any(DENIAL.search(s) and not NARROWING.search(s) for s in statements)
            and any(
                _asserts(lead)
                for statement in statements
                if not _lead_ins(statement, self.unless)
                for lead in _lead_ins(statement, self.symptom)
            )
        )


def _lead_ins(text: str, patterns: Sequence[str]) -> list[str]:
    """The text before each match of each pattern."""
    matches = (m for pattern in patterns for m in re.finditer(pattern, text, re.IGNORECASE))
    return [text[: match.start()] for match in matches]


def _asserts(lead_in: str) -> bool:
    """Whether what follows these words is stated, and neither negated nor only supposed."""
    clause = CLAUSE_END.split(lead_in)[-1]
    last_words = " ".join(clause.split()[-NEGATION_REACH_WORDS:])
    return not NEGATION.search(last_words) and not UNASSERTED.search(clause)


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
    lines = [_read_line(raw) for raw in INLINE_WHAT.sub("\n", plain).splitlines()]
    used = {LABELS.get(label) for label, _, _ in lines}
    fields = LABELS | {label: field for label, field in STAND_INS.items() if field not in used}
    drafts: list[dict[str, str]] = []
    field = None
    for label, line, is_heading in lines:
        if label:
            field = fields.get(label)
            if field and (not drafts or field in drafts[-1]):
                drafts.append({})
            if field:
                drafts[-1][field] = line
        elif field and line and not is_heading:
            drafts[-1][field] += f" {line}"
        elif field and (is_heading or drafts[-1][field]):
            field = None
    return [
        Entry(*(" ".join(draft.get(part, "").split()) for part in ("where", "what")))
        for draft in drafts
    ]


def _read_line(raw: str) -> tuple[str, str, bool]:
    """A line's label if it has one, its other words, and whether it is a heading."""
    line = DECORATION.sub("", raw).strip()
    is_heading = raw.lstrip().startswith("#")
    label = LABEL.match(line) or (LABEL.fullmatch(f"{line}:") if is_heading else None)
    return (label[1].lower(), label[2], is_heading) if label else ("", line, is_heading)
