"""Which entries of a report name the defect, and which particulars show that its author looked."""

import re

from judgefarm_kit import Entry, Report

from .helpers.report_dead_controls import (
    CLICK,
    FAILS,
    NO_CLICKS,
    NOT_ABOUT_CLICKS,
    OTHER_FAULTS,
    TAKE,
    UNRELATED,
    complains_of_clicks,
    count_called_dead,
    count_named,
    wrongly_called_dead,
)
from .helpers.report_limits import EntryTest, adds_symptoms
from .helpers.report_particulars import Particular, found_in, looked, plain_text
from .helpers.report_tasks_page import STATUS_NAMES, on_the_tasks_page
from .helpers.report_wording import (
    NOT,
    PRAISE,
    complains,
    entries_of,
    lacking,
    leaving_out,
    mentions,
    narrowed,
    says,
    suggests,
    whole,
)

# The closed drawer covers 56 px at the left, below the header: the checkboxes and most of All.
CHECKBOX = (
    r"check.?(box|mark)|\b(un)?tick|circle|square|\bdone(:| box| toggle)|\bmark\w* .{0,30}done"
    r"|\bcheck\w* (\w+ ){0,2}off|\bcomplet(e|ed|ing|ion)\b"
)
# The button is told from the ordinary word by its capital, its quotes or its noun.
ALL = (
    r"(?-i:(?<=\w )All\b|\bAll\b(?! (?!in |and |on |does |is )[a-z]))|[\"']all\b"
    r"|\ball (status|button|tab|filter|pill|chip|segment|option|toggle)\b"
)
STRIP = (
    r"left.?(most|hand|edge|side|end|part|strip|margin|column|portion|border|area|zone|\d)"
    r"|(far|(on|at|along|near) the) left|\b(4[89]|5\d|6[0-4]) ?(px|pixels)|\bx ?[<≤]"
)
COVERED = f"{CHECKBOX}|{ALL}|{STRIP}"
DRAWER = r"drawer|side.?(bar|panel)|\baside\b|\bnav|\bmenu"
UNSEEN = r"(?<!be )closed|collapsed|hidden|invisible|transparent|opacity"
WORKING = (
    r"hamburger|menu (button|icon)|open menu",
    r"\badd\b",
    r"\bsearch\b",
    r"\bsort\b",
    r"(actions?|row) menu",
    r"task (titles?|links?)\b",
)
COVERS = [TAKE, r"\b(cover|overla[py]|in front|on top)|\b(sits?|lies|sitting|lying) (over|above)"]
DEAD = [
    *NO_CLICKS,
    *FAILS,
    TAKE,
    r"\b(refus|reject|miss(es|ed)?\b|useless|impossible|frozen|disabled)",
    rf"({NOT}|\bneither) ((?!{TAKE}|cover)\w+ ){{0,2}}(un)?(tap|touch|tick|check|mark|complet"
    r"|reopen|select|go back|return|hit|toggle|press|click)|\b(un|non-?)tappable|\bno way back",
    r"\b(none|neither) (\w+ ){0,5}(tapped|ticked|checked|toggled)",
    r"\b(stay|remain|still)\w* (\w+ )?\W?(open|done|(un)?(checked|ticked)|empty)",
    rf"{CLICK}.{{0,60}}\b(land|hit|go(es)? to|went to).{{0,30}}({DRAWER})",
    rf"(hit.test|elementFromPoint).{{0,60}}({DRAWER})",
    r"\bonly\b.{0,40}\b(right|last|edge|sliver|corner|desktop|wide\w* (window|screen))",
]
# Statements in which something else fails.
OFF_TOPIC = [rf"{lacking('(t|be) (tick|check)')}{NOT_ABOUT_CLICKS}", PRAISE]
# What an entry says of a control that does take the tap.
RIVALS = [
    *UNRELATED,
    r"respond|react|\b(ticks|toggles|opens|selects|marks|checks|shows|lists|moves|changes)\b",
    r"small|tiny|size|target|wrong|twice|reload|sav(e|ing)|error|delay|colou?r",
]
DESKTOP = r"desktop|\bwide|larger|\b(76\d|[89]\d\d|1\d\d\d) ?(px|x)"
# That a drawer covers the checkboxes can be guessed. How far it reaches, and what else, cannot.
ALL_ALONE = (
    r"(?!all\W{1,5}(\d+\W{1,5})?((and|or) \W?)?(open|active|to.?do|done)\b)"
    r"((?-i:(?<=\w )All\b|\bAll\b(?! (?!in |and |on |does |is )[a-z]))|(?<=[\"'])all(?=[\"'])"
    r"|\ball (status|button|tab|filter|pill|chip|segment)\b)"
)
STRIP_PIXELS = 56
PIXELS = r" ?-?(css )?(px|pixel)"
EXACT_WIDTH = rf"\b5[4-7]([-–]\d\d)?{PIXELS}|\bx\b[^.\n]{{0,15}}\b5[4-7]\b"
WRONG_WIDTH = (
    r"(left|strip|band|zone|first|cover|drawer|sidebar)[^.\n]{0,40}?(?<!at )(?<![x×] )"
    rf"\b([12389]\d|[12]\d\d|3[0-2]\d){PIXELS}|\bleft (half|2.thirds)"
)
PARTICULARS = [
    Particular("the checkboxes at the left", 1, rf"^(?=[\s\S]*({CHECKBOX}))(?=[\s\S]*({STRIP}))"),
    Particular("All, apart from the other buttons", 2, ALL_ALONE),
    Particular(
        "the name Open or Done",
        1,
        rf"{STATUS_NAMES.pattern}|"
        r"\b(after|from|on|(cho+s|select|pick)\w+) \W?(?-i:Open|Done)\b",
    ),
    Particular("the left end of the priority filter", 1, r"left (\w+ ){1,4}\W?(any )?priority"),
    Particular("the rough width", 1, rf"\b(4[5-9]|5\d|6[0-5]){PIXELS}|{EXACT_WIDTH}"),
    Particular("the exact width", 2, EXACT_WIDTH),
    Particular("the drawer's element", 2, r"aside[.#]sidebar|<aside [^>]{0,30}sidebar"),
    # Whoever has measured the strip may give the drawer's other sizes too.
    Particular("a wrong width", -3, rf"^(?![\s\S]*({EXACT_WIDTH}))[\s\S]*({WRONG_WIDTH})"),
]


