"""Parses scripts and style sheets."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import PurePosixPath

import tree_sitter_css
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

COMPONENTS = (".vue", ".svelte")
SCRIPT = re.compile(rb"""^<script\b(?:[^>"]|"[^"]*")*>(.*?)</script>""", re.DOTALL | re.MULTILINE)
GRAMMARS: dict[str, Callable[[], object]] = {
    ".css": tree_sitter_css.language,
    **dict.fromkeys((".ts", ".mts", *COMPONENTS), tree_sitter_typescript.language_typescript),
    **dict.fromkeys((".tsx", ".jsx", ".js", ".mjs"), tree_sitter_typescript.language_tsx),
}
INERT = {
    *("comment", "ambient_declaration", "interface_declaration", "type_alias_declaration"),
    *("type_annotation", "type_arguments", "type_parameters"),
}


def has_grammar(path: str) -> bool:
    return PurePosixPath(path).suffix in GRAMMARS


def parse(path: str, content: bytes) -> Node | None:
    """Returns the root node, or None without a grammar. Of a component, only scripts are parsed."""
    grammar = GRAMMARS.get(PurePosixPath(path).suffix)
    if path.endswith(COMPONENTS):
        scripts = bytearray(re.sub(rb"[^\n]", b" ", content))
        for found in SCRIPT.finditer(content):
            scripts[found.start(1) : found.end(1)] = found[1]
        content = bytes(scripts)
    return _parser(grammar).parse(content).root_node if grammar else None


def text_of(node: Node) -> bytes:
    return node.text or b""


def live_nodes(root: Node) -> Iterator[Node]:
    """Yields the nodes in the order of the text, without comments, types and imports of names."""
    stack = [root]
    while stack:
        if not _is_inert(node := stack.pop()):
            yield node
            stack += reversed(node.children)


def normal_form(path: str, content: bytes) -> bytes:
    """Returns a file's tokens, which layout, comments and types do not change."""
    if not (root := parse(path, content)):
        return b" ".join(content.split())
    # A number in CSS is no leaf: its unit is its child.
    leaves = (n for n in live_nodes(root) if not n.children or n.type.endswith("_value"))
    tokens = (text_of(n).strip() if n.type == "jsx_text" else text_of(n) for n in leaves)
    markup = SCRIPT.sub(b"", content).split() if path.endswith(COMPONENTS) else []
    return b"\0".join([*(token for token in tokens if token and token != b";"), *markup])


def _is_inert(node: Node) -> bool:
    if node.type == "export_statement":
        declared = node.child_by_field_name("declaration")
        return declared is not None and declared.type in INERT
    if node.type == "import_statement":
        # Dropping one shows only that the name is used.
        return any(child.type == "import_clause" for child in node.children)
    return node.type in INERT


@cache
def _parser(grammar: Callable[[], object]) -> Parser:
    return Parser(Language(grammar()))
