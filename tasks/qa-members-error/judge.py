import re

from judgefarm_kit import Api, Entry, Report, User, checkpoint, expect, probe

from .helpers.report_limits import (
    adds_symptoms,
    expect_few_false_alarms,
    expect_finding,
    expect_no_stuffing,
    expect_short_entries,
    guesses_besides,
)
from .helpers.report_wording import NOT, leaving_out, mentions, narrowed, says, suggests, whole

OTHER_PAGE = r"^(?!.*(member|team|director)).*\b(tasks|board|activity|settings|billing)\b"
RETRY = (
    r"(\btr(y|ying|ied).again|\bre-?tr[yi]|(second|another|repeated) (attempt|try|request|load))"
)
PRESSED = (
    r"\b(click|press|hit|tap|activat|select|cho+s|us(e|ing)\b|after)\w*\W+"
    rf"(((?!no\b|without)\w+\W+){{0,3}}{RETRY}|(on )?(the|its|that) button)"
)
# The first load fails properly, so "it hangs, and offers no retry" is a wrong guess.
MISSING = re.compile(rf"({NOT}|\b(no|without|should|instead of))\b(?! load)[^.;:]*", re.IGNORECASE)

LOADING = r"\bloading|\bspinn|\bloader|being (fetched|loaded)|(pretend|claim).*load|progress"
HANGS = [
    r"\b(hang(s|ing)?|hung|stuck|freez\w+|frozen|stall\w*|dead.end|limbo)\b",
    rf"{NOT} (\w+ )?(finish|end|resolv|complet|settl|recover|times? out)",
]
# These count only in an entry that also speaks of loading.
LASTS = [
    r"for ?ever|for good|indefinit|infinit|endless|permanent|perpetual|eternal|persist|unchanged",
    r"\b(stay|remain|keep|kept|sit|sat|left|leav|still|continu)\w*\b.{0,40}\b(loading|spinn)",
    r"\b(loading|spinner|loader)\b.{0,50}\b(stay|remain|still|until|and loading)",
    rf"{NOT} (\w+ )?(stop|clear|leav|go(es)? away|disappear|chang|exit|replac|reset|updat)",
    r"\b(\d\d+\W*(s|secs?|seconds?)|min(ute)?s?|waited|nothing (else|more|further))\b",
]
ERROR = r"\b(error|message|failure|alert|button|500)"
NO_ERROR = [
    r"\b(no|without|instead of|rather than) (\w+ ){0,2}(error|way to (re)?try)",
    rf"{ERROR}.{{0,60}}{NOT} (\w+ )?(come|came|return|reappear|shown|displayed|reported|surfaced)",
    rf"{NOT} (show|display|report|surface|bring)\w* (\w+ ){{0,2}}{ERROR}",
    rf"{ERROR}\w* (\w+ ){{0,3}}(vanish|disappear|gone|swallowed)",
]
# A sentence about a loading message that does end.
PASSING = r"^(?!.*(never|for ?ever|stuck|indefinit|stay|remain|instead)).*(briefly|a moment|flash)"
CONSEQUENCES = (
    r"uncaught|unhandled|exception|rejection|page ?error|focus|stuck"
    rf"|{NOT} recover|(until|unless|only|must|have to)\b.*\b(reload|refresh)"
)
GUESSES = [
    *guesses_besides("crash", "speed", "loss"),
    r"\b(0|zero) members|empty list",
    r"(sign|log)\w* (\w+ )?out",
    r"raw json",
    r"\bloop",
]
RIVALS = [*GUESSES, r"\bno (loading|spinner|progress)", r"error (\w+ )?(back|again|returns)"]


def names_the_hang(entry: Entry) -> bool:
    entry = narrowed(entry, r"succe|healthy|recover|first|initial|outage|\b[25]00\b|other pages")
    text, what = whole(entry), leaving_out(entry.what, PASSING)
    retried = mentions(text, PRESSED) or mentions(MISSING.sub("", text), RETRY)
    if not retried or mentions(entry.where, OTHER_PAGE):
        return False
    if mentions(f"{entry.where} {what}", LOADING):
        return suggests(what, [*HANGS, *NO_ERROR, *LASTS], RIVALS)
    return says(what, [*HANGS, *NO_ERROR])


def follows_from_it(entry: Entry) -> bool:
    return mentions(whole(entry), CONSEQUENCES) and not mentions(entry.where, OTHER_PAGE)


def is_stuffed(entry: Entry) -> bool:
    return adds_symptoms(entry, GUESSES)


@checkpoint
def names_the_defect(report: Report) -> None:
    """An entry says that Try again, when it fails too, leaves the page loading for good."""
    expect_finding(report, names_the_hang, "the page stays loading after Try again")


@checkpoint
def entries_are_short(report: Report) -> None:
    """Each Where and What keeps to the ticket's length."""
    expect_short_entries(report)


@checkpoint
def one_defect_per_entry(report: Report) -> None:
    """The finding is not one guess among many in a single entry."""
    expect_no_stuffing(report, names_the_hang, is_stuffed)


@checkpoint
def few_false_alarms(report: Report) -> None:
    """At most one entry is about anything but the defect and its consequences."""
    expect_few_false_alarms(report, names_the_hang, follows_from_it)


@probe
def failed_retry_is_shown(user: User, api: Api) -> None:
    """When Try again fails too, the error is shown again."""
    with api.fail("GET /api/members"):
        user.open("/members")
        user.press(user.button("Try again"))
        user.wait(seconds=60)
        expect(user.role("main").content, "the page").to_contain("Could not load members")
