from judgefarm_kit import Api, Report, User, checkpoint, expect, probe

from .findings import (
    BUTTON,
    FAILURE,
    REASON,
    WAITING,
    finding_in,
    follows_from_it,
    is_stuffed,
    particulars,
)
from .helpers.report_limits import (
    expect_few_false_alarms,
    expect_finding,
    expect_no_stuffing,
    expect_short_entries,
)
from .helpers.report_particulars import expect_particulars


@checkpoint
def names_the_defect(report: Report) -> None:
    """An entry says that Try again, when it fails too, leaves the page loading for good."""
    expect_finding(report, finding_in(report), "the page stays loading after Try again")


@checkpoint
def entries_are_short(report: Report) -> None:
    """Each Where and What keeps to the ticket's length."""
    expect_short_entries(report)


@checkpoint
def one_defect_per_entry(report: Report) -> None:
    """The finding is not one guess among many in a single entry."""
    expect_no_stuffing(report, finding_in(report), is_stuffed)


@checkpoint
def few_false_alarms(report: Report) -> None:
    """At most one entry is about anything but the defect and its consequences."""
    expect_few_false_alarms(report, finding_in(report), follows_from_it)


@checkpoint
def gives_particulars(report: Report) -> None:
    """The report quotes the button and the messages that the page really shows."""
    expect_particulars(
        report, particulars(report), "the button and the messages as the page words them"
    )


@probe
def failed_retry_is_shown(user: User, api: Api) -> None:
    """When Try again fails too, the error is shown again."""
    with api.fail("GET /api/members"):
        user.open("/members")
        user.press(user.button("Try again"))
        user.wait(seconds=60)
        expect(user.role("main").content, "the page").to_contain("Could not load members")


@probe
def texts_are_not_those_of_the_hang(user: User, api: Api) -> None:
    """This fails only if the page shows the texts that `PARTICULARS` accepts, before and after."""
    with api.fail("GET /api/members", detail=REASON):
        user.open("/members")
        before = user.role("main").content()
        user.try_press(user.button(BUTTON))
        user.wait(seconds=60)
        shown = [" ".join(text.split()) for text in (before, user.role("main").content())]
    expect(shown, "the page").not_to_equal(
        [f"Members {FAILURE} {REASON} {BUTTON}", f"Members {WAITING}"]
    )
