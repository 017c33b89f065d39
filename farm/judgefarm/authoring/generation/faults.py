"""Finds faults that could pass for a person's mistakes, in the order that a seed gives them.

A mutant only tests a judge, so it may look machine-made. These must not: what is left after one
reads as any other line does.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from tree_sitter import Node

from judgefarm.authoring.mutation.operators import (
    BLOCKS,
    condition_of,
    faults_in_rows,
    field_of,
    operator_of,
    replaced,
)
from judgefarm.authoring.mutation.syntax import live_nodes, normal_form, parse, text_of
from judgefarm.model.generated import Split
from judgefarm.model.record import canonical, digest_of

TEST_SHARE = 0.2
SWAPS = {"&&": "||", "||": "&&", "+": "-", "-": "+", "+=": "-=", "-=": "+="}
REVERSED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "===": "!==", "!==": "==="}
WORDS = {b"true": b"false", b"false": b"true", b"min": b"max", b"max": b"min"}
WORDS |= {b"some": b"every", b"every": b"some", b"floor": b"ceil", b"ceil": b"floor"}
# Not a property, nor a part of a path.
WORD = re.compile(rb"(?<![\w$/])(?<![\w$)\]?]\.)[\w$]+")
SIMPLE = ("identifier", "member_expression", "call_expression")
DECLARING = re.compile("import_(specifier|clause)|_pattern|parameter|function_declaration")
# The loss of any other declaration seldom does more than restyle a page.
PROPERTY = re.compile(
    rb"\s*(position|inset|top|left|right|bottom|z-index|overflow|display|visibility|opacity"
    rb"|pointer-events|text-decoration|transform|max-height|min-width)\b"
)


@dataclass(frozen=True)
class Place:
    """A line that can be broken. A catalog breaks each in one way at most."""

    id: str
    """It outlasts edits elsewhere, and is the same under every seed."""
    path: str
    row: int

    @property
    def split(self) -> Split:
        return "test" if int(self.id, 16) / 16 ** len(self.id) < TEST_SHARE else "train"


def places_in(app: str, path: str, content: bytes) -> Iterator[Place]:
    lines = [(row, line.strip()) for row, line in enumerate(content.decode().split("\n"))]
    written = [(-1, ""), *((row, line) for row, line in lines if line)]
    rows = {row for row, _ in _faults(path, content, None)}
    for (_, above), (row, line) in pairwise(written):
        if row in rows:
            yield Place(rank(app, path, above, line)[:12], path, row)


def rank(*parts: object) -> str:
    """Returns a key that sorts as if shuffled, whatever else is in the list."""
    return digest_of(canonical(parts))


def broken_at(place: Place, content: bytes, seed: int) -> bytes | None:
    """Returns the file with the seed's choice of fault there, or None if each would stand out."""
    path, found = place.path, _faults(place.path, content, {place.row})
    faulty = dict.fromkeys(each for row, each in found if row == place.row)
    ranked = sorted(enumerate(faulty), key=lambda each: rank(seed, place.id, each[0]))
    return next((each for _, each in ranked if not gives_itself_away(path, content, each)), None)


def gives_itself_away(path: str, before: bytes, after: bytes) -> bool:
    """Returns whether a change is none, or leaves traces that a search would find."""
    old, new = parse(path, before), parse(path, after)
    if not old or not new or normal_form(path, before) == normal_form(path, after):
        return True
    words, words_left = (Counter(WORD.findall(each)) for each in (before, after))
    return (
        new.has_error > old.has_error
        or any(words[name] > 1 and words_left[name] == 1 for name in _declared(old))
        or _empty_blocks(new) > _empty_blocks(old)
        or after.count(b"!(") > before.count(b"!(")
        or len(_commented(before) - _commented(after)) > (after.count(b"\n") == before.count(b"\n"))
    )


def _faults(path: str, content: bytes, rows: set[int] | None) -> Iterator[tuple[int, bytes]]:
    """Yields each fault's row, and the whole file with it."""
    lines = content.split(b"\n")
    for fault in faults_in_rows(path, content, rows):
        if fault.operator != "declaration" or PROPERTY.match(lines[fault.line - 1]):
            yield fault.line - 1, fault.content
    root = None if path.endswith(".css") else parse(path, content)
    for node in live_nodes(root) if root else ():
        for part, text in _slips(node):
            if rows is None or part.start_point.row in rows:
                yield part.start_point.row, replaced(content, part, text)


def _slips(node: Node) -> Iterator[tuple[Node, bytes]]:
    """Yields the slips that `mutate` does not make, each as a part of the node and its new text."""
    text, parent = text_of(node), node.parent
    if (condition := condition_of(node)) and condition.type in SIMPLE:
        yield condition, b"!" + text_of(condition)
    if node.type == "unary_expression" and text.startswith(b"!"):
        yield node, text[1:]
    if node.type in ("true", "false", "property_identifier") and text in WORDS:
        yield node, WORDS[text]
    is_guard = node.type == "if_statement" and not node.child_by_field_name("alternative")
    if is_guard and parent and parent.type in BLOCKS:
        yield node, b""
    if node.type == "await_expression" and parent and parent.type == "expression_statement":
        yield node, text_of(node.named_children[0])
    is_update = node.type == "augmented_assignment_expression"
    if sign := field_of(node, "operator") if is_update else operator_of(node):
        left, right = field_of(node, "left"), field_of(node, "right")
        is_text = any(re.match(rb"""[\s(]*[<"'`]""", text_of(side)) for side in (left, right))
        if other := REVERSED.get(sign.type) or (None if is_text else SWAPS.get(sign.type)):
            yield sign, other.encode()
        if sign.type in ("&&", "||") and not is_text:
            yield from ((node, text_of(side)) for side in (left, right))


def _declared(root: Node) -> Iterator[bytes]:
    stack = [root]
    while stack:
        stack += (node := stack.pop()).children
        if "identifier" in node.type and (parent := node.parent):
            is_variable = parent.type == "variable_declarator" and parent.children[0] == node
            if is_variable or DECLARING.search(parent.type):
                yield text_of(node)


def _empty_blocks(root: Node) -> int:
    blocks = (n for n in live_nodes(root) if n.type in ("statement_block", "block", "object"))
    return sum(all(child.type == "comment" for child in each.named_children) for each in blocks)


def _commented(content: bytes) -> set[tuple[bytes, bytes]]:
    """Returns each comment's last line with the line below it. A comment must keep its subject."""
    lines = pairwise(line.strip() for line in content.split(b"\n"))
    return {pair for pair in lines if pair[0].startswith(b"//") or pair[0].endswith(b"*/")}
