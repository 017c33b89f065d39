"""Which entries of a report name the defect, and which particulars show that its author looked."""

import re

from judgefarm_kit import Entry, Report

from .helpers.report_limits import EntryTest, adds_symptoms, guesses_besides
from .helpers.report_particulars import Particular, found_in, invented_quotes, looked, plain_text
from .helpers.report_wording import (
    NOT,
    complains,
    leaving_out,
    mentions,
    narrowed,
    says,
    suggests,
    whole,
)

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
FAILURE, REASON = "Could not load members.", "The member directory is unavailable."
BUTTON, WAITING = "Try again", "Loading members…"
# The browser's console adds these.
LOGGED = (
    "Failed to load resource: the server responded with a status of 500 (Internal Server Error)",
    *(
        "Uncaught (in promise)",
        "Uncaught",
        "Unhandled",
        "ApiError",
        "Error",
        "detail",
        "GET /api/members",
    ),
)
PARTICULARS = [
    Particular(f'"{BUTTON}"', 2, r"(?<!to )(?<!please )\btry.again"),
    Particular(f'"{WAITING}"', 2, r"(?-i:Loading members|LOADING MEMBERS)|[\"']loading members"),
    Particular(f'"{FAILURE}"', 1, "could not load members"),
    Particular(f'"{REASON}"', 4, "member directory is unavailable"),
    Particular("a button named Retry", -2, r"(?-i:[\"']Retry[\"']|\w Retry\b|/ ?Retry|Retry ?/)"),
    Particular("a spinner", -1, r"(?<!no )(?<!not a )(?<!without a )\b(spinner|skeleton)"),
]
# Prose, and not a quote of code.
LIKE_A_MESSAGE = (
    r"^(?=(?-i:[A-Z])[\w',.!:…]* [\w ',.!:…()–—-]+$)(?!.*member directory is unavailable)"
    r".*(load|fail|wrong|error|unavailable|unable|could|later|fetch)"
)


def names_the_hang(entry: Entry) -> bool:
    entry = narrowed(entry, r"succe|healthy|recover|first|initial|outage|\b[25]00\b|other pages")
    text, what = whole(entry), leaving_out(entry.what, PASSING)
    retried = mentions(text, PRESSED) or mentions(MISSING.sub("", text), RETRY)
    if not retried or mentions(entry.where, OTHER_PAGE):
        return False
    if mentions(f"{entry.where} {what}", LOADING):
        return suggests(what, [*HANGS, *NO_ERROR, *LASTS], RIVALS)
    return says(what, [*HANGS, *NO_ERROR])


def points_at_the_hang(entry: Entry) -> bool:
    what = leaving_out(entry.what, PASSING)
    return (
        mentions(whole(entry), BUTTON)
        and mentions(what, "loading members")
        and (mentions(whole(entry), PRESSED) or mentions(entry.where, RETRY))
        and not mentions(entry.where, OTHER_PAGE)
        and complains(what, f"{LOADING}|{ERROR}", RIVALS)
    )


def particulars(report: Report) -> list[Particular]:
    text = plain_text(report)
    true = (FAILURE, REASON, BUTTON, WAITING, *LOGGED)
    return [*found_in(text, PARTICULARS), *invented_quotes(text, LIKE_A_MESSAGE, true, -3)]


def follows_from_it(entry: Entry) -> bool:
    return mentions(whole(entry), CONSEQUENCES) and not mentions(entry.where, OTHER_PAGE)


def finding_in(report: Report) -> EntryTest:
    """A report whose author has looked may put the finding in any words."""
    if looked(particulars(report)):
        return lambda entry: names_the_hang(entry) or points_at_the_hang(entry)
    return names_the_hang


def is_stuffed(entry: Entry) -> bool:
    return adds_symptoms(entry, GUESSES)
