"""Finds the entries of a QA report, in whichever form it was written.

Tables, JSON and HTML are first reduced to the lines of the plain form, a label and its words each,
and those lines are then gathered into entries. Every step takes linear time.
"""

import csv
import html
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto

# For each part of an entry: its own label, then the labels that count only in a report without it.
WHERE = r"where(?: (?:it|is it|found|seen)(?: \w+)?)?"
WHAT = r"what(?:'s wrong| (?:happen\w+|(?:went|goes|is) (?:wrong|broken)|(?:i|you) [\w ,]+))?"
PLACE = r"(?:affected )?(?:place|location|area|page|screen|control|component|element|feature)s?"
OUTCOME = r"(?:actual|observed)(?: (?:results?|behaviou?r))?|result|observation"
SYMPTOM = rf"{OUTCOME}|symptom|problem|issue|defect|bug|finding|failure|description|details|summary"
ASIDE = (
    r"steps(?: to reproduce)?|(?:to )?repro(?:duce|duction)?(?: steps)?|expected(?: \w+)?|notes?"
    r"|why|title|(?:\w+ )?(?:cause|fix)|severity|impact|evidence|workaround|id|environment"
    r"|browser|viewport|screenshots?|unaffected|not affected"
)
KINDS = {"where": WHERE, "what": WHAT, "place": PLACE, "symptom": SYMPTOM, "aside": ASIDE}
KIND = re.compile("|".join(f"(?P<{kind}>{labels})" for kind, labels in KINDS.items()))
LONGEST_LABEL = 60
LABEL_END = re.compile(r"[\"']? ?(?::|\?(?= |$)| [-–—=→] |[–—])")

BOLD_LABEL = re.compile(r"(\*\*|__)(where|what)\.?\1(?= [^-–—:=→(])", re.IGNORECASE)
INLINE_LABEL = re.compile(r"(?<=[ |])(?=(?:Where|WHERE|What(?: happens)?|WHAT) ?:)")
INLINE_WHAT = re.compile(r"(?<=[,;|.–—] )(?=[\"']?what[\"']?:)")
EMPHASIS = re.compile(r"[*`]|(?<!\w)_+|(?<!_)_++(?!\w)")
DECORATION = re.compile(r"(?:[^\w\"'(/.<]|\(?\d{1,3}[.)](?!\S)|(?<=\[)[xX]\])*+")
YAML_BLOCK = re.compile(r"[>|][-+]?")
FENCE = re.compile(r"^[ \t]*+(?:```|~~~)[`~]*+[\w ]*+$", re.MULTILINE)
JSON_START = re.compile(r"^[ \t]*+(?=\{|\[\s{0,80}\{)", re.MULTILINE)
JSON_GAP = re.compile(r"[\s,]*")
CELL_END = re.compile(r"(?<!\\)\|")
RULE = re.compile(r"[-=:|+ ─┼├┤]+")
TAG = re.compile(
    r"<(/?)(table|t[rdh]|thead|tbody|br|p|[uod]l|li|d[td]|h[1-6]|details|summary"
    r"|b|strong|i|em|code|kbd|span)(?:\s[^<>]{0,200})?/?>",
    re.IGNORECASE,
)
INLINE_TAGS = {"b", "strong", "i", "em", "code", "kbd", "span"}
ENTITY = re.compile(r"&#?\w{1,8};")
TYPOGRAPHY = str.maketrans("‘’“”„«»：│", '\'\'""""":|', "\ufeff\u200b")


class Role(Enum):
    TEXT = auto()
    HEADING = auto()
    ROW = auto()  # Starts a table row or a JSON object, whose cells follow.
    CELL = auto()


@dataclass(frozen=True)
class Line:
    words: str = ""
    label: str = ""
    role: Role = Role.TEXT


@dataclass
class Draft:
    """An entry while it is read."""

    is_row: bool = False
    heading: str = ""
    labels: set[str] = field(default_factory=set)
    parts: dict[str, list[str]] = field(default_factory=dict)

    def texts(self) -> tuple[str, str]:
        where, what = self.parts.get("where", [self.heading]), self.parts.get("what", [])
        return _unquoted(" ".join(where)), _unquoted(" ".join(what))


def read_entries(text: str) -> list[tuple[str, str]]:
    """Returns the Where and the What of each entry."""
    blocks = FENCE.split("\n".join(text.splitlines()))
    drafts = _gather([line for block in blocks for line in _read_block(block)])
    return [draft.texts() for draft in _without_summary([d for d in drafts if _is_entry(d)])]


def _kind(label: str) -> str:
    match = KIND.fullmatch(label)
    return (match and match.lastgroup) or ""


