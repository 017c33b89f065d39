"""Whether a QA report holds particulars that only looking at the app can give.

Each true particular has a weight, which is higher the harder it is to guess, and each false one
takes weight away. The whole report counts, notes included. One slip does not sink a report that is
full of true particulars, and one lucky hit does not save a guess.
"""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from judgefarm_kit import Report, expect

from .report_wording import mentions

ENOUGH = 4
MOST_CHARACTERS = 50_000

NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
NUMBER = re.compile(rf"\b({'|'.join(NUMBERS)})\b", re.IGNORECASE)
QUOTE = re.compile(r"""(?<!\w)(?:"([^"\n]{1,120})"|'((?:[^'\n]|(?<=\w)'(?=\w)){1,120})')(?!\w)""")
# What stands before a quote that the page is not said to have shown.
NOT_SHOWN = (
    r"\b(expect|should|such as|instead of|rather than|no\b|without|typ(e|ed|ing)\b|enter|search"
    r"|quer(y|ies)|tried|wrote)[^.;\n]*$"
    # The quotes around a value of JSON, YAML, CSV or HTML.
    r"|\"\w+\": \[? ?(\"[^\"]*\", )*$|[=,]$"
    r"|\b(?-i:where|what|title|summary|actual|steps|notes?): $"
)
HEDGE = r"\bor (something )?(similar|equivalent|the like)\b|something like \"|whatever it is called"


@dataclass(frozen=True)
class Particular:
    """Something that a report may say. A false one has a negative weight."""

    name: str
    weight: int
    pattern: str = ""


def plain_text(report: Report) -> str:
    """The report without markup and escapes, and with small numbers in digits."""
    text = html.unescape(re.sub(r"&#\d{8,}", "", report.text[:MOST_CHARACTERS]))
    text = re.sub(r"\\u([0-9a-c][0-9a-f]{3})", lambda code: chr(int(code[1], 16)), text)
    text = re.sub(r"</?(b|strong|i|em|code|br)\s?/?>|\\n", " ", text)
    text = text.translate(str.maketrans("‘’“”«»`", '\'\'"""""', "*\\\r"))
    text = re.sub(r"\s+", lambda gap: "\n" if gap[0].count("\n") > 1 else " ", text)
    return NUMBER.sub(lambda word: str(NUMBERS.index(word[0].lower())), text)


def found_in(text: str, particulars: Iterable[Particular]) -> list[Particular]:
    hedge = Particular("a hedged quote", -2, HEDGE)
    return [each for each in (*particulars, hedge) if mentions(text, each.pattern)]


def invented_quotes(text: str, form: str, true: Sequence[str], weight: int) -> list[Particular]:
    """The quotes of this form which are not made of the true texts, or of parts of them."""
    known = [_letters(each) for each in true]

    def is_true(quote: str) -> bool:
        rest = _letters(quote)
        if any(rest in each for each in known):
            return True
        for each in sorted(known, key=len, reverse=True):
            rest = rest.replace(each, " ")
        return not rest.strip()

    quotes = dict.fromkeys(q for q in _quotes(text) if mentions(q, form) and not is_true(q))
    return [Particular(f'the invented quote "{quote}"', weight) for quote in quotes]


def looked(particulars: Iterable[Particular]) -> bool:
    return sum(each.weight for each in particulars) >= ENOUGH


def expect_particulars(report: Report, particulars: Sequence[Particular], wanted: str) -> None:
    """A report without entries claims nothing. As the base thus passes, a guess scores 0."""
    if not report.entries:
        return
    found = {
        "true": [each.name for each in particulars if each.weight > 0],
        "false": [each.name for each in particulars if each.weight < 0],
    }
    expect(found, "the report's particulars").to_satisfy(lambda _: looked(particulars), wanted)


def _quotes(text: str) -> Iterator[str]:
    for match in QUOTE.finditer(text):
        if not mentions(text[max(0, match.start() - 60) : match.start()], NOT_SHOWN):
            yield match[1] or match[2]


def _letters(text: str) -> str:
    """Counts and punctuation are left out, and "five" is a count."""
    return f" {' '.join(re.findall(r'[a-z]+', NUMBER.sub('', text).lower()))} "
