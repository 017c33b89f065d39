from judgefarm_kit import Api, Report, User, checkpoint, expect, probe

from .findings import STRIP_PIXELS, finding_in, follows_from_it, is_stuffed, particulars
from .helpers.report_limits import (
    expect_few_false_alarms,
    expect_finding,
    expect_no_stuffing,
    expect_short_entries,
)
from .helpers.report_particulars import expect_particulars
from .helpers.report_tasks_page import COUNTS, expect_the_sample_page
from .helpers.task_list import actions_button, done_checkbox, status_button
from .helpers.windows import PHONE


@checkpoint
def names_the_defect(report: Report) -> None:
    """An entry says that the left edge, or a control there such as a checkbox, takes no taps."""
    expect_finding(report, finding_in(report), "the controls along the left edge take no taps")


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
    """The report gives the strip's extent, or texts and numbers that the page really shows."""
    expect_particulars(
        report, particulars(report), "the controls and the extent as the page shows them"
    )


@probe
def left_edge_takes_taps(user: User, api: Api) -> None:
    """On a phone, the page shows the sample texts, and a tap lands on a checkbox and on All."""
    user.resize(*PHONE)
    user.open("/")
    expect_the_sample_page(user, api)
    for control in (done_checkbox(user, "Fix login redirect"), status_button(user, "All")):
        user.see(control)
        user.reach(control)


@probe
def dead_area_is_not_the_strip(user: User) -> None:
    """This fails only if the dead controls and the width are those that `PARTICULARS` accepts."""
    user.resize(*PHONE)
    user.open("/")
    controls = {
        "checkbox": done_checkbox(user, "Fix login redirect"),
        **{name: status_button(user, name) for name in COUNTS},
        **{label: user.field(label) for label in ("Search tasks", "Sort by", "New task")},
        **{name: user.button(name) for name in ("Open menu", "Add")},
        "title": user.link("Fix login redirect"),
        "row menu": actions_button(user, "Fix login redirect"),
    }
    dead = [name for name, control in controls.items() if not user.can_reach(control)]
    width = user.role("main").read(
        "main => [...Array(innerWidth).keys()]"
        ".filter(x => !main.contains(document.elementFromPoint(x, 300))).length"
    )
    expect((dead, width), "the dead area").not_to_equal((["checkbox", "All"], STRIP_PIXELS))
