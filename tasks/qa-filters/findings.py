"""Which entries of a report name each of the three defects, and which particulars count."""

import re

from judgefarm_kit import Entry, Report

from .helpers.report_limits import EntryTest, adds_symptoms, guesses_besides
from .helpers.report_particulars import Particular, found_in, looked, plain_text
from .helpers.report_tasks_page import GAP, TITLES, on_the_tasks_page
from .helpers.report_wording import (
    NOT,
    PRAISE,
    complains,
    lacking,
    leaving_out,
    mentions,
    narrowed,
    says,
    suggests,
    whole,
)

OTHER_PAGE = r"^(?!.*\btasks\b).*\b(board|members|settings|billing)\b"
PRIORITY = r"priorit|\b(high|medium|(?<!too )low)s?\b"
UNRELATED = guesses_besides("count", "order", "results")
# Other things that could be wrong with any of the three controls.
RIVALS = [*UNRELATED, r"focus|colou?r|contrast|keyboard"]

# The counts ignore the priority filter.
COUNT = (
    r"\b(count|number|(?<!priority )badge|total|tall[yi]|figure|digit)|\d ?/ ?\d"
    r"|\b(all(?! \d+ tasks)|open|done)\W+(\w+\W+)?\d|\b(button|tab|pill|label)s?\b.*\d"
    r"|\b(all|open|done)\W+(\w+ )?(say|said|show|read)\w* \W?\d"
)
UNMOVED = [
    r"\b(ignor|disregard|stale|unchanged|unaffected|unfiltered|regardless|whatever|no matter|wrong"
    r"|incorrect|inaccurate|mismatch|disagree|inconsistent|overstat|exceed|too (high|big|large))",
    rf"{NOT} (\w+ ){{0,2}}(chang|updat|match|reflect|follow|respect|react|respond|appl|tak|account"
    r"|consider|includ|recalc|recomput|refresh|adjust|affect|agree|equal|same|mov|narrow|filter)",
    rf"\bno (effect|change|impact)|(does|do|did) ?{NOT}\W*$",
]
# These fit a tester's sums as well as a remark that the sums are right.
FIGURES = [r"\b(stay|remain|still|keep|kept|stuck|frozen|only|whole|1\d|9|twelve|nine|no tasks)"]
OTHER_CAUSE = rf"{lacking(PRIORITY)}.*\b(search|tick|delet|add)"

# A search with a capital letter finds nothing.
SEARCH = r"search|query|text filter|look\w* for"
CASE = (
    r"(?<!\bin )(?<!this )\bcas(e|ing)\b|(upper|lower)-?cas|capital|\bcaps\b"
    r"|(big|small).{0,7}letter"
)
CASE_MATTERS = [
    rf"case.sensitiv|sensitive to (\w+ )?case|{NOT} (\w+ )?(case.insensitiv|ignor\w+ (\w+ )?case)",
    r"\bonly\b.{0,40}(lower|small letter)|lower.?case.{0,30}\bonly|depend|matters|\bbreak|\bfail",
]
NOT_FOUND = [
    r"\b(no|0|zero) (\w+ )?(task|result|match|hit|row|item)",
    r"\b(nothing|none|empty|blank|hid(e|es|den))\b",
    rf"{NOT} (\w+ )?(f[io]u?nd|match|list|show|return|appear|work)|\b(miss|disappear|vanish|remov)",
    rf"(does|do|did) ?{NOT}\W*$",
]
# Testers may quote what they typed without seeing what the queries have in common.
TITLE = (
    r"title|exact|exist|(?-i:[\"'](?!No tasks|Search)[A-Z]|\b(Fix|Write|Review|Update|Renew"
    r"|SSL|Plan|Design|Archive|Interview|Speed|Order|Translate|Login|LOGIN)\b)"
)
OTHER_QUERY = rf"{lacking(CASE)}.*(description|space|accent|clear|special|(other|different) order)"

# Highest priority puts Low before Medium. A task's title may stand for its priority.
SORT = r"\bsort|\border|highest|\brank"
LOW = r"\b(lows?|onboarding|offsite|invoices)\b"
MEDIUM = r"\b(med(iums?)?|release notes|empty states|customers|laptops|help center)\b"
NEAR = rf"((?!{NOT}).){{0,80}}"
LOW_FIRST = [
    rf"{LOW}{NEAR}\b(before|above|ahead|between|higher|over|preced|outrank|th[ae]n|follow)"
    rf".*{MEDIUM}",
    rf"{MEDIUM}{NEAR}\b(after|below|under|behind|beneath|lower|last|bottom|end\b)"
    r"(?!\W+(the )?high)",
    rf"{LOW}(\W|\d|\bx|tasks|priority)+{MEDIUM}",
]
MISORDERED = [
    r"alphabet|swap|wrong|incorrect|out of order|mis-?(order|sort|plac)",
    r"should (\w+ ){1,2}(before|above)",
    rf"{NOT} (\w+ )?(sort|order)|{LOW}.*(middle|{NOT} (last|at the (bottom|end)))",
]
OTHER_ORDER = rf"{LOW}\W+{MEDIUM}\W+high|\bhigh\w* (\w+ ){{0,2}}(last|at the bottom)|same priority"
RIGHT_ORDER = rf"high\W+(then )?{MEDIUM}\W+(then )?{LOW}|{LOW}.*{NOT}.*(before|above)"


def _is_elsewhere(entry: Entry, own: str, others: str) -> bool:
    """Whether its Where gives another page, or only another defect's control."""
    return mentions(entry.where, rf"{OTHER_PAGE}|{lacking(own)}.*({others})")


