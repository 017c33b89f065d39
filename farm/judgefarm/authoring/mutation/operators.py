"""Finds the small faults that can be put into one file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from tree_sitter import Node

from judgefarm.authoring.mutation.syntax import live_nodes, normal_form, parse, text_of

Operator = Literal["hunk", "statement", "declaration", "condition", "boundary"]

STATEMENTS = {
    f"{kind}_statement" for kind in ("expression", "return", "throw", "break", "continue")
}
BLOCKS = {"program", "statement_block", "switch_case", "switch_default"}
FUNCTIONS = {"arrow_function", "function_declaration", "function_expression", "method_definition"}
OPPOSITES = {"===": "!==", "!==": "===", "==": "!=", "!=": "=="}
NEIGHBOURS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
MAX_QUOTE_LENGTH = 60


@dataclass(frozen=True)
class Mutation:
    operator: Operator
    description: str
    """What was changed. It has no line number, so that it outlasts edits elsewhere."""
    line: int
    content: bytes
    """The whole file with the fault."""


def faults(path: str, before: bytes, after: bytes) -> list[Mutation]:
    """Returns the faults in the changed part. No two are alike, and none is like `after`."""
    found = [*faults_in_rows(path, after, changed_rows(before, after))]
    found += _undone_hunks(path, before, after)
    distinct: dict[bytes, Mutation] = {}
    for fault in found:
        distinct.setdefault(normal_form(path, fault.content), fault)
    distinct.pop(normal_form(path, after), None)
    return sorted(distinct.values(), key=lambda fault: fault.line)


def faults_in_rows(path: str, content: bytes, rows: set[int] | None = None) -> Iterator[Mutation]:
    """Yields the faults in these rows of a file, or in all of it."""
    if root := parse(path, content):
        rows = set(range(root.end_point.row + 1)) if rows is None else rows
        yield from (fault for node in live_nodes(root) for fault in _faults_at(node, rows, content))


def changed_rows(before: bytes, after: bytes) -> set[int]:
    """Returns the rows of `after` that are new or changed, counted from 0."""
    hunks = _hunks(before, after) if before != after else ()
    return {row for _, added in hunks for row in range(added.start, added.stop)}


def _hunks(before: bytes, after: bytes) -> list[tuple[slice, slice]]:
    """Returns each hunk's removed and added lines. A line that was only indented is neither."""
    old, new = ([line.strip() for line in text.splitlines()] for text in (before, after))
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(slice(a, b), slice(c, d)) for step, a, b, c, d in steps if step != "equal"]


def _undone_hunks(path: str, before: bytes, after: bytes) -> Iterator[Mutation]:
    """Undoes each hunk. One that opens a bracket takes along those up to the one that closes it."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    hunks, is_checked, first = _hunks(before, after), _parses(path, after), 0
    while first < len(hunks):
        removed, added = hunks[first]
        for last in range(first, len(hunks)):
            restored = old[removed.start : hunks[last][0].stop]
            content = b"".join([*new[: added.start], *restored, *new[hunks[last][1].stop :]])
            if not is_checked or _parses(path, content):
                dropped, kept = _first_code_line(new[added]), _first_code_line(old[removed])
                action = f"keep {kept}" if kept and not dropped else f"undo {dropped}".strip()
                yield Mutation("hunk", action, added.start + 1, content)
                first = last
                break
        first += 1


def _first_code_line(lines: Sequence[bytes]) -> str:
    return _quote(next((line for line in lines if re.match(rb"[^\w/*]*\w", line)), b""))


def _parses(path: str, content: bytes) -> bool:
    root = parse(path, content)
    return root is not None and not root.has_error


def _faults_at(node: Node, rows: set[int], content: bytes) -> Iterator[Mutation]:
    def fault(operator: Operator, description: str, part: Node, replacement: bytes) -> Mutation:
        changed = replaced(content, part, replacement)
        return Mutation(operator, description, part.start_point.row + 1, changed)

    def is_changed(part: Node) -> bool:
        return not rows.isdisjoint(range(part.start_point.row, part.end_point.row + 1))

    text, parent = text_of(node), node.parent
    if node.type == "declaration" and is_changed(node):
        yield fault("declaration", f"drop {_declaration_name(node)}", node, b"")
    if parent and node.start_point.row in rows and _may_be_dropped(node):
        nothing = b"" if parent.type in BLOCKS else b"{}"
        yield fault("statement", f"drop {_quote(text.rstrip(b';'))}", node, nothing)
    if (condition := condition_of(node)) and is_changed(condition):
        tested = text_of(condition)
        yield fault("condition", f"negate {_quote(tested)}", condition, b"!(%b)" % tested)
    if (sign := operator_of(node)) and is_changed(node):
        left, right = field_of(node, "left"), field_of(node, "right")
        if sign.type in OPPOSITES and not _is_condition(node):
            yield fault("condition", f"negate {_quote(text)}", sign, OPPOSITES[sign.type].encode())
        elif moved := NEIGHBOURS.get(sign.type):
            yield fault("boundary", f"use {moved} in {_quote(text)}", sign, moved.encode())
        elif sign.type in ("+", "-") and text_of(right) == b"1":
            yield fault("boundary", f"drop the 1 of {_quote(text)}", node, text_of(left))


def _may_be_dropped(node: Node) -> bool:
    if node.type != "return_statement":
        return node.type in STATEMENTS
    # Any use would show the loss of a function's result, but not that of an effect's clean-up.
    is_result = node.parent and node.parent.parent and node.parent.parent.type in FUNCTIONS
    return not is_result or any(child.type in FUNCTIONS for child in node.named_children)


def condition_of(node: Node) -> Node | None:
    """Returns a branch's condition. A loop's is left alone: negated, it mostly never ends."""
    if node.type == "if_statement":
        return field_of(node, "condition").named_children[-1]
    if node.type == "ternary_expression":
        return field_of(node, "condition")
    stands_alone = node.parent and node.parent.type in ("jsx_expression", "expression_statement")
    if stands_alone and (sign := operator_of(node)) and sign.type == "&&":
        return field_of(node, "left")
    return None


def operator_of(node: Node) -> Node | None:
    """Returns a binary expression's operator. A sum in CSS has no field of that name."""
    return node.child_by_field_name("operator") if node.type == "binary_expression" else None


def _is_condition(node: Node) -> bool:
    above = node.parent
    while above and above.type == "parenthesized_expression":
        above = above.parent
    return above is not None and condition_of(above) == node


def _declaration_name(declaration: Node) -> str:
    rule = declaration.parent and declaration.parent.parent
    heading = text_of(rule).partition(b"{")[0] if rule else b""
    return f"{_quote(heading)} {{ {_quote(text_of(declaration.children[0]))} }}"


def replaced(content: bytes, node: Node, replacement: bytes) -> bytes:
    """Returns the content with a node replaced, and without a line that this leaves empty."""
    head, tail = content[: node.start_byte], content[node.end_byte :]
    rest, _, below = tail.partition(b"\n")
    if not replacement and not rest.strip() and (above := head.rstrip(b" \t")).endswith(b"\n"):
        return above + below
    return head + replacement + tail


def field_of(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child, f"a {node.type} has a {name}"
    return child


def _quote(code: bytes) -> str:
    text = " ".join(code.decode(errors="replace").split())
    return text if len(text) <= MAX_QUOTE_LENGTH else f"{text[:MAX_QUOTE_LENGTH].rstrip()}…"
