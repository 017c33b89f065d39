"""Lists the faults to try, in an order that only the seed and the sources decide."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, zip_longest

from judgefarm.authoring.generation.faults import Place, broken_at, places_in, rank
from judgefarm.authoring.mutation.operators import changed_rows
from judgefarm.authoring.mutation.syntax import has_grammar
from judgefarm.candidates.paths import is_editable
from judgefarm.catalog.generated import GeneratedTask, Origin
from judgefarm.catalog.specs import TEST_FILE
from judgefarm.model.generated import GeneratedRow
from judgefarm.model.tree import Tree


@dataclass(frozen=True, eq=False)
class Target:
    """A working tree to break, with the checks that may catch that."""

    origin: Origin
    task: str | None = None
    before: Tree | None = None
    """That task's base, if only the lines that its reference changes are to be broken."""

    def draft(self, seed: str = "", fails_at: Sequence[str] = ()) -> GeneratedTask:
        """Returns a task that can be judged, but has no ticket yet."""
        app = self.origin.app.name
        row = GeneratedRow(
            format=1,
            id=f"{self.task or app}-{rank(app, self.task, seed)[:8]}",
            app=app,
            origin=self.task,
            split="train",
            title="",
            fails_at=tuple(fails_at),
            faults=(),
            ticket="",
            seed=seed,
        )
        return GeneratedTask(row, self.origin)

    def places(self) -> Iterator[Place]:
        whole = self.draft()
        for path, content in sorted(whole.source.files.items()):
            is_code = has_grammar(path) and not TEST_FILE.search(path)
            if not is_code or not is_editable(path, whole.editable) or whole.is_fixed(path):
                continue
            rows = changed_rows(self.before.files.get(path, b""), content) if self.before else None
            # A row of JSON cannot hold a patch to a file that is not UTF-8.
            with suppress(UnicodeDecodeError):
                found = places_in(self.origin.app.name, path, content) if rows != set() else ()
                yield from (place for place in found if rows is None or place.row in rows)


@dataclass(frozen=True)
class Fault:
    target: Target
    place: Place
    file: Tree


def faults_of(targets: Sequence[Target], seed: int) -> Iterator[Fault]:
    """Yields the references' own faults first. The targets take turns, and share no place."""
    seen: set[str] = set()

    def of_one(target: Target) -> Iterator[Fault]:
        for place in sorted(target.places(), key=lambda each: rank(seed, each.id)):
            content = target.origin.source.files[place.path]
            if place.id not in seen and (broken := broken_at(place, content, seed)) is not None:
                seen.add(place.id)
                yield Fault(target, place, Tree({place.path: broken}))

    def in_turns(group: Iterable[Target]) -> Iterator[Fault]:
        return filter(None, chain.from_iterable(zip_longest(*map(of_one, group))))

    yield from in_turns(each for each in targets if each.before)
    yield from in_turns(each for each in targets if not each.before)