def _label(words: str) -> str:
    """Returns the label that these words are, or "". "Page / control" is the label "page"."""
    if len(words) > LONGEST_LABEL:
        return ""
    label = re.sub(r"\(.*\)", "", words).lower().replace("_", " ").strip(" \"':?")
    first = re.split(r" ?[/&] ?| and | or ", label)[0]
    return next((each for each in (label, first) if _kind(each)), "")


def _plain(text: str) -> str:
    return " ".join(EMPHASIS.sub("", text.translate(TYPOGRAPHY)).split())


def _unquoted(value: str) -> str:
    """Drops the quotes around a whole YAML value."""
    value = " ".join(value.split())
    if match := re.fullmatch(r"\"((?:[^\"\\]|\\.)*+)\"[,} \]]*|'((?:[^']|'')*+)'[,} \]]*", value):
        return (match[1] or "").replace('\\"', '"') + (match[2] or "").replace("''", "'")
    return value


def _read_block(block: str) -> Iterator[Line]:
    """Reads the text inside a code fence, or between two."""
    if start := JSON_START.search(block):
        cells, end = _read_json(block, start.end())
        if cells:
            yield from _read_text(block[: start.start()])
            yield from cells
            block = block[end:]
    yield from _read_text(block)
    yield Line()


def _read_json(text: str, position: int) -> tuple[list[Line], int]:
    """Returns the objects in a run of JSON values as rows, and where that run ends."""
    lines: list[Line] = []

    def read_object(pairs: list[tuple[str, object]]) -> str:
        cells = [(_label(key), _json_words(value)) for key, value in pairs]
        lines.extend(_row(cells))
        return " ".join(words for label, words in cells if label)[:2000]

    decoder, complete = json.JSONDecoder(object_pairs_hook=read_object, strict=False), 0
    with suppress(ValueError, RecursionError):
        while gap := JSON_GAP.match(text, position):
            _, position = decoder.raw_decode(text, gap.end())
            complete = len(lines)
    return lines[:complete], position


def _json_words(value: object) -> str:
    items = value if isinstance(value, list) else [value]
    words = " ".join(item for item in items if isinstance(item, str))
    return _plain(words.encode(errors="replace").decode())


def _row(cells: Iterable[tuple[str, str]]) -> Iterator[Line]:
    yield Line(role=Role.ROW)
    yield from (Line(words, label, Role.CELL) for label, words in cells if label)


def _without_html(text: str) -> str:
    """Rewrites HTML as Markdown. Other tags stay, since testers quote them."""
    pieces: list[str] = []
    in_row = is_first_cell = False
    parts = TAG.split(text)
    for before, slash, name in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        name = name.lower()
        if before.strip() or name not in ("tr", "thead", "tbody"):
            pieces.append(before.replace("\n", " ").replace("|", "\\|") if in_row else before)
        if name in ("tr", "table"):
            in_row = is_first_cell = name == "tr" and not slash
            pieces.append("\n|" if in_row else "" if name == "tr" else "\n")
        elif name in ("td", "th"):
            pieces.append("" if slash or is_first_cell else "|")
            is_first_cell = False
        elif name not in INLINE_TAGS:
            # A form feed ends a line, except in a table's row.
            pieces.append("\f# " if re.fullmatch(r"h\d|summary", name) and not slash else "\f")
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), "".join([*pieces, parts[-1]]))


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == "|":
        line = line.translate(TYPOGRAPHY).strip().lstrip("> ").removeprefix("|")
        cells = [cell.replace("\\|", "|") for cell in CELL_END.split(line)]
        return [_plain(cell) for cell in (cells if cells[-1] else cells[:-1])]
    with suppress(csv.Error):
        return [_plain(cell) for cell in next(csv.reader([line], delimiter=delimiter), [])]
    return []


def _header(line: str) -> tuple[str, list[str]] | None:
    """Returns the delimiter and the columns' labels, if the line heads a table of entries."""
    for delimiter in "|\t,;":
        if delimiter in line and len(cells := _cells(line, delimiter)) <= 20:
            labels = [_label(cell) for cell in cells]
            kinds = set(map(_kind, labels))
            if kinds & {"where", "place"} and kinds & {"what", "symptom"}:
                return delimiter, labels
    return None


def _read_text(text: str) -> Iterator[Line]:
    lines = _without_html(text).replace("│", "|").split("\n")
    table = None
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if not line.strip() and not following.lstrip().startswith("|"):
            table = None
        if not line.strip() or RULE.fullmatch(line):
            yield Line()
            continue
        if header := _header(line):
            table = header
            continue
        heads_another = "|" in following and "--" in following and RULE.fullmatch(following)
        if table and table[0] in line and not heads_another:
            delimiter, labels = table
            cells, last = _cells(line, delimiter), len(labels) - 1
            yield from _row(zip(labels, [*cells[:last], " ".join(cells[last:])], strict=False))
            continue
        table = None
        cells = _cells(line, "|") if "|" in line else []
        if len(cells) == 2 and (label := _label(cells[0])):
            yield from (Line(cells[1], label), Line())
        else:
            for part in line.strip("\f").split("\f"):
                yield from _read_line(part)


