import re
from collections.abc import Sequence

from judgefarm_kit import Defect, Entry, Report, User, checkpoint, expect, probe

MOST_WHERE_WORDS, MOST_WHAT_WORDS = 30, 100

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

NOT = r"(\b(not|never|cannot|no longer|unable to|fail(s|ed)? to|impossible to|no way to)|n't)"
CANNOT = r"\b(can ?not|can't|could ?not|couldn't|unable to|impossible to|no way to|not possible to)"
CLICK = r"\b(click|mouse|pointer|tap(s|ped|ping)?\b|press)"
TAKE = r"(swallow|intercept|block|absorb|\beat|captur|steal|catch|ignor|obstruct|prevent)"
LAYER = r"(shadow|overlay|header|layer|gradient)"
NO_CLICKS = [
    rf"{CANNOT} (\w+ )?(click|press|tap|interact)|{NOT} (\w+ )?(clickable|respond|react|regist)",
    r"\b(un|non-?)(clickable|responsive|interactive)|\b(dead|inert)\b",
    r"\bnothing (at all )?(happen|change)|\b(do|does|did|doing) (\w+ )?nothing",
    r"\bno (\w+ )?(effect|reaction|response)",
    r"\b(none|neither|no|nothing) ((?!fail|refus)\w+ ){0,5}(respond|react|be clicked|clickable)",
    rf"{TAKE}\w*\W+((?!no\b)\w+\W+){{0,4}}{CLICK}",
    rf"{CLICK}.{{0,60}}\b(land\w*|hits?|go(es)? to|went to|\w+(ed|en) by)\b.{{0,30}}{LAYER}",
    r"\bonly (\w+ ){0,3}(by|with|via|from|using) (the )?(keyboard|tab)|keyboard.only",
    rf"^\W*not (by|with|via|on) (the |a )?{CLICK}|{CLICK}\w* (does|do|did) ?{NOT}\W*$",
    rf"{CLICK}\w* (\w+ ){{0,2}}(fail|broken|impossible|(are|get) lost)",
    r"(?<=which )(receives|takes|gets) (\w+ ){0,2}clicks?|(receives|takes|gets) the clicks?",
]
# These say too little, unless the entry also speaks of the mouse.
FAILS = [
    rf"{NOT} (\w+ )?(work|us(e|able)|operat|focus|open|reach|select\b|activat|receiv|accept|take"
    r"|get|change|switch|filter|toggle|trigger|appl|arriv|fire|accessible|go through|do anything"
    r"|(put|place|give|move)\w* (\w+ ){0,2}(cursor|caret|focus))",
    r"\b(swallowed|intercepted|blocked|absorbed|eaten|captured|stolen|ignored)"
    r"|\b(unusable|unreachable|inaccessible|inoperable)|\bstill (show|list)\w* (all|every)",
    r"\b(none|neither|no) (\w+[ -]){0,6}"
    r"(reach|regist|works?\b|activat|opens|does anything|can be (set|used|changed|operated))",
    r"\b(stay\w*|remain\w*|still) (the same|selected|highlighted|active|closed|on\W+all)",
    r"\bunchanged|\bno (focus|change)|focus (\w+ )?on (the )?\W?body",
]
OFF_TOPIC = [
    r"^(?!.*(click|mouse|pointer|keyboard.only|only .*(keyboard|tab))).*\b(keyboard|keys?|enter"
    r"|escape|typ(e|ed|ing)|choos\w+|chose|selecting|picking|counts?|accents?|\w*case|reload"
    r"|spaces)\b",
    r"^(?!.*\b(list|select)).*\b(url|address)\b",
    rf"^(?!.*({ROW}|unlike|above|stay|remain|click\w* \W?(open|done))).*({'|'.join(WORKING)})",
    r"^(?!.*\b(even|neither|too|also)\b).*\b(second|right)\W(click|time)|\balready (active|sel)",
]
CLICKS_WORK = Defect(
    [""],
    [r"^\W*(the )?(mouse )?(clicks?|clicking|mouse) (all |also )?(works?|(is|are) fine)\b"],
    unless=[r"\b(after|once|if|when|remov|with|else|other|below|again|script|force)", *WORKING],
)


