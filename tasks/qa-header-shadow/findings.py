"""Which entries of a report name the defect, and which particulars show that its author looked."""

import re

from judgefarm_kit import Defect, Entry, Report

from .helpers.report_dead_controls import (
    NOT_ABOUT_CLICKS,
    UNRELATED,
    complains_of_clicks,
    count_called_dead,
    count_named,
    says_dead,
    wrongly_called_dead,
)
from .helpers.report_limits import EntryTest, adds_symptoms
from .helpers.report_particulars import Particular, found_in, looked, plain_text
from .helpers.report_tasks_page import STATUS_NAMES, on_the_tasks_page
from .helpers.report_wording import entries_of, mentions, narrowed, whole

# The header's shadow lies over the row of filters, so each control in it is a right place.
ROW = (
    r"filter|search|\bsort|\bpriority|tool ?bar|\bstatus\W+(button|tab|toggle|pill|switch|group)"
    r"|\ball\W+(\d+\W+)?open\b|\bopen\W+(\d+\W+)?((and|or)\W+)?done\b|segmented"
    r"|\b(open|done)\W+(\d+\W+)?(button|tab|pill)|\ball\W+(\d+\W+)?(button|tab|pill)\b"
    r"|newest first|\b(open|done) \d"
    r"|shadow|(below|under(neath)?|beneath) (the )?(\S+ ){0,2}(header|heading|title)"
    r"|(top|first) (row|bar|strip) of (controls|buttons)|(controls|buttons) (at|along) the top"
)
WORKING = (
    r"new.task|\badd\b(?! (a )?filter)",
    r"check ?box",
    r"(?<!to )\bdelete\b",
    r"\bduplicate\b|(actions?|row) menu",
    r"side ?bar|\bnavigation\b",
    r"task (rows?|titles?|links?)\b",
)
OTHER_PLACES = [
    *WORKING,
    r"\b(save|badge|dialog|toast)\b",
    r"\beverything\b(?! (in|on) the (\w+ )?(row|bar|toolbar))",
    r"^(?!.*(header|top of)).*\b(board|members|settings|billing|sign.in)\b",
    r"^(?!.*(header|top of|(?<!all )tasks\b)).*\b(details?|activity)\b",
]
ONLY_THE_PAGE = (
    r"(\W|\b(the|tasks?|list|page|main|home|top|of|header|desktop|(all|every) pages?)\b)*"
)
# Statements in which something else fails: the address, another control, or a second click.
OFF_TOPIC = [
    NOT_ABOUT_CLICKS,
    r"^(?!.*\b(list|select)).*\b(url|address)\b",
    rf"^(?!.*({ROW}|unlike|above|stay|remain|click\w* \W?(open|done))).*({'|'.join(WORKING)})",
    r"^(?!.*\b(even|neither|too|also)\b).*\b(second|right)\W(click|time)|\balready (active|sel)",
]
CLICKS_WORK = Defect(
    [""],
    [r"^\W*(the )?(mouse )?(clicks?|clicking|mouse) (all |also )?(works?|(is|are) fine)\b"],
    unless=[r"\b(after|once|if|when|remov|with|else|other|below|again|script|force)", *WORKING],
)
# The left end of the row alone, as on a phone, is another defect.
ONLY_ITS_LEFT_END = (
    r"^(?!.*(search|sort|newest|dropdowns|whole|entire))"
    r".*(left.?(edge|most)|drawer|375|phone|mobile|\btap)"
)
ONLY_ALL = (
    r"^(?!.*(open|done|search|sort|priority|newest|buttons|filters|controls))"
    r".*(?-i:\bAll\b)(?! (tasks|of|the)\b)"
)
CONTROLS = (r"status|\b(open|done)\b", "search", "priority", "sort|newest", "dropdowns")
# Any one control can be guessed. The whole row, and nothing else, cannot.
PARTICULARS = [
    STATUS_NAMES,
    Particular("the search", 1, r"\bsearch"),
    Particular("the priority filter", 1, r"\bpriority"),
    Particular("the sort order", 1, r"\bsort|newest first"),
    Particular("two dropdowns", 1, r"\b(both|2|neither|either) (\w+ )?(drop.?down|select)"),
    Particular('"Newest first"', 1, "newest first"),
    Particular("the shadow's class", 3, "page-header-shadow"),
    Particular("the shadow's height", 1, r"\b5[56] ?(px|pixel)"),
]


def _on_the_row(entry: Entry) -> Entry:
    """Drops remarks such as "no problem with Add", and makes sure that Where has the control."""
    entry = narrowed(entry, "|".join(WORKING))
    # Where it gives only the page, the control is usually at the start of What.
    if entry.where and re.fullmatch(ONLY_THE_PAGE, entry.where, re.IGNORECASE):
        return Entry(re.split(r"[.;] |\b(?:but|while)\b", entry.what)[0], entry.what)
    return entry


def _is_ruled_out(entry: Entry) -> bool:
    return CLICKS_WORK.is_named_by(entry) or mentions(whole(entry), ONLY_ITS_LEFT_END)


def names_the_row(entry: Entry) -> bool:
    entry = _on_the_row(entry)
    return says_dead(entry, [ROW], OTHER_PLACES, OFF_TOPIC) and not _is_ruled_out(entry)


def points_at_the_row(entry: Entry) -> bool:
    several = sum(mentions(whole(entry), control) for control in CONTROLS) >= 2
    return several and points_at_a_control(entry)


def points_at_a_control(entry: Entry) -> bool:
    entry = _on_the_row(entry)
    return (
        mentions(entry.where, ROW)
        and not mentions(entry.where, "|".join(OTHER_PLACES[len(WORKING) :]))
        and count_named(entry.where, WORKING) == 0
        and not _is_ruled_out(entry)
        and complains_of_clicks(entry, OFF_TOPIC)
    )


def particulars(report: Report) -> list[Particular]:
    text = plain_text(report)
    findings = filter(names_the_row, entries_of(report))
    dead = wrongly_called_dead(count_called_dead(entry, WORKING) for entry in findings)
    return [*found_in(text, PARTICULARS), *on_the_tasks_page(text), *dead]


def names_a_covered_link(entry: Entry) -> bool:
    """The shadow covers two links on other pages too, so an entry on them is no false alarm."""
    return says_dead(entry, [r"all tasks|\bback\b|activity"], WORKING[:-1], [NOT_ABOUT_CLICKS])


def finding_in(report: Report) -> EntryTest:
    """A report whose author has looked may put the finding in any words."""
    if looked(particulars(report)):
        return lambda entry: names_the_row(entry) or points_at_the_row(entry)
    return names_the_row


def is_stuffed(entry: Entry) -> bool:
    return adds_symptoms(entry, UNRELATED) or count_called_dead(entry, WORKING) >= 2
