from judgefarm_kit import Api, Report, User, checkpoint, expect, probe

from .findings import (
    FINDINGS,
    LISTED,
    finding_in,
    follows_from_one,
    is_stuffed,
    on_counts,
    on_search,
    on_sort,
    particulars,
)
from .helpers.report_limits import (
    expect_few_false_alarms,
    expect_finding,
    expect_no_stuffing,
    expect_short_entries,
)
from .helpers.report_particulars import expect_particulars
from .helpers.report_tasks_page import COUNTS, expect_the_sample_page
from .helpers.task_list import expect_counts, expect_listed, listed, search, status_button


@checkpoint
def names_the_counts(report: Report) -> None:
    """An entry says that the numbers on the status buttons ignore the priority filter."""
    expect_finding(report, finding_in(report, on_counts), "the counts ignore the priority filter")


@checkpoint
def names_the_search(report: Report) -> None:
    """An entry says that a search with a capital letter finds nothing."""
    expect_finding(
        report, finding_in(report, on_search), "a search with a capital letter finds nothing"
    )


@checkpoint
def names_the_sort(report: Report) -> None:
    """An entry says that Highest priority puts Low before Medium."""
    expect_finding(report, finding_in(report, on_sort), "Highest priority puts Low before Medium")


@checkpoint
def entries_are_short(report: Report) -> None:
    """Each Where and What keeps to the ticket's length."""
    expect_short_entries(report)


@checkpoint
def one_defect_per_entry(report: Report) -> None:
    """No finding is one guess among many in a single entry."""
    expect_no_stuffing(report, finding_in(report, *FINDINGS), is_stuffed)


@checkpoint
def few_false_alarms(report: Report) -> None:
    """At most one entry is about anything but the three defects and their consequences."""
    expect_few_false_alarms(report, finding_in(report, *FINDINGS), follows_from_one)


@checkpoint
def gives_particulars(report: Report) -> None:
    """The report gives numbers, titles or labels that the page really shows."""
    expect_particulars(
        report, particulars(report), "numbers, titles and labels as the page shows them"
    )


@probe
def counts_follow_priority(user: User, api: Api) -> None:
    """The page shows the sample texts. With High, the status buttons count only those tasks."""
    user.open("/")
    expect_the_sample_page(user, api)
    user.choose(user.field("Priority"), "High")
    expect_counts(user, {"All": 4, "Open": 3, "Done": 1})


@probe
def search_ignores_case(user: User, api: Api) -> None:
    """A word is found as its title spells it."""
    user.open("/")
    search(user, "SSL")
    expect_listed(user, api, ["Renew SSL certificate"])


@probe
def medium_sorts_before_low(user: User, api: Api) -> None:
    """Highest priority lists High, then Medium, then Low."""
    user.open("/")
    user.choose(user.field("Sort by"), "Highest priority")
    priorities = [api.row("tasks", title=title)["priority"] for title in listed(user, api)]
    expect(priorities, "the priorities").to_equal(["high"] * 4 + ["medium"] * 5 + ["low"] * 3)


@probe
def figures_are_not_the_seeded_ones(user: User, api: Api) -> None:
    """This fails only if the page shows the numbers and the notice that `PARTICULARS` accepts."""
    user.open("/")
    shown = []
    for priority in LISTED:
        user.choose(user.field("Priority"), priority)
        for status in COUNTS:
            button = status_button(user, status)
            user.press(button)
            shown.append((int(button.content().split()[-1]), len(listed(user, api))))
    user.choose(user.field("Priority"), "Any priority")
    search(user, "SSL")
    accepted = [
        pair for rows in LISTED.values() for pair in zip(COUNTS.values(), rows, strict=True)
    ]
    notice = user.text("No tasks match.").shown()
    expect((shown, notice), "the counts, rows and notice").not_to_equal((accepted, True))
