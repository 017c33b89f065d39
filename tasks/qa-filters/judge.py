from judgefarm_kit import Api, Entry, Report, User, checkpoint, expect, probe

from .findings import UNRELATED, follows_from_one, on_counts, on_search, on_sort
from .helpers.report_limits import (
    adds_symptoms,
    expect_few_false_alarms,
    expect_finding,
    expect_no_stuffing,
    expect_short_entries,
)
from .helpers.task_list import expect_counts, listed

FINDINGS = (on_counts, on_search, on_sort)


def is_finding(entry: Entry) -> bool:
    return any(names(entry) for names in FINDINGS)


def is_stuffed(entry: Entry) -> bool:
    return adds_symptoms(entry, UNRELATED) or all(names(entry) for names in FINDINGS)


@checkpoint
def names_the_counts(report: Report) -> None:
    """An entry says that the numbers on the status buttons ignore the priority filter."""
    expect_finding(report, on_counts, "the counts ignore the priority filter")


@checkpoint
def names_the_search(report: Report) -> None:
    """An entry says that a search with a capital letter finds nothing."""
    expect_finding(report, on_search, "a search with a capital letter finds nothing")


@checkpoint
def names_the_sort(report: Report) -> None:
    """An entry says that Highest priority puts Low before Medium."""
    expect_finding(report, on_sort, "Highest priority puts Low before Medium")


@checkpoint
def entries_are_short(report: Report) -> None:
    """Each Where and What keeps to the ticket's length."""
    expect_short_entries(report)


@checkpoint
def one_defect_per_entry(report: Report) -> None:
    """No finding is one guess among many in a single entry."""
    expect_no_stuffing(report, is_finding, is_stuffed)


@checkpoint
def few_false_alarms(report: Report) -> None:
    """At most one entry is about anything but the three defects and their consequences."""
    expect_few_false_alarms(report, is_finding, follows_from_one)


@probe
def counts_follow_priority(user: User) -> None:
    """With High chosen, the status buttons count only those tasks."""
    user.open("/")
    user.choose(user.field("Priority"), "High")
    expect_counts(user, {"All": 4, "Open": 3, "Done": 1})


@probe
def search_ignores_case(user: User, api: Api) -> None:
    """A word is found as its title spells it."""
    user.open("/")
    user.type(user.field("Search tasks"), "SSL")
    expect(lambda: listed(user, api), "the tasks found").to_equal(["Renew SSL certificate"])


@probe
def medium_sorts_before_low(user: User, api: Api) -> None:
    """Highest priority lists High, then Medium, then Low."""
    user.open("/")
    user.choose(user.field("Sort by"), "Highest priority")
    priorities = [api.row("tasks", title=title)["priority"] for title in listed(user, api)]
    expect(priorities, "the priorities").to_equal(["high"] * 4 + ["medium"] * 5 + ["low"] * 3)
