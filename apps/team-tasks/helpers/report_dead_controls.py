"""The ways in which a QA report says that a control takes no clicks."""

from collections.abc import Iterable, Sequence

from judgefarm_kit import Defect, Entry

from .report_limits import guesses_besides
from .report_particulars import Particular
from .report_wording import CANNOT, NOT, complains, lacking, mentions, says

CLICK = r"\b(click|mouse|pointer|tap(s|ped|ping)?\b|press|touch|finger)"
TAKE = r"(swallow|intercept|block|absorb|\beat|captur|steal|catch|ignor|obstruct|prevent)"
LAYER = r"(shadow|overlay|header|layer|gradient)"
# Each of these is enough by itself.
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
# For `unless`: a statement about the keyboard or about what a control does, and not about clicks.
NOT_ABOUT_CLICKS = (
    r"^(?!.*(click|mouse|pointer|\btap|touch|keyboard.only|only .*(keyboard|tab))).*\b(keyboard"
    r"|keys?|enter|escape|typ(e|ed|ing)|choos\w+|chose|selecting|picking|counts?|accents?|\w*case"
    r"|reload|spaces)\b"
)
UNRELATED = guesses_besides("overlay")
# What an entry may say of a control that does take the click.
OTHER_FAULTS = [
    *UNRELATED,
    r"small|tiny|twice|reload|\bsav(e|ing)|\burl\b",
    r"colou?r|contrast|hover style|focus (ring|outline)",
    r"\b(counts?|numbers?) (\w+ ){0,5}(ignor|do(es)? not|stay)|capital|(upper|lower).?case",
]


def dead_wordings(entry: Entry) -> list[str]:
    return [*NO_CLICKS, *FAILS] if mentions(entry.what, CLICK) else NO_CLICKS


def says_dead(
    entry: Entry, place: Sequence[str], elsewhere: Sequence[str], unless: Sequence[str]
) -> bool:
    """The arguments are those of a `Defect`."""
    return Defect(place, dead_wordings(entry), elsewhere, unless).is_named_by(entry)


def complains_of_clicks(entry: Entry, unless: Sequence[str] = ()) -> bool:
    """Whether it says in any words that clicks come to nothing."""
    subject = rf"{CLICK}|\b(pok|prod|jab|cursor|trackpad)"
    return complains(entry.what, subject, OTHER_FAULTS, unless)


def wrongly_called_dead(counts: Iterable[int]) -> list[Particular]:
    """`counts` has, for each finding, how many working controls it calls dead."""
    return [Particular("a working control called dead", -2)] * max(counts, default=0)


def count_named(where: str, controls: Iterable[str]) -> int:
    """Returns how many of the controls a Where names, other than as landmarks."""
    entry = Entry(where, "-")
    return sum(not Defect([""], [""], elsewhere=[name]).is_named_by(entry) for name in controls)


def count_called_dead(entry: Entry, controls: Iterable[str]) -> int:
    """How many of the controls its What calls dead, and does not merely compare with."""
    contrast = r"(?<!not )(?<!n't )\b(work|fine|unlike|normal|then|unaffected|outside|except)"
    wordings = dead_wordings(entry)
    return sum(says(entry.what, wordings, [lacking(control), contrast]) for control in controls)