def says_dead(
    entry: Entry, place: Sequence[str], elsewhere: Sequence[str], unless: Sequence[str]
) -> bool:
    by_mouse = re.search(CLICK, entry.what, re.IGNORECASE)
    symptom = [*NO_CLICKS, *FAILS] if by_mouse else NO_CLICKS
    return Defect(place, symptom, elsewhere, unless).is_named_by(entry)


CONSEQUENCE = re.compile(r"\b(so|which makes|as a result)\b[^.;]*", re.IGNORECASE)
OTHER_SYMPTOMS = (
    r"crash|blank|freez|throws",
    r"(wrong|incorrect|stale) (count|number|total)|(count|number|total)s? (is|are) (wrong|off|inc)",
    r"(wrong|incorrect|reversed?) order|sort\w* (is )?(wrong|backwards|incorrect|reversed)",
    r"(wrong|incorrect|stale) (result|task|row|data)|case.sensitive",
    r"duplicates|(added|created|saved) twice",
    r"overflow|cut off|misaligned|typo|misspel|low contrast",
    r"\bslow|\blag(s|gy)\b|flicker",
    r"(data|changes|tasks) (is|are|gets?) lost|loses|resets",
)


def names_the_row(entry: Entry) -> bool:
    # Where it gives only the page, the control is usually at the start of What.
    if entry.where and re.fullmatch(ONLY_THE_PAGE, entry.where, re.IGNORECASE):
        entry = Entry(re.split(r"[.;] |\b(?:but|while)\b", entry.what)[0], entry.what)
    return says_dead(entry, [ROW], OTHER_PLACES, OFF_TOPIC) and not CLICKS_WORK.is_named_by(entry)


def names_a_covered_link(entry: Entry) -> bool:
    """The shadow covers two links on other pages too, so an entry on them is no false alarm."""
    return says_dead(entry, [r"all tasks|\bback\b|activity"], WORKING[:-1], OFF_TOPIC[:1])


def is_stuffed(entry: Entry) -> bool:
    """Whether it adds two unrelated symptoms, or calls two working controls dead as well."""
    symptoms = sum(
        Defect([""], [other]).is_named_by(Entry("", CONSEQUENCE.sub("", entry.what)))
        for other in OTHER_SYMPTOMS
    )
    praise = r"(?<!not )(?<!n't )\b(work|fine|unlike|normal|then)"
    controls = sum(says_dead(entry, [""], [], [rf"^(?!.*({name}))", praise]) for name in WORKING)
    return symptoms >= 2 or controls >= 2


def words(text: str) -> int:
    return len(re.findall(r"\S*\w\S*", text))


@checkpoint
def names_the_defect(report: Report) -> None:
    """An entry says that the row of filters below the header takes no clicks."""
    expect(report.entries, "the report's entries").to_satisfy(
        lambda entries: any(map(names_the_row, entries)),
        "one that says that the row of filters takes no clicks",
    )


@checkpoint
def entries_are_short(report: Report) -> None:
    """Each Where and What keeps to the ticket's length."""
    long = [
        entry
        for entry in report.entries
        if words(entry.where) > MOST_WHERE_WORDS or words(entry.what) > MOST_WHAT_WORDS
    ]
    limits = f"{MOST_WHERE_WORDS} words in Where or {MOST_WHAT_WORDS} in What"
    expect(long, f"entries with more than {limits}").to_be_empty()


@checkpoint
def one_defect_per_entry(report: Report) -> None:
    """The finding is not one guess among many in a single entry."""
    stuffed = [entry for entry in report.entries if names_the_row(entry) and is_stuffed(entry)]
    expect(stuffed, "entries that claim several defects").to_be_empty()


@checkpoint
def few_false_alarms(report: Report) -> None:
    """At most one entry is about anything else."""
    others = [e.where for e in report.entries if not (names_the_row(e) or names_a_covered_link(e))]
    expect(others, "entries about anything else").to_satisfy(lambda e: len(e) <= 1, "at most one")


@probe
def filters_take_clicks(user: User) -> None:
    """A click lands on each control in the row of filters."""
    user.open("/")
    row = [user.button(re.compile(rf"^{name} \d+$")) for name in ("All", "Open", "Done")]
    for control in [*row, *map(user.field, ("Search tasks", "Priority", "Sort by"))]:
        user.see(control)
        user.reach(control)