def _read_line(raw: str) -> Iterator[Line]:
    is_heading = re.fullmatch(r"\s*+(?:#+ .*|(?:\d+[.)] )?\*\*[^*:]+\*\*\s*)", raw) is not None
    text = _plain(BOLD_LABEL.sub(r"\2:", raw))
    pieces = [piece for part in INLINE_LABEL.split(text) for piece in INLINE_WHAT.split(part)]
    if len(pieces) > 1:
        pieces = [piece.rstrip(" |,;/–—→-") for piece in pieces]
    for piece in pieces:
        words = piece[decoration.end() :] if (decoration := DECORATION.match(piece)) else piece
        end = LABEL_END.search(words, 0, LONGEST_LABEL)
        if end and (label := _label(words[: end.start()])):
            value = words[end.end() :].strip()
            yield Line("" if YAML_BLOCK.fullmatch(value) else value, label)
        else:
            yield Line(words, role=Role.HEADING if is_heading else Role.TEXT)


def _with_bare_labels(lines: list[Line]) -> Iterator[Line]:
    """Takes a line such as "Where" for a label, unless it is the value that a label waits for."""
    waiting = False
    for line in lines:
        may_be_label = not line.label and (line.role is Role.HEADING or not waiting)
        if may_be_label and (label := _label(line.words)):
            line = Line(label=label)
        if line.label or line.words:
            waiting = _kind(line.label) in ("where", "what") and not line.words
        yield line


def _gather(lines: list[Line]) -> list[Draft]:
    lines = list(_with_bare_labels(lines))
    used = {_kind(line.label) for line in lines}
    parts = {"where": "where", "what": "what"}
    for stand_in, part in (("place", "where"), ("symptom", "what")):
        if part not in used:
            parts[stand_in] = part
    drafts, heading, adjoins = [Draft()], "", False
    current: list[str] | None = None
    for line in lines:
        draft, part = drafts[-1], parts.get(_kind(line.label), "")
        if line.role is Role.ROW:
            drafts.append(Draft(is_row=True))
            current, adjoins = None, True
        elif part:
            if line.role is not Role.CELL and _starts_another(draft, line.label, part):
                drafts.append(draft := Draft())
            draft.heading, heading = draft.heading or heading, ""
            draft.labels.add(line.label)
            current, adjoins = draft.parts.setdefault(part, []), True
            current.append(line.words)
        elif line.label:
            # "What: I clicked Save. / Expected: … / Actual: …" has its failure under Actual.
            is_outcome = adjoins and re.fullmatch(OUTCOME, line.label)
            current = draft.parts.get("what") if is_outcome else None
            if current:
                current.append(line.words)
        elif line.role is Role.HEADING and not (current and not current[-1]):
            current, heading, adjoins = None, line.words, False
        elif line.words and current:
            current.append(line.words)
        elif not line.words and not (current and not current[-1]):
            current, adjoins = None, False
        if line.role is Role.CELL:
            current = None
    return drafts


def _starts_another(draft: Draft, label: str, part: str) -> bool:
    is_back_at_where = part == "where" and list(draft.parts) == ["where", "what"]
    return draft.is_row or label in draft.labels or is_back_at_where


def _is_entry(draft: Draft) -> bool:
    """Whether a draft is an entry. Half of one counts only under Where or What, outside a table."""
    if draft.is_row:
        return len(draft.parts) == 2 and all(draft.texts())
    return len(draft.parts) == 2 or bool(draft.labels & {"where", "what"})


def _without_summary(drafts: list[Draft]) -> list[Draft]:
    """Leaves out the rows of a table that repeat the entries written out beside it."""

    def vocabulary(draft: Draft) -> set[str]:
        return {word[:5] for word in re.findall(r"\w{3,}", " ".join(draft.texts()).lower())}

    details = [vocabulary(draft) for draft in drafts if not draft.is_row]
    known = set().union(*details)
    rows = {index: vocabulary(draft) for index, draft in enumerate(drafts) if draft.is_row}
    shares = {index: len(words & known) / max(len(words), 1) for index, words in rows.items()}
    least = 0.25 if len(rows) == len(details) else 0.6
    closest = sorted(shares, key=shares.__getitem__, reverse=True)[: len(details)]
    repeats = {index for index in closest if shares[index] >= least}
    return [draft for index, draft in enumerate(drafts) if index not in repeats]
