"""What the Tasks page shows with the sample data, as particulars of a QA report."""

import re

from judgefarm_kit import Api, User, expect

from .report_particulars import Particular, found_in, invented_quotes
from .report_wording import mentions
from .task_list import expect_counts, expect_listed

# Each title, and the words of it that nobody would think of. Any made-up task list has a login to
# fix and release notes to write, so those two count for less.
TITLES = {
    "Fix login redirect": "",
    "Write release notes": "",
    "Review pricing page": "pricing",
    "Update onboarding emails": "onboarding emails",
    "Renew SSL certificate": "ssl",
    "Plan team offsite": "offsite",
    "Design empty states": "design empty",
    "Archive old invoices": "old invoices",
    "Interview five customers": "5 customers",
    "Speed up image uploads": "image uploads",
    "Order new laptops": "laptops",
    "Translate help center": "help cent(er|re)",
}
COUNTS = {"All": 12, "Open": 9, "Done": 3}
PRIORITY_OPTIONS = ("Any priority", "High", "Medium", "Low")
SORT_OPTIONS = ("Newest first", "Oldest first", "Highest priority", "Title A to Z")
TEXTS = (
    *TITLES,
    *COUNTS,
    *PRIORITY_OPTIONS,
    *SORT_OPTIONS,
    *("Search tasks", "Priority", "Sort by", "New task", "What needs doing?", "Add", "Team Tasks"),
    *("No tasks match.", "Actions for", "Open details", "Open menu", "Close menu", "All tasks"),
    *("Sign out", "Task duplicated.", "Now", "Next", "Later", "Maya Chen"),
)

GAP = r"[^\d\n]{1,25}"
STATUS_NAMES = Particular(
    "the names Open and Done",
    1,
    r"(?-i:\bOpen\b.{0,60}\bDone\b|\bDone\b.{0,60}\bOpen\b)|\ball\W{1,5}open\W{1,5}done",
)
TRUE = [
    *(
        Particular(f'"{title}"', 2, rf"\b{words}\b") if words else Particular(title, 1, title)
        for title, words in TITLES.items()
    ),
    Particular("12 tasks", 1, r"(?<![\d.:-])\b12\b(?! ?(px|%|s\b|sec|[.:-]\d))"),
    Particular(
        "the counts 12, 9 and 3",
        2,
        rf"\b12{GAP}9{GAP}3\b|\bopen\W{{1,3}}9\b.{{0,200}}\bdone\W{{1,3}}3\b",
    ),
    Particular('"Any priority"', 2, r"(?-i:Any priority)|\"any priority"),
    Particular('"What needs doing?"', 2, "what needs doing"),
    Particular('"Title A to Z"', 2, "title a to z"),
]
FALSE = [
    Particular(
        "a status button that does not exist",
        -3,
        r"\ball\W{1,5}(\d+\W{1,5})?(active|to.?do|pending|in progress)\b"
        r"|(?-i:\b(Active|Pending|Completed)\b)\W{1,3}(\d+\W{1,3})?(tab|button|filter|chip|pill)"
        r"|(?-i:\b(Open|Active)\W{1,5}(\d+\W{1,5})?((and|or)\W{1,2})?(Completed|Closed)\b)",
    ),
    Particular(
        "a filter that does not exist",
        -2,
        r"\b(assignee|due.date|owner|tag|category) (filter|dropdown|select|picker|sort)",
    ),
]
# A tester who changed the data has titles and counts of their own.
CHANGED_DATA = (
    r"\b(add(ed|ing)|creat(ed|ing)|delet(ed|ing)|duplicated) (\"|\d|(an?|the|my|new|some|tasks?)\b)"
    r"|\b(I|was|were|had|newly|just) (added|created|deleted)"
)
LIKE_A_TITLE = r"^(?-i:[A-Z][a-z]+)( [\w-]+){1,4}$"
TOTAL = re.compile(r"\ball\W{1,3}(?:(?:still|sa(?:ys|id)|show\w+|reads?) ){0,2}\(?(\d\d)\b", re.I)
TRIPLE = re.compile(
    r"\ball\W{1,3}(\d{1,3})\W{1,5}open\W{1,3}(\d{1,3})\W{1,5}(?:and\W{1,2})?done\W{1,3}(\d{1,3})\b",
    re.IGNORECASE,
)


def on_the_tasks_page(text: str) -> list[Particular]:
    """The true and the false particulars that any report on this page may give."""
    found = found_in(text, [*TRUE, *FALSE])
    if mentions(text, CHANGED_DATA):
        return found
    totals = {int(total) for total in TOTAL.findall(text)}
    triples = {tuple(map(int, triple)) for triple in TRIPLE.findall(text)}
    wrong = [f"All {total}" for total in totals if total > COUNTS["All"]]
    # Ticking a task moves it from Open to Done, and a search lowers all three.
    wrong += [
        f"All {total}, Open {open_}, Done {done}"
        for total, open_, done in triples
        if (open_ > COUNTS["Open"] or done > COUNTS["Done"]) and (12, 9, 3) not in triples
    ]
    counts = [Particular(f"the invented count {count}", -2) for count in sorted(wrong)]
    return [*found, *counts, *invented_quotes(text, LIKE_A_TITLE, TEXTS, -2)]


def expect_the_sample_page(user: User, api: Api) -> None:
    """The open page shows the titles, counts and labels that are accepted above."""
    expect_listed(user, api, list(TITLES))
    expect_counts(user, COUNTS)
    for label, options in (("Priority", PRIORITY_OPTIONS), ("Sort by", SORT_OPTIONS)):
        shown = user.field(label).read("select => [...select.options].map(o => o.text)")
        expect(sorted(shown), f"the options of {label}").to_equal(sorted(options))
    for placeholder in ("Search tasks", "What needs doing?"):
        user.see(user.field(placeholder))
