"""Proves that a change cannot reach a regression check, which then need not be run.

The check is run once on the app's own source, noting each function that starts and each class that
an element gets. A page is deterministic under the kit. So a build that is the same in those
functions, in all that they name, in the style rules that those classes allow and in every other
file takes the same steps, and passes too. This is Rothermel and Harrold's safe test selection.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from judgefarm.model.record import Record, canonical, digest_of
from judgefarm.model.tree import Tree


class Piece(Record):
    """A top-level statement, a function's body or a table's entry, without the pieces in it."""

    id: str
    digest: str
    names: tuple[str, ...]
    inner: tuple["Piece", ...]


class Statement(Record):
    declares: str | None
    """The name that it declares, if it has no other effect."""
    only_exports: bool
    piece: Piece


class Chunk(Record):
    id: str
    statements: tuple[Statement, ...]


class StyleRule(Record):
    digest: str
    needs: tuple[frozenset[str], ...]
    """For each of its selectors, the classes without which that matches nothing."""


class StyleSheet(Record):
    name: str
    rules: tuple[StyleRule, ...]


class Outline(Record):
    """A build, as `vite/outline.mjs` describes it."""

    chunks: tuple[Chunk, ...]
    sheets: tuple[StyleSheet, ...]
    names: dict[str, str]
    """For the file of each chunk and sheet, a name without the hash of its content."""


class Reach(Record):
    """What a check used."""

    pieces: frozenset[str]
    classes: frozenset[str]


class Footprint(Record):
    """A check passes on every build whose part within `reach` has this digest."""

    reach: Reach
    digest: str


class OutlinedBuild:
    def __init__(self, outline: Outline, files: Tree) -> None:
        self._outline = outline
        self._files = files

    def footprint(self, reach: Reach) -> Footprint:
        chunks = [chunk for chunk in self._outline.chunks if chunk.id in reach.pieces]
        code = [(c.id, _code_used(c, reach, is_alone=len(chunks) == 1)) for c in chunks]
        styles = [
            (sheet.name, rule.digest)
            for sheet in self._outline.sheets
            for rule in sheet.rules
            if any(classes <= reach.classes for classes in rule.needs)
        ]
        return Footprint(reach=reach, digest=digest_of(canonical([code, styles, self._rest])))

    def matches(self, footprint: Footprint) -> bool:
        return self.footprint(footprint.reach).digest == footprint.digest

    @cached_property
    def _rest(self) -> str:
        """The digest of all other files, without the hashes in the names of chunks and sheets."""
        names = self._outline.names
        files = {path: data for path, data in self._files.files.items() if path not in names}
        for path in [path for path in files if path.endswith(".html")]:
            for hashed, plain in names.items():
                files[path] = files[path].replace(hashed.encode(), plain.encode())
        return Tree(files).digest


def _code_used(chunk: Chunk, reach: Reach, *, is_alone: bool) -> list[tuple[str, str]]:
    """Returns the digests of the statements with an effect, and the declarations that they use."""
    declared = defaultdict(list)
    for statement in chunk.statements:
        declared[statement.declares].append(statement)
    waiting = [each for each in declared.pop(None, []) if not (each.only_exports and is_alone)]
    used = set()
    while waiting:
        statement = waiting.pop()
        used.add(statement.piece.id)
        for piece in _pieces_run(statement.piece, reach):
            waiting += (each for name in piece.names for each in declared.pop(name, ()))
    kept = (each for each in chunk.statements if each.piece.id in used)
    # Declarations that have no effect may change places, as long as no effect lies between them.
    runs = groupby(kept, lambda each: each.declares is not None)
    ordered = (each for _, run in runs for each in sorted(run, key=lambda s: s.declares or ""))
    return [
        (piece.id, piece.digest) for each in ordered for piece in _pieces_run(each.piece, reach)
    ]


def _pieces_run(piece: Piece, reach: Reach) -> Iterator[Piece]:
    yield piece
    for inner in piece.inner:
        if inner.id in reach.pieces:
            yield from _pieces_run(inner, reach)
