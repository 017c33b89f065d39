"""QA reports: matching their entries to defects by place and symptom."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from judgefarm_kit.report_forms import read_entries

STATEMENT_END = re.compile(
    r"[.;!?](?=\W{0,8}(?:\s|$))|(?:, while|\bbut|\bwhereas|\b(?:al)?though)\b", re.IGNORECASE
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
# Looking no further back than this keeps the time linear in the length of an entry.
LEAD_IN_CHARACTERS = 300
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
    r"^(?!.*\b(?:mouse|click)).*\bkeyboard\b|\b(?:bug|issue|problem) (?:in|with) .{0,80}\blogic\b",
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
            _matches(entry.where, self.place)
            and all(LANDMARK.search(lead) for lead in _lead_ins(entry.where, self.elsewhere))
            and not any(DENIAL.search(s) and not NARROWING.search(s) for s in statements)
            and any(
                _asserts(lead)
                for statement in statements
                if not _matches(statement, self.unless)
                for lead in _lead_ins(statement, self.symptom)
            )
        )


def _matches(text: str, patterns: Sequence[str]) -> bool:
    return any(re.search(pattern, text, re.IGNORECASE) for pattern in patterns)


def _lead_ins(text: str, patterns: Sequence[str]) -> Iterator[str]:
    """Yields the text just before each match of each pattern."""
    matches = (m for pattern in patterns for m in re.finditer(pattern, text, re.IGNORECASE))
    return (text[max(0, m.start() - LEAD_IN_CHARACTERS) : m.start()] for m in matches)


def _asserts(lead_in: str) -> bool:
    """Whether what follows these words is stated, and neither negated nor only supposed."""
    clause = CLAUSE_END.split(lead_in)[-1]
    nearby = " ".join(clause.split()[-NEGATION_REACH_WORDS:])
    return not NEGATION.search(nearby) and not UNASSERTED.search(clause)


class Report:
    """A report whose entries each have a Where and a What.

    They may be labelled lines, rows of a table, or a JSON or YAML list. Other fields, such as
    `Steps:` or `Expected:`, and text outside an entry are only in `text`.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.entries = [Entry(where, what) for where, what in read_entries(text)]

    def about(self, defect: Defect) -> list[Entry]:
        """Returns the entries that name this defect."""
        return [entry for entry in self.entries if defect.is_named_by(entry)]

    def besides(self, *defects: Defect) -> list[Entry]:
        """Returns the entries that name none of these defects."""
        return [e for e in self.entries if not any(defect.is_named_by(e) for defect in defects)]
