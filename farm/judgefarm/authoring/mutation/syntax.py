"""Parses scripts and style sheets."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import PurePosixPath

import tree_sitter_css
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

GRAMMARS: dict[str, Callable[[], object]] = {
    ".css": tree_sitter_css.language,
    **dict.fromkeys((".ts", ".mts"), tree_sitter_typescript.language_typescript),
    **dict.fromkeys((".tsx", ".jsx", ".js", ".mjs"), tree_sitter_typescript.language_tsx),
}
INERT = {
    *("comment", "ambient_declaration", "interface_declaration", "type_alias_declaration"),
    *("type_annotation", "type_arguments", "type_parameters"),
}


def has_grammar(path: str) -> bool:
    return PurePosixPath(path).suffix in GRAMMARS


def parse(path: str, content: bytes) -> Node | None:
    """None for a language that has no grammar here."""
    grammar = GRAMMARS.get(PurePosixPath(path).suffix)
    return _parser(grammar).parse(content).root_node if grammar else None


def text_of(node: Node) -> bytes:
    return node.text or b""


def live_nodes(root: Node) -> Iterator[Node]:
    """In the order of the text, without comments, types and imports of names."""
    waiting = [root]
    while waiting:
        if not _is_inert(node := waiting.pop()):
            yield node
            waiting += reversed(node.children)


def essence(path: str, content: bytes) -> bytes:
    """Equal for two versions of a file that differ only in layout, or in what is not live."""
    if not (root := parse(path, content)):
        return b" ".join(content.split())
    # A number in CSS is no leaf: its unit is its child.
    leaves = (n for n in live_nodes(root) if not n.children or n.type.endswith("_value"))
    words = (text_of(n).strip() if n.type == "jsx_text" else text_of(n) for n in leaves)
    return b"\0".join(word for word in words if word and word != b";")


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
