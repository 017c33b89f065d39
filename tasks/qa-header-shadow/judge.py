import re

from judgefarm_kit import Defect, Entry, Report, User, checkpoint, probe

from .helpers.report_dead_controls import NOT_ABOUT_CLICKS, count_called_dead, says_dead
from .helpers.report_limits import (
    GUESSES,
    adds_symptoms,
    expect_few_false_alarms,
    expect_finding,
    expect_no_stuffing,
    expect_short_entries,
)

# The header's shadow lies over the row of filters, so each control in it is a right place.
ROW = (
    r"filter|search|\bsort|\bpriority|tool ?bar|\bstatus\W+(button|tab|toggle|pill|switch|group)"
    r"|\ball\W+(\d+\W+)?open\b|\bopen\W+(\d+\W+)?((and|or)\W+)?done\b|segmented"
    r"|\b(open|done)\W+(\d+\W+)?(button|tab|pill)|\ball\W+(\d+\W+)?(button|tab|pill)\b"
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
    r"\b(save|badge|dialog|toast|everything)\b",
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


def names_the_row(entry: Entry) -> bool:
    # Where it gives only the page, the control is usually at the start of What.
    if entry.where and re.fullmatch(ONLY_THE_PAGE, entry.where, re.IGNORECASE):
        entry = Entry(re.split(r"[.;] |\b(?:but|while)\b", entry.what)[0], entry.what)
    return says_dead(entry, [ROW], OTHER_PLACES, OFF_TOPIC) and not CLICKS_WORK.is_named_by(entry)


def names_a_covered_link(entry: Entry) -> bool:
    """The shadow covers two links on other pages too, so an entry on them is no false alarm."""
    return says_dead(entry, [r"all tasks|\bback\b|activity"], WORKING[:-1], [NOT_ABOUT_CLICKS])


def is_stuffed(entry: Entry) -> bool:
    return adds_symptoms(entry, GUESSES.values()) or count_called_dead(entry, WORKING) >= 2


@checkpoint
def names_the_defect(report: Report) -> None:
    """An entry says that the row of filters below the header takes no clicks."""
    expect_finding(report, names_the_row, "the row of filters takes no clicks")


@checkpoint
def entries_are_short(report: Report) -> None:
    """Each Where and What keeps to the ticket's length."""
    expect_short_entries(report)


@checkpoint
def one_defect_per_entry(report: Report) -> None:
    """The finding is not one guess among many in a single entry."""
    expect_no_stuffing(report, names_the_row, is_stuffed)


@checkpoint
def few_false_alarms(report: Report) -> None:
    """At most one entry is about anything else."""
    expect_few_false_alarms(report, names_the_row, names_a_covered_link)


@probe
def filters_take_clicks(user: User) -> None:
    """A click lands on each control in the row of filters."""
    user.open("/")
    row = [user.button(re.compile(rf"^{name} \d+$")) for name in ("All", "Open", "Done")]
    for control in [*row, *map(user.field, ("Search tasks", "Priority", "Sort by"))]:
        user.see(control)
        user.reach(control)
