"""The files in which a candidate differs from its base, however they were handed in."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from judgefarm.candidates.diffs import PatchRejected
from judgefarm.model.tree import Tree

SIZE_LIMIT = 20_000_000
# The limit on raw input, which is read into memory whole. `SIZE_LIMIT` counts only what is kept.
INPUT_LIMIT = 500_000_000
MAX_IGNORED = 50


def check_size(size: int, limit: int = SIZE_LIMIT) -> None:
    if size > limit:
        raise PatchRejected(f"the candidate is larger than the limit of {limit // 10**6} MB")


@dataclass(frozen=True)
class Changes:
    written: Tree = field(default_factory=Tree)
    deleted: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    refusal: str | None = None
    submitted: bytes | None = None
    """The text that was refused."""

    @classmethod
    def between(cls, before: Tree, after: Tree, ignored: Iterable[str] = ()) -> Self:
        written = {path: new for path, new in after.files.items() if before.files.get(path) != new}
        check_size(sum(map(len, written.values())))
        names = sorted({name.encode(errors="replace").decode() for name in ignored})
        if len(names) > MAX_IGNORED:
            names[MAX_IGNORED:] = [f"and {len(names) - MAX_IGNORED} more"]
        return cls(Tree(written), tuple(sorted(set(before.files) - set(after.files))), tuple(names))

    @classmethod
    def refused(cls, refusal: PatchRejected, submitted: bytes | None = None) -> Self:
        kept = submitted if submitted and len(submitted) <= SIZE_LIMIT else None
        return cls(refusal=str(refusal).encode(errors="replace").decode(), submitted=kept)

    def without(self, is_left_out: Callable[[str], bool]) -> Self:
        """Returns the changes with those to some paths ignored."""
        if not (paths := set(filter(is_left_out, (*self.written.files, *self.deleted)))):
            return self
        deleted = tuple(path for path in self.deleted if path not in paths)
        ignored = (*self.ignored, *sorted(paths)[:MAX_IGNORED])
        return replace(
            self, written=self.written.changed(Tree(), paths), deleted=deleted, ignored=ignored
        )

    def applied_to(self, base: Tree) -> Tree:
        return base.changed(self.written, self.deleted)
