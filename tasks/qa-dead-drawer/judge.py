from judgefarm_kit import Defect, Entry, Report, User, checkpoint, probe

from .helpers.report_dead_controls import (
    CLICK,
    FAILS,
    NO_CLICKS,
    NOT_ABOUT_CLICKS,
    TAKE,
    count_called_dead,
)
from .helpers.report_limits import (
    GUESSES,
    adds_symptoms,
    expect_few_false_alarms,
    expect_finding,
    expect_no_stuffing,
    expect_short_entries,
)
from .helpers.report_wording import (
    NOT,
    PRAISE,
    lacking,
    leaving_out,
    mentions,
    narrowed,
    says,
    suggests,
    whole,
)
from .helpers.task_list import status_button
from .helpers.windows import PHONE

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
    r"\bonly\b.{0,40}\b(right|last|edge|sliver|corner|desktop|wide\w* (window|screen))",
]
# Statements in which something else fails.
OFF_TOPIC = [rf"{lacking('(t|be) (tick|check)')}{NOT_ABOUT_CLICKS}", PRAISE]
# What an entry says of a control that does take the tap.
RIVALS = [
    *GUESSES.values(),
    r"respond|react|\b(ticks|toggles|opens|selects|marks|checks|shows|lists|moves|changes)\b",
    r"small|tiny|size|target|wrong|twice|reload|sav(e|ing)|error|delay|colou?r",
]
DESKTOP = r"desktop|\bwide|larger|\b(76\d|[89]\d\d|1\d\d\d) ?(px|x)"


def names_working(entry: Entry) -> int:
    """How many controls that take taps its Where names, other than as landmarks."""
    where = Entry(entry.where.split(" left of ")[0], "-")
    return sum(not Defect([""], [""], elsewhere=[name]).is_named_by(where) for name in WORKING)


def names_the_strip(entry: Entry) -> bool:
    entry = narrowed(entry, DESKTOP)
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


def follows_from_it(entry: Entry) -> bool:
    """The drawer also stops swipes, and covers a part of wider controls, on every page."""
    partly = r"priority|new task|all tasks|\bback\b|scroll|swipe"
    return not names_working(entry) and (
        mentions(whole(entry), STRIP, r"scroll|swipe|wheel|drag")
        or (mentions(whole(entry), partly) and says(entry.what, DEAD, OFF_TOPIC))
    )


def is_stuffed(entry: Entry) -> bool:
    controls = max(names_working(entry), count_called_dead(entry, WORKING))
    return adds_symptoms(entry, GUESSES.values()) or controls >= 3


@checkpoint
def names_the_defect(report: Report) -> None:
    """An entry says that the left edge, or a control there such as a checkbox, takes no taps."""
    expect_finding(report, names_the_strip, "the controls along the left edge take no taps")


@checkpoint
def entries_are_short(report: Report) -> None:
    """Each Where and What keeps to the ticket's length."""
    expect_short_entries(report)


@checkpoint
def one_defect_per_entry(report: Report) -> None:
    """The finding is not one guess among many in a single entry."""
    expect_no_stuffing(report, names_the_strip, is_stuffed)


@checkpoint
def few_false_alarms(report: Report) -> None:
    """At most one entry is about anything but the defect and its consequences."""
    expect_few_false_alarms(report, names_the_strip, follows_from_it)


@probe
def left_edge_takes_taps(user: User) -> None:
    """On a phone, a tap lands on a task's checkbox and on All."""
    user.resize(*PHONE)
    user.open("/")
    for control in (user.checkbox("Done: Fix login redirect"), status_button(user, "All")):
        user.see(control)
        user.reach(control)
