"""The templates that render a document as self-contained HTML, and its figures as SVG."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import cycle

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from judgefarm.reports.rendering.document import Table

# Within a long word, such as an address or a line of JSON, a line may end after these.
LONG_WORD = re.compile(r"\S{16,}")
BREAK = re.compile(r"(?<=[/_?&,;])(?=[^/_])")


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.tests["table"] = lambda block: isinstance(block, Table)
    environment.filters |= {"labelled": _labelled, "breakable": _breakable}
    return environment


def _labelled(rows: Markup, columns: Sequence[str]) -> Markup:
    """Gives each cell its column's name, which a phone shows in place of the table's head."""

    def label(row: str) -> str:
        names = cycle(columns)
        return re.sub(
            r"<t[dh]\b", lambda cell: f'{cell[0]} data-label="{Markup.escape(next(names))}"', row
        )

    # Users' text is escaped by now, so every tag is the template's own.
    return Markup("</tr>".join(map(label, str(rows).split("</tr>"))))


def _breakable(text: object) -> Markup:
    """Escapes a text, and lets a narrow screen break its long words where they have a seam."""
    marked = LONG_WORD.sub(lambda word: BREAK.sub("\0", word[0]), str(text).replace("\0", "\ufffd"))
    return Markup("<wbr>").join(marked.split("\0"))