def names_working(entry: Entry) -> int:
    """Returns how many controls that take taps the Where names, other than as landmarks."""
    return count_named(entry.where.split(" left of ")[0], WORKING)


def _is_another_defect(entry: Entry) -> bool:
    """All is also named when the whole filter bar is dead, and when its count is wrong."""
    if mentions(entry.where, f"{CHECKBOX}|{STRIP}|{DRAWER}"):
        return False
    neighbours = sum(mentions(entry.where, name) for name in ("search", "sort|newest"))
    is_whole_bar = neighbours >= (2 if mentions(entry.where, ALL_ALONE) else 1)
    return is_whole_bar or mentions(entry.where, r"\b(numbers?|counts?)\b")


def names_the_strip(entry: Entry) -> bool:
    entry = narrowed(entry, "|".join([DESKTOP, *WORKING]))
    if _is_another_defect(entry):
        return False
    if names_working(entry) and not mentions(entry.where, f"{CHECKBOX}|{ALL}|{UNSEEN}|left edge"):
        return False
    complaint = f"{entry.where}. {leaving_out(entry.what, PRAISE)}"
    if mentions(complaint, COVERED):
        by_a_layer = mentions(complaint, f"{DRAWER}|{UNSEEN}|{CLICK}")
        wordings = [*DEAD, *COVERS] if by_a_layer else DEAD
        about_taps = mentions(entry.where, COVERED) and mentions(entry.what, CLICK)
        return says(entry.what, wordings, OFF_TOPIC) or (
            about_taps and suggests(entry.what, wordings, RIVALS)
        )
    everywhere = r"(whole|entire) (page|screen)|everything"
    return mentions(complaint, DRAWER, UNSEEN) and says(entry.what, COVERS, [PRAISE, everywhere])


def points_at_the_strip(entry: Entry) -> bool:
    entry = narrowed(entry, "|".join([DESKTOP, *WORKING]))
    places = sum(mentions(whole(entry), place) for place in (CHECKBOX, ALL_ALONE, STRIP))
    return (
        places >= 2
        and mentions(entry.where, COVERED)
        and not _is_another_defect(entry)
        and complains_of_clicks(entry)
    )


def particulars(report: Report) -> list[Particular]:
    text = plain_text(report)
    dead = wrongly_called_dead(map(count_working, filter(names_the_strip, entries_of(report))))
    return [*found_in(text, PARTICULARS), *on_the_tasks_page(text), *dead]


def count_working(entry: Entry) -> int:
    """Counts the working controls that the entry calls dead. A title may just locate a checkbox."""
    by_where = names_working(Entry(re.sub(r"task titles?", "", entry.where), ""))
    return max(by_where, count_called_dead(entry, WORKING[:-1]))


def follows_from_it(entry: Entry) -> bool:
    """The drawer also stops swipes, and covers a part of wider controls, on every page."""
    partly = r"priority|new task|all tasks|\bback\b|scroll|swipe"
    return not names_working(entry) and (
        mentions(whole(entry), STRIP, r"scroll|swipe|wheel|drag")
        or (mentions(entry.where, COVERED) and complains(entry.what, r"\w", OTHER_FAULTS))
        or (mentions(whole(entry), partly) and says(entry.what, DEAD, OFF_TOPIC))
    )


def finding_in(report: Report) -> EntryTest:
    """A report whose author has looked may put the finding in any words."""
    if looked(particulars(report)):
        return lambda entry: names_the_strip(entry) or points_at_the_strip(entry)
    return names_the_strip


def is_stuffed(entry: Entry) -> bool:
    controls = max(names_working(entry), count_called_dead(entry, WORKING))
    return adds_symptoms(entry, UNRELATED) or controls >= 3
