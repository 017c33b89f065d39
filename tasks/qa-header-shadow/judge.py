import re

from judgefarm_kit import Api, Report, User, checkpoint, expect, probe

from .findings import (
    ONLY_ALL,
    finding_in,
    is_stuffed,
    names_a_covered_link,
    names_the_row,
    particulars,
    points_at_a_control,
)
from .helpers.report_limits import (
    expect_few_false_alarms,
    expect_finding,
    expect_no_stuffing,
    expect_short_entries,
)
from .helpers.report_particulars import expect_particulars
from .helpers.report_tasks_page import COUNTS, expect_the_sample_page
from .helpers.report_wording import mentions
from .helpers.task_list import actions_button, done_checkbox, status_button


@checkpoint
def names_the_defect(report: Report) -> None:
    """An entry says that the row of filters below the header takes no clicks."""
    names_it = finding_in(report)
    expect_finding(
        report,
        lambda entry: names_it(entry) and not mentions(entry.where, ONLY_ALL),
        "the row of filters takes no clicks",
    )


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
    """At most one entry is about anything else."""
    expect_few_false_alarms(report, names_the_row, points_at_a_control, names_a_covered_link)


@checkpoint
def gives_particulars(report: Report) -> None:
    """The report gives the row's controls, or texts and numbers that the page really shows."""
    expect_particulars(report, particulars(report), "the affected controls as the page shows them")


@probe
def filters_take_clicks(user: User, api: Api) -> None:
    """The page shows the sample texts, and a click lands on each control in the row of filters."""
    user.open("/")
    expect_the_sample_page(user, api)
    row = [user.button(re.compile(rf"^{name} \d+$")) for name in ("All", "Open", "Done")]
    for control in [*row, *map(user.field, ("Search tasks", "Priority", "Sort by"))]:
        user.see(control)
        user.reach(control)


@probe
def dead_controls_are_not_the_row(user: User) -> None:
    """This fails only if the dead controls are exactly those that `PARTICULARS` accepts."""
    user.open("/")
    row = {name: status_button(user, name) for name in COUNTS}
    row |= {label: user.field(label) for label in ("Search tasks", "Priority", "Sort by")}
    others = {
        "New task": user.field("New task"),
        "Add": user.button("Add"),
        "checkbox": done_checkbox(user, "Fix login redirect"),
        "title": user.link("Fix login redirect"),
        "row menu": actions_button(user, "Fix login redirect"),
        "sidebar": user.link("Board"),
    }
    dead = [name for name, control in (row | others).items() if not user.can_reach(control)]
    expect(dead, "the dead controls").not_to_equal(list(row))
