"""Reading what an entry of a QA report says. Patterns match in any letter case."""

import re
from collections.abc import Sequence

from judgefarm_kit import Defect, Entry, Report

# The judges' patterns take more than linear time, so they get a bounded part of a report.
# `report_limits` fails a report that goes beyond it.
MOST_ENTRIES, MOST_CHARACTERS = 100, 1500

NOT = r"(\b(not|never|cannot|no longer|unable to|fail(s|ed)? to|impossible to|no way to)|n't)"
CANNOT = r"\b(can ?not|can't|could ?not|couldn't|unable to|impossible to|no way to|not possible to)"
# For `unless`: a statement that ends by calling something in order.
PRAISE = (
    rf"^(?!.*({NOT}|\b(no|none|nothing|neither|only|instead|unlike)\b)).*"
    r"\b(works?|fine|good|ok|(is|are) (right|correct)|correctly|properly|normally|as expected"
    r"|as (it|they) should)\b(?!.*(,|\b(and|but)\b))"
)
AMISS = (
    r"\b(still|stay|remain|stuck|same|fail|refus|useless|futile|in vain|deaf|oblivious|immune"
    r"|lifeless|los[et]\b|vanish|disappear|gone|dropped|miss(es|ed)?\b|might as well)"
)
# For `unless`: a statement whose negation clears the app, or admits to not having tried.
ACQUITTAL = (
    rf"({NOT}|\b(no|nothing|none|neither|without))\W+(\w+ ){{0,4}}(block|intercept|swallow|ignor"
    r"|cover|dead|unresponsive|fail|stuck|hang|problem|issue|wrong|broken|affected|keyboard.only"
    r"|trouble|evidence|think)"
    r"|\b(block|intercept|swallow)s no\b|\bI (did ?|have ?)(not|n't) (click|tap|test|tr[yi])"
    r"|\b(might(?! as well)|may|probably|perhaps|whether)\b"
)
SENTENCE_END = re.compile(r"(?<=[.;!?])\s+")
DENIAL = re.compile(
    rf"({NOT}|\bno) (\w+ ){{0,2}}(reproduc|replicat|issue|problem|bug|defect)\w*", re.IGNORECASE
)


def entries_of(report: Report) -> list[Entry]:
    """The report's distinct entries, cut to the size that the patterns are meant for."""
    entries = report.entries[:MOST_ENTRIES]
    cut = (Entry(e.where[:MOST_CHARACTERS], e.what[:MOST_CHARACTERS]) for e in entries)
    return list(dict.fromkeys(cut))


def mentions(text: str, *concepts: str) -> bool:
    """Whether the text has a match of each, be it asserted or not."""
    return all(re.search(concept, text, re.IGNORECASE) for concept in concepts)


def says(text: str, wordings: Sequence[str], unless: Sequence[str] = ()) -> bool:
    """Whether the text asserts one of the wordings, by the kit's rules for a symptom."""
    return Defect([""], wordings, unless=unless).is_named_by(Entry("", text))


def suggests(text: str, wordings: Sequence[str], rivals: Sequence[str]) -> bool:
    """Like `says`, but words that nobody foresaw get the benefit of the doubt.

    It is for an entry whose subjects already point at one defect, such as search and capitals.
    There is no doubt left if it denies a wording, praises, or names one of the rival symptoms.
    """
    if says(text, wordings):
        return True
    ruled_out = any(mentions(text, pattern) for pattern in (*wordings, *rivals))
    praises = any(mentions(sentence, PRAISE) for sentence in SENTENCE_END.split(text))
    return says(text, [r"\w"]) and not ruled_out and not praises


def complains(text: str, subject: str, rivals: Sequence[str], unless: Sequence[str] = ()) -> bool:
    """Whether a statement on the subject says, in any words, that something is amiss.

    This is loose, so it is only for a report whose particulars show that its author looked.
    """
    amiss = [rf"{NOT}|\b(no|nothing|none|neither|nowhere|zero|without|only|instead)\b", AMISS]
    return not any(mentions(text, rival) for rival in rivals) and says(
        text, amiss, [lacking(subject), PRAISE, ACQUITTAL, *unless]
    )


def lacking(concept: str) -> str:
    """For `unless`: a statement that does not mention the concept."""
    return rf"^(?!.*({concept}))"


def whole(entry: Entry) -> str:
    """Testers divide a finding between Where and What as they please."""
    return f"{entry.where}. {entry.what}"


def leaving_out(text: str, concept: str) -> str:
    """The text without the sentences that mention the concept."""
    return " ".join(s for s in SENTENCE_END.split(text) if not mentions(s, concept))


def narrowed(entry: Entry, condition: str) -> Entry:
    """The entry without the denial in remarks such as "not reproducible on desktop".

    The kit would take it for a retraction, but under this condition the defect is indeed absent.
    """
    sentences = SENTENCE_END.split(entry.what)
    kept = (DENIAL.sub("", s) if mentions(s, condition) else s for s in sentences)
    return Entry(entry.where, " ".join(kept))