def on_counts(entry: Entry) -> bool:
    entry = narrowed(entry, r"any priority|search|without")
    place = rf"{COUNT}|status|button|\btabs?\b"
    if _is_elsewhere(entry, rf"{place}|(?<!highest )priority", "search|sort|highest"):
        return False
    what = leaving_out(entry.what, OTHER_CAUSE)
    if not mentions(entry.where, place):
        what = leaving_out(what, lacking(rf"{COUNT}|\b(they|them)\b"))
    return mentions(f"{entry.where}. {what}", COUNT, PRIORITY) and (
        says(what, FIGURES, [PRAISE]) or suggests(what, UNMOVED, [*RIVALS, r"\b(update|follow)"])
    )


def on_search(entry: Entry) -> bool:
    entry = narrowed(entry, CASE)
    text = whole(entry)
    if not mentions(text, SEARCH) or _is_elsewhere(entry, SEARCH, r"sort|priority|a to z"):
        return False
    if mentions(text, CASE):
        return suggests(entry.what, [*CASE_MATTERS, *NOT_FOUND], [*RIVALS, r"\b(both|alike)\b"])
    return mentions(text, TITLE) and says(entry.what, NOT_FOUND, [OTHER_QUERY, PRAISE])


def on_sort(entry: Entry) -> bool:
    entry = narrowed(entry, r"other|newest|oldest|title")
    text, what = whole(entry), leaving_out(entry.what, OTHER_ORDER)
    if not mentions(text, SORT) or _is_elsewhere(entry, SORT, f"{COUNT}|search"):
        return False
    if mentions(what, LOW, MEDIUM):
        return suggests(what, [*LOW_FIRST, *MISORDERED], [*RIVALS, RIGHT_ORDER])
    off_topic = [] if mentions(entry.where, PRIORITY) else [lacking("priorit")]
    return says(what, LOW_FIRST) or says(what, MISORDERED, off_topic)


def points_at_counts(entry: Entry) -> bool:
    """It sets the full counts against a priority, in any words."""
    figures = r"\b(12|twelve|9|nine)\b"
    return (
        mentions(entry.where, rf"{COUNT}|status|button|\btabs?\b|priority (filter|drop|select)")
        and not mentions(entry.where, rf"{OTHER_PAGE}|search|sort|highest")
        and mentions(whole(entry), PRIORITY, rf"{COUNT}|button")
        and complains(leaving_out(entry.what, OTHER_CAUSE), figures, RIVALS)
    )


def points_at_search(entry: Entry) -> bool:
    """It gives one word in two letter cases, and not as a remark that both are found."""
    quoted = set(re.findall(r"(?<=[\"'])\w[\w ]{0,30}(?=[\"'])", entry.what))
    spellings = quoted | set(re.findall(r"\b(?:SSL|ssl)\b", entry.what))
    has_pair = any(word != word.lower() and word.lower() in spellings for word in spellings)
    rivals = [*RIVALS, r"\b(both|alike|same)\b"]
    return has_pair and mentions(whole(entry), SEARCH) and suggests(entry.what, NOT_FOUND, rivals)


def points_at_sort(entry: Entry) -> bool:
    """It gives the priorities in the order in which the page lists them."""
    order = rf"\bhighs?\b((?!{MEDIUM}).){{0,80}}{LOW}.{{0,80}}{MEDIUM}"
    unless = [PRAISE, r"^\W*(I )?(expect|should)"]
    return mentions(entry.where, SORT) and says(entry.what, [order], unless)


def follows_from_one(entry: Entry) -> bool:
    subjects = [(COUNT, PRIORITY), (SEARCH, f"{CASE}|{TITLE}"), (SORT, LOW, MEDIUM)]
    return any(mentions(whole(entry), *concepts) for concepts in subjects)


# For each defect, the rule for any report, and the looser one for an author who has looked.
FINDINGS: dict[EntryTest, EntryTest] = {
    on_counts: points_at_counts,
    on_search: points_at_search,
    on_sort: points_at_sort,
}
# How many tasks All, Open and Done list under each priority.
LISTED = {"High": (4, 3, 1), "Medium": (5, 4, 1), "Low": (3, 2, 1)}
FIRST_WORDS = "|".join(title.split()[0] for title in TITLES)
PARTICULARS = [
    *(
        Particular(
            f"{total} tasks of {priority} priority",
            1,
            rf"\b{priority}\b[^\d.\n]{{1,40}}{total}\b|\b{total} (\w+ )?\W?{priority}",
        )
        for priority, (total, _, _) in LISTED.items()
    ),
    *(
        Particular(f"what each button lists under {priority}", 2, rf"\b{GAP.join(map(str, n))}\b")
        for priority, n in LISTED.items()
    ),
    Particular("a word of a title", 1, rf"[\"']({FIRST_WORDS}|login)\b"),
    Particular('"Highest priority"', 2, r"(?-i:Highest [Pp]riority)|[\"']highest priority"),
    Particular('"No tasks match."', 1, r"no tasks match(?! (your|the|these|this)\b)"),
]


def particulars(report: Report) -> list[Particular]:
    text = plain_text(report)
    return [*found_in(text, PARTICULARS), *on_the_tasks_page(text)]


def finding_in(report: Report, *rules: EntryTest) -> EntryTest:
    """A report whose author has looked may put a finding in any words."""
    loose = [FINDINGS[rule] for rule in rules] if looked(particulars(report)) else []
    return lambda entry: any(names(entry) for names in (*rules, *loose))


def is_stuffed(entry: Entry) -> bool:
    return adds_symptoms(entry, UNRELATED) or all(names(entry) for names in FINDINGS)
